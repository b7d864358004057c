//! Where one inbound flight is drawn.
//!
//! It leaves the muzzle when the client learns of it, and runs fast until it has caught up with its
//! timeline. While its verdict is open it keeps to its line. Once the verdict is in the player's
//! past, it is bent as little as it takes to show that verdict.

use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick};

use super::Missile;
use super::forecast::{Course, Forecast, Outcome};
use crate::own_path::OwnPath;
use crate::plane::{PointPx, at_most, between, dot, length, minus, plus, times};

/// Times its own speed, for a flight that the player could still dodge, and for any other.
const URGENT_PACE: f32 = 3.0;
const CALM_PACE: f32 = 1.5;
/// A flight that will pass this near its reach is one that the player could step into.
const THREAT_MARGIN_PX: f32 = 60.0;
/// A flight that is first seen later than this, as after a stall, does not start at the muzzle.
const MAX_REPLAYED_TICKS: f32 = 8.0;
/// A flight that is less than this behind the player's timeline has caught up.
const CAUGHT_UP_TICKS: f32 = 0.25;
/// As shares of the hit radius: how near a hit is drawn, and how far off a miss.
const STRIKE_SHARE: f32 = 0.5;
const CLEAR_SHARE: f32 = 1.6;
/// A flight that has caught up is already nearly right, so a miss is only kept outside the radius.
const GRAZE_SHARE: f32 = 1.15;
/// The player is expected to keep their course for at most this long.
const MAX_LEAD_TICKS: f32 = 4.0;
/// How long a flight is drawn at its end, so that a frame shows it there.
const REST_TICKS: f64 = 0.5;
const REST_ON_HIT_TICKS: f64 = 1.5;

/// The player and their clocks, as a flight is steered.
pub(super) struct Present {
    /// The client's own clock, in ticks.
    pub local: f64,
    own_tick: (Tick, f32),
    shown_tick: (Tick, f32),
    /// The player's last step that can no longer be taken back.
    settled_tick: Tick,
    position_px: PointPx,
    velocity_px_per_tick: PointPx,
}

impl Present {
    pub fn of<G: Game>(replica: &Replica<G>, path: &OwnPath, now: Duration) -> Self {
        let status = replica.status(now);
        let newest = path.newest();
        Self {
            local: G::in_ticks(now),
            own_tick: status.own_tick,
            shown_tick: status.shown_tick,
            settled_tick: newest.map_or(status.own_tick.0, |step| step.tick),
            position_px: replica.own(now).position_px,
            velocity_px_per_tick: newest.map_or([0.0; 2], |step| step.velocity_px_per_tick),
        }
    }
}

pub(super) struct FlightPose {
    pub position_px: PointPx,
    pub velocity_px_per_tick: PointPx,
}

/// Its pose is a function of time between two calls of [`steer`](Self::steer).
#[derive(Clone)]
pub(super) struct DrawnFlight {
    steered_at: f64,
    /// This and the next three are as of `steered_at`.
    age: f32,
    /// The age that it would have if it had caught up.
    due_age: f32,
    /// How far it has been bent off its line.
    offset_px: PointPx,
    /// The offset that it will have at `bent_at_age`, and keep from there on.
    wanted_offset_px: PointPx,
    bent_at_age: f32,
    end_age: f32,
    is_urgent: bool,
    /// Set if it will end as a hit: it is then drawn at most this far from the player.
    hit_within_px: Option<f32>,
    ended_at: Option<f64>,
}

impl DrawnFlight {
    /// `shown_age` is its age at the moment at which others are drawn.
    pub fn new(shown_age: f32, local: f64) -> Self {
        let age = (shown_age - MAX_REPLAYED_TICKS).max(0.0);
        Self {
            steered_at: local,
            age,
            due_age: age,
            offset_px: [0.0; 2],
            wanted_offset_px: [0.0; 2],
            bent_at_age: age,
            end_age: f32::INFINITY,
            is_urgent: false,
            hit_within_px: None,
            ended_at: None,
        }
    }

    /// Whether it has been drawn to hit the player. That is never taken back.
    pub fn has_struck(&self) -> bool {
        self.ended_at.is_some() && self.hit_within_px.is_some()
    }

    pub fn is_gone(&self, local: f64) -> bool {
        let rest_ticks = if self.has_struck() { REST_ON_HIT_TICKS } else { REST_TICKS };
        self.ended_at.is_some_and(|ended_at| local >= ended_at + rest_ticks)
    }

    pub fn steer(&mut self, course: &Course, forecast: &Forecast, present: &Present) {
        self.advance_to(present.local);
        if self.has_struck() {
            return;
        }
        let missile = &course.missile;
        // The server tests a whole tick's stretch against one position, so the middle of the
        // stretch is drawn at that position's time.
        let age_at = |tick| course.ticks_since_launch(tick) + course.rewind_ticks - 0.5;
        let own_age = age_at(present.own_tick);
        let is_decided = course.has_hit_viewer
            || forecast.verdict_ticks <= course.ticks_since_launch((present.settled_tick, 0.0));
        let closest_px =
            forecast.closest_px.min(course.distance_px(present.position_px, forecast.end_age));
        let reach_px = missile.hit_px.max(missile.splash_px) as f32;
        self.is_urgent |= !is_decided && closest_px <= reach_px + THREAT_MARGIN_PX;
        // A flight that is no threat to the player is drawn as it is for those whom it does meet.
        self.due_age = match self.is_urgent {
            true => own_age,
            false => age_at(present.shown_tick),
        };
        self.end_age = forecast.end_age;
        self.wanted_offset_px = self.offset_px;
        self.hit_within_px = None;
        match forecast.outcome {
            _ if !is_decided => {}
            Outcome::Misses if own_age - self.age < CAUGHT_UP_TICKS => {
                self.bend_clear(course, present, GRAZE_SHARE);
            }
            Outcome::Misses => self.bend_clear(course, present, CLEAR_SHARE),
            outcome => self.bend_to_hit(course, outcome, present),
        }

        self.end_age = self.end_age.max(self.age);
        if self.age < self.end_age {
            // If it had ended, it was expected to stop at someone who got out of its way.
            self.ended_at = None;
        } else if self.ended_at.is_none() || self.hit_within_px.is_some() {
            self.ended_at = Some(present.local);
        }
    }

