//! The figures that a page plots.

use crate::histogram::Histogram;
use crate::tally::{Tally, pct};

/// Computes a figure from a stretch of a run, or returns `None` if the stretch has no samples for
/// it.
pub(super) type Figure = fn(&Tally) -> Option<f64>;

pub(super) const PLOTS: [(&str, &[(&str, Figure)]); 15] = [
    (
        "World age, ms",
        &[
            ("median", |tally| sampled(&tally.world_age_ms, 50)),
            ("p99", |tally| sampled(&tally.world_age_ms, 99)),
        ],
    ),
    (
        "Hits on the victim's screen, %",
        &[
            ("dodged", |tally| share(tally.bolts.dodged, tally.bolts.harms)),
            ("phantom", |tally| share(tally.bolts.phantoms, tally.bolts.touches)),
        ],
    ),
    ("Warning of a hit, ms", &[("median", |tally| sampled(&tally.warning_ms, 50))]),
    ("Others' stutter, %", &[("frames", |tally| share(tally.stutters, tally.strides))]),
    (
        "Jumps per player per minute",
        &[("own body", |tally| Some(60.0 * tally.per_second(tally.jumps)))],
    ),
    (
        "Others' error, px",
        &[
            ("median", |tally| sampled(&tally.others_error_px, 50)),
            ("p99", |tally| sampled(&tally.others_error_px, 99)),
        ],
    ),
    (
        "Hits, %",
        &[
            ("confirmed", |tally| {
                share(tally.confirmed_hits, tally.screen_hits).filter(|_| tally.has_verdicts)
            }),
            ("harmful", |tally| {
                share(tally.harmful_hits, tally.screen_hits).filter(|_| tally.counts_harm)
            }),
            ("unseen", |tally| share(tally.unseen_hits, tally.server_hits)),
        ],
    ),
    (
        "Round trip, ms",
        &[
            ("median", |tally| heard(tally, tally.rtt_ms.percentile(50))),
            ("p99", |tally| heard(tally, tally.rtt_ms.percentile(99))),
        ],
    ),
    (
        "View delay, ms",
        &[
            ("median", |tally| heard(tally, tally.view_delay_ms.percentile(50))),
            ("p99", |tally| heard(tally, tally.view_delay_ms.percentile(99))),
        ],
    ),
    (
        "Mispredictions per player per minute",
        &[
            ("corrections", |tally| Some(60.0 * tally.per_second(tally.corrections))),
            ("interruptions", |tally| Some(60.0 * tally.per_second(tally.interruptions))),
        ],
    ),
    (
        "Too late, %",
        &[
            ("late inputs", |tally| heard(tally, tally.late_inputs_pct())),
            ("starved frames", |tally| Some(tally.starved_frames_pct())),
            ("held frames", |tally| Some(tally.held_pct())),
        ],
    ),
    (
        "Wire bytes a second",
        &[
            ("down", |tally| Some(tally.per_second(tally.down_bytes))),
            ("up", |tally| Some(tally.per_second(tally.up_bytes))),
        ],
    ),
    (
        "Snapshot bytes",
        &[("mean", |tally| heard(tally, tally.per_snapshot(tally.snapshot_bytes as f64)))],
    ),
    ("Snapshots a second", &[("received", |tally| Some(tally.per_second(tally.snapshots)))]),
    (
        "Input buffer, ticks",
        &[("mean", |tally| heard(tally, tally.per_snapshot(tally.buffer_depth_ticks as f64)))],
    ),
];

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| pct(part, whole))
}

fn heard(tally: &Tally, value: f64) -> Option<f64> {
    (tally.snapshots > 0).then_some(value)
}

/// A figure's value, or `None` for a stretch in which nobody was in a round.
pub(super) fn value_of(figure: Figure, tally: &Tally) -> Option<f64> {
    figure(tally).filter(|_| !tally.time.is_zero())
}

fn sampled(histogram: &Histogram, percent: u64) -> Option<f64> {
    (!histogram.is_empty()).then(|| histogram.percentile(percent))
}
