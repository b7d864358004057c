//! Estimates how much delay to allow for, so that nearly every packet is in time.

use std::collections::VecDeque;

use crate::clock::RESYNC_TICKS;

/// The usual delay is the median of this many samples: quick to follow a new route, and deaf to a
/// few losses.
const RECENT_SAMPLES: usize = 9;
/// No link earns more margin than this: past it, the wait costs more than the gaps.
const MAX_SPREAD_TICKS: f64 = 6.0;

/// How sure an estimate has to be.
#[derive(Clone, Copy)]
pub(crate) struct Caution {
    /// How many samples jitter and loss are remembered for.
    pub window: usize,
    /// One sample in this many may exceed the estimate.
    pub late_one_in: usize,
    pub margin_ticks: f64,
}

/// Samples include the unknown offset between the two machines' clocks, and so does the estimate.
pub(crate) struct DelayEstimate {
    caution: Caution,
    recent: VecDeque<f64>,
    /// How far each sample lay above the usual delay of its time.
    spreads: VecDeque<f64>,
    /// The usual delay when `spreads` was last emptied.
    settled_ticks: f64,
    scratch: Vec<f64>,
}

impl DelayEstimate {
    pub fn new(caution: Caution) -> Self {
        let (recent, spreads) = Default::default();
        Self { caution, recent, spreads, settled_ticks: 0.0, scratch: Vec::new() }
    }

    /// Takes a sample, and gives the delay to allow for from now on.
    pub fn record(&mut self, delay_ticks: f64) -> f64 {
        push_bounded(&mut self.recent, RECENT_SAMPLES, delay_ticks);
        let usual_ticks = nth_largest(&mut self.scratch, &self.recent, self.recent.len() / 2);
        if (usual_ticks - self.settled_ticks).abs() > RESYNC_TICKS {
            // The route changed, and the samples that announced it were not jitter.
            self.settled_ticks = usual_ticks;
            self.spreads.clear();
        }
        let spread_ticks = (delay_ticks - usual_ticks).clamp(0.0, MAX_SPREAD_TICKS);
        push_bounded(&mut self.spreads, self.caution.window, spread_ticks);
        let allowed_late = self.spreads.len() / self.caution.late_one_in;
        let spread_ticks = nth_largest(&mut self.scratch, &self.spreads, allowed_late);
        usual_ticks + spread_ticks + self.caution.margin_ticks
    }
}

pub(crate) fn push_bounded<T>(queue: &mut VecDeque<T>, limit: usize, item: T) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(item);
}

fn nth_largest(scratch: &mut Vec<f64>, samples: &VecDeque<f64>, rank: usize) -> f64 {
    scratch.clear();
    scratch.extend(samples);
    *scratch.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate_after(samples: impl Iterator<Item = f64>) -> Option<f64> {
        let caution = Caution { window: 200, late_one_in: 100, margin_ticks: 0.25 };
        let mut estimate = DelayEstimate::new(caution);
        samples.map(|sample| estimate.record(sample)).reduce(|_, latest| latest)
    }

    #[test]
    fn regular_loss_is_allowed_for_and_one_outage_is_not() {
        let lossy = (1..=200).map(|index| if index % 20 == 10 { 11.0 } else { 10.0 });
        assert_eq!(estimate_after(lossy), Some(11.25));
        let outage = (1..=200).map(|index| if index == 150 { 90.0 } else { 10.0 });
        assert_eq!(estimate_after(outage), Some(10.25));
    }

    #[test]
    fn a_new_route_is_followed_within_ten_samples() {
        for (before, after) in [(10.0, 20.0), (20.0, 10.0)] {
            let samples = (0..110).map(|index| if index < 100 { before } else { after });
            assert_eq!(estimate_after(samples), Some(after + 0.25));
        }
    }
}
