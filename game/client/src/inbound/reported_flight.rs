//! What the snapshots have said of one inbound flight, and the geometry of its line.

use glam::Vec2;
use gloam_netcode::Tick;
use gloam_rules::Inbound;

use super::inbound_rules::Projectile;
use crate::pixels::{in_px, length};

/// A thing that is farther than this from a flight's line is not expected to get in its way.
const MAX_BLOCKER_DISTANCE_PX: f32 = 160.0;
/// The least value by which a speed or its square may divide, so that a projectile that does not
/// move causes no division by zero.
pub(super) const MIN_DIVISOR: f32 = 1e-3;

#[derive(Clone)]
pub(super) struct ReportedFlight {
    pub projectile: Projectile,
    pub launch_tick: Tick,
    /// The server tests the flight against where bodies were this long before.
    pub rewind_ticks: f32,
    pub has_hit_player: bool,
    /// The age at which the flight ended. The server reports this only if it hurt the player.
    pub ended_at_age: Option<u32>,
    /// The flight's age in the first snapshot that no longer had it.
    pub missing_at_age: Option<u32>,
    /// The tick of the newest snapshot that had the flight.
    last_seen_tick: Tick,
}

impl ReportedFlight {
    pub fn new(projectile: Projectile, launch_tick: Tick, inbound: Inbound) -> Self {
        Self {
            projectile,
            launch_tick,
            rewind_ticks: f32::from(inbound.rewind_quarter_ticks) / 4.0,
            has_hit_player: false,
            ended_at_age: None,
            missing_at_age: None,
            last_seen_tick: launch_tick,
        }
    }

    /// Takes the flight's entry in the snapshot of `tick`.
    pub fn note_entry(&mut self, tick: Tick, inbound: Inbound) {
        self.last_seen_tick = tick;
        self.missing_at_age = None;
        self.has_hit_player |= inbound.has_hit_viewer;
        self.ended_at_age = inbound.ended_at_age.map(u32::from);
    }

    /// Call this once each snapshot has been read, whether or not it had the flight.
    pub fn note_end_of_snapshot(&mut self, tick: Tick) {
        if tick != self.last_seen_tick && self.missing_at_age.is_none() {
            self.missing_at_age = Some(self.age_at(tick));
        }
    }

    pub fn is_in_snapshot(&self) -> bool {
        self.missing_at_age.is_none()
    }

    /// The flight's age in the newest snapshot that had it.
    pub fn last_seen_age(&self) -> u32 {
        self.age_at(self.last_seen_tick)
    }

    pub fn ticks_since_launch(&self, (tick, fraction): (Tick, f32)) -> f32 {
        (tick - self.launch_tick) as f32 + fraction
    }

    /// The time of the positions that the server's next test will use, in ticks since the launch.
    pub fn next_tested_ticks(&self) -> f32 {
        self.last_seen_age() as f32 + 1.0 - self.rewind_ticks
    }

    fn age_at(&self, tick: Tick) -> u32 {
        (tick - self.launch_tick).max(0).cast_unsigned()
    }

    pub fn velocity_px_per_tick(&self) -> Vec2 {
        in_px(self.projectile.flight.velocity())
    }

    /// The point on the flight's line at an age. The line goes on through walls.
    pub fn point_px(&self, age: f32) -> Vec2 {
        in_px(self.projectile.flight.position(0)) + self.velocity_px_per_tick() * age
    }

    /// The age at which the line comes nearest to a point. It is negative behind the origin.
    pub fn age_nearest_to(&self, point_px: Vec2) -> f32 {
        let velocity = self.velocity_px_per_tick();
        (point_px - self.point_px(0.0)).dot(velocity) / velocity.length_squared().max(MIN_DIVISOR)
    }

    /// The age at which the flight meets a wall or the end of its range.
    pub fn max_age(&self) -> f32 {
        self.age_nearest_to(in_px(self.projectile.flight.position(u32::MAX))).max(0.0)
    }

    /// How near the flight comes to a point, if it ends at `end_age`.
    pub fn closest_distance_px(&self, point_px: Vec2, end_age: f32) -> f32 {
        let age = self.age_nearest_to(point_px).min(end_age).max(0.0);
        length(self.point_px(age) - point_px)
    }

    /// Whether something at this point is so near the line that it might stop the flight.
    pub fn passes_near(&self, point_px: Vec2) -> bool {
        self.closest_distance_px(point_px, self.max_age()) <= MAX_BLOCKER_DISTANCE_PX
    }

    /// The age at which the flight first comes within `reach_px` of a point. If it never does, this
    /// is the age at which it comes nearest.
    pub fn age_on_reaching(&self, point_px: Vec2, reach_px: i32) -> f32 {
        let nearest_age = self.age_nearest_to(point_px);
        let across_px = length(self.point_px(nearest_age) - point_px);
        let along_px = ((reach_px as f32).powi(2) - across_px.powi(2)).max(0.0).sqrt();
        let speed_px_per_tick = length(self.velocity_px_per_tick()).max(MIN_DIVISOR);
        (nearest_age - along_px / speed_px_per_tick).max(0.0)
    }
}
