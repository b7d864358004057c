//! One team's nine robots, with their shields and their shared respawn timer.

use super::Match;
use crate::geometry::Vec2;
use crate::input::MAX_SEATS;
use crate::robots::robot::Robot;
use crate::robots::{Arena, Group, ROBOTS_PER_GROUP, Stance, Team, Thing, ThingKind};
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::units::px;

pub(super) struct RobotSquad {
    team: Team,
    pub robots: Vec<Robot>,
    pub reset_tick: Option<u32>,
}

impl RobotSquad {
    pub fn new(team: Team, arena: &Arena, ids: &mut ThingIds, tuning: &Tuning) -> Self {
        let mut robots = Vec::new();
        for (group, circuit) in Group::ALL.into_iter().zip(&arena.base(team).circuits) {
            for place in 0..ROBOTS_PER_GROUP {
                let corner = place * circuit.len() / ROBOTS_PER_GROUP;
                robots.push(Robot::new(ids.fresh(), group, corner, circuit, tuning));
            }
        }
        Self { team, robots, reset_tick: None }
    }

    /// How many robots are alive in each group.
    pub fn living(&self) -> [u8; 3] {
        let mut living = [0; 3];
        for robot in self.robots.iter().filter(|robot| robot.is_living()) {
            living[robot.group.index()] += 1;
        }
        living
    }

    pub fn halt(&mut self) {
        self.robots.iter_mut().for_each(|robot| robot.velocity = Vec2::ZERO);
    }

    pub fn things<'a>(&'a self, now: u32, tuning: &'a Tuning) -> impl Iterator<Item = Thing> {
        let living = self.living();
        self.robots.iter().filter_map(move |robot| {
            let kind = ThingKind::Robot {
                team: self.team,
                group: robot.group,
                state: robot.state(now, tuning)?,
                shielded: robot.group.is_shielded(living),
                health_pct: robot.health.pct(),
                speech: robot.speech(now),
            };
            Some(Thing { id: robot.id, position: robot.position, velocity: robot.velocity, kind })
        })
    }
}

impl Match {
    /// Damages a robot unless it is dead or shielded, and returns whether it was damaged.
    pub(super) fn hurt_robot(&mut self, team: Team, index: usize, points: u16, from: Vec2) -> bool {
        let squad = &mut self.squads[team.index()];
        let now = self.elapsed_ticks;
        let tuning = &self.tuning;
        let living = squad.living();
        let robot = &mut squad.robots[index];
        if !robot.is_living() || robot.group.is_shielded(living) {
            return false;
        }
        robot.hurt(points, from, now, tuning);
        if !robot.is_living() {
            if usize::from(living[robot.group.index()]) == ROBOTS_PER_GROUP {
                let wait_ticks = match robot.group {
                    Group::A => tuning.robot.first_reset_ticks,
                    Group::B | Group::C => tuning.robot.later_reset_ticks,
                };
                squad.reset_tick = Some(now + wait_ticks);
            }
            let wreck = robot.position;
            self.drop_scrap(wreck);
        }
        true
    }

    pub(super) fn move_robots(&mut self, team: Team) {
        let shown = self.members().map(|member| member.shown());
        let seen = shown.filter(|raider| raider.alive && raider.stance != Stance::Cloaked);
        let mut positions = [Vec2::ZERO; MAX_SEATS];
        let mut count = 0;
        for raider in seen {
            positions[count] = raider.body.position;
            count += 1;
        }
        let passers = &positions[..count];
        let squad = &mut self.squads[team.index()];
        let now = self.elapsed_ticks;
        let tuning = &self.tuning;
        // Robots move on the enemy's map, so they cannot flee into the spawn room, where they would
        // be safe.
        let map = self.arena.map_for(team.other());
        let base = self.arena.base(team);
        for robot in &mut squad.robots {
            robot.step(&base.circuits[robot.group.index()], now, map, tuning);
            robot.chatter(passers, now, &mut self.rng);
        }
    }

    /// Drops the Power Cores that are due, and brings all robots back when their timer runs out.
    pub(super) fn drop_cores_and_respawn(&mut self, team: Team) {
        let now = self.elapsed_ticks;
        let resets = self.squads[team.index()].reset_tick.is_some_and(|tick| now >= tick);
        for index in 0..self.squads[team.index()].robots.len() {
            let robot = &mut self.squads[team.index()].robots[index];
            let count = robot.shed_cores(now, resets);
            let position = robot.position;
            (0..count).for_each(|_| self.drop_power_core(team.other(), position));
        }
        if resets {
            self.squads[team.index()] =
                RobotSquad::new(team, &self.arena, &mut self.ids, &self.tuning);
        }
    }

    /// Heals players who stand near a friendly robot. Several robots heal no faster than one.
    pub(super) fn heal_near_robots(&mut self) {
        let rules = &self.tuning.robot;
        for member in self.seats.iter_mut().flatten().filter(|member| member.raider.alive) {
            let is_fooling = member.raider.stance == Stance::Disguised;
            let position = member.shown().body.position;
            let is_healed = (self.squads.iter())
                .filter(|squad| squad.team == member.raider.team || is_fooling)
                .flat_map(|squad| &squad.robots)
                .filter(|robot| robot.is_living())
                .any(|robot| robot.position.is_within(px(rules.heal_friends_px), position));
            if is_healed {
                member.health.heal_for_a_tick(rules.heal_friends_points_per_s);
            }
        }
    }
}
