//! The settings of a link, and its presets.

use std::time::Duration;

/// A link's settings. Parses from and prints as text such as `mobile,down.loss=20%`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkSpec {
    /// From the client to the server.
    pub up: PathSpec,
    /// From the server to the client.
    pub down: PathSpec,
    pub seed: Option<u64>,
}

/// The settings of one direction. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSpec {
    /// This direction adds half of it.
    pub rtt_ms: f64,
    /// The width of a uniform spread around the delay. It never reorders packets.
    pub jitter_ms: f64,
    pub loss_pct: f64,
    /// The mean length of a run of losses. Runs are never shorter than chance alone makes them,
    /// so 1 means that losses are independent.
    pub burst: f64,
    pub dup_pct: f64,
    /// The share of packets held back until the next one has passed.
    pub reorder_pct: f64,
    /// A bottleneck, which counts IP and UDP headers too.
    pub rate_kbit: Option<f64>,
    pub outage: Option<Outage>,
}

/// A blackout at the end of every period, so that a connection can start before the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outage {
    pub length_ms: f64,
    pub period_ms: f64,
}

/// Named links, from best to worst.
pub const PRESETS: [(&str, LinkSpec); 7] = [
    ("none", LinkSpec::PERFECT),
    ("lan", preset(1.0, 0.0, 0.0, 1.0)),
    ("broadband", preset(40.0, 6.0, 0.2, 1.0)),
    ("wifi", preset(100.0, 15.0, 2.0, 2.0)),
    ("rough", preset(150.0, 20.0, 5.0, 1.0)),
    ("mobile", preset(200.0, 30.0, 10.0, 3.0)),
    ("satellite", preset(600.0, 40.0, 2.0, 2.0)),
];

const fn preset(rtt_ms: f64, jitter_ms: f64, loss_pct: f64, burst: f64) -> LinkSpec {
    LinkSpec::symmetric(PathSpec { rtt_ms, jitter_ms, loss_pct, burst, ..PathSpec::PERFECT })
}

impl LinkSpec {
    pub const PERFECT: Self = Self::symmetric(PathSpec::PERFECT);

    pub const fn symmetric(path: PathSpec) -> Self {
        Self { up: path, down: path, seed: None }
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
        rate_kbit: None,
        outage: None,
    };
}

impl Default for PathSpec {
    fn default() -> Self {
        Self::PERFECT
    }
}

impl Outage {
    pub(super) fn covers(&self, now: Duration) -> bool {
        let into_period_ms = (now.as_secs_f64() * 1000.0) % self.period_ms;
        into_period_ms >= self.period_ms - self.length_ms
    }
}

/// The longest time that any setting may name: an hour.
pub(super) const MAX_TIME_MS: f64 = 3_600_000.0;

/// The fields are public, so this makes a time of any number. The cast turns NaN into zero.
pub(super) fn milliseconds(ms: f64) -> Duration {
    Duration::from_nanos((ms.clamp(0.0, MAX_TIME_MS) * 1e6).round() as u64)
}
