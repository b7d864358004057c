//! Decides where one inbound flight, a projectile that could hit the player, is drawn.
//!
//! The client learns of a flight late. The flight is drawn leaving the shooter's muzzle all the same,
//! and flies faster than it really does until it has caught up. It keeps to its line while the player
//! can still change the verdict. Once the verdict is decided, the flight is *bent*: it is moved off its
//! line by as little as it takes for a hit to look like a hit, and a miss like a miss.

use std::time::Duration;

use glam::Vec2;
use gloam_netcode::{Game, Replica, Tick};

use super::forecast::{Forecast, Outcome};
use super::inbound_rules::Projectile;
use super::reported_flight::{MIN_DIVISOR, ReportedFlight};
use crate::own_path::OwnPath;
use crate::pixels::{clamp_length, length};

/// While it catches up, a flight that threatens the player flies at this multiple of its real speed.
const THREAT_SPEED_FACTOR: f32 = 3.0;
/// Any other flight catches up at this multiple.
const HARMLESS_SPEED_FACTOR: f32 = 1.5;
/// A flight is a threat if the player could step into its reach from this far away.
const THREAT_MARGIN_PX: f32 = 60.0;
/// A flight starts at most this far behind the age at which it would be interpolated. So one that is
/// first seen late, as after a stall, does not start at the muzzle.
const MAX_INITIAL_LAG_TICKS: f32 = 8.0;
/// A flight that is less than this behind the player's own time has caught up.
const CAUGHT_UP_TICKS: f32 = 0.25;
/// A hit is drawn to come within this many hit radii of the player.
const HIT_RADII: f32 = 0.5;
/// A miss is drawn to pass at least this many hit radii from the player.
const MISS_RADII: f32 = 1.6;
/// A flight that has caught up is already nearly right, so its miss may be this narrow.
const CAUGHT_UP_MISS_RADII: f32 = 1.15;
/// In aiming a bend, the player is expected to keep their velocity for at most this long.
const MAX_LEAD_TICKS: f32 = 4.0;
/// A flight is drawn at its end for this long, so that at least one frame shows it there.
const LINGER_TICKS: f64 = 0.5;
const LINGER_ON_HIT_TICKS: f64 = 1.5;
/// The velocity that a bend adds is measured over this much of the flight's age.
const BEND_SAMPLE_TICKS: f32 = 0.125;

/// The player's clocks and motion at the moment when flights are *steered*, which means that the
/// rest of their drawn path is planned again.
pub(super) struct PlayerNow {
    /// The client's local clock, in ticks. It never jumps.
    pub local_ticks: f64,
    /// The time at which the player is drawn.
    own_time: (Tick, f32),
    /// The time at which interpolated things are drawn.
    shown_time: (Tick, f32),
    /// The tick of the player's newest step, which they can no longer take back.
    committed_tick: Tick,
    position_px: Vec2,
    velocity_px_per_tick: Vec2,
}

impl PlayerNow {
    pub fn of<G: Game>(replica: &Replica<G>, path: &OwnPath, now: Duration) -> Self {
        let status = replica.status(now);
        let (own_tick, _) = status.own_tick;
        let newest_step = path.newest();
        Self {
            local_ticks: G::in_ticks(now),
            own_time: status.own_tick,
            shown_time: status.shown_tick,
            committed_tick: newest_step.map_or(own_tick, |step| step.tick),
            position_px: replica.own(now).position_px.into(),
            velocity_px_per_tick: newest_step.map_or(Vec2::ZERO, |step| step.velocity_px_per_tick),
        }
    }
}

pub(super) struct FlightPose {
    pub position_px: Vec2,
    pub velocity_px_per_tick: Vec2,
}

/// Between two calls of [`steer`](Self::steer), the pose is a pure function of the local time.
#[derive(Clone)]
pub(super) struct DrawnFlight {
    /// The local time of the last steering, in ticks.
    steered_at: f64,
    /// The age at which the flight was drawn then.
    age: f32,
    /// The age that it would have had then, if it had caught up.
    target_age: f32,
    /// How far it had been bent off its line by then.
    offset_px: Vec2,
    /// The offset that it reaches at `bend_end_age`, and keeps from there on.
    target_offset_px: Vec2,
    bend_end_age: f32,
    end_age: f32,
    /// Whether the flight has ever been a threat to the player.
    is_threat: bool,
    /// Set if the flight will end as a hit. Its end is then drawn at most this far from the player.
    hit_within_px: Option<f32>,
    /// The local time at which it reached `end_age`.
    ended_at: Option<f64>,
}

