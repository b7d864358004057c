//! Foresees the server's verdict on one flight, by running its test on the client.
//!
//! Times are in ticks since the launch. A flight's *age* is where it is on its line.

use gloam_netcode::Tick;
use gloam_rules::{Exposure, Inbound, ThingId};

use super::Missile;
use crate::own_path::OwnPath;
use crate::plane::{PointPx, distance_px, dot, in_px, in_subpixels, length, minus, plus, times};

/// Anything farther than this from a flight's line is not expected to get in its way.
const MAY_BLOCK_PX: f32 = 160.0;
/// A bolt that someone beside the player stops is drawn to end this far outside the hit radius.
const SHORT_OF_PLAYER_PX: i32 = 6;
/// A flight that is tested for longer than this is slow enough to be tested later.
const MAX_FORECAST_TICKS: u32 = 90;

/// All that the server has said of one flight.
#[derive(Clone)]
pub(super) struct Course {
    pub missile: Missile,
    pub launch_tick: Tick,
    pub rewind_ticks: f32,
    pub has_hit_viewer: bool,
    /// The tick of the last snapshot that had it.
    seen_tick: Tick,
    ended_at_age: Option<u32>,
    /// Its age in the first snapshot that no longer had it.
    missing_at_age: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    #[default]
    Misses,
    /// It hits the player and stops.
    Strikes,
    /// It hurts a hidden Shade and flies on.
    Pierces,
    /// It bursts near the player.
    Splashes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    pub outcome: Outcome,
    pub end_age: f32,
    /// The player's own time at which the outcome is decided.
    pub verdict_ticks: f32,
    /// How near it comes to the player.
    pub closest_px: f32,
}

impl Course {
    pub fn new(missile: Missile, launch_tick: Tick, inbound: Inbound) -> Self {
        Self {
            missile,
            launch_tick,
            rewind_ticks: f32::from(inbound.rewind_quarter_ticks) / 4.0,
            has_hit_viewer: false,
            seen_tick: launch_tick,
            ended_at_age: None,
            missing_at_age: None,
        }
    }

    /// Takes the flight's entry in the snapshot of `tick`.
    pub fn note_present(&mut self, tick: Tick, inbound: Inbound) {
        self.seen_tick = tick;
        self.missing_at_age = None;
        self.has_hit_viewer |= inbound.has_hit_viewer;
        self.ended_at_age = inbound.ended_at_age.map(u32::from);
    }

    /// Call it after each snapshot, whether or not that had the flight.
    pub fn note_snapshot_read(&mut self, tick: Tick) {
        if tick != self.seen_tick && self.missing_at_age.is_none() {
            self.missing_at_age = Some(self.age_at(tick));
        }
    }

    pub fn is_in_snapshot(&self) -> bool {
        self.missing_at_age.is_none()
    }

    pub fn ticks_since_launch(&self, (tick, part): (Tick, f32)) -> f32 {
        (tick - self.launch_tick) as f32 + part
    }

    /// The time since the launch of the oldest positions that the server has yet to test it against.
    pub fn untested_ticks(&self) -> f32 {
        self.age_at(self.seen_tick) as f32 + 1.0 - self.rewind_ticks
    }

    fn age_at(&self, tick: Tick) -> u32 {
        (tick - self.launch_tick).max(0).cast_unsigned()
    }

    pub fn velocity_px_per_tick(&self) -> PointPx {
        in_px(self.missile.flight.velocity())
    }

    pub fn point_px(&self, age: f32) -> PointPx {
        plus(in_px(self.missile.flight.position(0)), times(self.velocity_px_per_tick(), age))
    }

    /// The age at which its line, which has no end, comes nearest to a point.
    pub fn age_beside(&self, point_px: PointPx) -> f32 {
        let velocity = self.velocity_px_per_tick();
        dot(minus(point_px, self.point_px(0.0)), velocity) / dot(velocity, velocity).max(1e-3)
    }

    /// The age at which it meets a wall or the end of its range.
    pub fn full_age(&self) -> f32 {
        self.age_beside(in_px(self.missile.flight.position(u32::MAX))).max(0.0)
    }

    /// How near it comes to a point by `end_age`.
    pub fn distance_px(&self, point_px: PointPx, end_age: f32) -> f32 {
        distance_px(point_px, self.point_px(self.age_beside(point_px).min(end_age).max(0.0)))
    }

    pub fn may_pass(&self, point_px: PointPx) -> bool {
        self.distance_px(point_px, self.full_age()) <= MAY_BLOCK_PX
    }