    /// `None` once it has ended.
    pub fn pose(&self, course: &Course, own_px: PointPx, local: f64) -> Option<FlightPose> {
        if self.is_gone(local) {
            return None;
        }
        let age = self.age_at(local);
        let mut position_px = plus(course.point_px(age), self.offset_at(age));
        if let Some(within_px) = self.hit_within_px.filter(|_| age >= self.end_age) {
            position_px = plus(own_px, at_most(minus(position_px, own_px), within_px));
        }
        let due_age = self.due_age + (local - self.steered_at) as f32;
        let pace = if age + 0.01 < due_age.min(self.end_age) { self.pace() } else { 1.0 };
        let bend_px = minus(self.offset_at(age + 0.125), self.offset_at(age));
        let per_age_px = plus(course.velocity_px_per_tick(), times(bend_px, 8.0));
        Some(FlightPose { position_px, velocity_px_per_tick: times(per_age_px, pace) })
    }

    fn pace(&self) -> f32 {
        if self.is_urgent { URGENT_PACE } else { CALM_PACE }
    }

    /// It never flies slower than its own speed, even if it is ahead of its timeline.
    fn age_at(&self, local: f64) -> f32 {
        let ticks = (local - self.steered_at).max(0.0) as f32;
        let caught_up_age = self.due_age.max(self.age) + ticks;
        (self.age + self.pace() * ticks).min(caught_up_age).min(self.end_age)
    }

    fn offset_at(&self, age: f32) -> PointPx {
        let share = match age < self.bent_at_age {
            true => (age - self.age) / (self.bent_at_age - self.age),
            false => 1.0,
        };
        between(self.offset_px, self.wanted_offset_px, share)
    }

    fn advance_to(&mut self, local: f64) {
        let age = self.age_at(local);
        self.offset_px = self.offset_at(age);
        self.age = age;
        self.steered_at = local;
        if age >= self.end_age {
            self.ended_at.get_or_insert(local);
        }
    }

    /// Where the player will be as the flight gets to them.
    fn meeting_px(&self, course: &Course, present: &Present) -> PointPx {
        let ages_to_go = course.age_beside(present.position_px) - self.age;
        let ticks = (ages_to_go / self.pace()).clamp(0.0, MAX_LEAD_TICKS);
        plus(present.position_px, times(present.velocity_px_per_tick, ticks))
    }

    /// Passes the player on the side on which it is already heading.
    fn bend_clear(&mut self, course: &Course, present: &Present, clear_share: f32) {
        let own_px = self.meeting_px(course, present);
        let clear_px = clear_share * course.missile.hit_px as f32;
        let beside_age = course.age_beside(own_px).min(self.end_age);
        let gap_px = minus(plus(course.point_px(beside_age), self.offset_px), own_px);
        if beside_age <= self.age || length(gap_px) >= clear_px {
            return;
        }
        let [along_x, along_y] = course.velocity_px_per_tick();
        let across = times([-along_y, along_x], 1.0 / along_x.hypot(along_y).max(1e-3));
        let aside_px = dot(gap_px, across);
        let short_squared = dot(gap_px, gap_px) - aside_px.powi(2);
        let wanted_px = (clear_px.powi(2) - short_squared).max(0.0).sqrt().copysign(aside_px);
        self.wanted_offset_px = plus(self.offset_px, times(across, wanted_px - aside_px));
        self.bent_at_age = beside_age;
    }

    fn bend_to_hit(&mut self, course: &Course, outcome: Outcome, present: &Present) {
        let Missile { hit_px, splash_px, .. } = course.missile;
        // The player's health falls in the next frame, so the hit cannot wait for a later one.
        let is_due = course.has_hit_viewer;
        let own_px = if is_due { present.position_px } else { self.meeting_px(course, present) };
        let (hit_age, within_px) = match outcome {
            Outcome::Splashes => (self.end_age, (splash_px - hit_px / 2).max(0) as f32),
            _ => {
                let beside_age = course.age_beside(own_px).min(course.full_age());
                (beside_age.max(0.0), STRIKE_SHARE * hit_px as f32)
            }
        };
        let has_passed = self.age > hit_age + 1.0;
        if has_passed || (outcome == Outcome::Pierces && self.age > hit_age) {
            return;
        }
        let line_px = course.point_px(hit_age);
        let gap_px = minus(plus(line_px, self.offset_px), own_px);
        self.wanted_offset_px = minus(plus(own_px, at_most(gap_px, within_px)), line_px);
        self.bent_at_age = hit_age;
        if outcome == Outcome::Pierces {
            self.end_age = self.end_age.max(hit_age + 1.0);
        } else {
            self.end_age = hit_age;
            self.hit_within_px = Some(within_px);
        }
        if is_due {
            self.age = self.age.max(hit_age);
            self.offset_px = self.wanted_offset_px;
        }
    }
}