impl DrawnFlight {
    /// `shown_age` is the flight's age at the time at which interpolated things are drawn.
    pub fn new(shown_age: f32, local_ticks: f64) -> Self {
        let age = (shown_age - MAX_INITIAL_LAG_TICKS).max(0.0);
        Self {
            steered_at: local_ticks,
            age,
            target_age: age,
            offset_px: Vec2::ZERO,
            target_offset_px: Vec2::ZERO,
            bend_end_age: age,
            end_age: f32::INFINITY,
            is_threat: false,
            hit_within_px: None,
            ended_at: None,
        }
    }

    /// Whether the flight has been drawn to hit the player. A drawn hit is never taken back.
    pub fn has_struck(&self) -> bool {
        self.ended_at.is_some() && self.hit_within_px.is_some()
    }

    /// Whether the flight has ended, and is no longer drawn.
    pub fn is_gone(&self, local_ticks: f64) -> bool {
        let linger_ticks = if self.has_struck() { LINGER_ON_HIT_TICKS } else { LINGER_TICKS };
        self.ended_at.is_some_and(|ended_at| local_ticks >= ended_at + linger_ticks)
    }

    /// Moves the flight on to the present, and plans the rest of it from the newest forecast.
    pub fn steer(&mut self, reported: &ReportedFlight, forecast: &Forecast, player: &PlayerNow) {
        self.advance_to(player.local_ticks);
        if self.has_struck() {
            return;
        }
        let committed_ticks = reported.ticks_since_launch((player.committed_tick, 0.0));
        let is_decided = reported.has_hit_player || forecast.verdict_ticks <= committed_ticks;
        if !is_decided && is_near_player(reported, forecast, player) {
            self.is_threat = true;
        }

        // The server tests a whole tick's stretch of the line against one position of the player. So
        // the middle of that stretch is drawn at that position's time.
        let age_at = |time| reported.ticks_since_launch(time) + reported.rewind_ticks - 0.5;
        let own_age = age_at(player.own_time);
        // A flight that is no threat to the player is drawn at the time of the others whom it may hit.
        self.target_age = if self.is_threat { own_age } else { age_at(player.shown_time) };
        self.end_age = forecast.end_age;
        self.target_offset_px = self.offset_px;
        self.hit_within_px = None;
        if is_decided && forecast.outcome == Outcome::Misses {
            let has_caught_up = own_age - self.age < CAUGHT_UP_TICKS;
            let radii = if has_caught_up { CAUGHT_UP_MISS_RADII } else { MISS_RADII };
            self.bend_to_miss(reported, player, radii);
        } else if is_decided {
            self.bend_to_hit(reported, player, forecast.outcome);
        }

        self.end_age = self.end_age.max(self.age);
        if self.age < self.end_age {
            // A flight that had ended goes on, if it was expected to stop at someone who then moved.
            self.ended_at = None;
        } else if self.ended_at.is_none() || self.hit_within_px.is_some() {
            self.ended_at = Some(player.local_ticks);
        }
    }

    /// Returns `None` once the flight is gone. `own_px` is where the player is drawn.
    pub fn pose(
        &self,
        reported: &ReportedFlight,
        own_px: Vec2,
        local_ticks: f64,
    ) -> Option<FlightPose> {
        if self.is_gone(local_ticks) {
            return None;
        }
        let age = self.age_at(local_ticks);
        let mut position_px = reported.point_px(age) + self.offset_at(age);
        if age >= self.end_age
            && let Some(within_px) = self.hit_within_px
        {
            position_px = own_px + clamp_length(position_px - own_px, within_px);
        }

        let target_age = self.target_age + (local_ticks - self.steered_at) as f32;
        let is_catching_up = age + 0.01 < target_age.min(self.end_age);
        let speed_factor = if is_catching_up { self.catch_up_factor() } else { 1.0 };
        let bend_px = self.offset_at(age + BEND_SAMPLE_TICKS) - self.offset_at(age);
        let px_per_age = reported.velocity_px_per_tick() + bend_px / BEND_SAMPLE_TICKS;
        Some(FlightPose { position_px, velocity_px_per_tick: px_per_age * speed_factor })
    }

    fn catch_up_factor(&self) -> f32 {
        if self.is_threat { THREAT_SPEED_FACTOR } else { HARMLESS_SPEED_FACTOR }
    }

