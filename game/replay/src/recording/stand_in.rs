//! Works out on the host what one player's screen showed.
//!
//! It is a real client, a few seconds behind the player's own. It is given each snapshot when the
//! player says that it came, and takes the steps that they took. So it is starved, held and
//! corrected as they were.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gloam_client::{Client, LinkEnd, Taped};
use gloam_netcode::transport::{ClientApp, ClientEvent, PathState};
use gloam_netcode::{Stamp, Stamps, Tick, push_bounded};
use gloam_protocol::{Message, PackedContent, Reply, Request};

use super::recorder_error::RecorderError;
use super::replay_folder::ReplayFolder;
use super::round_writer::RoundWriter;

/// How long a snapshot waits for word of it, and how much later than the first it may claim to
/// have come. A connection that is silent for longer has ended.
const PATIENCE: Duration = Duration::from_secs(12);
/// Over twice what an honest client sends in that time.
const MAX_WAITING: usize = 1024;
/// Inputs are passed on this long before their ticks, so that later ones make up for a lost one.
const INPUT_LOOKAHEAD_TICKS: i32 = 120;

enum Told {
    Reply(Vec<u8>),
    Snapshot { datagram: Vec<u8>, path: PathState, arrived_ms: Option<u32>, is_acked: bool },
    Stamps(LinkEnd, Stamps),
}

struct Waiting {
    at: Duration,
    /// Of the newest snapshot then.
    tick: Tick,
    told: Told,
}

pub(super) struct StandIn {
    /// As the server has measured it.
    pub path: PathState,
    client: Client,
    tape: Receiver<Taped>,
    writer: RoundWriter,
    /// The client's clock, which runs [`PATIENCE`] ahead of the server's.
    now: Duration,
    waiting: VecDeque<Waiting>,
    inputs: VecDeque<(Tick, Vec<u8>)>,
    heard_ticks: VecDeque<Tick>,
    newest_tick: Tick,
    /// The newest snapshot that the player has reported on.
    reported: Option<Tick>,
    server_stamps: Stamps,
    /// The player's clock less the server's, for the first snapshot to come.
    first_offset_ms: Option<u32>,
    /// How much longer than that one the last snapshot took.
    delay_ms: i32,
    sent_inputs: u64,
    lost_inputs: u64,
}

impl StandIn {
    pub fn new(contents: Vec<PackedContent>) -> Self {
        let mut client = Client::new().with_kept_content(contents);
        let (sink, tape) = channel();
        client.record_to(Box::new(sink));
        Self {
            path: PathState::default(),
            client,
            tape,
            writer: RoundWriter::for_host(),
            now: Duration::ZERO,
            waiting: VecDeque::new(),
            inputs: VecDeque::new(),
            heard_ticks: VecDeque::new(),
            newest_tick: Tick(0),
            reported: None,
            server_stamps: Stamps::default(),
            first_offset_ms: None,
            delay_ms: 0,
            sent_inputs: 0,
            lost_inputs: 0,
        }
    }

    pub fn on_reply(&mut self, at: Duration, message: &[u8]) {
        if let Ok(Reply::RoomBegins { start_tick, .. }) = Reply::decode(message) {
            self.newest_tick = Tick(start_tick);
        }
        self.wait(at, Told::Reply(message.to_vec()));
    }

    pub fn on_snapshot(&mut self, at: Duration, datagram: &[u8]) {
        let Some(stamp) = Stamp::of_snapshot(datagram, self.newest_tick, at) else { return };
        self.newest_tick = stamp.tick;
        let sent_bytes = self.path.received_bytes;
        let received_bytes = self.path.sent_bytes;
        let sent_packets = self.sent_inputs;
        let lost_packets = self.lost_inputs;
        let path =
            PathState { sent_bytes, received_bytes, sent_packets, lost_packets, ..self.path };
        self.wait(
            at,
            Told::Snapshot { datagram: datagram.to_vec(), path, arrived_ms: None, is_acked: false },
        );
        let batch = self.server_stamps.note_sent(stamp);
        self.keep_stamps(at, LinkEnd::Server, batch);
    }

    pub fn on_input(&mut self, at: Duration, datagram: &[u8]) {
        let Some((stamp, acked)) = Stamp::of_input(datagram, self.newest_tick, at) else { return };
        if let Some(Told::Snapshot { is_acked, .. }) = self.told_at(acked) {
            *is_acked = true;
        }
        if self.heard_ticks.back().is_some_and(|&last| last == stamp.tick) {
            return;
        }
        push_bounded(&mut self.heard_ticks, MAX_WAITING, stamp.tick);
        push_bounded(&mut self.inputs, MAX_WAITING, (stamp.tick, datagram.to_vec()));
        let batch = self.server_stamps.note_arrived(stamp);
        self.keep_stamps(at, LinkEnd::Server, batch);
    }

