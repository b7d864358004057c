//! One direction of a link, which decides what happens to each packet.

use std::collections::VecDeque;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::path_spec::{PathSpec, duration_from_ms};
use crate::path_stats::PathStats;
use crate::trace::TraceCursor;

/// The most bytes that one direction holds, including headers. Further packets are dropped.
pub const MAX_IN_FLIGHT_BYTES: usize = 4 * 1024 * 1024;
/// How long a packet may wait at a bottleneck with a fixed rate, unless the spec says otherwise.
pub(crate) const DEFAULT_QUEUE: Duration = Duration::from_millis(250);
/// How long a reordered packet waits for a later packet to pass it.
pub(crate) const MAX_HOLD: Duration = Duration::from_millis(100);
/// The size of the IPv4 and UDP headers, which count toward rates and limits.
pub(crate) const HEADER_BYTES: usize = 28;

#[derive(Debug)]
struct Packet {
    sent_at: Duration,
    arrival: Duration,
    payload: Vec<u8>,
}

/// One direction of a [`Link`](crate::Link). Every `now` is the time since the link was made, and
/// must not go back.
#[derive(Debug)]
pub struct Path {
    spec: PathSpec,
    rng: Pcg64Mcg,
    last_was_lost: bool,
    /// When the bottleneck will have sent every packet in its queue.
    bottleneck_free_at: Duration,
    trace_cursor: TraceCursor,
    /// How far through the spec's packet log this path starts, from 0 to 1.
    log_start_fraction: f64,
    /// Packets leave this queue in order, so a packet that is due waits for the packets before it.
    in_flight: VecDeque<Packet>,
    /// The packets that are waiting for a later packet to pass them. Their `arrival` is the time
    /// at which they stop waiting.
    held: VecDeque<Packet>,
    /// The bytes in both queues, including headers.
    stored_bytes: usize,
    stats: PathStats,
}

impl Path {
    pub(crate) fn new(
        spec: PathSpec,
        seed: u64,
        trace_start_ms: u64,
        log_start_fraction: f64,
    ) -> Self {
        Self {
            spec,
            rng: Pcg64Mcg::seed_from_u64(seed),
            last_was_lost: false,
            bottleneck_free_at: Duration::ZERO,
            trace_cursor: TraceCursor::starting_at(trace_start_ms),
            log_start_fraction,
            in_flight: VecDeque::new(),
            held: VecDeque::new(),
            stored_bytes: 0,
            stats: PathStats::default(),
        }
    }

    pub(crate) fn spec(&self) -> &PathSpec {
        &self.spec
    }

    pub(crate) fn set_spec(&mut self, spec: PathSpec) {
        if spec.trace != self.spec.trace {
            self.trace_cursor = TraceCursor::default();
        }
        self.spec = spec;
    }

    /// Sends a packet, and decides at once whether and when it will arrive.
    pub fn send(&mut self, now: Duration, payload: &[u8]) {
        self.stats.sent_packets += 1;
        self.stats.sent_bytes += payload.len() as u64;
        let is_in_outage =
            self.spec.outage.is_some_and(|outage| outage.end_of_interval(now).is_some());
        if self.loses_next_packet() || is_in_outage {
            self.stats.dropped_packets += 1;
            return;
        }
        if !self.enqueue(now, payload) {
            self.stats.dropped_packets += 1;
        } else if self.happens(self.spec.dup_pct / 100.0) {
            self.enqueue(now, payload);
        }
    }

