//! One direction of a link.

use std::collections::VecDeque;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::spec::{PathSpec, milliseconds};
use crate::trace::Playback;

/// The most that one direction holds, headers included. Packets past it are dropped.
pub const MAX_IN_FLIGHT_BYTES: usize = 4 * 1024 * 1024;
/// How long a packet may wait for a `rate`, unless the spec says otherwise.
pub(super) const DEFAULT_QUEUE: Duration = Duration::from_millis(250);
/// How long a reordered packet waits for a later one to pass it.
pub(super) const MAX_HOLD: Duration = Duration::from_millis(100);
/// The IPv4 and UDP headers.
pub(super) const HEADER_BYTES: usize = 28;

/// Totals since the path was made. Bytes are UDP payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathStats {
    pub sent_packets: u64,
    pub sent_bytes: u64,
    /// To loss, an outage or a full queue.
    pub dropped_packets: u64,
    pub delivered_packets: u64,
    pub delivered_bytes: u64,
    /// Summed over the delivered packets.
    pub total_delay: Duration,
    pub longest_delay: Duration,
}

impl PathStats {
    pub fn add(&mut self, other: Self) {
        self.sent_packets += other.sent_packets;
        self.sent_bytes += other.sent_bytes;
        self.dropped_packets += other.dropped_packets;
        self.delivered_packets += other.delivered_packets;
        self.delivered_bytes += other.delivered_bytes;
        self.total_delay = self.total_delay.saturating_add(other.total_delay);
        self.longest_delay = self.longest_delay.max(other.longest_delay);
    }
}

#[derive(Debug)]
struct Packet {
    sent: Duration,
    arrival: Duration,
    payload: Vec<u8>,
}

/// Packets on their way in one direction.
#[derive(Debug)]
pub struct Path {
    spec: PathSpec,
    dice: Pcg64Mcg,
    last_was_lost: bool,
    bottleneck_free_at: Duration,
    playback: Playback,
    replay_start_share: f64,
    /// Leaves in order, so a packet waits for those before it.
    in_flight: VecDeque<Packet>,
    /// Reordered packets, each with the time at which it stops waiting to be passed.
    held: VecDeque<Packet>,
    stored_bytes: usize,
    stats: PathStats,
}

impl Path {
    pub(super) fn new(
        spec: PathSpec,
        seed: u64,
        trace_start_ms: u64,
        replay_start_share: f64,
    ) -> Self {
        Self {
            spec,
            dice: Pcg64Mcg::seed_from_u64(seed),
            last_was_lost: false,
            bottleneck_free_at: Duration::ZERO,
            playback: Playback::starting_at(trace_start_ms),
            replay_start_share,
            in_flight: VecDeque::new(),
            held: VecDeque::new(),
            stored_bytes: 0,
            stats: PathStats::default(),
        }
    }

    pub(super) fn spec(&self) -> &PathSpec {
        &self.spec
    }

    pub(super) fn set_spec(&mut self, spec: PathSpec) {
        if spec.trace != self.spec.trace {
            self.playback = Playback::default();
        }
        self.spec = spec;
    }

