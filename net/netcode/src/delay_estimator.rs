//! Sizes a jitter buffer: how much delay to allow for, so that most packets are in time.

use std::collections::VecDeque;

use crate::bounded::push_bounded;
use crate::clock::RESYNC_TICKS;

/// The usual delay is the least in this much time. A longer route is believed once it has lasted
/// so long, and a shorter one at once.
const ROUTE_TICKS: f64 = 30.0;
/// A wait for a sample counts for at most this much of that time, so a stall is no new route.
const MAX_CREDIT_TICKS: f64 = 3.0;
/// A sample this much later than usual met a stall, which no buffer should try to cover.
const STALL_TICKS: f64 = 7.0;
/// The packets that a stall held come together, so each is less late than the one before.
const DRAINING_TICKS: f64 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct JitterPolicy {
    /// How many samples jitter and loss are remembered for.
    pub window: usize,
    /// One tick in this many may exceed the estimate.
    pub late_one_in: usize,
    /// Past this, the wait costs more than the gaps.
    pub max_spread_ticks: f64,
    pub margin_ticks: f64,
}

/// Samples include the unknown offset between the two machines' clocks, and so does the estimate.
pub(crate) struct DelayEstimator {
    policy: JitterPolicy,
    last_sample_at: f64,
    /// Time in which samples were coming.
    flowing_ticks: f64,
    /// The samples that may yet be the least, with the flowing time of each. Both rise.
    candidates: VecDeque<(f64, f64)>,
    /// How far each sample lay above the usual delay of its time.
    spreads: VecDeque<f64>,
    /// The usual delay when `spreads` was last emptied.
    settled_ticks: f64,
    is_on_new_route: bool,
    /// The last spread, while a stall's packets are coming.
    draining: Option<f64>,
    scratch: Vec<f64>,
}

impl DelayEstimator {
    pub fn new(policy: JitterPolicy, now: f64, guess_ticks: f64) -> Self {
        Self {
            policy,
            last_sample_at: now,
            flowing_ticks: 0.0,
            candidates: [(0.0, guess_ticks)].into(),
            spreads: VecDeque::new(),
            settled_ticks: guess_ticks,
            is_on_new_route: false,
            draining: None,
            scratch: Vec::new(),
        }
    }

    /// Takes a sample, and gives the delay to allow for from now on.
    pub fn record(&mut self, now: f64, delay_ticks: f64) -> f64 {
        let usual_ticks = self.usual_with(now, delay_ticks);
        self.is_on_new_route = (usual_ticks - self.settled_ticks).abs() > RESYNC_TICKS;
        if self.is_on_new_route {
            // The samples that announced it were not jitter.
            self.settled_ticks = usual_ticks;
            self.spreads.clear();
        }
        let spread_ticks = delay_ticks - usual_ticks;
        let is_draining = self.draining.is_some_and(|last| spread_ticks < last - DRAINING_TICKS);
        self.draining = (is_draining || spread_ticks > STALL_TICKS).then_some(spread_ticks);
        if self.draining.is_none() {
            // A late sample kept every tick waiting until it came, so a run of losses counts
            // for each of its ticks and not once.
            for waited_ticks in 0..(spread_ticks as u32).max(1) {
                let late_ticks = spread_ticks - f64::from(waited_ticks);
                push_bounded(&mut self.spreads, self.policy.window, late_ticks);
            }
        }
        usual_ticks + self.spread().min(self.policy.max_spread_ticks) + self.policy.margin_ticks
    }

    /// Whether the last sample showed that the route has changed.
    pub fn is_on_new_route(&self) -> bool {
        self.is_on_new_route
    }

    fn usual_with(&mut self, now: f64, delay_ticks: f64) -> f64 {
        self.flowing_ticks += (now - self.last_sample_at).min(MAX_CREDIT_TICKS);
        self.last_sample_at = now;
        while self.candidates.pop_back_if(|(_, delay)| *delay >= delay_ticks).is_some() {}
        push_bounded(&mut self.candidates, self.policy.window, (self.flowing_ticks, delay_ticks));
        let since = self.flowing_ticks - ROUTE_TICKS;
        while self.candidates.pop_front_if(|(at, _)| *at < since).is_some() {}
        self.candidates[0].1
    }

    fn spread(&mut self) -> f64 {
        if self.spreads.is_empty() {
            return 0.0;
        }
        self.scratch.clear();
        self.scratch.extend(&self.spreads);
        let allowed_late = self.spreads.len() / self.policy.late_one_in;
        *self.scratch.select_nth_unstable_by(allowed_late, |a, b| b.total_cmp(a)).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A packet is sent each tick, and waits for those before it.
    fn estimates(delay_of: impl Fn(u32) -> f64) -> Vec<f64> {
        let policy = JitterPolicy {
            window: 200,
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
