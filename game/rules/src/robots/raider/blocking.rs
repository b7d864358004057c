//! Collisions between enemies, in a form that a client predicts exactly.
//!
//! A raider never collides with an enemy's true position, which its client cannot know. It collides
//! with enemies where its newest snapshot had them, and the server runs each step against that same
//! snapshot. A collision only stops or deflects the raider who moves, and never pushes the other.

use super::Raider;
use crate::geometry::Vec2;
use crate::input::MAX_SEATS;

/// What the player's client knew when it made a step. The server runs the step with the same
/// knowledge, so that it matches the prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub(super) alive: bool,
    pub(super) is_solid: bool,
    blockers: [Option<Blocker>; MAX_SEATS / 2],
}

impl Seen {
    pub(crate) fn among(raider: &Raider, mut enemies: impl Iterator<Item = Vec2>) -> Self {
        Self {
            alive: raider.alive,
            is_solid: raider.stance.is_solid(),
            blockers: std::array::from_fn(|_| enemies.next().map(Blocker)),
        }
    }

    pub(super) fn blockers(&self) -> impl Iterator<Item = &Blocker> {
        self.blockers.iter().flatten()
    }
}

/// Where an enemy was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Blocker(Vec2);

impl Blocker {
    /// Whether a step ends too close to the blocker, and closer than it began. A blocker never
    /// pushes, so two raiders who overlap cannot jostle. A raider who already overlaps by half is
    /// let through, since sliding around so small a circle would be faster than walking.
    pub fn stops(&self, start: Vec2, end: Vec2, spacing: i32) -> bool {
        end.is_within(spacing, self.0)
            && !start.is_within(spacing / 2, self.0)
            && end.distance(self.0) < self.closest_allowed(start, spacing)
    }

    /// The end of a step, slid around this blocker.
    pub fn deflect(&self, start: Vec2, end: Vec2, spacing: i32) -> Vec2 {
        if !self.stops(start, end, spacing) {
            return end;
        }
        let outward = end - self.0;
        let distance = self.closest_allowed(start, spacing);
        // Rounding errs toward the blocker. It is corrected by the least amount that works, or else
        // a raider who pushes against an enemy would creep backward.
        (distance..=distance + 2)
            .map(|distance| self.0 + outward.scaled(distance, outward.length().max(1)))
            .find(|&slid| !self.stops(start, slid, spacing))
            .unwrap_or(start)
    }

    fn closest_allowed(&self, start: Vec2, spacing: i32) -> i32 {
        start.distance(self.0).min(spacing)
    }
}
