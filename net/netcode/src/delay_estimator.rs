//! Sizes a jitter buffer: estimates how much delay to allow for, so that most packets are in time.
//!
//! The estimate has three parts. The *base delay* is the lowest of the recent samples. The *spread*
//! is how far above the base delay most samples stay. The *margin* is a constant.

use std::collections::VecDeque;

use crate::bounded_queue::push_bounded;
use crate::steered_clock::RESYNC_TICKS;

/// The base delay is the lowest sample in this much time. So a longer route is accepted once it has
/// lasted this long, and a shorter route at once.
const BASE_DELAY_WINDOW_TICKS: f64 = 30.0;
/// A gap between two samples counts for at most this much of the window, so that a stall is not
/// mistaken for a longer route.
const MAX_COUNTED_GAP_TICKS: f64 = 3.0;
/// A sample this far above the base delay has met a stall. It is ignored, because a buffer that
/// covered stalls would be far too long.
const STALL_TICKS: f64 = 7.0;
/// The packets that a stall held arrive together, so each is less late than the previous packet.
/// They are ignored for as long as the lateness falls by at least this much.
const DRAINING_TICKS: f64 = 0.5;

/// How one jitter buffer trades delay against late packets.
#[derive(Clone, Copy)]
pub(crate) struct JitterPolicy {
    /// How many samples the spread is taken from.
    pub window_samples: usize,
    /// The spread is chosen so that one tick in this many may be late.
    pub late_one_in: usize,
    /// The largest spread that is allowed for. Beyond it, waiting is worse than being late.
    pub max_spread_ticks: f64,
    /// A constant that is added to the estimate.
    pub margin_ticks: f64,
}

struct Sample {
    /// The value of [`DelayEstimator::flowing_ticks`] when the sample was taken.
    flowing_ticks: f64,
    delay_ticks: f64,
}

/// Each sample includes the unknown offset between the two machines' clocks, and so does the
/// estimate. That makes the estimate directly usable as the offset of a clock.
pub(crate) struct DelayEstimator {
    policy: JitterPolicy,
    /// The local time of the last sample, in ticks.
    last_sample_at: f64,
    /// The time that has passed, leaving out most of each long gap between samples.
    flowing_ticks: f64,
    /// The samples that may yet become the lowest in the window, oldest and lowest first. This is
    /// the usual monotonic queue for a sliding minimum.
    candidates: VecDeque<Sample>,
    /// How far each recent sample lay above the base delay of its time.
    spreads: VecDeque<f64>,
    /// The base delay when the current route began.
    route_base_ticks: f64,
    is_on_new_route: bool,
    /// The spread of the last sample, while the packets that a stall held are arriving.
    draining_spread_ticks: Option<f64>,
    /// Working memory in which a percentile of `spreads` is selected.
    scratch: Vec<f64>,
}

impl DelayEstimator {
    /// Makes an estimator whose first sample is `guess_ticks`.
    pub fn new(policy: JitterPolicy, now_ticks: f64, guess_ticks: f64) -> Self {
        Self {
            policy,
            last_sample_at: now_ticks,
            flowing_ticks: 0.0,
            candidates: [Sample { flowing_ticks: 0.0, delay_ticks: guess_ticks }].into(),
            spreads: VecDeque::new(),
            route_base_ticks: guess_ticks,
            is_on_new_route: false,
            draining_spread_ticks: None,
            scratch: Vec::new(),
        }
    }