    pub fn on_request(&mut self, at: Duration, message: &[u8]) {
        let Ok(Request::Stamps(encoded)) = Request::decode(message) else { return };
        let Ok(stamps) = Stamps::decode(&encoded) else { return };
        for stamp in &stamps.arrived {
            if let Some(Told::Snapshot { arrived_ms, .. }) = self.told_at(stamp.tick) {
                arrived_ms.get_or_insert(stamp.at_ms);
                self.reported.take_if(|reported| stamp.tick.is_after(*reported));
                self.reported.get_or_insert(stamp.tick);
            }
        }
        let is_lost = |sent: &&Stamp| !self.heard_ticks.iter().rev().any(|&tick| tick == sent.tick);
        self.lost_inputs += stamps.sent.iter().filter(is_lost).count() as u64;
        self.sent_inputs += stamps.sent.len() as u64;
        self.keep_stamps(at, LinkEnd::Client, Some(stamps));
    }

    /// Plays and writes all whose fate is known by `now`.
    pub fn catch_up(
        &mut self,
        now: Duration,
        folder: &mut ReplayFolder,
    ) -> Result<(), RecorderError> {
        let reported = self.reported;
        let mut outcome = Ok(());
        let is_settled = |it: &mut Waiting| {
            !matches!(it.told, Told::Snapshot { .. })
                || reported.is_some_and(|reported| !it.tick.is_after(reported))
                || it.at + PATIENCE <= now
        };
        while let Some(Waiting { at, told, .. }) = self.waiting.pop_front_if(is_settled) {
            let stamps = self.play(at, told);
            // The client's own stamps are of the moments that it was given, and not the true ones.
            let frames = self.tape.try_iter().filter(|taped| !matches!(taped, Taped::Stamps(..)));
            for taped in frames.chain(stamps) {
                outcome = outcome.and(self.writer.write(taped, folder));
            }
        }
        outcome
    }

    pub fn finish(mut self, folder: &mut ReplayFolder) -> Result<(), RecorderError> {
        self.catch_up(Duration::MAX, folder).and(self.writer.write(Taped::End(None), folder))
    }

    /// Gives what goes straight to the file.
    fn play(&mut self, at: Duration, told: Told) -> Option<Taped> {
        match told {
            Told::Stamps(end, stamps) => return Some(Taped::Stamps(end, stamps)),
            Told::Reply(message) => self.client.handle(self.now, ClientEvent::Message(&message)),
            // Later snapshots build on one that was acknowledged, whatever else the player says.
            Told::Snapshot { arrived_ms: None, is_acked: false, .. } => {}
            Told::Snapshot { datagram, path, arrived_ms, .. } => {
                if let Some(arrived_ms) = arrived_ms {
                    let offset_ms = arrived_ms.wrapping_sub(at.as_millis() as u32);
                    let most_ms = PATIENCE.as_millis() as i32;
                    let first_ms = *self.first_offset_ms.get_or_insert(offset_ms);
                    self.delay_ms =
                        offset_ms.wrapping_sub(first_ms).cast_signed().clamp(-most_ms, most_ms);
                }
                let lead_ms =
                    (PATIENCE.as_millis() as u64).saturating_add_signed(self.delay_ms.into());
                self.run_until(at + Duration::from_millis(lead_ms));
                self.client.handle(self.now, ClientEvent::Path(path));
                self.client.handle(self.now, ClientEvent::Datagram(&datagram));
            }
        }
        None
    }

    fn run_until(&mut self, end: Duration) {
        loop {
            let horizon = self.client.predicted_tick().map(|tick| tick + INPUT_LOOKAHEAD_TICKS);
            let is_near = |(tick, _): &mut (Tick, _)| horizon.is_some_and(|it| !tick.is_after(it));
            while let Some((_, datagram)) = self.inputs.pop_front_if(is_near) {
                self.client.overhear(&datagram);
            }
            let wake = self.client.next_wake().filter(|wake| *wake > self.now);
            self.now = wake.map_or(end, |wake| wake.min(end)).max(self.now);
            self.client.update(self.now);
            while self.client.poll().is_some() {}
            if self.now >= end {
                return;
            }
        }
    }

    fn wait(&mut self, at: Duration, told: Told) {
        self.waiting.push_back(Waiting { at, tick: self.newest_tick, told });
    }

    /// Only a client that floods has some left out.
    fn keep_stamps(&mut self, at: Duration, end: LinkEnd, stamps: Option<Stamps>) {
        if let Some(stamps) = stamps.filter(|_| self.waiting.len() < MAX_WAITING) {
            self.wait(at, Told::Stamps(end, stamps));
        }
    }

    /// The first that waits with this tick, which is its snapshot if that still does.
    fn told_at(&mut self, tick: Tick) -> Option<&mut Told> {
        let index = self.waiting.partition_point(|it| tick.is_after(it.tick));
        self.waiting.get_mut(index).filter(|it| it.tick == tick).map(|it| &mut it.told)
    }
}
