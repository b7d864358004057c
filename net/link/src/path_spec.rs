//! The settings of one direction of a link.

use std::time::Duration;

use crate::packet_log::PacketLog;
use crate::trace::Trace;

/// The longest time that any setting may name, which is an hour.
pub(crate) const MAX_TIME_MS: f64 = 3_600_000.0;

/// The names of a path's settings in a link's text, in the order in which they are printed.
pub(crate) const SETTING_NAMES: [&str; 15] = [
    "rtt", "jitter", "loss", "burst", "dup", "reorder", "rate", "trace", "queue", "outage",
    "stall", "overtake", "shortcut", "limit", "replay",
];

/// The settings of one direction of a link. The default is [`PathSpec::PERFECT`].
#[derive(Clone, Debug, PartialEq)]
pub struct PathSpec {
    /// The round trip. This direction delays each packet by half of it.
    pub rtt_ms: f64,
    /// The width of a uniform random spread around the delay.
    pub jitter_ms: f64,
    /// Whether jitter lets a packet overtake earlier packets. Otherwise it waits for them.
    pub overtakes: bool,
    /// The share of packets that are lost.
    pub loss_pct: f64,
    /// The mean number of packets in a run of losses. Runs are never shorter than chance alone
    /// makes them, so 1 means that losses are independent.
    pub burst: f64,
    /// The share of packets that are delivered twice.
    pub dup_pct: f64,
    /// The share of packets that are held back until the next packet has passed.
    pub reorder_pct: f64,
    /// The share of packets that arrive at once, ahead of any packets in flight.
    pub shortcut_pct: f64,
    /// The rate of a bottleneck in kilobits a second, including the IP and UDP headers.
    pub rate_kbit: Option<f64>,
    /// A bottleneck whose rate follows a recording of a real link.
    pub trace: Option<Trace>,
    /// How long a packet may wait at a bottleneck. A packet that would wait longer is dropped.
    /// With `None`, the limit is 250 ms for a rate, and there is no limit for a trace.
    pub queue_ms: Option<f64>,
    /// The most packets that may be in flight. Further packets are dropped.
    pub limit_packets: Option<usize>,
    /// The delays and losses of a recorded session, which are added to the other settings.
    pub replay: Option<PacketLog>,
    /// A recurring interval in which every packet is dropped.
    pub outage: Option<Periodic>,
    /// A recurring interval in which every packet is held. They go on in order when it ends.
    pub stall: Option<Periodic>,
}

impl PathSpec {
    /// A path that delivers every packet at once.
    pub const PERFECT: Self = Self {
        rtt_ms: 0.0,
        jitter_ms: 0.0,
        overtakes: false,
        loss_pct: 0.0,
        burst: 1.0,
        dup_pct: 0.0,
        reorder_pct: 0.0,
        shortcut_pct: 0.0,
        rate_kbit: None,
        trace: None,
        queue_ms: None,
        limit_packets: None,
        replay: None,
        outage: None,
        stall: None,
    };
}

impl Default for PathSpec {
    fn default() -> Self {
        Self::PERFECT
    }
}

/// An interval that recurs. It lies at the end of each period, so that a connection has time to
/// start before the first interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Periodic {
    /// How long the interval lasts.
    pub length_ms: f64,
    /// The time from the start of one interval to the start of the next.
    pub period_ms: f64,
}

impl Periodic {
    /// Returns when the interval that contains `now` ends, or `None` if `now` is between intervals.
    pub(crate) fn end_of_interval(&self, now: Duration) -> Option<Duration> {
        let left_ms = self.period_ms - (now.as_secs_f64() * 1000.0) % self.period_ms;
        (left_ms <= self.length_ms).then(|| now + duration_from_ms(left_ms))
    }
}

/// Converts a setting to a duration. The settings are public fields and can hold any float, so this
/// clamps the number instead of panicking. NaN becomes zero.
pub(crate) fn duration_from_ms(ms: f64) -> Duration {
    Duration::from_nanos((ms.clamp(0.0, MAX_TIME_MS) * 1e6).round() as u64)
}
