//! The path of a thrown chain or a bolt. A client runs this code for its player's own throws and
//! shots, to show them at once.

use serde::{Deserialize, Serialize};

use crate::geometry::{Angle, Vec2};
use crate::map::Map;
use crate::rewind::ViewLag;
use crate::units::{px, secs};

/// A projectile that hit a player stays in that player's sight for this long after its flight ends.
/// Whichever snapshot first reports the damage therefore also shows its cause.
pub(crate) const SPENT_TICKS: u32 = secs(1);

/// What a bolt or a chain does when it meets a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exposure {
    /// The projectile passes through and does no harm.
    #[default]
    Safe,
    /// The projectile hurts the player and flies on, since one that stopped would reveal a hidden
    /// Shade.
    Hidden,
    /// The projectile hurts the player and stops.
    Open,
}

/// What a player is told about a projectile that could hit them, so that their client can predict
/// whether the server will rule a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inbound {
    /// The low bits of the tick at which the projectile was launched.
    pub launch_tick: u8,
    /// The server tests the projectile against where players were this long before. The value is
    /// below 64.
    pub rewind_quarter_ticks: u8,
    pub has_hit_viewer: bool,
    /// The age at which the flight ended, after which it must not be drawn. Its position keeps
    /// moving along the same line, because constant velocity costs no bits in snapshots.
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

    /// The age at which the projectile meets a wall or the end of its range.
    pub fn duration_ticks(&self) -> u32 {
        self.duration_ticks
    }

    /// The position at an age. The age is 0 on the tick of the launch.
    pub fn position(&self, age_ticks: u32) -> Vec2 {
        if age_ticks < self.duration_ticks() { self.on_line(age_ticks) } else { self.end }
    }

    /// The position at an age if nothing ever stopped the projectile.
    pub(crate) fn on_line(&self, age_ticks: u32) -> Vec2 {
        self.origin + self.velocity * age_ticks as i32
    }

    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Returns the first target that the projectile passes within `reach_px` of during this tick.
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
