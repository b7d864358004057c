//! The figures of a recorded link, and the link spec that comes nearest to it.

use gloam_link::{LinkSpec, PacketFate, PathSpec, Periodic};
use gloam_replay::RecordedLink;
use serde::Serialize;

use crate::histogram::Histogram;
use crate::report::{Sizes, rounded};
use crate::tally::pct;

/// A packet that takes this much longer than the median was held in a stall.
const STALL_MS: f64 = 100.0;

#[derive(Serialize)]
pub(crate) struct LinkFigures {
    up: PathFigures,
    down: PathFigures,
}

#[derive(Serialize)]
struct PathFigures {
    packets: usize,
    loss_pct: f64,
    delay_ms: Sizes,
    stalls_per_min: f64,
    longest_stall_ms: f64,
    #[serde(skip)]
    nearest: PathSpec,
}

impl LinkFigures {
    pub fn of(link: &RecordedLink) -> Option<Self> {
        let of = |packets| PathFigures::of(packets, link.length_ms.into());
        (!link.is_empty()).then(|| Self { up: of(&link.up), down: of(&link.down) })
    }

    /// The link spec that comes nearest. A setting that is similar in both directions is given one
    /// value for both.
    pub fn nearest_spec(&self) -> LinkSpec {
        let mut up = self.up.nearest.clone();
        let mut down = self.down.nearest.clone();
        let even_out = |up: &mut f64, down: &mut f64, slack: f64, step: f64| {
            if (*up - *down).abs() <= slack.max(up.max(*down) / 4.0) {
                *up = up.midpoint(*down);
                *down = *up;
            }
            for value in [up, down] {
                *value = (*value / step).round() / step.recip();
            }
        };
        even_out(&mut up.rtt_ms, &mut down.rtt_ms, f64::INFINITY, 1.0);
        even_out(&mut up.jitter_ms, &mut down.jitter_ms, 5.0, 1.0);
        even_out(&mut up.loss_pct, &mut down.loss_pct, 1.0, 0.1);
        even_out(&mut up.burst, &mut down.burst, 0.5, 0.5);
        LinkSpec { up, down, seed: None }
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |name: &str, figure: fn(&PathFigures) -> f64| {
            vec![name.to_owned(), figure(&self.up).to_string(), figure(&self.down).to_string()]
        };
        vec![
            ["link", "up", "down"].map(str::to_owned).into(),
            row("packets", |path| path.packets as f64),
            row("loss_pct", |path| path.loss_pct),
            row("delay_ms.p50", |path| path.delay_ms.p50),
            row("delay_ms.p99", |path| path.delay_ms.p99),
            row("delay_ms.max", |path| path.delay_ms.max),
            row("stalls_per_min", |path| path.stalls_per_min),
            row("longest_stall_ms", |path| path.longest_stall_ms),
        ]
    }
}

impl PathFigures {
    fn of(packets: &[PacketFate], length_ms: f64) -> Self {
        let delays_ms =
            Vec::from_iter(packets.iter().filter_map(|packet| packet.delay_ms).map(f64::from));
        let all = histogram(delays_ms.iter());
        let median_ms = all.percentile(50);
        let is_held = |delay_ms: &f64| *delay_ms > median_ms + STALL_MS;
        // The first packet of a stall waits for all of it.
        let stalls = delays_ms.split(|delay_ms| !is_held(delay_ms)).filter(|held| !held.is_empty());
        let stalls_ms =
            Vec::from_iter(stalls.map(|held| held.iter().fold(0f64, |a, b| a.max(*b)) - median_ms));
        let calm = histogram(delays_ms.iter().filter(|delay_ms| !is_held(delay_ms)));
        let lost = (packets.len() - delays_ms.len()) as u64;
        let runs =
            packets.split(|packet| packet.delay_ms.is_some()).filter(|run| !run.is_empty()).count();
        let loss_pct = pct(lost, packets.len() as u64);
        let nearest = PathSpec {
            rtt_ms: (2.0 * calm.percentile(50)).min(60e3),
            jitter_ms: (calm.percentile(75) - calm.percentile(25) - 1.0).clamp(0.0, 30e3) * 2.0,
            loss_pct,
            burst: (lost as f64 / runs.max(1) as f64).clamp(1.0, 1000.0),
            stall: typical_stall(&stalls_ms, length_ms),
            ..PathSpec::PERFECT
        };
        Self {
            packets: packets.len(),
            loss_pct: rounded(loss_pct),
            delay_ms: (&all).into(),
            stalls_per_min: rounded(stalls_ms.len() as f64 * 60e3 / length_ms),
            longest_stall_ms: stalls_ms.iter().fold(0.0, |a, b| b.max(a)),
            nearest,
        }
    }
}

fn histogram<'a>(values: impl Iterator<Item = &'a f64>) -> Histogram {
    let mut histogram = Histogram::default();
    values.for_each(|value| histogram.record(*value, 1));
    histogram
}

/// A periodic stall that matches the recording. Its length is that of the stall that a held packet
/// is in on average, and its period keeps the same share of time stalled.
fn typical_stall(stalls_ms: &[f64], length_ms: f64) -> Option<Periodic> {
    let total_ms: f64 = stalls_ms.iter().sum();
    let typical_ms = stalls_ms.iter().map(|ms| ms * ms).sum::<f64>() / total_ms;
    let stall = Periodic {
        length_ms: (typical_ms / 50.0).round() * 50.0,
        period_ms: ((typical_ms * length_ms / total_ms / 500.0).round() * 500.0).min(3600e3),
    };
    (stall.length_ms < stall.period_ms).then_some(stall)
}
