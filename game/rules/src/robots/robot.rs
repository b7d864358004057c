//! One robot, which patrols, flees, repairs itself, speaks and dies.

use rand::RngExt;

use super::health::Health;
use super::{Group, RobotState, Speech};
use crate::chance::SeededRng;
use crate::geometry::{Angle, Vec2};
use crate::map::Map;
use crate::movement::walk;
use crate::rewind::PositionHistory;
use crate::thing::ThingId;
use crate::tuning::Tuning;
use crate::units::{px, secs};

/// A robot keeps its heading this long, because constant velocity costs no bits in snapshots.
const TICKS_BETWEEN_TURNS: u32 = 6;
/// How far a fleeing robot turns each time, in 256ths of a turn. It runs a circle in two seconds.
const RUNNING_TURN: i32 = 26;
const CORNER_REACH_SUBPIXELS: i32 = px(20);
const SPEECH_TICKS: u32 = secs(2);
/// How long a robot that is not hurt keeps quiet after speaking.
const PAUSE_TICKS: u32 = secs(4);
const GREETING_SUBPIXELS: i32 = px(90);
/// A dying robot of group C drops one Power Core in each interval of this length.
const STREAM_INTERVAL_TICKS: u32 = 6;

pub(super) struct Robot {
    pub id: ThingId,
    pub group: Group,
    pub position: Vec2,
    pub velocity: Vec2,
    pub history: PositionHistory,
    pub health: Health,
    heading: Angle,
    next_corner: usize,
    /// The tick at which the robot was last hurt. For a destroyed robot, that is the tick of its
    /// death.
    hurt_tick: Option<u32>,
    cores_held: u8,
    /// The last thing that the robot said, and the tick.
    spoken: Option<(Speech, u32)>,
}

impl Robot {
    pub fn new(
        id: ThingId,
        group: Group,
        corner: usize,
        circuit: &[Vec2],
        tuning: &Tuning,
    ) -> Self {
        Self {
            id,
            group,
            position: circuit[corner],
            velocity: Vec2::ZERO,
            history: PositionHistory::new(circuit[corner]),
            health: Health::full(group.health_points(tuning)),
            heading: Angle::EAST,
            next_corner: corner,
            hurt_tick: None,
            cores_held: group.power_cores(tuning),
            spoken: None,
        }
    }

    pub fn is_living(&self) -> bool {
        !self.health.is_spent()
    }

    /// The robot's state, or `None` once its wreck has disappeared.
    pub fn state(&self, now: u32, tuning: &Tuning) -> Option<RobotState> {
        let since_hurt = self.ticks_since_hurt(now);
        if !self.is_living() {
            (self.cores_held > 0 || since_hurt < SPEECH_TICKS).then_some(RobotState::Dying)
        } else if since_hurt <= tuning.robot.flee_ticks {
            Some(RobotState::Fleeing)
        } else {
            Some(RobotState::Patrolling)
        }
    }

    pub fn speech(&self, now: u32) -> Option<Speech> {
        self.spoken.filter(|(_, since)| now - since < SPEECH_TICKS).map(|(speech, _)| speech)
    }

    pub fn hurt(&mut self, points: u16, attacker: Vec2, now: u32, tuning: &Tuning) {
        if self.state(now, tuning) == Some(RobotState::Patrolling) {
            self.heading = (self.position - attacker).angle();
            self.spoken = Some((Speech::Attacked, now));
        }
        self.hurt_tick = Some(now);
        self.health.hurt(points);
        if !self.is_living() {
            self.spoken = Some((Speech::Death, now));
        }
    }

    /// Takes out the Power Cores that the robot drops on this tick, and returns how many.
    pub fn shed_cores(&mut self, now: u32, is_last_tick: bool) -> u8 {
        let due = match self.group {
            _ if self.is_living() => 0,
            Group::C if !is_last_tick => {
                self.ticks_since_hurt(now).is_multiple_of(STREAM_INTERVAL_TICKS).into()
            }
            _ => self.cores_held,
        };
        let shed = due.min(self.cores_held);
        self.cores_held -= shed;
        shed
    }

    pub fn step(&mut self, circuit: &[Vec2], now: u32, map: &Map, tuning: &Tuning) {
        let rules = &tuning.robot;
        let turns = now.is_multiple_of(TICKS_BETWEEN_TURNS);
        let speed = match self.state(now, tuning) {
            Some(RobotState::Patrolling) => {
                if turns || self.velocity == Vec2::ZERO {
                    self.head_for_corner(circuit, tuning);
                }
                rules.patrol_px_per_s
            }
            Some(RobotState::Fleeing | RobotState::Dying) if self.cores_held > 0 => {
                self.heading = self.heading.turned(if turns { RUNNING_TURN } else { 0 });
                rules.flee_px_per_s
            }
            _ => 0,
        };
        self.velocity =
            walk(self.position, self.heading.vector(speed), map, tuning) - self.position;
        self.position += self.velocity;
        self.history.record(now, self.position);
        if self.is_living() && self.ticks_since_hurt(now) > rules.mend_delay_ticks {
            self.health.heal_for_a_tick(rules.mend_points_per_s);
        }
    }

    /// Greets any of `passers` who is just ahead. Otherwise the robot now and then talks to itself.
    pub fn chatter(&mut self, passers: &[Vec2], now: u32, rng: &mut SeededRng) {
        let is_pausing = self.spoken.is_some_and(|(_, since)| now - since < PAUSE_TICKS);
        if is_pausing || self.ticks_since_hurt(now) < PAUSE_TICKS || !self.is_living() {
            return;
        }
        let is_ahead = |&passer: &Vec2| {
            passer.is_within(GREETING_SUBPIXELS, self.position)
                && self.velocity.dot(passer - self.position) > 0
        };
        if passers.iter().any(is_ahead) {
            self.spoken = Some((Speech::Greeting, now));
        } else if rng.random_ratio(1, secs(20)) {
            self.spoken = Some((Speech::Idle, now));
        }
    }

    /// Turns toward the next corner of the circuit. A robot that a wall has stopped skips to the
    /// corner after that.
    fn head_for_corner(&mut self, circuit: &[Vec2], tuning: &Tuning) {
        let is_stopped = self.velocity.length() < tuning.robot.patrol_px_per_s / 4;
        if is_stopped || circuit[self.next_corner].is_within(CORNER_REACH_SUBPIXELS, self.position)
        {
            self.next_corner = (self.next_corner + 1) % circuit.len();
        }
        self.heading = (circuit[self.next_corner] - self.position).angle();
    }

    fn ticks_since_hurt(&self, now: u32) -> u32 {
        self.hurt_tick.map_or(u32::MAX, |tick| now - tick)
    }
}
