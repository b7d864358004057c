//! The bot that plays Extraction.

mod party;
mod planner;

use gloam_rules::extraction::{
    Action, Briefing, Inventory, Mood, Notice, Sight, Thing, ThingKind, Throw,
};
use gloam_rules::taming::Content;
use gloam_rules::units::{px, secs};
use gloam_rules::{Body, Input, Map, SeededRng, Tuning, Vec2, seeded};
use rand::RngExt;

pub use self::party::party_leader;
use self::planner::{Activity, Planner};
use crate::navigator::{Navigator, swerve};

/// A bot keeps this much farther from a monster than the distance at which a fight starts.
const AVOIDANCE_MARGIN_PX: i32 = 40;

/// All that a client knows at one tick, apart from the notices that it has been sent.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub map: &'a Map,
    pub tuning: &'a Tuning,
    pub content: &'a Content,
    pub briefing: &'a Briefing,
    pub sight: &'a Sight,
}

impl Observation<'_> {
    pub fn position(&self) -> Vec2 {
        self.sight.runner.body.position
    }
}

/// Plays one round of Extraction: explores, loots, fights, and leaves by a portal.
pub struct Bot {
    rng: SeededRng,
    planner: Planner,
    route: Navigator,
    input: Input,
    inventory: Inventory,
    /// Whether the inventory has changed since the bot last chose which chain to hold.
    has_new_inventory: bool,
    /// The answer to the fight's current turn, which is sent once the bot has seemed to think.
    answer: Option<Action>,
    thinking_ticks: u32,
    /// The positions of the monsters to walk around. The buffer is reused in every tick.
    threats: Vec<Vec2>,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        Self {
            planner: Planner::new(rng.random()),
            rng,
            route: Navigator::default(),
            input: Input::default(),
            inventory: Inventory::default(),
            has_new_inventory: false,
            answer: None,
            thinking_ticks: 0,
            threats: Vec::new(),
        }
    }

    /// Updates the bot's knowledge with a notice from the server.
    pub fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Inventory(inventory) => {
                self.inventory.clone_from(inventory);
                self.planner.assess_team(&inventory.team);
                self.has_new_inventory = true;
            }
            Notice::Fight(view) => {
                self.answer = view.awaits_choice().then(|| Action::Fight {
                    turn: view.turn,
                    action: self.planner.fight_action(view),
                });
                self.thinking_ticks = self.rng.random_range(secs(1)..=secs(2));
                self.planner.drop_target();
            }
            Notice::Chest { .. } => self.planner.drop_target(),
            Notice::Survey(survey) => self.planner.update_survey(survey),
            Notice::Visited(_) | Notice::UsedItem(_) => {}
        }
    }

    /// Sends the bot to a place that a friend has pinged, and returns whether it will go there.
    pub fn answer_ping(&mut self, place: Vec2, map: &Map) -> bool {
        self.planner.ping_target.answer_ping(place, map)
    }

    /// The controls for this tick.
    pub fn steer(&mut self, observation: &Observation) -> Input {
        self.input = self.input.released();
        if observation.sight.runner.held {
            return self.input;
        }
        let activity = self.planner.activity(observation, &self.inventory);
        if let Activity::Hunt(quarry) = activity {
            self.throw_if_in_range(&quarry, observation);
        }
        self.walk(activity, observation);
        self.input
    }

    /// Takes the place of both [`Bot::steer`] and [`Bot::act`] in a tick in which the bot is held
    /// still. A held bot looks at nothing, so its caller need not build a sight.
    pub fn stand_held(&mut self) -> (Input, Option<Action>) {
        self.input = self.input.released();
        (self.input, self.think_about_fight())
    }

    /// Returns the bot's answer to a turn of its fight, once it has thought for long enough.
    fn think_about_fight(&mut self) -> Option<Action> {
        self.thinking_ticks = self.thinking_ticks.saturating_sub(1);
        if self.thinking_ticks > 0 {
            return None;
        }
        self.answer.take()
    }

    /// Returns an action to send, if the bot has one. Call this once per tick.
    pub fn act(&mut self, observation: &Observation) -> Option<Action> {
        if let Some(action) = self.think_about_fight() {
            return Some(action);
        }
        if observation.sight.runner.held || !std::mem::take(&mut self.has_new_inventory) {
            return None;
        }
        let throwable = self.inventory.chains.iter().filter(|carried| carried.throws > 0);
        let longest = throwable
            .max_by_key(|carried| observation.content.chain_of(&carried.chain.kind).range_px)?;
        (self.inventory.in_hand != Some(longest.chain.id))
            .then_some(Action::HoldChain(longest.chain.id))
    }

    fn walk(&mut self, activity: Activity, observation: &Observation) {
        let position = observation.position();
        let body = &observation.sight.runner.body;
        let mut toward = |goal| self.route.heading(position, goal, observation.map);
        let (wanted, quarry) = match activity {
            Activity::Rest => return,
            Activity::Follow(way) => (way, None),
            Activity::Explore(goal) | Activity::Join(goal) => (toward(goal), None),
            Activity::Loot(chest) => (toward(chest.position), None),
            Activity::Hunt(quarry) => (toward(quarry.position), Some(quarry.id)),
        };
        let clearance = px(observation.tuning.wild.encounter_px + AVOIDANCE_MARGIN_PX);
        self.threats.clear();
        let mut is_ambushed = false;
        for thing in observation.sight.things.iter().filter(|thing| Some(thing.id) != quarry) {
            if let ThingKind::Monster { mood, .. } = thing.kind
                && mood != Mood::Fighting
                && thing.position.is_within(2 * clearance, position)
            {
                is_ambushed |= mood == Mood::Lunging;
                self.threats.push(thing.position);
            }
        }

        self.input.heading =
            Some(swerve(position, wanted, &self.threats, clearance, observation.map));
        // The bot sprints in long bursts, and keeps some stamina to escape a lunge.
        let reserve_pct = if body.sprinting { 30 } else { 90 };
        let has_stamina = body.stamina / reserve_pct > Body::full_stamina(observation.tuning) / 100;
        self.input.sprint =
            is_ambushed || (has_stamina && !matches!(activity, Activity::Explore(_)));
    }

    fn throw_if_in_range(&mut self, quarry: &Thing, observation: &Observation) {
        let runner = &observation.sight.runner;
        let origin = observation.position();
        let aim = (quarry.position - origin).angle();
        let chain = Throw { origin, aim, chain_kind: runner.chain_kind }.kind(observation.content);
        if runner.can_throw()
            && runner.presses_seen == self.input.primary_presses
            && quarry.position.is_within(px(chain.range_px.into()), origin)
            && observation.map.is_clear_between(origin, quarry.position)
        {
            let flight_ticks = origin.distance(quarry.position) / i32::from(chain.speed_px_per_s);
            let meeting = quarry.position + quarry.velocity * flight_ticks;
            self.input.aim = (meeting - origin).angle().turned(self.rng.random_range(-4..=4));
            self.input.primary_presses = self.input.primary_presses.wrapping_add(1);
        }
    }
}
