//! When each kit's ability is worth using.

use gloam_rules::map::Terrain;
use gloam_rules::robots::{Kit, Stance, Thing};
use gloam_rules::{Angle, Vec2};

use super::aim::trail_target;
use super::percept::RaidPercept;
use super::task::Task;

/// A phased or cloaked thief cannot take a core, so it is neither when this close to one.
const APPROACH_PX: i32 = 350;
const DANGER_PX: i32 = 520;
const PHASING_HEALTH_PCT: u32 = 70;

/// What a raider is about, for deciding on its ability.
pub(super) struct Situation<'a> {
    pub task: Task,
    pub goal: Vec2,
    pub heading: Option<Angle>,
    pub aim: Angle,
    pub target: Option<&'a Thing>,
}

impl Situation<'_> {
    /// The aim to press the ability's button with, if now is the time.
    pub fn ability_aim(&self, percept: &RaidPercept) -> Option<Angle> {
        let me = percept.me();
        let is_at_core = self.task == Task::Steal && percept.is_near(APPROACH_PX, self.goal);
        if me.stance == Stance::Cloaked {
            return (is_at_core || me.stance_ticks < 15).then_some(self.aim);
        }
        if me.stance != Stance::Plain || me.ability_cooldown_ticks > 0 {
            return None;
        }
        let may_hide = !me.carrying && !is_at_core;
        match me.kit {
            Kit::Striker => {
                Some(trail_target(self.target?, percept.tuning.raider.heavy_px_per_s, percept))
            }
            Kit::Leaper => self.leap(percept),
            Kit::Phaser => {
                let is_hunted = percept.enemies().any(|it| percept.is_near(DANGER_PX, it.position));
                let is_hurt = percept.health_pct() < PHASING_HEALTH_PCT;
                (may_hide && is_hunted && is_hurt).then_some(self.aim)
            }
            Kit::Shade => {
                let is_sneaking = matches!(self.task, Task::Raid | Task::Steal)
                    && !percept.is_near(DANGER_PX, self.goal);
                (may_hide && is_sneaking && percept.enemies().next().is_some()).then_some(self.aim)
            }
        }
    }

    /// Over a chasm that lies before the goal, or else along an open road.
    fn leap(&self, percept: &RaidPercept) -> Option<Angle> {
        let rules = &percept.tuning.raider;
        let map = percept.map();
        let start = percept.position();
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
