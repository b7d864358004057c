//! A player of Robot Destruction.

mod ability;
mod aim;
mod dodge;
mod footwork;
mod percept;
mod task;

use gloam_rules::robots::{Kit, Stance, Thing};
use gloam_rules::units::secs;
use gloam_rules::{Body, Input, Map, SeededRng, ThingId, Vec2, seeded};
use rand::RngExt;

use self::ability::Situation;
use self::dodge::Dodger;
pub use self::dodge::Dodging;
use self::footwork::Footwork;
pub use self::percept::RaidPercept;
use self::task::Intent;
pub use self::task::Task;
use crate::summons::Summons;

/// A bot looks around this often, which is also how long it takes to react.
const THINKING_TICKS: u32 = 8;
/// Defenders outlive attackers, so a team that kept its roles until death would end up at home.
const INTENT_TICKS: u32 = secs(40);

/// Plays one match: raids, collects, steals, escorts, defends and blocks.
pub struct RaidBot {
    rng: SeededRng,
    kit: Kit,
    /// The most that its aim is off, in 256ths of a turn.
    unsteadiness: i32,
    input: Input,
    /// `None` while dead.
    life: Option<Life>,
    summons: Summons,
    dodger: Option<Dodger>,
}

struct Life {
    intent: Intent,
    intent_tick: u32,
    footwork: Footwork,
    plan: (Task, Vec2),
    target: Option<ThingId>,
    aim_error: i32,
    ticks_to_thought: u32,
}

impl RaidBot {
    pub fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let kit = Kit::ALL[rng.random_range(0..Kit::ALL.len())];
        let unsteadiness = rng.random_range(4..=9);
        Self {
            rng,
            kit,
            unsteadiness,
            input: Input::default(),
            life: None,
            summons: Summons::default(),
            dodger: None,
        }
    }

    /// Without this, a bot only strafes as it fights.
    pub fn dodging(self, dodging: Option<Dodging>) -> Self {
        Self { dodger: dodging.map(Dodger::new), ..self }
    }

    /// How many sidesteps its dodging has taken.
    pub fn sidesteps(&self) -> u32 {
        self.dodger.as_ref().map_or(0, |dodger| dodger.sidesteps)
    }

    /// The kit that it would like. It plays whichever it is given.
    pub fn kit(&self) -> Kit {
        self.kit
    }

    /// What it is doing, if it is alive.
    pub fn task(&self) -> Option<Task> {
        self.life.as_ref().map(|life| life.plan.0)
    }

    /// Answers a teammate's ping, unless it is dead or has a core to bring home.
    pub fn heed(&mut self, place: Vec2, map: &Map) -> bool {
        self.task().is_some_and(|task| task != Task::Carry) && self.summons.heed(place, map)
    }

    /// The controls for this tick.
    pub fn steer(&mut self, percept: &RaidPercept) -> Input {
        self.input = self.input.released();
        if !percept.me().alive || percept.sight.winner.is_some() {
            self.life = None;
            return self.input;
        }
        let mut life = self.life.take().unwrap_or_else(|| self.new_life(percept));
        let thinks = life.ticks_to_thought == 0;
        if thinks {
            self.think(&mut life, percept);
        }
        life.ticks_to_thought -= 1;
        if let Some(place) =
            self.summons.goal(percept.position()).filter(|_| !percept.me().carrying)
        {
            life.plan = (Task::Collect, place);
        }

        let target = life.target.and_then(|id| percept.sight.things.iter().find(|it| it.id == id));
        self.walk(&mut life, target, percept);
        if let Some(dodger) = &mut self.dodger
            && let Some(sidestep) = dodger.heading(percept, &mut self.rng)
        {
            self.input.heading = Some(sidestep);
            self.input.sprint = true;
        }
        self.point(&life, target, percept);
        if thinks {
            self.use_ability(&mut life, target, percept);
        }
        self.life = Some(life);
        self.input
    }

    fn new_life(&mut self, percept: &RaidPercept) -> Life {
        let intent = Intent::draw(percept.me().kit, &mut self.rng);
        Life {
            intent,
            intent_tick: percept.sight.elapsed_ticks,
            footwork: Footwork::setting_out(percept, &mut self.rng),
            plan: intent.plan(percept),
            target: None,
            aim_error: 0,
            ticks_to_thought: self.rng.random_range(0..THINKING_TICKS),
        }
    }

    fn think(&mut self, life: &mut Life, percept: &RaidPercept) {
        let now = percept.sight.elapsed_ticks;
        if now.abs_diff(life.intent_tick) >= INTENT_TICKS && life.plan.0 != Task::Steal {
            life.intent = Intent::draw(percept.me().kit, &mut self.rng);
            life.intent_tick = now;
        }
        life.plan = life.intent.plan(percept);
        life.target = aim::choose_target(life.plan.0, percept).map(|target| target.id);
        life.aim_error = self.rng.random_range(-self.unsteadiness..=self.unsteadiness);
        life.ticks_to_thought = THINKING_TICKS;
    }

    fn walk(&mut self, life: &mut Life, target: Option<&Thing>, percept: &RaidPercept) {
        if percept.me().stance == Stance::Leaping {
            return life.footwork.forget_route();
        }
        self.input.heading = life.footwork.heading(life.plan, target, percept, &mut self.rng);
        // Sprints in long bursts, and only on the way to somewhere.
        let body = &percept.me().body;
        let (task, goal) = life.plan;
        let has_breath =
            body.sprinting || body.stamina > Body::full_stamina(percept.tuning) / 4 * 3;
        let is_urgent = matches!(task, Task::Carry | Task::Block);
        self.input.sprint = has_breath && !percept.is_near(if is_urgent { 100 } else { 400 }, goal);
    }

    fn point(&mut self, life: &Life, target: Option<&Thing>, percept: &RaidPercept) {
        let speed = percept.tuning.raider.bolt_px_per_s;
        let at_target =
            target.map(|it| aim::trail_target(it, speed, percept).turned(life.aim_error));
        self.input.aim = at_target.or(self.input.heading).unwrap_or(self.input.aim);
        self.input.primary_held = target.is_some();
    }

    fn use_ability(&mut self, life: &mut Life, target: Option<&Thing>, percept: &RaidPercept) {
        let (task, goal) = life.plan;
        let Input { heading, aim, .. } = self.input;
        if let Some(aim) = (Situation { task, goal, heading, aim, target }).ability_aim(percept) {
            self.input.aim = aim;
            self.input.ability_presses = self.input.ability_presses.wrapping_add(1);
            if percept.me().kit == Kit::Shade {
                life.target = None;
                self.input.primary_held = false;
            }
        }
    }
}
