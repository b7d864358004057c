//! Enemies stand in each other's way, in a form that a client can predict.
//!
//! A raider never collides with an enemy's true position, which its client cannot know. It
//! collides with a [`Blocker`]: a copy of the enemy that is part of its own predicted state and
//! moves on at a steady pace. The server replaces a copy only when the enemy strays from it, so
//! walking into someone who stands or walks straight is predicted exactly.

use serde::{Deserialize, Serialize};

use super::Match;
use super::member::Member;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::units::px;

/// A raider is blocked by this many of the nearest enemies.
pub const MAX_BLOCKERS: usize = 3;

/// Far enough for news of an enemy to reach a lagging client before the two meet.
const NOTICE_SUBPIXELS: i32 = px(150);
/// How far an enemy may stray from its copy.
const TOLERANCE_SUBPIXELS: i32 = px(5);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocker {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl Blocker {
    /// Moves on for a tick, but stops rather than walk into the raider at `raider`.
    pub(super) fn advance(&mut self, raider: Vec2, spacing: i32) {
        let next = self.position + self.velocity;
        if self.velocity.dot(raider - self.position) > 0 && next.is_within(spacing, raider) {
            self.velocity = Vec2::ZERO;
        } else {
            self.position = next;
        }
    }

    /// Whether a step ends too close, and closer than it began. A blocker never pushes, so two
    /// raiders who overlap cannot jostle.
    pub(super) fn stops(&self, start: Vec2, end: Vec2, spacing: i32) -> bool {
        end.distance(self.position) < self.closest_allowed(start, spacing)
    }

    /// The end of a step, slid around this blocker.
    pub(super) fn deflect(&self, start: Vec2, end: Vec2, spacing: i32) -> Vec2 {
        if !self.stops(start, end, spacing) {
            return end;
        }
        let (outward, distance) = (end - self.position, self.closest_allowed(start, spacing));
        // Rounding is toward the blocker, and is made up for only as far as it must be, or a
        // raider who leans on an enemy would creep backward.
        (distance..=distance + 2)
            .map(|distance| self.position + outward.scaled(distance, outward.length().max(1)))
            .find(|&slid| !self.stops(start, slid, spacing))
            .unwrap_or(start)
    }

    fn closest_allowed(&self, start: Vec2, spacing: i32) -> i32 {
        start.distance(self.position).min(spacing)
    }
}

impl Match {
    pub(super) fn update_blockers(&mut self, seat: Seat) {
        let Some(member) = self.member(seat) else { return };
        let mut near: Vec<&Member> = (self.members())
            .filter(|other| other.raider.team != member.raider.team)
            .filter(|enemy| enemy.raider.is_solid() && member.raider.is_solid())
            .filter(|enemy| enemy.position().is_within(NOTICE_SUBPIXELS, member.position()))
            .collect();
        near.sort_by_key(|enemy| enemy.position().distance_squared(member.position()));
        near.truncate(MAX_BLOCKERS);
        near.sort_by_key(|enemy| enemy.seat);

        let mut blockers = [None; MAX_BLOCKERS];
        for (blocker, enemy) in blockers.iter_mut().zip(near) {
            let (position, velocity) = (enemy.position(), enemy.raider.body.velocity);
            let mut copies = member.raider.blockers.into_iter().flatten();
            let still_true = copies.find(|it| it.position.is_within(TOLERANCE_SUBPIXELS, position));
            *blocker = still_true.or(Some(Blocker { position, velocity }));
        }
        if let Some(member) = self.member_mut(seat) {
            member.raider.interrupt(|raider| raider.blockers = blockers);
        }
    }
}
