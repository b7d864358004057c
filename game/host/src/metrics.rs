//! The server's Prometheus metrics, which also tell the health checks whether its loop is running.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use gloam_quic::ServerStats;
use gloam_server::{Mode, Server};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::{Metric, Registry};

use crate::loop_health::LoopHealth;

/// A family of metrics with one label.
pub type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

/// A clone shares its values with the original, so the loop and the HTTP thread each hold one.
#[derive(Clone)]
pub struct Metrics {
    pub tick_seconds: Histogram,
    pub certificate_expiry: Gauge,
    round_trip_seconds: Histogram,
    players: Gauge,
    rooms: Gauge,
    connections: Gauge,
    draining: Gauge,
    received_bytes: Counter,
    sent_bytes: Counter,
    sent_packets: Counter,
    lost_packets: Counter,
    voided_rooms: Counter,
    reports: Counter,
    dropped_log_lines: Counter,
    pub load: Gauge<f64, AtomicU64>,
    pending_saves: Gauge,
    siblings: Gauge,
    unlike_siblings: Gauge,
    failing_siblings: Gauge,
    joins: Counter,
    sent_on: Counter,
    queued: Labelled<Gauge>,
    finished_runs: Labelled<Counter>,
    refusals: Labelled<Counter>,
    pub hub_registered: Gauge,
    pub health: LoopHealth,
}

impl Metrics {
    pub fn register(registry: &mut Registry) -> Self {
        let tick_seconds = Histogram::new(exponential_buckets(1.0 / 30.0 / 512.0, 2.0, 13));
        let round_trip_seconds = Histogram::new(exponential_buckets(0.005, 2.0, 9));
        registry.register("tick_seconds", "Time of one tick of all rooms", tick_seconds.clone());
        let help = "Each player's round trip, sampled once a second";
        registry.register("round_trip_seconds", help, round_trip_seconds.clone());
        let build = [
            ("version", env!("CARGO_PKG_VERSION").to_owned()),
            ("protocol", gloam_protocol::VERSION.to_string()),
        ];
        registry.register("build", "The release", Info::new(build.to_vec()));
        Self {
            load: add(registry, "load", "Share of the time that the game's thread is at work"),
            pending_saves: add(registry, "pending_saves", "Saves that wait for the database"),
            siblings: add(registry, "siblings", "Other live servers of the fleet"),
            unlike_siblings: add(
                registry,
                "unlike_siblings",
                "Those with another release or other packs",
            ),
            failing_siblings: add(
                registry,
                "failing_siblings",
                "Those that a player lately failed to get into",
            ),
            joins: add(registry, "joins", "Players let in"),
            sent_on: add(registry, "sent_on", "Players sent on to a sibling"),
            queued: add(registry, "queued", "Players in a queue"),
            finished_runs: add(
                registry,
                "finished_runs",
                "Runs and matches with a result, one for each player",
            ),
            tick_seconds,
            round_trip_seconds,
            certificate_expiry: add(registry, "certificate_expiry_seconds", "Unix time, or 0"),
            players: add(registry, "players", "Players connected"),
            rooms: add(registry, "rooms", "Rounds and matches in play"),
            connections: add(registry, "connections", "Connections, logged in or not"),
            draining: add(registry, "draining", "Whether the server is about to stop"),
            received_bytes: add(registry, "received_bytes", "UDP payload received"),
            sent_bytes: add(registry, "sent_bytes", "UDP payload sent"),
            sent_packets: add(registry, "sent_packets", "Packets sent"),
            lost_packets: add(registry, "lost_packets", "Packets sent that never arrived"),
            voided_rooms: add(registry, "voided_rooms", "Rooms closed with no result"),
            reports: add(registry, "reports", "Reports of one player by another"),
            dropped_log_lines: add(registry, "dropped_log_lines", "Lines that stderr did not take"),
            refusals: add(registry, "refusals", "Packets, messages and clients turned away"),
            hub_registered: add(
                registry,
                "hub_registered",
                "Whether a hub has accepted the server",
            ),
            health: LoopHealth::default(),
        }
    }

    /// Copies the figures of the server and the transport into the metrics. Call it once a second.
    pub fn sample(&self, now: Duration, server: &Server, transport: &ServerStats) {
        let status = server.status();
        let counters = server.counters();
        self.players.set(status.players as i64);
        self.rooms.set(status.rooms as i64);
        self.connections.set(transport.connections as i64);
        self.draining.set(server.is_draining().into());
        self.pending_saves.set(server.pending_saves() as i64);
        let siblings = server.siblings(now);
        self.siblings.set(siblings.len() as i64);
        // The count of players is unknown for a sibling that runs another release.
        let unlike =
            siblings.iter().filter(|sibling| sibling.players.is_none() || sibling.has_other_packs);
        self.unlike_siblings.set(unlike.count() as i64);
        let failing = siblings.iter().filter(|sibling| sibling.hand_over_failure.is_some());
        self.failing_siblings.set(failing.count() as i64);
        for mode in Mode::ALL {
            let label = [("mode", mode.key())];
            self.queued.get_or_create(&label).set(status.queued[mode as usize] as i64);
            set(&self.finished_runs.get_or_create(&label), counters.finished[mode as usize]);
        }
        set(&self.joins, counters.joins);
        set(&self.sent_on, counters.redirects);
        set(&self.received_bytes, transport.received_bytes);
        set(&self.sent_bytes, transport.sent_bytes);
        set(&self.sent_packets, transport.sent_packets);
        set(&self.lost_packets, transport.lost_packets);
        set(&self.voided_rooms, counters.rooms_voided);
        set(&self.reports, counters.reports);
        set(&self.dropped_log_lines, crate::stderr::dropped_lines());
        for (cause, total) in transport.refusals().chain(counters.refusals()) {
            set(&self.refusals.get_or_create(&[("cause", cause)]), total);
        }
        for player in server.players() {
            self.round_trip_seconds.observe(player.round_trip.as_secs_f64());
        }
        self.health.note_alive();
    }

    /// Whether there is any player or room. A room counts even with nobody connected, since its
    /// players may be reconnecting.
    pub fn is_in_use(&self) -> bool {
        self.players.get() + self.rooms.get() > 0
    }

    #[cfg(test)]
    pub fn pretend(&self, players: i64, is_stuck: bool) {
        self.players.set(players);
        self.health.pretend(is_stuck);
    }
}

/// Registers a new metric, and returns a handle to it.
pub fn add<M: Metric + Default + Clone>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Sets a counter to a total that is counted elsewhere.
pub fn set(counter: &Counter, total: u64) {
    counter.inner().store(total, Ordering::Relaxed);
}
