//! The path of a thrown chain or a bolt. A client runs this for its own, to show them at once.

use serde::{Deserialize, Serialize};

use crate::geometry::{Angle, Vec2};
use crate::map::Map;
use crate::rewind::ViewLag;
use crate::units::{px, secs};

/// A flight that hit a player stays in their sight for this long after its end. So whichever
/// snapshot first tells them of the harm also shows them its cause.
pub(crate) const SPENT_TICKS: u32 = secs(1);

/// What a bolt or a chain does when it meets a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exposure {
    /// It flies on.
    #[default]
    Safe,
    /// It hurts them and flies on, since one that stopped would give a Shade away.
    Hidden,
    /// It hurts them and stops.
    Open,
}

/// What a player is told of a flight that could hit them, so that their client can foresee the
/// server's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inbound {
    /// The low bits of the round's clock as it set off.
    pub launch_tick: u8,
    /// The flight is tested against where players were this long before. It is below 64.
    pub rewind_quarter_ticks: u8,
    pub has_hit_viewer: bool,
    /// A flight that has ended is not there to be drawn. Its thing goes on along the same line,
    /// which costs snapshots nothing.
    pub ended_at_age: Option<u16>,
}

impl Inbound {
    pub(crate) fn new(launch_tick: u32, lag: ViewLag) -> Self {
        Self {
            launch_tick: launch_tick as u8,
            rewind_quarter_ticks: lag.quarter_ticks(),
            has_hit_viewer: false,
            ended_at_age: None,
        }
    }

    pub fn age_ticks(self, elapsed_ticks: u32) -> u8 {
        (elapsed_ticks as u8).wrapping_sub(self.launch_tick)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flight {
    origin: Vec2,
    velocity: Vec2,
    end: Vec2,
    duration_ticks: u32,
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
        let velocity = aim.vector(speed_px_per_s);
        let duration_ticks =
            (origin.distance(end) as u32).div_ceil(velocity.length().max(1) as u32);
        Self { origin, velocity, end, duration_ticks }
    }

    /// The age at which it meets a wall or the end of its range.
    pub fn duration_ticks(&self) -> u32 {
        self.duration_ticks
    }

    /// Its age is 0 on the tick that it sets off.
    pub fn position(&self, age_ticks: u32) -> Vec2 {
        if age_ticks < self.duration_ticks() { self.on_line(age_ticks) } else { self.end }
    }

    /// Where it would be if nothing ever stopped it.
    pub(crate) fn on_line(&self, age_ticks: u32) -> Vec2 {
        self.origin + self.velocity * age_ticks as i32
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
        let from = self.position(age_ticks.saturating_sub(1));
        let to = self.position(age_ticks);
        (targets.into_iter())
            .filter(|&(_, at)| at.closest_on_segment(from, to).is_within(px(reach_px), at))
            .min_by_key(|(_, at)| at.distance_squared(from))
            .map(|(target, _)| target)
    }
}
