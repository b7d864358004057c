//! The bot that plays Robot Destruction.

mod ability;
mod aim;
mod dodge;
mod raid_observation;
mod steering;
mod task;

use gloam_rules::robots::{Kit, Stance, Thing};
use gloam_rules::units::secs;
use gloam_rules::{Body, Input, Map, SeededRng, ThingId, Vec2, seeded};
use rand::RngExt;

use self::ability::Situation;
use self::dodge::Dodger;
pub use self::dodge::Dodging;
pub use self::raid_observation::RaidObservation;
use self::steering::Steering;
use self::task::Intent;
pub use self::task::Task;
use crate::ping_target::PingTarget;

/// A bot makes a new plan this often, so this is also its reaction time.
const THINKING_TICKS: u32 = 8;
/// A bot draws a new role this often. Defenders outlive attackers, so if roles lasted until death,
/// a team would end up with only defenders.
const INTENT_TICKS: u32 = secs(40);

/// Plays one match: raids, collects, steals, escorts, defends and blocks.
pub struct RaidBot {
    rng: SeededRng,
    kit: Kit,
    /// The largest error of the bot's aim, in 256ths of a turn.
    max_aim_error: i32,
    input: Input,
    /// The state of the bot's current life, or `None` while it is dead.
    life: Option<Life>,
    ping_target: PingTarget,
    dodger: Option<Dodger>,
}

struct Life {
    intent: Intent,
    intent_tick: u32,
    steering: Steering,
    plan: (Task, Vec2),
    target: Option<ThingId>,
    aim_error: i32,
    ticks_to_plan: u32,
}

impl RaidBot {
    pub fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let kit = Kit::ALL[rng.random_range(0..Kit::ALL.len())];
        let max_aim_error = rng.random_range(4..=9);
        Self {
            rng,
            kit,
            max_aim_error,
            input: Input::default(),
            life: None,
            ping_target: PingTarget::default(),
            dodger: None,
        }
    }

    /// Makes the bot dodge bolts. Without dodging, a bot only strafes as it fights.
    pub fn dodging(self, dodging: Option<Dodging>) -> Self {
        Self { dodger: dodging.map(Dodger::new), ..self }
    }

    /// How many sidesteps the bot has taken to dodge bolts.
    pub fn sidesteps(&self) -> u32 {
        self.dodger.as_ref().map_or(0, |dodger| dodger.sidesteps)
    }

    /// The kit that the bot asks for. It plays whichever kit it is given.
    pub fn kit(&self) -> Kit {
        self.kit
    }

    /// What the bot is doing, or `None` while it is dead.
    pub fn task(&self) -> Option<Task> {
        self.life.as_ref().map(|life| life.plan.0)
    }

    /// Sends the bot to a place that a teammate has pinged, and returns whether it will go there. A
    /// bot that is dead or carries a core does not go.
    pub fn answer_ping(&mut self, place: Vec2, map: &Map) -> bool {
        self.task().is_some_and(|task| task != Task::Carry)
            && self.ping_target.answer_ping(place, map)
    }

    /// The controls for this tick.
    pub fn steer(&mut self, observation: &RaidObservation) -> Input {
        self.input = self.input.released();
        if !observation.me().alive || observation.sight.winner.is_some() {
            self.life = None;
            return self.input;
        }
        let mut life = self.life.take().unwrap_or_else(|| self.new_life(observation));
        let thinks = life.ticks_to_plan == 0;
        if thinks {
            self.think(&mut life, observation);
        }
        life.ticks_to_plan -= 1;
        if let Some(place) =
            self.ping_target.goal(observation.position()).filter(|_| !observation.me().carrying)
        {
            life.plan = (Task::Collect, place);
        }

        let target =
            life.target.and_then(|id| observation.sight.things.iter().find(|thing| thing.id == id));
        self.walk(&mut life, target, observation);
        if let Some(dodger) = &mut self.dodger
            && let Some(sidestep) = dodger.heading(observation, &mut self.rng)
        {
            self.input.heading = Some(sidestep);
            self.input.sprint = true;
        }
        self.point(&life, target, observation);
        if thinks {
            self.use_ability(&mut life, target, observation);
        }
        self.life = Some(life);
        self.input
    }

    fn new_life(&mut self, observation: &RaidObservation) -> Life {
        let intent = Intent::draw(observation.me().kit, &mut self.rng);
        Life {
            intent,
            intent_tick: observation.sight.elapsed_ticks,
            steering: Steering::for_new_life(observation, &mut self.rng),
            plan: intent.plan(observation),
            target: None,
            aim_error: 0,
            ticks_to_plan: self.rng.random_range(0..THINKING_TICKS),
        }
    }

    fn think(&mut self, life: &mut Life, observation: &RaidObservation) {
        let now = observation.sight.elapsed_ticks;
        if now.abs_diff(life.intent_tick) >= INTENT_TICKS && life.plan.0 != Task::Steal {
            life.intent = Intent::draw(observation.me().kit, &mut self.rng);
            life.intent_tick = now;
        }
        life.plan = life.intent.plan(observation);
        life.target = aim::choose_target(life.plan.0, observation).map(|target| target.id);
        life.aim_error = self.rng.random_range(-self.max_aim_error..=self.max_aim_error);
        life.ticks_to_plan = THINKING_TICKS;
    }

    fn walk(&mut self, life: &mut Life, target: Option<&Thing>, observation: &RaidObservation) {
        if observation.me().stance == Stance::Leaping {
            life.steering.forget_route();
            return;
        }
        self.input.heading = life.steering.heading(life.plan, target, observation, &mut self.rng);
        // The bot sprints in long bursts, and only while it is far from its goal.
        let body = &observation.me().body;
        let (task, goal) = life.plan;
        let has_stamina =
            body.sprinting || body.stamina > Body::full_stamina(observation.tuning) / 4 * 3;
        let is_urgent = matches!(task, Task::Carry | Task::Block);
        self.input.sprint =
            has_stamina && !observation.is_near(if is_urgent { 100 } else { 400 }, goal);
    }

    fn point(&mut self, life: &Life, target: Option<&Thing>, observation: &RaidObservation) {
        let speed = observation.tuning.raider.bolt_px_per_s;
        let at_target = target
            .map(|target| aim::lead_target(target, speed, observation).turned(life.aim_error));
        self.input.aim = at_target.or(self.input.heading).unwrap_or(self.input.aim);
        self.input.primary_held = target.is_some();
    }

    fn use_ability(
        &mut self,
        life: &mut Life,
        target: Option<&Thing>,
        observation: &RaidObservation,
    ) {
        let (task, goal) = life.plan;
        let Input { heading, aim, .. } = self.input;
        if let Some(aim) = (Situation { task, goal, heading, aim, target }).ability_aim(observation)
        {
            self.input.aim = aim;
            self.input.ability_presses = self.input.ability_presses.wrapping_add(1);
            if observation.me().kit == Kit::Shade {
                life.target = None;
                self.input.primary_held = false;
            }
        }
    }
}