    pub fn send(&mut self, now: Duration, payload: &[u8]) {
        self.stats.sent_packets += 1;
        self.stats.sent_bytes += payload.len() as u64;
        let blacked_out = self.spec.outage.is_some_and(|outage| outage.end_after(now).is_some());
        if self.roll_loss() || blacked_out {
            self.stats.dropped_packets += 1;
            return;
        }
        if !self.enqueue(now, payload) {
            self.stats.dropped_packets += 1;
        } else if self.roll(self.spec.dup_pct / 100.0) {
            self.enqueue(now, payload);
        }
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        let queue = if self.in_flight.is_empty() { &mut self.held } else { &mut self.in_flight };
        let packet = queue.pop_front_if(|packet| packet.arrival <= now)?;
        self.stored_bytes -= packet.payload.len() + HEADER_BYTES;
        let delay = now.saturating_sub(packet.sent);
        self.stats.add(PathStats {
            delivered_packets: 1,
            delivered_bytes: packet.payload.len() as u64,
            total_delay: delay,
            longest_delay: delay,
            ..PathStats::default()
        });
        Some(packet.payload)
    }

    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.front().or(self.held.front()).map(|packet| packet.arrival)
    }

    pub fn stats(&self) -> PathStats {
        self.stats
    }

    fn roll(&mut self, chance: f64) -> bool {
        self.dice.random::<f64>() < chance
    }

    /// Gilbert's two-state model, with the odds that give the spec's share and mean run.
    fn roll_loss(&mut self) -> bool {
        let share = self.spec.loss_pct / 100.0;
        let run_goes_on = (1.0 - 1.0 / self.spec.burst).max(share);
        let run_starts = share * (1.0 - run_goes_on) / (1.0 - share);
        let chance = if self.last_was_lost { run_goes_on } else { run_starts };
        self.last_was_lost = share >= 1.0 || (share > 0.0 && self.roll(chance));
        self.last_was_lost
    }

    /// Says whether there was room.
    fn enqueue(&mut self, now: Duration, payload: &[u8]) -> bool {
        let wire_bytes = payload.len() + HEADER_BYTES;
        let packets = self.in_flight.len() + self.held.len();
        if self.stored_bytes + wire_bytes > MAX_IN_FLIGHT_BYTES
            || self.spec.limit_packets.is_some_and(|limit| packets >= limit)
        {
            return false;
        }
        let takes_shortcut =
            self.spec.shortcut_pct > 0.0 && self.roll(self.spec.shortcut_pct / 100.0);
        let arrival = if takes_shortcut { Some(now) } else { self.arrival(now, wire_bytes) };
        let Some(arrival) = arrival else { return false };
        self.stored_bytes += wire_bytes;
        let packet = Packet { sent: now, arrival, payload: payload.to_vec() };
        if self.roll(self.spec.reorder_pct / 100.0) {
            self.held.push_back(Packet { arrival: arrival + MAX_HOLD, ..packet });
            return true;
        }
        while let Some(expired) = self.held.pop_front_if(|held| held.arrival < arrival) {
            self.in_flight.push_back(expired);
        }
        let place = match takes_shortcut || self.spec.overtakes {
            true => self.in_flight.partition_point(|other| other.arrival <= arrival),
            false => self.in_flight.len(),
        };
        self.in_flight.insert(place, packet);
        self.in_flight.extend(self.held.drain(..).map(|passed| Packet { arrival, ..passed }));
        true
    }

    /// When a packet would arrive if none were in its way. `None` if it is dropped.
    fn arrival(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let replayed = match &self.spec.replay {
            Some(log) => log.delay_at(now, self.replay_start_share)?,
            None => Duration::ZERO,
        };
        let released = self.spec.stall.and_then(|stall| stall.end_after(now)).unwrap_or(now);
        let departure = self.pass_bottleneck(released, wire_bytes)?;
        let departure = self.pass_trace(departure, wire_bytes)?;
        let spread_ms = (self.dice.random::<f64>() - 0.5) * self.spec.jitter_ms;
        Some(departure + replayed + milliseconds(self.spec.rtt_ms / 2.0 + spread_ms))
    }

    /// When the packet's last bit leaves the bottleneck, unless its queue is full.
    fn pass_bottleneck(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let Some(rate_kbit) = self.spec.rate_kbit else { return Some(now) };
        let start = self.bottleneck_free_at.max(now);
        if start - now > self.spec.queue_ms.map_or(DEFAULT_QUEUE, milliseconds) {
            return None;
        }
        self.bottleneck_free_at = start + milliseconds(wire_bytes as f64 * 8.0 / rate_kbit);
        Some(self.bottleneck_free_at)
    }

    /// The same for a recording, whose queue has no limit unless the spec gives one.
    fn pass_trace(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let Some(trace) = &self.spec.trace else { return Some(now) };
        let mut playback = self.playback;
        let departure = playback.pass(trace, now, wire_bytes);
        if self.spec.queue_ms.is_some_and(|limit_ms| departure > now + milliseconds(limit_ms)) {
            return None;
        }
        self.playback = playback;
        Some(departure)
    }
}