    /// Takes out the next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        let queue = if self.in_flight.is_empty() { &mut self.held } else { &mut self.in_flight };
        let packet = queue.pop_front_if(|packet| packet.arrival <= now)?;
        self.stored_bytes -= packet.payload.len() + HEADER_BYTES;
        let delay = now.saturating_sub(packet.sent_at);
        self.stats.add(PathStats {
            delivered_packets: 1,
            delivered_bytes: packet.payload.len() as u64,
            total_delay: delay,
            longest_delay: delay,
            ..PathStats::default()
        });
        Some(packet.payload)
    }

    /// Returns when the next packet arrives, or `None` if none is in flight.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.front().or(self.held.front()).map(|packet| packet.arrival)
    }

    /// Returns the totals since the path was made.
    pub fn stats(&self) -> PathStats {
        self.stats
    }

    /// Returns `true` with the probability `chance`.
    fn happens(&mut self, chance: f64) -> bool {
        self.rng.random::<f64>() < chance
    }

    /// Decides with Gilbert's two-state model. The chances to start and to continue a run of losses
    /// are chosen to give the spec's share of lost packets and its mean burst length.
    fn loses_next_packet(&mut self) -> bool {
        let share = self.spec.loss_pct / 100.0;
        let chance_to_continue = (1.0 - 1.0 / self.spec.burst).max(share);
        let chance_to_start = share * (1.0 - chance_to_continue) / (1.0 - share);
        let chance = if self.last_was_lost { chance_to_continue } else { chance_to_start };
        self.last_was_lost = share >= 1.0 || (share > 0.0 && self.happens(chance));
        self.last_was_lost
    }

    /// Puts a packet in flight. Returns `false` if a limit, a full queue or the packet log drops
    /// it.
    fn enqueue(&mut self, now: Duration, payload: &[u8]) -> bool {
        let wire_bytes = payload.len() + HEADER_BYTES;
        let packets = self.in_flight.len() + self.held.len();
        if self.stored_bytes + wire_bytes > MAX_IN_FLIGHT_BYTES
            || self.spec.limit_packets.is_some_and(|limit| packets >= limit)
        {
            return false;
        }
        let takes_shortcut =
            self.spec.shortcut_pct > 0.0 && self.happens(self.spec.shortcut_pct / 100.0);
        let arrival = if takes_shortcut { Some(now) } else { self.arrival_time(now, wire_bytes) };
        let Some(arrival) = arrival else { return false };
        self.stored_bytes += wire_bytes;
        let packet = Packet { sent_at: now, arrival, payload: payload.to_vec() };
        if self.happens(self.spec.reorder_pct / 100.0) {
            self.held.push_back(Packet { arrival: arrival + MAX_HOLD, ..packet });
            return true;
        }
        // The held packets that stop waiting before this packet arrives go ahead of it.
        while let Some(expired) = self.held.pop_front_if(|held| held.arrival < arrival) {
            self.in_flight.push_back(expired);
        }
        let index = if takes_shortcut || self.spec.overtakes {
            self.in_flight.partition_point(|other| other.arrival <= arrival)
        } else {
            self.in_flight.len()
        };
        self.in_flight.insert(index, packet);
        // This packet has passed the other held packets, so they arrive right behind it.
        self.in_flight.extend(self.held.drain(..).map(|passed| Packet { arrival, ..passed }));
        true
    }

    /// Returns when a packet arrives unless an earlier packet holds it up, or `None` if it is
    /// dropped. The packet meets a stall, then the bottlenecks, and then the delay.
    fn arrival_time(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let logged_delay = match &self.spec.replay {
            Some(log) => log.delay_at(now, self.log_start_fraction)?,
            None => Duration::ZERO,
        };
        let released = self.spec.stall.and_then(|stall| stall.end_of_interval(now)).unwrap_or(now);
        let departure = self.pass_bottleneck(released, wire_bytes)?;
        let departure = self.pass_trace(departure, wire_bytes)?;
        let spread_ms = (self.rng.random::<f64>() - 0.5) * self.spec.jitter_ms;
        Some(departure + logged_delay + duration_from_ms(self.spec.rtt_ms / 2.0 + spread_ms))
    }

    /// Returns when the packet's last bit leaves the bottleneck, or `None` if the queue is full.
    fn pass_bottleneck(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let Some(rate_kbit) = self.spec.rate_kbit else { return Some(now) };
        let start = self.bottleneck_free_at.max(now);
        if start - now > self.spec.queue_ms.map_or(DEFAULT_QUEUE, duration_from_ms) {
            return None;
        }
        self.bottleneck_free_at = start + duration_from_ms(wire_bytes as f64 * 8.0 / rate_kbit);
        Some(self.bottleneck_free_at)
    }

    /// Returns when the packet's last byte leaves the trace's bottleneck, or `None` if the queue is
    /// full. This queue has a limit only if the spec gives one.
    fn pass_trace(&mut self, now: Duration, wire_bytes: usize) -> Option<Duration> {
        let Some(trace) = &self.spec.trace else { return Some(now) };
        let mut trace_cursor = self.trace_cursor;
        let departure = trace_cursor.enqueue(trace, now, wire_bytes);
        if self.spec.queue_ms.is_some_and(|limit_ms| departure > now + duration_from_ms(limit_ms)) {
            return None;
        }
        self.trace_cursor = trace_cursor;
        Some(departure)
    }
}
