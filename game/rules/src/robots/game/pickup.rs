//! Power Cores and scrap, from their drop until they are collected or vanish.

use rand::RngExt;

use super::Match;
use super::stepping::SettledSeats;
use crate::geometry::{Angle, Vec2};
use crate::movement::walk;
use crate::robots::{Feat, Raider, Team, Thing, ThingKind};
use crate::thing::ThingId;
use crate::tuning::Tuning;
use crate::units::px;

const SCATTER_PX: std::ops::RangeInclusive<i32> = 20..=90;

pub(super) struct Pickup {
    id: ThingId,
    position: Vec2,
    /// The team that may collect a Power Core, or `None` for scrap.
    team: Option<Team>,
    drop_tick: u32,
    vanish_tick: u32,
}

impl Pickup {
    pub(super) fn as_thing(&self, now: u32, tuning: &Tuning) -> Thing {
        let flashing = now + tuning.robot.power_core_flashing_ticks >= self.vanish_tick;
        let kind =
            self.team.map_or(ThingKind::Scrap, |team| ThingKind::PowerCore { team, flashing });
        Thing { id: self.id, position: self.position, velocity: Vec2::ZERO, kind }
    }
}

impl Match {
    pub(super) fn drop_scrap(&mut self, position: Vec2) {
        let vanish_tick = self.elapsed_ticks + self.tuning.robot.scrap_ticks;
        self.add_pickup(position, None, vanish_tick);
    }

    /// Drops a Power Core near `source`, at a place that `team` can walk to.
    pub(super) fn drop_power_core(&mut self, team: Team, source: Vec2) {
        let toss = Angle(self.rng.random()).vector(px(self.rng.random_range(SCATTER_PX)));
        let position = walk(source, toss, self.arena.map_for(team), &self.tuning);
        let rules = &self.tuning.robot;
        let vanish_tick =
            self.elapsed_ticks + rules.power_core_steady_ticks + rules.power_core_flashing_ticks;
        self.add_pickup(position, Some(team), vanish_tick);
    }

    fn add_pickup(&mut self, position: Vec2, team: Option<Team>, vanish_tick: u32) {
        let id = self.ids.fresh();
        let drop_tick = self.elapsed_ticks;
        self.pickups.push(Pickup { id, position, team, drop_tick, vanish_tick });
    }

    pub(super) fn remove_vanished_pickups(&mut self) {
        self.pickups.retain(|pickup| self.elapsed_ticks < pickup.vanish_tick);
    }

    pub(super) fn collect_pickups(&mut self, settled: SettledSeats) {
        let reach = px(self.tuning.robot.pickup_px);
        self.pickups.retain(|pickup| {
            if settled.tick < pickup.drop_tick {
                return true;
            }
            let collector = (self.seats.iter_mut().flatten())
                .filter(|member| settled.has(member.seat))
                .filter(|member| {
                    member.raider.alive && pickup.team.is_none_or(|team| team == member.raider.team)
                })
                .filter(|member| member.position().is_within(reach, pickup.position))
                .min_by_key(|member| member.position().distance_squared(pickup.position));
            match (collector, pickup.team) {
                (None, _) => return true,
                (Some(member), None) => {
                    member.raider.interrupt(|raider| use_scrap(raider, &self.tuning))
                }
                (Some(member), Some(team)) => {
                    self.scores[team.index()].collect(1);
                    self.deed_log.note(member.seat, Feat::Collected);
                }
            }
            false
        });
    }
}

/// Scrap shortens the ability's cooldown for a raider who is waiting for it and has over half their
/// ammo. Every other raider gets ammo.
fn use_scrap(raider: &mut Raider, tuning: &Tuning) {
    let rules = &tuning.robot;
    let full_ammo = tuning.raider.ammo_bolts;
    if raider.ability_cooldown_ticks > 0 && raider.ammo > full_ammo / 2 {
        raider.ability_cooldown_ticks =
            raider.ability_cooldown_ticks.saturating_sub(rules.scrap_metal_ticks);
    } else {
        raider.ammo = raider.ammo.saturating_add(rules.scrap_ammo_bolts).min(full_ammo);
    }
}
