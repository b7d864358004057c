//! Moves a Robot Destruction bot to its goal, and keeps it moving under fire.

use gloam_rules::robots::Thing;
use gloam_rules::units::px;
use gloam_rules::{Angle, SeededRng, Vec2};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::raid_observation::RaidObservation;
use super::task::Task;
use crate::navigator::{Navigator, is_straight_path_clear, swerve};

/// A bot stops travelling to fight only when it is this close to its goal.
const FIGHTING_PX: i32 = 330;
/// A bot that has reached its post wanders within this distance of it.
const POST_PX: i32 = 200;
/// A bot counts as having reached its crossing point once it is this close.
const CROSSING_PX: i32 = 400;
const ARRIVAL_PX: i32 = 14;

#[derive(Default)]
pub(super) struct Steering {
    route: Navigator,
    /// The random point at which the bot will cross the middle, so that a team uses every lane.
    crossing: Option<Vec2>,
    /// The direction of a sidestep or a stroll, which is kept for some ticks, as a person would
    /// hold a key.
    step: Option<Angle>,
    step_ticks: u32,
}

impl Steering {
    /// The steering for a bot that has just spawned.
    pub fn for_new_life(observation: &RaidObservation, rng: &mut SeededRng) -> Self {
        let map = observation.map();
        let middle = map.floor().filter(|tile| tile.x == map.width_tiles() / 2);
        Self { crossing: middle.choose(rng).map(|tile| tile.centre()), ..Self::default() }
    }

    pub fn forget_route(&mut self) {
        self.route = Navigator::default();
    }

    pub fn heading(
        &mut self,
        (task, goal): (Task, Vec2),
        target: Option<&Thing>,
        observation: &RaidObservation,
        rng: &mut SeededRng,
    ) -> Option<Angle> {
        self.step_ticks = self.step_ticks.saturating_sub(1);
        let holds_ground = matches!(task, Task::Raid | Task::Defend | Task::Escort);
        match target {
            Some(target) if holds_ground && observation.is_near(FIGHTING_PX, goal) => {
                let toward = (target.position - observation.position()).angle();
                self.keep_step(observation, rng, |rng| {
                    Some(toward.turned(if rng.random() { 60 } else { -60 }))
                })
            }
            None if holds_ground && self.is_at_post(goal, observation) => {
                self.keep_step(observation, rng, |rng| {
                    rng.random::<bool>().then(|| Angle(rng.random()))
                })
            }
            _ if task != Task::Collect && observation.is_near(ARRIVAL_PX, goal) => None,
            _ => Some(self.travel(task, goal, observation)),
        }
    }

    fn is_at_post(&self, post: Vec2, observation: &RaidObservation) -> bool {
        let reach_px = if self.step_ticks > 0 { 2 * POST_PX } else { POST_PX };
        observation.is_near(reach_px, post)
            && is_straight_path_clear(observation.map(), observation.position(), post)
    }

    fn keep_step(
        &mut self,
        observation: &RaidObservation,
        rng: &mut SeededRng,
        choose: impl FnOnce(&mut SeededRng) -> Option<Angle>,
    ) -> Option<Angle> {
        let meets_wall = |step: Angle| {
            !observation.map().is_walkable((observation.position() + step.vector(px(30))).tile())
        };
        if self.step_ticks == 0 || self.step.is_some_and(meets_wall) {
            self.step =
                choose(rng).map(|step| if meets_wall(step) { step.turned(128) } else { step });
            self.step_ticks = rng.random_range(12..=30);
        }
        self.forget_route();
        self.step
    }

    fn travel(&mut self, task: Task, goal: Vec2, observation: &RaidObservation) -> Angle {
        let position = observation.position();
        let map = observation.map();
        self.crossing.take_if(|crossing| {
            let lies_between = (crossing.x > position.x) == (goal.x > crossing.x);
            let is_outbound = matches!(task, Task::Raid | Task::Steal);
            !lies_between || !is_outbound || observation.is_near(CROSSING_PX, *crossing)
        });
        let wanted = self.route.heading(position, self.crossing.unwrap_or(goal), map);
        if task == Task::Block || !observation.me().is_solid() {
            return wanted;
        }
        let clearance = px(observation.tuning.raider.block_px * 3 / 2);
        let in_the_way: Vec<Vec2> = (observation.enemies().map(|enemy| enemy.position))
            .filter(|enemy| enemy.is_within(2 * clearance, position))
            .collect();
        swerve(position, wanted, &in_the_way, clearance, map)
    }
}
