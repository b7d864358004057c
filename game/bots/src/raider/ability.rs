//! Decides when a bot uses its kit's ability.

use gloam_rules::map::Terrain;
use gloam_rules::robots::{Kit, Stance, Thing};
use gloam_rules::{Angle, Vec2};

use super::aim::lead_target;
use super::raid_observation::RaidObservation;
use super::task::Task;

/// A phased or cloaked thief cannot take a core, so a bot uses neither ability this close to one.
const APPROACH_PX: i32 = 350;
const DANGER_PX: i32 = 520;
const PHASING_HEALTH_PCT: u32 = 70;

/// What a bot is doing at the moment, which decides whether it uses its ability.
pub(super) struct Situation<'a> {
    pub task: Task,
    pub goal: Vec2,
    pub heading: Option<Angle>,
    pub aim: Angle,
    pub target: Option<&'a Thing>,
}

impl Situation<'_> {
    /// The aim with which to use the ability now, or `None` if the bot should not use it.
    pub fn ability_aim(&self, observation: &RaidObservation) -> Option<Angle> {
        let me = observation.me();
        let is_at_core = self.task == Task::Steal && observation.is_near(APPROACH_PX, self.goal);
        if me.stance == Stance::Cloaked {
            return (is_at_core || me.stance_ticks < 15).then_some(self.aim);
        }
        if me.stance != Stance::Plain || me.ability_cooldown_ticks > 0 {
            return None;
        }
        let may_hide = !me.carrying && !is_at_core;
        match me.kit {
            Kit::Striker => Some(lead_target(
                self.target?,
                observation.tuning.raider.heavy_px_per_s,
                observation,
            )),
            Kit::Leaper => self.leap(observation),
            Kit::Phaser => {
                let is_hunted = observation
                    .enemies()
                    .any(|enemy| observation.is_near(DANGER_PX, enemy.position));
                let is_hurt = observation.health_pct() < PHASING_HEALTH_PCT;
                (may_hide && is_hunted && is_hurt).then_some(self.aim)
            }
            Kit::Shade => {
                let is_sneaking = matches!(self.task, Task::Raid | Task::Steal)
                    && !observation.is_near(DANGER_PX, self.goal);
                (may_hide && is_sneaking && observation.enemies().next().is_some())
                    .then_some(self.aim)
            }
        }
    }

    /// The direction of a leap: over a chasm on the way to the goal, or else straight ahead if the
    /// bot is not fighting.
    fn leap(&self, observation: &RaidObservation) -> Option<Angle> {
        let rules = &observation.tuning.raider;
        let map = observation.map();
        let start = observation.position();
        let length = rules.leap_px_per_s * i32::from(rules.leap_ticks);
        let lands = |aim: &Angle| {
            let end = start + aim.vector(length);
            map.is_walkable(end.tile()) && map.is_clear_between(start, end)
        };
        let is_over_chasm = |aim: &Angle| {
            let mut places = (1..4).map(|quarters| start + aim.vector(length * quarters / 4));
            places.any(|place| map.terrain(place.tile()) == Terrain::Chasm)
        };
        if self.goal.is_within(length, start) {
            return None;
        }
        let shortcut = Some((self.goal - start).angle()).filter(is_over_chasm).filter(lands);
        shortcut.or(self.heading.filter(|_| self.target.is_none()).filter(lands))
    }
}
