//! Lag compensation: recent positions are kept, so that a hit is judged against what the attacker
//! saw.

use crate::geometry::Vec2;
use crate::input::Input;
use crate::timeline::MAX_LATE_TICKS;
use crate::tuning::Tuning;
use crate::units::TICK_HZ;

/// The history covers the latest step that is still accepted, and so the longest rewind that a
/// tuning may allow.
pub(crate) const REMEMBERED_TICKS: u32 = MAX_LATE_TICKS + 2;

/// How far behind the present an attacker's screen was, capped by the tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ViewLag {
    quarter_ticks: u32,
}

impl ViewLag {
    /// The lag of an input that arrives `late_ticks` after the tick that it was made for.
    pub(crate) fn of(input: &Input, late_ticks: u32, tuning: &Tuning) -> Self {
        let limit = tuning.view.max_rewind_ms * TICK_HZ * 4 / 1000;
        Self {
            quarter_ticks: (u32::from(input.view_lag_quarter_ticks) + 4 * late_ticks).min(limit),
        }
    }

    pub(crate) fn quarter_ticks(self) -> u8 {
        self.quarter_ticks as u8
    }

    /// The age of the snapshot from which a screen with this lag took states that are not
    /// interpolated.
    pub(crate) fn whole_ticks(self) -> u32 {
        self.quarter_ticks.div_ceil(4)
    }
}

/// One thing's recent positions. A thing that stands still need not record any.
#[derive(Clone, Debug)]
pub(crate) struct PositionHistory {
    points: [Vec2; REMEMBERED_TICKS as usize],
    newest_tick: u32,
}

impl PositionHistory {
    /// The history of a thing that has always been at `position`.
    pub(crate) fn new(position: Vec2) -> Self {
        Self { points: [position; REMEMBERED_TICKS as usize], newest_tick: 0 }
    }

    pub(crate) fn record(&mut self, now: u32, position: Vec2) {
        let resting_place = self.at(self.newest_tick);
        for tick in (self.newest_tick + 1..now).take(REMEMBERED_TICKS as usize) {
            self.points[slot(tick)] = resting_place;
        }
        self.points[slot(now)] = position;
        self.newest_tick = now;
    }

    pub(crate) fn newest_tick(&self) -> u32 {
        self.newest_tick
    }

    /// Where a screen with this lag showed the thing.
    pub(crate) fn seen(&self, now: u32, lag: ViewLag) -> Vec2 {
        let later_tick = now.saturating_sub(lag.quarter_ticks / 4);
        let later = self.at(later_tick);
        let earlier = self.at(later_tick.saturating_sub(1));
        later + (earlier - later).scaled((lag.quarter_ticks % 4) as i32, 4)
    }

    /// The position at a tick, which must be one of the last `REMEMBERED_TICKS`.
    pub(crate) fn at(&self, tick: u32) -> Vec2 {
        self.points[slot(tick.min(self.newest_tick))]
    }
}

fn slot(tick: u32) -> usize {
    (tick % REMEMBERED_TICKS) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lag(view_lag_quarter_ticks: u8) -> ViewLag {
        let input = Input { view_lag_quarter_ticks, ..Input::default() };
        ViewLag::of(&input, 0, &Tuning::default())
    }

    #[test]
    fn a_view_is_rewound_by_quarter_ticks_up_to_500_ms() {
        let mut history = PositionHistory::new(Vec2::ZERO);
        (1..=100).for_each(|tick| history.record(tick, Vec2::new(4 * tick as i32, 0)));
        for (claimed, rewound) in [(0, 0), (1, 1), (59, 59), (60, 60), (61, 60), (255, 60)] {
            assert_eq!(history.seen(100, lag(claimed)).x, 400 - rewound);
        }
    }

    #[test]
    fn ticks_that_were_not_recorded_were_spent_standing() {
        let first = Vec2::new(10, 0);
        let second = Vec2::new(20, 0);
        let mut history = PositionHistory::new(Vec2::ZERO);
        history.record(5, first);
        assert_eq!(history.seen(900, lag(48)), first);
        history.record(1000, second);
        assert_eq!(history.seen(1000, lag(4)), first);
        assert_eq!(history.seen(1000, lag(48)), first);
        assert_eq!(history.seen(1001, lag(4)), second);
    }
}
