//! How a monster chases or lunges. A client runs this code too, to draw the monster at the player's
//! predicted time.

use super::Mood;
use crate::geometry::{Angle, Vec2};
use crate::map::Map;
use crate::movement::{speed_at, walk};
use crate::tuning::Tuning;

/// A monster keeps its heading this long. Constant velocity costs no bits in snapshots, and lets a
/// player sidestep a lunge.
const TICKS_BETWEEN_TURNS: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Pursuit {
    pub mood: Mood,
    /// How many steps the monster has taken in this mood.
    pub mood_ticks: u32,
    pub position: Vec2,
    pub heading: Angle,
}

impl Pursuit {
    /// Whether the monster takes another step. A lunge runs out, but a chase never ends by itself.
    pub fn goes_on(&self, tuning: &Tuning) -> bool {
        match self.mood {
            Mood::Lunging => self.mood_ticks < tuning.wild.lunge_ticks,
            mood => mood.is_moving(),
        }
    }

    pub fn step(&mut self, prey: Option<Vec2>, map: &Map, tuning: &Tuning) {
        if let Some(prey) = prey
            && self.mood_ticks.is_multiple_of(TICKS_BETWEEN_TURNS)
        {
            self.heading = (prey - self.position).angle();
        }
        let rules = &tuning.wild;
        let is_lunging = self.mood == Mood::Lunging;
        let pace = if is_lunging { rules.lunge_px_per_s } else { rules.chase_px_per_s };
        let stride = self.heading.vector(speed_at(self.position, pace, map, tuning));
        self.position = walk(self.position, stride, map, tuning);
        self.mood_ticks += 1;
    }
}
