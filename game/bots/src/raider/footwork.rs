//! Gets a raider to its goal, and keeps it moving under fire.

use gloam_rules::robots::Thing;
use gloam_rules::units::px;
use gloam_rules::{Angle, SeededRng, Vec2};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::percept::RaidPercept;
use super::task::Task;
use crate::route::{Navigator, is_open_road, swerve};

/// A raider who has somewhere to be stops to fight only this close to it.
const FIGHTING_PX: i32 = 330;
/// A raider at its post strolls about within this.
const POST_PX: i32 = 200;
/// The way across the middle counts as taken from this close.
const CROSSING_PX: i32 = 400;
const ON_THE_SPOT_PX: i32 = 14;

#[derive(Default)]
pub(super) struct Footwork {
    route: Navigator,
    /// Where it means to cross the middle, so that a team uses every lane.
    crossing: Option<Vec2>,
    /// A sidestep or a stroll, which is kept for some ticks, as a person would hold a key.
    step: Option<Angle>,
    step_ticks: u32,
}

impl Footwork {
    /// For a new life.
    pub fn setting_out(percept: &RaidPercept, rng: &mut SeededRng) -> Self {
        let map = percept.map();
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
        percept: &RaidPercept,
        rng: &mut SeededRng,
    ) -> Option<Angle> {
        self.step_ticks = self.step_ticks.saturating_sub(1);
        let holds_ground = matches!(task, Task::Raid | Task::Defend | Task::Escort);
        match target {
            Some(target) if holds_ground && percept.is_near(FIGHTING_PX, goal) => {
                let toward = (target.position - percept.position()).angle();
                self.keep_step(percept, rng, |rng| {
                    Some(toward.turned(if rng.random() { 60 } else { -60 }))
                })
            }
            None if holds_ground && self.is_at_post(goal, percept) => {
                self.keep_step(percept, rng, |rng| {
                    rng.random::<bool>().then(|| Angle(rng.random()))
                })
            }
            _ if task != Task::Collect && percept.is_near(ON_THE_SPOT_PX, goal) => None,
            _ => Some(self.travel(task, goal, percept)),
        }
    }

    fn is_at_post(&self, post: Vec2, percept: &RaidPercept) -> bool {
        let reach_px = if self.step_ticks > 0 { 2 * POST_PX } else { POST_PX };
        percept.is_near(reach_px, post) && is_open_road(percept.map(), percept.position(), post)
    }

    fn keep_step(
        &mut self,
        percept: &RaidPercept,
        rng: &mut SeededRng,
        choose: impl FnOnce(&mut SeededRng) -> Option<Angle>,
    ) -> Option<Angle> {
        let meets_wall = |step: Angle| {
            !percept.map().is_walkable((percept.position() + step.vector(px(30))).tile())
        };
        if self.step_ticks == 0 || self.step.is_some_and(meets_wall) {
            self.step = choose(rng).map(|it| if meets_wall(it) { it.turned(128) } else { it });
            self.step_ticks = rng.random_range(12..=30);
        }
        self.forget_route();
        self.step
    }

    fn travel(&mut self, task: Task, goal: Vec2, percept: &RaidPercept) -> Angle {
        let position = percept.position();
        let map = percept.map();
        self.crossing.take_if(|crossing| {
            let lies_between = (crossing.x > position.x) == (goal.x > crossing.x);
            let is_outbound = matches!(task, Task::Raid | Task::Steal);
            !lies_between || !is_outbound || percept.is_near(CROSSING_PX, *crossing)
        });
        let wanted = self.route.heading(position, self.crossing.unwrap_or(goal), map);
        if task == Task::Block || !percept.me().is_solid() {
            return wanted;
        }
        let clearance = px(percept.tuning.raider.block_px * 3 / 2);
        let in_the_way: Vec<Vec2> = (percept.enemies().map(|enemy| enemy.position))
            .filter(|enemy| enemy.is_within(2 * clearance, position))
            .collect();
        swerve(position, wanted, &in_the_way, clearance, map)
    }
}