    /// Takes a sample, and returns the delay to allow for from now on.
    pub fn record(&mut self, now_ticks: f64, delay_ticks: f64) -> f64 {
        let base_ticks = self.update_base_delay(now_ticks, delay_ticks);
        self.is_on_new_route = (base_ticks - self.route_base_ticks).abs() > RESYNC_TICKS;
        if self.is_on_new_route {
            // The samples since the route changed looked like jitter, but were not.
            self.route_base_ticks = base_ticks;
            self.spreads.clear();
        }
        let spread_ticks = delay_ticks - base_ticks;
        let is_draining =
            self.draining_spread_ticks.is_some_and(|last| spread_ticks < last - DRAINING_TICKS);
        self.draining_spread_ticks =
            (is_draining || spread_ticks > STALL_TICKS).then_some(spread_ticks);
        if self.draining_spread_ticks.is_none() {
            // Every tick during the wait for a late packet was late too, so each of those ticks
            // adds a spread. A run of losses then counts in proportion to its length.
            for waited_ticks in 0..(spread_ticks as u32).max(1) {
                let late_ticks = spread_ticks - f64::from(waited_ticks);
                push_bounded(&mut self.spreads, self.policy.window_samples, late_ticks);
            }
        }
        base_ticks
            + self.covered_spread_ticks().min(self.policy.max_spread_ticks)
            + self.policy.margin_ticks
    }

    /// Returns whether the last sample showed that the route has changed.
    pub fn is_on_new_route(&self) -> bool {
        self.is_on_new_route
    }

    /// Adds a sample to the window, and returns the lowest sample in the window.
    fn update_base_delay(&mut self, now_ticks: f64, delay_ticks: f64) -> f64 {
        self.flowing_ticks += (now_ticks - self.last_sample_at).min(MAX_COUNTED_GAP_TICKS);
        self.last_sample_at = now_ticks;
        while self.candidates.pop_back_if(|older| older.delay_ticks >= delay_ticks).is_some() {}
        let sample = Sample { flowing_ticks: self.flowing_ticks, delay_ticks };
        push_bounded(&mut self.candidates, self.policy.window_samples, sample);
        let window_start = self.flowing_ticks - BASE_DELAY_WINDOW_TICKS;
        while self.candidates.pop_front_if(|oldest| oldest.flowing_ticks < window_start).is_some() {
        }
        self.candidates[0].delay_ticks
    }

    /// Returns the spread that only the allowed share of the recent ticks exceeded.
    fn covered_spread_ticks(&mut self) -> f64 {
        if self.spreads.is_empty() {
            return 0.0;
        }
        self.scratch.clear();
        self.scratch.extend(&self.spreads);
        let allowed_late = self.spreads.len() / self.policy.late_one_in;
        let largest_first = |left: &f64, right: &f64| right.total_cmp(left);
        let (_, spread_ticks, _) = self.scratch.select_nth_unstable_by(allowed_late, largest_first);
        *spread_ticks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the estimate after each of 200 packets. One packet is sent on each tick, and no
    /// packet overtakes another.
    fn estimates(delay_of: impl Fn(u32) -> f64) -> Vec<f64> {
        let policy = JitterPolicy {
            window_samples: 200,
            late_one_in: 100,
            max_spread_ticks: 3.0,
            margin_ticks: 0.25,
        };
        let mut estimator = DelayEstimator::new(policy, 0.0, delay_of(0));
        let mut now = 0.0;
        let estimate = |tick: u32| {
            now = (f64::from(tick) + delay_of(tick)).max(now);
            estimator.record(now, now - f64::from(tick))
        };
        (0..200).map(estimate).collect()
    }

    #[test]
    fn regular_jitter_is_allowed_for_up_to_a_limit() {
        for (late_ticks, expected) in [(1.0, 11.25), (5.0, 13.25)] {
            let delay = |tick| if tick % 20 == 10 { 10.0 + late_ticks } else { 10.0 };
            assert_eq!(estimates(delay)[199], expected);
        }
    }

    #[test]
    fn a_stall_of_any_length_moves_nothing() {
        for stall_ticks in [8.0, 24.0, 120.0] {
            let delay = |tick| if tick == 50 { 10.0 + stall_ticks } else { 10.0 };
            assert!(estimates(delay).iter().all(|&estimate| estimate == 10.25), "{stall_ticks}");
        }
    }

    #[test]
    fn a_new_route_is_followed_within_a_second() {
        for (before, after) in [(10.0, 15.0), (10.0, 40.0), (20.0, 10.0)] {
            let delay = |tick| if tick < 100 { before } else { after };
            assert_eq!(estimates(delay)[130], after + 0.25);
        }
    }
}
