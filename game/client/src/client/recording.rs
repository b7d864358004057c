//! The client's part in recording: it samples frames for its own recorder, and timestamps its
//! datagrams for that recorder and for a host that records.

use std::time::Duration;

use gloam_netcode::transport::{ClientAction, MAX_REQUEST_BYTES};
use gloam_netcode::{Stamp, Stamps, Tick};
use gloam_protocol::{Message, Request};

use super::Client;
use crate::frame_clock::frame_time;
use crate::invalid;
use crate::modes::FrameConsumer;
use crate::recording::{LinkEnd, Recording, RecordingSink};
use crate::stage::Stage;

impl Client {
    /// From now on, records each round in which the player has a seat.
    pub fn record_to(&mut self, sink: Box<dyn RecordingSink>) {
        self.recording = Some(Recording::new(sink));
    }

    /// Starts to record the round that has begun, and tells the server whether to send its timestamps.
    pub(super) fn begin_recorded_round(&mut self) {
        let Some(recording) = &mut self.recording else { return };
        if !self.state.is_following {
            recording.begin_round();
        }
        let is_recorded = recording.is_active();
        self.outbox.push_back(ClientAction::Message(Request::WantStamps(is_recorded).encode()));
        if is_recorded && let Some(round) = self.any_round_mut() {
            round.keep_events_for_recording();
        }
    }

    /// Records the frames whose times have passed. No timer is needed for this: a frame can be built
    /// for any time since the client last changed.
    pub(super) fn record_due_frames(&mut self, now: Duration) {
        let Some(recording) = &mut self.recording else { return };
        for number in recording.take_due_frames(now) {
            let frame = self.frame_for(FrameConsumer::Recording, frame_time(number));
            if frame.mode().is_some()
                && let Some(recording) = &mut self.recording
            {
                recording.add_frame(frame);
            }
        }
    }

    /// Call this before the stage changes. The recording goes on while a run is being saved, so that
    /// it ends with the report, and while the round is loaded again after a reconnect.
    pub(super) fn end_recorded_round(&mut self, next_stage: &Stage) {
        let last_stamps = std::mem::take(&mut self.stamps);
        if last_stamps != Stamps::default() {
            self.deliver_stamps(last_stamps);
        }
        if !matches!(next_stage, Stage::Loading | Stage::Saving)
            && let Some(recording) = &mut self.recording
        {
            recording.end_round(Some(next_stage.clone()));
        }
    }

    pub(super) fn stamp_snapshot(&mut self, now: Duration, datagram: &[u8]) {
        if let Some(near_tick) = self.tick_for_stamps()
            && let Some(stamp) = Stamp::of_snapshot(datagram, near_tick, now)
            && let Some(batch) = self.stamps.note_arrived(stamp)
        {
            self.deliver_stamps(batch);
        }
    }

    pub(super) fn stamp_input(&mut self, datagram: &[u8]) {
        if let Some(near_tick) = self.tick_for_stamps()
            && let Some(stamp) = Stamp::of_input(datagram, near_tick, self.now)
            && let Some(batch) = self.stamps.note_sent(stamp)
        {
            self.deliver_stamps(batch);
        }
    }

    /// An error is the reason for closing the connection.
    pub(super) fn on_server_stamps(&mut self, encoded: &[u8]) -> Result<(), String> {
        let stamps = Stamps::decode(encoded).map_err(|error| invalid("timing", error))?;
        if let Some(recording) = &mut self.recording {
            recording.add_stamps(LinkEnd::Server, stamps);
        }
        Ok(())
    }

    /// A datagram carries only the low bits of its tick, and this returns a tick near enough to supply
    /// the rest. It returns `None` if there is no round, or if nobody wants timestamps.
    fn tick_for_stamps(&self) -> Option<Tick> {
        let is_recorded = self.recording.as_ref().is_some_and(Recording::is_active);
        if is_recorded || self.host_wants_stamps {
            Some(self.any_round()?.newest_tick())
        } else {
            None
        }
    }

    /// Passes a batch of the client's timestamps to the host and to the recorder, if they want it.
    fn deliver_stamps(&mut self, stamps: Stamps) {
        if self.host_wants_stamps {
            let message = Request::Stamps(stamps.encode()).encode();
            if message.len() <= MAX_REQUEST_BYTES {
                self.outbox.push_back(ClientAction::Message(message));
            }
        }
        if let Some(recording) = &mut self.recording {
            recording.add_stamps(LinkEnd::Client, stamps);
        }
    }
}
