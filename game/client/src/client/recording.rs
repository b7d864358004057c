//! The client's part in a recording, its own or its host's.

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, MAX_REQUEST_BYTES};
use gloam_netcode::{SnapshotStats, Stamp, Stamps, Tick};
use gloam_protocol::{Message, Request};

use super::Client;
use crate::frame::ClientFrame;
use crate::modes::Viewer;
use crate::state::Stage;
use crate::tape::{LinkEnd, Tape, TapeSink, Taped, frame_from, frame_time};

impl Client {
    /// Records each round that the player has a seat in.
    pub fn record_to(&mut self, sink: Box<dyn TapeSink>) {
        self.tape = Some(Tape { sink, take: None });
    }

    /// A round that a lost connection was in goes on in the same recording.
    pub(super) fn begin_take(&mut self) {
        let Some(tape) = &mut self.tape else { return };
        if !self.state.is_following && tape.sink.is_recording() {
            tape.take.get_or_insert_default();
        }
        let is_taped = tape.take.is_some();
        self.outbox.push_back(ClientAction::Message(Request::WantStamps(is_taped).encode()));
        if let Some(round) = self.any_round().filter(|_| is_taped) {
            round.keep_events_for_tape();
        }
    }

    /// Taking a frame changes nothing, so those that are due are taken just before each change.
    pub(super) fn roll_tape(&mut self, now: Duration) {
        self.now = now;
        for frame in self.tape.as_mut().map_or(0..0, |tape| tape.due_frames(now)) {
            let frame = self.frame_for(Viewer::Tape, frame_time(frame));
            if let Some(Tape { sink, take: Some(take) }) = &mut self.tape
                && frame.mode().is_some()
            {
                let snapshot_stats = std::mem::take(&mut take.snapshot_stats);
                sink.take(Taped::Frame(ClientFrame { snapshot_stats, ..frame }.into()));
            }
        }
    }

    pub(super) fn tape_snapshot(&mut self, now: Duration, stats: Option<SnapshotStats>) {
        if let Some(take) = self.tape.as_mut().and_then(|tape| tape.take.as_mut()) {
            take.next_frame.get_or_insert(frame_from(now));
            take.snapshot_stats.extend(stats);
        }
    }

    /// Call it before the stage changes.
    pub(super) fn end_take(&mut self, next: &Stage) {
        let stamps = std::mem::take(&mut self.stamps);
        if stamps != Stamps::default() {
            self.pass_on(stamps);
        }
        if let Some(tape) =
            self.tape.as_mut().filter(|_| !matches!(next, Stage::Loading | Stage::Saving))
        {
            tape.end(Some(next.clone()));
        }
    }

    pub(super) fn stamp_snapshot(&mut self, now: Duration, datagram: &[u8]) {
        self.stamp(|stamps, near| stamps.note_arrived(Stamp::of_snapshot(datagram, near, now)?));
    }

    pub(super) fn stamp_input(&mut self, datagram: &[u8]) {
        let now = self.now;
        self.stamp(|stamps, near| stamps.note_sent(Stamp::of_input(datagram, near, now)?));
    }

    pub(super) fn on_stamps(&mut self, encoded: &[u8]) -> Result<(), String> {
        let stamps = Stamps::decode(encoded).map_err(|error| crate::invalid("timing", error))?;
        self.tape_stamps(LinkEnd::Server, stamps);
        Ok(())
    }

    fn stamp(&mut self, note: impl FnOnce(&mut Stamps, Tick) -> Option<Stamps>) {
        let is_taped = self.tape.as_ref().is_some_and(|tape| tape.take.is_some());
        let round = self.round.as_ref().filter(|_| is_taped || self.host_wants_stamps);
        if let Some(batch) = round.and_then(|it| note(&mut self.stamps, it.get().newest_tick())) {
            self.pass_on(batch);
        }
    }

    fn pass_on(&mut self, stamps: Stamps) {
        let message = self.host_wants_stamps.then(|| Request::Stamps(stamps.encode()).encode());
        self.outbox
            .extend(message.filter(|it| it.len() <= MAX_REQUEST_BYTES).map(ClientAction::Message));
        self.tape_stamps(LinkEnd::Client, stamps);
    }

    fn tape_stamps(&mut self, end: LinkEnd, stamps: Stamps) {
        if let Some(Tape { sink, take: Some(_) }) = &mut self.tape {
            sink.take(Taped::Stamps(end, stamps));
        }
    }
}
