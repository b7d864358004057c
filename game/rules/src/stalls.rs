//! Test helpers: links that stall, and a check that no player moves faster by stalling.

use std::collections::VecDeque;

use rand::RngExt;

use crate::timeline::{MAX_LATE_TICKS, StepOf, Timeline};
use crate::{Angle, Input, MAX_SEATS, SeededRng, Vec2, seeded};

/// Delays each seat's inputs at random, for up to three seconds.
pub struct Stalls {
    rng: SeededRng,
    ticks_left: [u32; MAX_SEATS],
    held: [VecDeque<Input>; MAX_SEATS],
}

impl Stalls {
    pub fn new(seed: u64) -> Self {
        Self { rng: seeded(seed), ticks_left: [0; _], held: Default::default() }
    }

    /// Returns the steps that arrive for each seat in this tick. Some seats also send more steps
    /// than ticks have passed.
    pub fn deliver<Seen>(&mut self, inputs: &[Input; MAX_SEATS]) -> [Vec<StepOf<Seen>>; MAX_SEATS] {
        std::array::from_fn(|seat| {
            let ticks_left = &mut self.ticks_left[seat];
            let held = &mut self.held[seat];
            held.push_back(inputs[seat]);
            *ticks_left = ticks_left.saturating_sub(1);
            if self.rng.random_ratio(1, 60) {
                *ticks_left = self.rng.random_range(1..=3 * MAX_LATE_TICKS);
            }
            if *ticks_left == 0 {
                let surplus = if self.rng.random_ratio(1, 20) { 3 } else { 0 };
                held.extend(std::iter::repeat_n(surplus_input(), surplus));
                return held.drain(..).map(StepOf::from).collect();
            }
            let is_overdue = held.len() as u32 > MAX_LATE_TICKS;
            Vec::from_iter(held.pop_back_if(|_| is_overdue).map(|_| StepOf::Forfeited))
        })
    }
}

fn surplus_input() -> Input {
    Input { heading: Some(Angle(1)), aim: Angle(2), primary_presses: 3, ..Input::default() }
}

/// A body at the end of a tick.
#[derive(Clone, Copy)]
pub struct Pace {
    pub position: Vec2,
    pub shown_at: Vec2,
    pub timeline: Timeline,
}

impl Pace {
    /// Checks that in one tick the body moved no farther than its settled steps allow, and that
    /// others did not see it jump.
    pub fn check(self, before: Self, top_speed: i32) {
        assert!(self.timeline.last_input() != surplus_input(), "a step too many was run");
        let [late_ticks, late_before] = [self, before].map(|sample| sample.timeline.late_ticks());
        assert!(late_ticks <= MAX_LATE_TICKS.min(late_before + 1));
        let settled_ticks = (late_before + 1 - late_ticks) as i32;
        // A slide round a corner or an enemy can be a little longer than its stride.
        let top_speed = top_speed * 5 / 4;
        let moved = self.position.distance(before.position);
        assert!(moved <= settled_ticks * top_speed, "a body outran the clock: {moved}");
        let shown = self.shown_at.distance(before.shown_at);
        assert!(shown <= top_speed + crate::units::px(41), "others saw a leap");
    }
}

#[test]
#[should_panic(expected = "a body outran the clock")]
fn the_check_notices_a_step_too_many() {
    let before = Pace { position: Vec2::ZERO, shown_at: Vec2::ZERO, timeline: Timeline::default() };
    Pace { position: Vec2::new(200, 0), ..before }.check(before, 100);
}
