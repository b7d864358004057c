//! One player's state in a match.

use super::disguise::{Aliases, ApparentIdentity, Disguise};
use super::health::Health;
use super::{DeedCounts, Kit, Raider, Team};
use crate::flight::Exposure;
use crate::geometry::{Angle, Vec2};
use crate::input::Seat;
use crate::movement::Body;
use crate::rewind::{PositionHistory, REMEMBERED_TICKS, ViewLag};
use crate::timeline::Timeline;
use crate::tuning::Tuning;

pub(super) struct Member {
    pub seat: Seat,
    /// The state after the newest step that has arrived.
    pub raider: Raider,
    pub timeline: Timeline,
    pub health: Health,
    /// The recent positions of the body that others are shown, for lag compensation.
    pub history: PositionHistory,
    /// The player's exposure at the end of each of the last ticks, newest first.
    exposures: [Exposure; REMEMBERED_TICKS as usize],
    /// One bit for each of those ticks, set if others were shown an extrapolated position. The
    /// lowest bit is the newest.
    guessed_ticks: u32,
    pub drop_presses_seen: u8,
    /// Whether the last step pressed the drop button.
    pub drops: bool,
    /// The kit that the player gets when next in the spawn room.
    pub wanted_kit: Kit,
    /// The tick at which the player respawns. It is set only while they are dead.
    pub respawn_tick: Option<u32>,
    pub joined_tick: u32,
    /// Whether the player is exempt from being moved to even the teams.
    pub is_anchored: bool,
    /// The counts of the player's deeds that have been published.
    pub counts: DeedCounts,
    pub hits_landed: u8,
    pub last_shot_to_strike: Option<u8>,
    pub disguise: Option<Disguise>,
    pub aliases: Aliases,
}

impl Member {
    /// A member who has yet to [`spawn`](Member::spawn).
    pub fn new(seat: Seat, kit: Kit, now: u32, tuning: &Tuning) -> Self {
        Self {
            seat,
            raider: Raider::default(),
            timeline: Timeline::default(),
            health: Health::full(tuning.raider.health_points),
            history: PositionHistory::new(Vec2::ZERO),
            exposures: [Exposure::Safe; _],
            guessed_ticks: 0,
            drop_presses_seen: 0,
            drops: false,
            wanted_kit: kit,
            respawn_tick: None,
            joined_tick: now,
            is_anchored: false,
            counts: DeedCounts::default(),
            hits_landed: 0,
            last_shot_to_strike: None,
            disguise: None,
            aliases: Aliases::default(),
        }
    }

    /// The player's real name and kit.
    pub fn identity(&self) -> ApparentIdentity {
        ApparentIdentity { seat: self.seat, kit: self.raider.kit }
    }

    pub fn position(&self) -> Vec2 {
        self.raider.body.position
    }

    /// The raider as others see and shoot them, extrapolated over the steps that are late.
    pub fn shown(&self) -> Raider {
        let mut shown = Raider { body: self.timeline.shown(self.raider.body), ..self.raider };
        shown.age_stance(self.timeline.late_ticks() as u16);
        shown
    }

    /// The player's exposure at the time that a screen with this lag showed.
    pub fn exposure(&self, lag: ViewLag) -> Exposure {
        match lag.whole_ticks().checked_sub(1) {
            Some(age) => self.exposures[age as usize],
            None => self.shown().exposure(),
        }
    }

    /// Whether a screen with this lag showed an extrapolated position, which the player's late
    /// steps could still contradict.
    pub fn was_guessed(&self, lag: ViewLag) -> bool {
        match lag.whole_ticks().checked_sub(1) {
            Some(age) => self.guessed_ticks >> age & 1 == 1,
            None => self.shown().body.position != self.position(),
        }
    }

    pub fn record_exposure(&mut self) {
        let is_guessed = self.was_guessed(ViewLag::default());
        self.guessed_ticks = self.guessed_ticks << 1 | u32::from(is_guessed);
        self.exposures.rotate_right(1);
        self.exposures[0] = self.exposure(ViewLag::default());
    }

    /// The aim, rounded to a 16th of a turn, which is all that drawing needs.
    pub fn facing(&self) -> Angle {
        Angle(self.timeline.last_input().aim.turned(8).0 & 0xf0)
    }

    pub fn spawn(&mut self, team: Team, position: Vec2, tuning: &Tuning) {
        self.raider.interrupt(|raider| {
            *raider = Raider {
                body: Body::at(position, tuning),
                team,
                kit: self.wanted_kit,
                alive: true,
                ammo: tuning.raider.ammo_bolts,
                shots_fired: raider.shots_fired,
                primary_presses_seen: raider.primary_presses_seen,
                ability_presses_seen: raider.ability_presses_seen,
                ..Raider::default()
            };
        });
        self.health = Health::full(tuning.raider.health_points);
        self.history = PositionHistory::new(position);
        self.timeline.forget_shown();
        self.last_shot_to_strike = None;
        self.respawn_tick = None;
    }

    /// Heals a player in the spawn room, and gives them the kit that they asked for. Ammo is
    /// refilled in [`Raider::step`], so that the client predicts it.
    pub fn resupply(&mut self, tuning: &Tuning) {
        self.health = Health::full(tuning.raider.health_points);
        if self.raider.kit != self.wanted_kit && !self.raider.carrying && self.raider.is_solid() {
            self.raider.interrupt(|raider| {
                raider.kit = self.wanted_kit;
                raider.end_stance();
            });
        }
    }

    pub fn hurt(&mut self, points: u16, now: u32, tuning: &Tuning) {
        self.health.hurt(points);
        if self.health.is_spent() {
            self.knock_out(now + tuning.raider.respawn_ticks);
        }
    }

    pub fn knock_out(&mut self, respawn_tick: u32) {
        self.health.hurt(u16::MAX);
        self.respawn_tick = Some(respawn_tick);
        self.raider.interrupt(|raider| raider.alive = false);
    }
}
