//! One frame, reduced to what the measurements need and in the same form for both modes.

use std::time::Duration;

use gloam_netcode::{FrameStatus, MAX_DEAD_RECKONING_TICKS, Tick};
use gloam_rules::movement::speed_at;
use gloam_rules::robots::{self, Stance, Team};
use gloam_rules::verdict::HazardKind;
use gloam_rules::{Map, Seat, TICK_HZ, ThingId, Tuning, extraction};

use crate::client::Client;
use crate::client_frame::ClientFrame;
use crate::modes::extraction::{Run, Scene as RunScene};
use crate::modes::robots::{Raid, Scene as RaidScene};
use crate::pixels::{PointPx, in_subpixels};

pub struct DrawnFrame {
    pub now: Duration,
    pub seat: Seat,
    /// The time at which the player is drawn, in the server's ticks.
    pub own_ticks: f64,
    /// The time at which interpolated things are drawn.
    pub shown_ticks: f64,
    /// The tick of the newest snapshot.
    pub newest_ticks: f64,
    /// The round's clock in the newest snapshot.
    pub elapsed_ticks: u32,
    pub position_px: PointPx,
    pub is_alive: bool,
    /// The team that the player is disguised as, if they are.
    pub passes_for: Option<Team>,
    pub others: Vec<DrawnPlayer>,
    pub(super) can_be_hurt: bool,
    /// For this long after a fight in Extraction, nothing can attack the player.
    pub(super) grace_ticks: u32,
    pub(super) body_radius_px: f32,
    pub(super) hazards: Vec<DrawnHazard>,
}

/// Another player, as the frame draws them.
pub struct DrawnPlayer {
    pub id: ThingId,
    pub seat: Seat,
    pub team: Option<Team>,
    pub position_px: PointPx,
    /// Their position in the newest snapshot, if it has them.
    pub(super) newest_px: Option<PointPx>,
    /// The fastest that they could move, given the ground under them and their stance, such as
    /// leaping.
    pub(super) top_speed_px_per_s: i32,
}

/// An enemy's bolt, a rival's chain or a monster, as the frame draws it.
pub(super) struct DrawnHazard {
    pub id: ThingId,
    pub kind: HazardKind,
    pub position_px: PointPx,
    /// It hits the player within this distance.
    pub hit_px: i32,
    /// The radius of its splash, or zero if it has none.
    pub splash_px: i32,
    /// False for a monster that is busy in a fight, or a chain that cannot start a duel.
    pub can_hurt: bool,
}

/// How far other things are drawn behind the player's own time.
///
/// In a stall, other things are dead-reckoned for a while and then frozen, although the clock that
/// they are drawn by runs on. So their time is counted only up to the point at which they freeze.
pub fn world_age_ms(status: &FrameStatus) -> f64 {
    let newest_tick = status.newest_tick;
    let since_newest =
        |(tick, fraction): (Tick, f32)| f64::from(tick - newest_tick) + f64::from(fraction);
    let shown_ticks = since_newest(status.shown_tick).min(MAX_DEAD_RECKONING_TICKS.into());
    (since_newest(status.own_tick) - shown_ticks).max(0.0) * 1000.0 / f64::from(TICK_HZ)
}

impl DrawnFrame {
    /// The frame that a window would draw at `now`. Returns `None` outside a round.
    pub fn of_client(client: &Client, now: Duration) -> Option<Self> {
        let blank = Self::blank(now, client.frame_status(now)?, client.tuning()?);
        if let Some(run) = client.round::<Run>() {
            return Some(blank.with_run(run, &client.scene::<Run>(now)?, client.tuning()?));
        }
        Some(blank.with_raid(client.round()?, &client.scene::<Raid>(now)?, client.tuning()?))
    }

    /// Reduces a frame that a window or a replay already has. Returns `None` if it has no scene.
    pub fn of(frame: &ClientFrame) -> Option<Self> {
        let blank = Self::blank(frame.now, frame.status?, frame.tuning()?);
        if let Some(run) = frame.round::<Run>() {
            return Some(blank.with_run(run, frame.scene::<Run>()?, frame.tuning()?));
        }
        Some(blank.with_raid(frame.round()?, frame.scene::<Raid>()?, frame.tuning()?))
    }