    /// `place` gives where a blocker is at a time since the launch. The server's word overrules
    /// the test: a flight that a snapshot has shown at some age was not stopped before it.
    pub fn forecast(
        &self,
        path: &OwnPath,
        blockers: &[ThingId],
        place: impl Fn(ThingId, f32) -> Option<PointPx>,
    ) -> Forecast {
        let Missile { flight, hit_px, splash_px } = self.missile;
        let seen_age = self.age_at(self.seen_tick);
        let last_age = self.ended_at_age.or(self.missing_at_age).unwrap_or(u32::MAX);
        let last_age = last_age.min(flight.duration_ticks());
        let mut forecast = Forecast {
            end_age: (last_age as f32).min(self.full_age()),
            closest_px: f32::INFINITY,
            ..Forecast::default()
        };
        let mut tested_age = 0;
        let first_age = seen_age.min(last_age).saturating_sub(MAX_FORECAST_TICKS);
        for age in first_age..=last_age.min(seen_age + MAX_FORECAST_TICKS) {
            tested_age = age;
            let ticks = age as f32 - self.rewind_ticks;
            let (own_px, exposure) = path.at(self.launch_tick, ticks);
            let own = in_subpixels(own_px);
            let from = flight.position(age.saturating_sub(1));
            let nearest_px = in_px(own.closest_on_segment(from, flight.position(age)));
            let passes_px = distance_px(own_px, nearest_px);
            if passes_px < forecast.closest_px && forecast.outcome == Outcome::Misses {
                forecast.closest_px = passes_px;
                forecast.verdict_ticks = ticks;
            }
            if age <= seen_age || self.ended_at_age.is_some() {
                continue;
            }

            // A flight that hurt the player would have stayed in their snapshots.
            let may_hit = self.is_in_snapshot() && passes_px <= hit_px as f32;
            if may_hit && exposure == Exposure::Hidden {
                forecast.outcome = Outcome::Pierces;
            }
            let others = blockers.iter().filter_map(|&id| place(id, ticks));
            let others = others.map(|blocker_px| (Some(blocker_px), in_subpixels(blocker_px)));
            let viewer = (may_hit && exposure == Exposure::Open).then_some((None, own));
            match flight.first_hit(age, hit_px, others.chain(viewer)) {
                None => continue,
                Some(None) => return self.strike(own_px, ticks),
                Some(Some(blocker_px)) if splash_px == 0 => {
                    // Where it would reach both in one tick, it must not be drawn to reach the player.
                    let own_age = self.age_on_reaching(own_px, hit_px + SHORT_OF_PLAYER_PX);
                    let own_age = if passes_px <= hit_px as f32 { own_age } else { age as f32 };
                    forecast.end_age = self.age_on_reaching(blocker_px, hit_px).min(own_age);
                }
                Some(Some(_)) => forecast.end_age = forecast.end_age.min(age as f32),
            }
            break;
        }
        self.at_end(forecast, path, tested_age)
    }

    /// Adds what the flight does as it ends, and what the server has said that it did.
    fn at_end(&self, forecast: Forecast, path: &OwnPath, end_age: u32) -> Forecast {
        let Missile { hit_px, splash_px, .. } = self.missile;
        let ticks = end_age as f32 - self.rewind_ticks;
        let (own_px, exposure) = path.at(self.launch_tick, ticks);
        let burst_px = distance_px(own_px, self.point_px(forecast.end_age));
        let splash = Forecast { outcome: Outcome::Splashes, verdict_ticks: ticks, ..forecast };
        if !self.has_hit_viewer {
            let may_hurt = self.is_in_snapshot() && exposure != Exposure::Safe;
            let is_caught = splash_px > 0 && may_hurt && burst_px <= splash_px as f32;
            return if is_caught && forecast.outcome == Outcome::Misses {
                splash
            } else {
                forecast
            };
        }
        // The server tested a guess of the body if an input was late, so allow for some error.
        let was_touched = forecast.closest_px <= 1.5 * hit_px as f32;
        let was_hidden = path.at(self.launch_tick, forecast.verdict_ticks).1 == Exposure::Hidden;
        if self.ended_at_age.is_none() || (was_hidden && (was_touched || splash_px == 0)) {
            Forecast { outcome: Outcome::Pierces, ..forecast }
        } else if was_touched || splash_px == 0 {
            self.strike(own_px, ticks)
        } else {
            splash
        }
    }

    fn strike(&self, own_px: PointPx, verdict_ticks: f32) -> Forecast {
        let end_age = self.age_beside(own_px).min(self.full_age()).max(0.0);
        Forecast { outcome: Outcome::Strikes, end_age, verdict_ticks, closest_px: 0.0 }
    }

    /// The age at which it first comes within `reach_px` of a point.
    fn age_on_reaching(&self, point_px: PointPx, reach_px: i32) -> f32 {
        let beside_age = self.age_beside(point_px);
        let aside_px = distance_px(point_px, self.point_px(beside_age));
        let short_px = ((reach_px as f32).powi(2) - aside_px.powi(2)).max(0.0).sqrt();
        (beside_age - short_px / length(self.velocity_px_per_tick()).max(1e-3)).max(0.0)
    }
}
