//! Predicts the server's verdict on one inbound flight, by running the server's hit test on the client.
//!
//! Every time here is in ticks since the flight's launch.

use glam::Vec2;
use gloam_rules::{Exposure, ThingId};

use super::inbound_rules::Projectile;
use super::reported_flight::ReportedFlight;
use crate::own_path::OwnPath;
use crate::pixels::{in_px, in_subpixels, length};

/// If someone beside the player stops a bolt, the bolt is drawn to end at least this far outside the
/// player's hit radius.
const BLOCKED_CLEARANCE_PX: i32 = 6;
/// A forecast looks at most this far before and after the newest snapshot. The rest of a slower
/// flight is tested when later snapshots arrive.
const MAX_FORECAST_TICKS: u32 = 90;
/// If the player's input was late, the server tested a guess of their position. So a reported hit
/// counts as direct if the flight came within this many hit radii of their predicted path.
const DIRECT_HIT_RADII: f32 = 1.5;

/// What a flight does to the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    #[default]
    Misses,
    /// It hits the player and stops.
    Strikes,
    /// It hurts the player, who is a hidden Shade, and flies on.
    Pierces,
    /// It ends near the player, and hurts them with its splash.
    Splashes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    pub outcome: Outcome,
    pub end_age: f32,
    /// The player's own time at which the outcome is decided. Until then, they can still change it.
    pub verdict_ticks: f32,
    /// How near the flight comes to the player.
    pub closest_px: f32,
}

/// What a flight can meet.
#[derive(Clone, Copy)]
enum Target {
    Player,
    Blocker { position_px: Vec2 },
}

impl Forecast {
    /// `blocker_px` returns where one of the `blockers` is at a time.
    ///
    /// The server's reports overrule the test. In particular, nothing can have stopped a flight before
    /// the age at which a snapshot last showed it.
    pub fn of(
        reported: &ReportedFlight,
        path: &OwnPath,
        blockers: &[ThingId],
        blocker_px: impl Fn(ThingId, f32) -> Option<Vec2>,
    ) -> Self {
        let Projectile { flight, hit_px, splash_px } = reported.projectile;
        let seen_age = reported.last_seen_age();
        let reported_end_age = reported.ended_at_age.or(reported.missing_at_age);
        let last_age = reported_end_age.unwrap_or(u32::MAX).min(flight.duration_ticks());
        let mut forecast = Self {
            end_age: (last_age as f32).min(reported.max_age()),
            closest_px: f32::INFINITY,
            ..Self::default()
        };
        let mut last_tested_age = 0;
        let first_age = seen_age.min(last_age).saturating_sub(MAX_FORECAST_TICKS);
        for age in first_age..=last_age.min(seen_age + MAX_FORECAST_TICKS) {
            last_tested_age = age;
            let ticks = age as f32 - reported.rewind_ticks;
            let (own_px, exposure) = path.at(reported.launch_tick, ticks);
            let own = in_subpixels(own_px);
            let from = flight.position(age.saturating_sub(1));
            let nearest_px = in_px(own.closest_on_segment(from, flight.position(age)));
            let distance_px = length(nearest_px - own_px);
            if distance_px < forecast.closest_px && forecast.outcome == Outcome::Misses {
                forecast.closest_px = distance_px;
                forecast.verdict_ticks = ticks;
            }
            let is_settled_by_server = age <= seen_age || reported.ended_at_age.is_some();
            if is_settled_by_server {
                continue;
            }

            // A flight that has left the snapshots did not hurt the player, or it would have stayed.
            let is_in_reach = distance_px <= hit_px as f32;
            let may_hit = is_in_reach && reported.is_in_snapshot();
            if may_hit && exposure == Exposure::Hidden {
                forecast.outcome = Outcome::Pierces;
            }
            let others = (blockers.iter())
                .filter_map(|&id| blocker_px(id, ticks))
                .map(|position_px| (Target::Blocker { position_px }, in_subpixels(position_px)));
            let player = (may_hit && exposure == Exposure::Open).then_some((Target::Player, own));
            match flight.first_hit(age, hit_px, others.chain(player)) {
                None => continue,
                Some(Target::Player) => return Self::strike(reported, own_px, ticks),
                Some(Target::Blocker { position_px }) if splash_px == 0 => {
                    // If the player is in reach on the same tick, the flight must be drawn to stop
                    // short of them.
                    let latest_age = if is_in_reach {
                        reported.age_on_reaching(own_px, hit_px + BLOCKED_CLEARANCE_PX)
                    } else {
                        age as f32
                    };
                    forecast.end_age =
                        reported.age_on_reaching(position_px, hit_px).min(latest_age);
                }
                Some(Target::Blocker { .. }) => forecast.end_age = forecast.end_age.min(age as f32),
            }
            break;
        }
        forecast.with_ending(reported, path, last_tested_age)
    }

    /// Adds the splash at the flight's end. If the server has reported a hit, this decides which kind
    /// of hit it was.
    fn with_ending(self, reported: &ReportedFlight, path: &OwnPath, last_tested_age: u32) -> Self {
        let Projectile { hit_px, splash_px, .. } = reported.projectile;
        let ticks = last_tested_age as f32 - reported.rewind_ticks;
        let (own_px, exposure) = path.at(reported.launch_tick, ticks);
        let splash = Self { outcome: Outcome::Splashes, verdict_ticks: ticks, ..self };
        if !reported.has_hit_player {
            let may_hurt = reported.is_in_snapshot() && exposure != Exposure::Safe;
            let distance_px = length(reported.point_px(self.end_age) - own_px);
            let is_in_splash = splash_px > 0 && distance_px <= splash_px as f32;
            let splashes = may_hurt && is_in_splash && self.outcome == Outcome::Misses;
            return if splashes { splash } else { self };
        }

        let was_direct = splash_px == 0 || self.closest_px <= DIRECT_HIT_RADII * hit_px as f32;
        let (_, exposure_at_verdict) = path.at(reported.launch_tick, self.verdict_ticks);
        let flies_on = reported.ended_at_age.is_none();
        if flies_on || (was_direct && exposure_at_verdict == Exposure::Hidden) {
            Self { outcome: Outcome::Pierces, ..self }
        } else if was_direct {
            Self::strike(reported, own_px, ticks)
        } else {
            splash
        }
    }

    fn strike(reported: &ReportedFlight, own_px: Vec2, verdict_ticks: f32) -> Self {
        let end_age = reported.age_nearest_to(own_px).min(reported.max_age()).max(0.0);
        Self { outcome: Outcome::Strikes, end_age, verdict_ticks, closest_px: 0.0 }
    }
}
