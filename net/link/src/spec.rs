//! The settings of a link, and its presets.

use std::time::Duration;

use crate::packet_log::PacketLog;
use crate::trace::Trace;

/// A link's settings. Parses from and prints as text such as `mobile,down.loss=20%`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkSpec {
    /// From the client to the server.
    pub up: PathSpec,
    /// From the server to the client.
    pub down: PathSpec,
    pub seed: Option<u64>,
}

/// The settings of one direction. The default changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct PathSpec {
    /// This direction adds half of it.
    pub rtt_ms: f64,
    /// The width of a uniform spread around the delay.
    pub jitter_ms: f64,
    /// Whether jitter lets a packet pass those before it. Otherwise it waits for them.
    pub overtakes: bool,
    pub loss_pct: f64,
    /// The mean length of a run of losses. Runs are never shorter than chance alone makes them,
    /// so 1 means that losses are independent.
    pub burst: f64,
    pub dup_pct: f64,
    /// The share of packets held back until the next one has passed.
    pub reorder_pct: f64,
    /// The share of packets that arrive at once, ahead of any that are on their way.
    pub shortcut_pct: f64,
    /// A bottleneck, which counts IP and UDP headers too.
    pub rate_kbit: Option<f64>,
    /// A bottleneck that follows a recording.
    pub trace: Option<Trace>,
    /// How long a packet may wait for a bottleneck. One that would wait longer is dropped.
    pub queue_ms: Option<f64>,
    /// The most that may be on their way. Further ones are dropped.
    pub limit_packets: Option<usize>,
    /// Adds the delays and losses that a recorded player had.
    pub replay: Option<PacketLog>,
    /// Drops every packet.
    pub outage: Option<Periodic>,
    /// Holds every packet, and delivers them in order as it ends.
    pub stall: Option<Periodic>,
}

/// A stretch at the end of every period, so that a connection can start before the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Periodic {
    pub length_ms: f64,
    pub period_ms: f64,
}

/// Named links. Those that stall come last.
pub const PRESETS: [(&str, LinkSpec); 9] = [
    ("none", LinkSpec::PERFECT),
    ("lan", preset(1.0, 0.0, 0.0, 1.0, None)),
    ("broadband", preset(40.0, 6.0, 0.2, 1.0, None)),
    ("wifi", preset(100.0, 15.0, 2.0, 2.0, None)),
    ("rough", preset(150.0, 20.0, 5.0, 1.0, None)),
    ("mobile", preset(200.0, 30.0, 10.0, 3.0, None)),
    ("satellite", preset(600.0, 40.0, 2.0, 2.0, None)),
    ("lte", preset(60.0, 30.0, 0.0, 1.0, Some(Periodic { length_ms: 500.0, period_ms: 7e3 }))),
    (
        "starlink",
        preset(45.0, 20.0, 1.0, 2.0, Some(Periodic { length_ms: 150.0, period_ms: 15e3 })),
    ),
];

/// Other names that testers know, in lower case without spaces or dashes, each with its link.
pub(super) const NICKNAMES: [(&str, &str); 12] = [
    ("off", "none"),
    ("cable", "rtt=28ms,down.rate=5mbit,up.rate=1mbit"),
    ("dsl", "rtt=50ms,down.rate=1.5mbit,up.rate=384kbit"),
    ("2g", "rtt=800ms,down.rate=280kbit,up.rate=256kbit"),
    ("edge", "2g"),
    ("3g", "rtt=300ms,down.rate=1.6mbit,up.rate=768kbit"),
    ("slow3g", "rtt=400ms,rate=500kbit"),
    ("fast3g", "slow4g"),
    ("slow4g", "rtt=150ms,down.rate=1.6mbit,up.rate=750kbit"),
    ("fast4g", "rtt=60ms,down.rate=9mbit,up.rate=1.5mbit"),
    ("4g", "lte"),
    ("5g", "rtt=30ms,jitter=10ms,stall=150ms/10s"),
];

const fn preset(
    rtt_ms: f64,
    jitter_ms: f64,
    loss_pct: f64,
    burst: f64,
    stall: Option<Periodic>,
) -> LinkSpec {
    let mut link = LinkSpec::PERFECT;
    link.up.rtt_ms = rtt_ms;
    link.down.rtt_ms = rtt_ms;
    link.up.jitter_ms = jitter_ms;
    link.down.jitter_ms = jitter_ms;
    link.up.loss_pct = loss_pct;
    link.down.loss_pct = loss_pct;
    link.up.burst = burst;
    link.down.burst = burst;
    link.up.stall = stall;
    link.down.stall = stall;
    link
}

impl LinkSpec {
    pub const PERFECT: Self = Self { up: PathSpec::PERFECT, down: PathSpec::PERFECT, seed: None };

    pub fn symmetric(path: PathSpec) -> Self {
        Self { up: path.clone(), down: path, seed: None }
    }

    /// The round trip that the link adds, before jitter and queueing.
    pub fn rtt(&self) -> Duration {
        milliseconds((self.up.rtt_ms + self.down.rtt_ms) / 2.0)
    }
}

impl PathSpec {
    pub const PERFECT: Self = Self {
        rtt_ms: 0.0,
        jitter_ms: 0.0,
        loss_pct: 0.0,
        burst: 1.0,
        dup_pct: 0.0,
        reorder_pct: 0.0,
        overtakes: false,
        shortcut_pct: 0.0,
        limit_packets: None,
        replay: None,
        rate_kbit: None,
        trace: None,
        queue_ms: None,
        outage: None,
        stall: None,
    };
}

impl Default for PathSpec {
    fn default() -> Self {
        Self::PERFECT
    }
}

impl Periodic {
    /// When the stretch that covers `now` ends, if one does.
    pub(super) fn end_after(&self, now: Duration) -> Option<Duration> {
        let left_ms = self.period_ms - (now.as_secs_f64() * 1000.0) % self.period_ms;
        (left_ms <= self.length_ms).then(|| now + milliseconds(left_ms))
    }
}

/// The longest time that any setting may name: an hour.
pub(super) const MAX_TIME_MS: f64 = 3_600_000.0;

/// The fields are public, so this makes a time of any number. The cast turns NaN into zero.
pub(super) fn milliseconds(ms: f64) -> Duration {
    Duration::from_nanos((ms.clamp(0.0, MAX_TIME_MS) * 1e6).round() as u64)
}
