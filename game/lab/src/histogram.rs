//! A histogram, for percentiles of a stream of any length.

use std::collections::BTreeMap;

const STEPS_PER_UNIT: f64 = 100.0;
/// Values under this many steps are stored exactly. Larger ones keep about four digits.
const EXACT_STEPS: u64 = 1 << 13;

/// Counts of values from zero up, to a hundredth or to 0.03%, whichever is coarser.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    counts: BTreeMap<u64, u64>,
}

impl Histogram {
    pub fn record(&mut self, value: f64, count: u32) {
        let steps = (value * STEPS_PER_UNIT).round() as u64;
        let grain = (steps / EXACT_STEPS + 1).next_power_of_two();
        *self.counts.entry(steps - steps % grain).or_default() += u64::from(count);
    }

    pub fn add(&mut self, other: &Self) {
        for (steps, count) in &other.counts {
            *self.counts.entry(*steps).or_default() += count;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The least value that `percent` of the samples do not exceed, or 0 if there are none.
    pub fn percentile(&self, percent: u64) -> f64 {
        let rank = (self.counts.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        let found = self.counts.iter().find(|(_, count)| {
            seen += **count;
            seen >= rank
        });
        found.map_or(0.0, |(steps, _)| *steps as f64 / STEPS_PER_UNIT)
    }
}
