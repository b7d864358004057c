//! The path of a thrown chain or a bolt. A client runs this for its own, to show them at once.

use crate::geometry::{Angle, Vec2};
use crate::map::Map;
use crate::units::px;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flight {
    origin: Vec2,
    velocity: Vec2,
    end: Vec2,
}

impl Flight {
    pub(crate) fn new(
        origin: Vec2,
        aim: Angle,
        range_px: i32,
        speed_px_per_s: i32,
        map: &Map,
    ) -> Self {
        let end = map.flight_end(origin, origin + aim.vector(px(range_px)));
        Self { origin, velocity: aim.vector(speed_px_per_s), end }
    }

    /// The age at which it meets a wall or the end of its range.
    pub fn duration_ticks(&self) -> u32 {
        (self.origin.distance(self.end) as u32).div_ceil(self.velocity.length().max(1) as u32)
    }

    /// Its age is 0 on the tick that it sets off.
    pub fn position(&self, age_ticks: u32) -> Vec2 {
        if age_ticks < self.duration_ticks() {
            self.origin + self.velocity * age_ticks as i32
        } else {
            self.end
        }
    }

    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Of the targets that it passes within `reach_px` of on this tick, the first that it meets.
    pub fn first_hit<T>(
        &self,
        age_ticks: u32,
        reach_px: i32,
        targets: impl IntoIterator<Item = (T, Vec2)>,
    ) -> Option<T> {
        let (from, to) = (self.position(age_ticks.saturating_sub(1)), self.position(age_ticks));
        (targets.into_iter())
            .filter(|&(_, at)| at.closest_on_segment(from, to).is_within(px(reach_px), at))
            .min_by_key(|(_, at)| at.distance_squared(from))
            .map(|(target, _)| target)
    }
}
