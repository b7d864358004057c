//! The part of a player that their own client predicts: moving, firing and abilities.

mod blocking;

use serde::{Deserialize, Serialize};

pub use self::blocking::Seen;
use super::{Arena, Kit, Team};
use crate::flight::{Exposure, Flight};
use crate::geometry::{Angle, Vec2};
use crate::input::{Input, take_press};
use crate::map::{Map, Terrain};
use crate::movement::{Body, slide, walk};
use crate::tuning::Tuning;
use crate::units::px;

/// What an ability is doing to a raider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    #[default]
    Plain,
    Leaping,
    Phased,
    Cloaked,
    Disguised,
}

impl Stance {
    pub const ALL: [Self; 5] =
        [Self::Plain, Self::Leaping, Self::Phased, Self::Cloaked, Self::Disguised];

    /// Whether a raider in this stance blocks enemies, and is blocked by them.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Plain | Self::Phased)
    }

    /// What an enemy's bolt does to a living raider in this stance.
    pub fn exposure(self) -> Exposure {
        match self {
            Self::Plain | Self::Leaping => Exposure::Open,
            Self::Phased => Exposure::Safe,
            Self::Cloaked | Self::Disguised => Exposure::Hidden,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raider {
    pub body: Body,
    pub team: Team,
    pub kit: Kit,
    pub alive: bool,
    /// Whether the raider carries the enemy's Reactor Core.
    pub carrying: bool,
    pub ammo: u8,
    pub fire_cooldown_ticks: u8,
    /// A wrapping count, which gives each [`Shot`] its number.
    pub shots_fired: u8,
    pub ability_cooldown_ticks: u16,
    pub stance: Stance,
    /// The ticks until the stance ends. A disguise has no time limit, and leaves this at 0.
    pub stance_ticks: u16,
    pub primary_presses_seen: u8,
    pub ability_presses_seen: u8,
    /// A wrapping count of the changes that the server made and that the client could not have
    /// predicted.
    pub interruptions: u8,
}

/// A bolt leaving a raider's hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub number: u8,
    pub team: Team,
    pub origin: Vec2,
    pub aim: Angle,
    pub heavy: bool,
}

impl Shot {
    pub fn flight(&self, arena: &Arena, tuning: &Tuning) -> Flight {
        let rules = &tuning.raider;
        let speed = if self.heavy { rules.heavy_px_per_s } else { rules.bolt_px_per_s };
        Flight::new(self.origin, self.aim, rules.bolt_range_px, speed, arena.map_for(self.team))
    }
}

impl Raider {
    /// Advances one tick, and returns the shot if there is one. A press that can do nothing is
    /// dropped, not kept for later.
    ///
    /// A raider keeps moving until their client learns of their death, so the body stops where its
    /// player sees it. In between, it fires nothing and touches nothing.
    pub fn step(
        &mut self,
        input: &Input,
        seen: &Seen,
        arena: &Arena,
        tuning: &Tuning,
    ) -> Option<Shot> {
        let fires = take_press(&mut self.primary_presses_seen, input.primary_presses);
        let uses_ability = take_press(&mut self.ability_presses_seen, input.ability_presses);
        if !seen.alive {
            self.body.velocity = Vec2::ZERO;
            self.end_stance();
            return None;
        }
        let map = arena.map_for(self.team);
        self.count_down();
        if uses_ability {
            self.change_stance(input.aim, map, tuning);
        }
        self.travel(input, seen, map, tuning);
        if self.alive && self.is_in_spawn_room(arena) {
            self.ammo = tuning.raider.ammo_bolts;
        }

        let is_heavy = uses_ability && self.can_fire_heavy(tuning);
        if !(is_heavy || (fires || input.primary_held) && self.can_fire()) {
            return None;
        }
        // This applies to a dead raider too: their client predicts that the shot made them solid,
        // so enemies must block them here as well.
        if matches!(self.stance, Stance::Cloaked | Stance::Disguised) {
            self.end_stance();
        }
        self.alive.then(|| self.fire(input.aim, is_heavy, tuning))
    }

    pub fn is_in_spawn_room(&self, arena: &Arena) -> bool {
        arena.spawn_room_at(self.body.position.tile()) == Some(self.team)
    }

    pub fn is_solid(&self) -> bool {
        self.alive && self.stance.is_solid()
    }

    pub fn exposure(&self) -> Exposure {
        if self.alive { self.stance.exposure() } else { Exposure::Safe }
    }

    pub fn can_be_hurt(&self) -> bool {
        self.exposure() != Exposure::Safe
    }

    pub fn may_take_core(&self) -> bool {
        let is_elsewhere = matches!(self.stance, Stance::Phased | Stance::Cloaked);
        self.alive && self.kit.can_steal() && !is_elsewhere
    }

    /// Applies a change that the client cannot predict, and counts it in `interruptions`. Outside
    /// [`Raider::step`], the match changes a raider only through this.
    pub(super) fn interrupt(&mut self, change: impl FnOnce(&mut Self)) {
        let before = *self;
        change(self);
        if *self != before {
            self.interruptions = before.interruptions.wrapping_add(1);
        }
    }

    /// Passes a tick for which no input arrived. A phase or a cloak still runs down, but a leap
    /// pauses, since it must end on floor.
    pub(super) fn forfeit_tick(&mut self) {
        if self.stance != Stance::Leaping {
            self.interrupt(|raider| raider.age_stance(1));
        }
    }

    pub(super) fn age_stance(&mut self, ticks: u16) {
        match self.stance_ticks {
            0 => {}
            left if left <= ticks => self.end_stance(),
            _ => self.stance_ticks -= ticks,
        }
    }

    pub(super) fn end_stance(&mut self) {
        self.stance = Stance::Plain;
        self.stance_ticks = 0;
    }

    fn count_down(&mut self) {
        self.fire_cooldown_ticks = self.fire_cooldown_ticks.saturating_sub(1);
        self.ability_cooldown_ticks = self.ability_cooldown_ticks.saturating_sub(1);
        self.age_stance(1);
    }

    fn change_stance(&mut self, aim: Angle, map: &Map, tuning: &Tuning) {
        let rules = &tuning.raider;
        let is_ready = self.ability_cooldown_ticks == 0 && !self.carrying;
        let (stance, ticks) = match (self.stance, self.kit) {
            (Stance::Cloaked, _) => (Stance::Disguised, 0),
            (Stance::Disguised, _) => (Stance::Plain, 0),
            (Stance::Plain, Kit::Shade) if is_ready => (Stance::Cloaked, rules.cloak_ticks),
            (Stance::Plain, Kit::Phaser) if is_ready => (Stance::Phased, rules.phase_ticks),
            (Stance::Plain, Kit::Leaper) if is_ready => {
                let takeoff = Body { velocity: aim.vector(rules.leap_px_per_s), ..self.body };
                let Some(ticks) = ticks_to_landing(takeoff, map, tuning) else { return };
                self.body = Body { sprinting: false, ..takeoff };
                (Stance::Leaping, ticks)
            }
            _ => return,
        };
        if self.stance == Stance::Plain {
            self.ability_cooldown_ticks = self.kit.recharge_ticks(tuning);
        }
        self.stance = stance;
        self.stance_ticks = ticks;
    }

    fn travel(&mut self, input: &Input, seen: &Seen, map: &Map, tuning: &Tuning) {
        let start = self.body.position;
        let spacing = px(tuning.raider.block_px);
        if self.stance == Stance::Leaping {
            glide(&mut self.body, map, tuning);
        } else {
            self.body.step(input, map, tuning);
        }
        // Taking a core ends a disguise. The thief still passes through enemies until the thief's
        // client has learned of that.
        if !self.stance.is_solid() || (self.carrying && !seen.is_solid) {
            return;
        }
        let end = seen
            .blockers()
            .fold(self.body.position, |end, blocker| blocker.deflect(start, end, spacing));
        if end != self.body.position {
            let end = walk(start, end - start, map, tuning);
            let is_wedged = seen.blockers().any(|blocker| blocker.stops(start, end, spacing));
            self.body.position = if is_wedged { start } else { end };
            self.body.velocity = self.body.position - start;
        }
    }

    fn can_fire(&self) -> bool {
        self.fire_cooldown_ticks == 0 && self.ammo > 0 && self.stance != Stance::Phased
    }

    fn can_fire_heavy(&self, tuning: &Tuning) -> bool {
        self.kit == Kit::Striker
            && self.ability_cooldown_ticks == 0
            && self.ammo >= tuning.raider.heavy_cost_bolts
    }

    fn fire(&mut self, aim: Angle, heavy: bool, tuning: &Tuning) -> Shot {
        self.ammo -= if heavy { tuning.raider.heavy_cost_bolts } else { 1 };
        self.fire_cooldown_ticks = tuning.raider.fire_interval_ticks;
        self.shots_fired = self.shots_fired.wrapping_add(1);
        if heavy {
            self.ability_cooldown_ticks = self.kit.recharge_ticks(tuning);
        }
        Shot { number: self.shots_fired, team: self.team, origin: self.body.position, aim, heavy }
    }
}

/// Moves a leaping body for one tick, in which only rock is in its way.
fn glide(body: &mut Body, map: &Map, tuning: &Tuning) {
    let start = body.position;
    let radius = px(tuning.movement.body_radius_px);
    body.position = slide(start, body.velocity, radius, |tile| map.terrain(tile) != Terrain::Rock);
    body.velocity = body.position - start;
}

/// The length of a leap, cut short to its last tick over floor so that nobody lands in a chasm.
/// Returns `None` if it has no such tick.
fn ticks_to_landing(mut body: Body, map: &Map, tuning: &Tuning) -> Option<u16> {
    let mut landing = None;
    for tick in 1..=tuning.raider.leap_ticks {
        glide(&mut body, map, tuning);
        if body.velocity != Vec2::ZERO && map.is_walkable(body.position.tile()) {
            landing = Some(tick);
        }
    }
    landing
}