    /// A flight is never drawn slower than its real speed, even if it is ahead of its target age.
    fn age_at(&self, local_ticks: f64) -> f32 {
        let elapsed_ticks = (local_ticks - self.steered_at).max(0.0) as f32;
        let fastest_age = self.age + self.catch_up_factor() * elapsed_ticks;
        let caught_up_age = self.target_age.max(self.age) + elapsed_ticks;
        fastest_age.min(caught_up_age).min(self.end_age)
    }

    fn offset_at(&self, age: f32) -> Vec2 {
        let share = if age < self.bend_end_age {
            (age - self.age) / (self.bend_end_age - self.age)
        } else {
            1.0
        };
        self.offset_px.lerp_monotonic(self.target_offset_px, share)
    }

    fn advance_to(&mut self, local_ticks: f64) {
        let age = self.age_at(local_ticks);
        self.offset_px = self.offset_at(age);
        self.age = age;
        self.steered_at = local_ticks;
        if age >= self.end_age {
            self.ended_at.get_or_insert(local_ticks);
        }
    }

    /// Where the player will be when the drawn flight gets to them.
    fn meeting_px(&self, reported: &ReportedFlight, player: &PlayerNow) -> Vec2 {
        let remaining_age = reported.age_nearest_to(player.position_px) - self.age;
        let ticks = (remaining_age / self.catch_up_factor()).clamp(0.0, MAX_LEAD_TICKS);
        player.position_px + player.velocity_px_per_tick * ticks
    }

    /// Bends the flight sideways until it passes `radii` hit radii from the player. It stays on the
    /// side of the player for which it is already heading.
    fn bend_to_miss(&mut self, reported: &ReportedFlight, player: &PlayerNow, radii: f32) {
        let own_px = self.meeting_px(reported, player);
        let clearance_px = radii * reported.projectile.hit_px as f32;
        let passing_age = reported.age_nearest_to(own_px).min(self.end_age);
        let gap_px = reported.point_px(passing_age) + self.offset_px - own_px;
        if passing_age <= self.age || length(gap_px) >= clearance_px {
            return;
        }
        let velocity = reported.velocity_px_per_tick();
        let sideways = velocity.perp() * (1.0 / length(velocity).max(MIN_DIVISOR));
        // The gap has a part across the line, and a part along it if the flight ends short.
        let across_px = gap_px.dot(sideways);
        let along_squared = gap_px.length_squared() - across_px.powi(2);
        let wanted_across_px =
            (clearance_px.powi(2) - along_squared).max(0.0).sqrt().copysign(across_px);
        self.target_offset_px = self.offset_px + sideways * (wanted_across_px - across_px);
        self.bend_end_age = passing_age;
    }

    /// Bends the flight toward the player, until it comes near enough to show the `outcome`.
    fn bend_to_hit(&mut self, reported: &ReportedFlight, player: &PlayerNow, outcome: Outcome) {
        let Projectile { hit_px, splash_px, .. } = reported.projectile;
        // Once the server has reported the hit, the next frame shows the player's health falling. That
        // frame must show the hit too.
        let is_due_now = reported.has_hit_player;
        let own_px =
            if is_due_now { player.position_px } else { self.meeting_px(reported, player) };
        let hit_age;
        let within_px;
        if outcome == Outcome::Splashes {
            hit_age = self.end_age;
            within_px = (splash_px - hit_px / 2).max(0) as f32;
        } else {
            hit_age = reported.age_nearest_to(own_px).min(reported.max_age()).max(0.0);
            within_px = HIT_RADII * hit_px as f32;
        }
        let has_passed = self.age > hit_age + 1.0;
        if has_passed || (outcome == Outcome::Pierces && self.age > hit_age) {
            return;
        }

        let on_line_px = reported.point_px(hit_age);
        let gap_px = on_line_px + self.offset_px - own_px;
        self.target_offset_px = own_px + clamp_length(gap_px, within_px) - on_line_px;
        self.bend_end_age = hit_age;
        if outcome == Outcome::Pierces {
            self.end_age = self.end_age.max(hit_age + 1.0);
        } else {
            self.end_age = hit_age;
            self.hit_within_px = Some(within_px);
        }
        if is_due_now {
            self.age = self.age.max(hit_age);
            self.offset_px = self.target_offset_px;
        }
    }
}

/// Whether the flight passes so near the player's path or position that they could step into it.
fn is_near_player(reported: &ReportedFlight, forecast: &Forecast, player: &PlayerNow) -> bool {
    let Projectile { hit_px, splash_px, .. } = reported.projectile;
    let from_position_px = reported.closest_distance_px(player.position_px, forecast.end_age);
    forecast.closest_px.min(from_position_px) <= hit_px.max(splash_px) as f32 + THREAT_MARGIN_PX
}