    /// A frame that has only its times set.
    pub(super) fn blank(now: Duration, status: FrameStatus, tuning: &Tuning) -> Self {
        let in_ticks =
            |(tick, fraction): (Tick, f32)| f64::from(tick - Tick(0)) + f64::from(fraction);
        Self {
            now,
            seat: Seat(0),
            own_ticks: in_ticks(status.own_tick),
            shown_ticks: in_ticks(status.shown_tick),
            newest_ticks: in_ticks((status.newest_tick, 0.0)),
            elapsed_ticks: 0,
            position_px: [0.0; 2],
            is_alive: true,
            passes_for: None,
            others: Vec::new(),
            can_be_hurt: false,
            grace_ticks: 0,
            body_radius_px: tuning.movement.body_radius_px as f32,
            hazards: Vec::new(),
        }
    }

    fn with_run(mut self, run: &Run, scene: &RunScene, tuning: &Tuning) -> Self {
        use extraction::{Mood, ThingKind};

        self.seat = run.briefing.seat;
        self.elapsed_ticks = scene.sight.elapsed_ticks;
        self.position_px = scene.position_px;
        self.can_be_hurt = !scene.sight.runner.held;
        self.grace_ticks = tuning.wild.grace_ticks;
        for drawn in &scene.things {
            let hazard = |kind, hit_px, can_hurt| DrawnHazard {
                id: drawn.thing.id,
                kind,
                position_px: drawn.position_px,
                hit_px,
                splash_px: 0,
                can_hurt,
            };
            match drawn.thing.kind {
                ThingKind::Player { seat, .. } => self.others.push(DrawnPlayer {
                    id: drawn.thing.id,
                    seat,
                    team: None,
                    position_px: drawn.position_px,
                    newest_px: drawn.newest_px,
                    top_speed_px_per_s: sprint_px_per_s(drawn.position_px, &run.map, tuning),
                }),
                ThingKind::Monster { mood, .. } => {
                    let is_free = mood != Mood::Fighting;
                    let reach_px = tuning.wild.encounter_px;
                    self.hazards.push(hazard(HazardKind::Monster, reach_px, is_free));
                }
                ThingKind::Chain { thrower, inbound, .. } if thrower != self.seat => {
                    self.hazards.push(hazard(
                        HazardKind::Chain,
                        tuning.throw.hit_px,
                        inbound.is_some(),
                    ));
                }
                ThingKind::Chain { .. } | ThingKind::Chest => {}
            }
        }
        self
    }

    fn with_raid(mut self, raid: &Raid, scene: &RaidScene, tuning: &Tuning) -> Self {
        use robots::ThingKind;

        let raider = scene.sight.raider;
        let raider_tuning = &tuning.raider;
        self.seat = raid.seat;
        self.elapsed_ticks = scene.sight.elapsed_ticks;
        self.position_px = scene.position_px;
        self.is_alive = raider.alive;
        self.passes_for = (raider.stance == Stance::Disguised).then_some(raider.team.other());
        self.can_be_hurt = raider.can_be_hurt() && !raider.is_in_spawn_room(&raid.arena);
        for drawn in &scene.things {
            match drawn.thing.kind {
                ThingKind::Raider { seat, team, stance, .. } => self.others.push(DrawnPlayer {
                    id: drawn.thing.id,
                    seat,
                    team: Some(team),
                    position_px: drawn.position_px,
                    newest_px: drawn.newest_px,
                    top_speed_px_per_s: match stance {
                        Stance::Leaping => raider_tuning.leap_px_per_s,
                        _ => sprint_px_per_s(drawn.position_px, raid.arena.map(), tuning),
                    },
                }),
                ThingKind::Bolt { team, heavy, .. } if team != raider.team => {
                    self.hazards.push(DrawnHazard {
                        id: drawn.thing.id,
                        kind: HazardKind::Bolt,
                        position_px: drawn.position_px,
                        hit_px: raider_tuning.bolt_hit_px,
                        splash_px: if heavy { raider_tuning.heavy_splash_px } else { 0 },
                        can_hurt: true,
                    });
                }
                _ => {}
            }
        }
        self
    }
}

fn sprint_px_per_s(position_px: PointPx, map: &Map, tuning: &Tuning) -> i32 {
    speed_at(in_subpixels(position_px.into()), tuning.movement.sprint_px_per_s, map, tuning)
}
