//! A player of Extraction.

mod errand;
mod party;

use gloam_rules::extraction::{
    Action, Briefing, Inventory, Mood, Notice, Sight, Thing, ThingKind, Throw,
};
use gloam_rules::taming::{Content, FightView};
use gloam_rules::units::{px, secs};
use gloam_rules::{Body, Input, Map, SeededRng, Tuning, Vec2, seeded};
use rand::RngExt;

use self::errand::{Errand, Planner};
pub use self::party::party_leader;
use crate::route::{Navigator, swerve};

/// How wide a berth a monster is given, beyond the distance at which it starts a fight.
const BERTH_PX: i32 = 40;

/// All that a client knows at one tick, apart from the notices that it has been sent.
#[derive(Clone, Copy)]
pub struct Percept<'a> {
    pub map: &'a Map,
    pub tuning: &'a Tuning,
    pub content: &'a Content,
    pub briefing: &'a Briefing,
    pub sight: &'a Sight,
}

impl Percept<'_> {
    pub fn position(&self) -> Vec2 {
        self.sight.runner.body.position
    }
}

/// Plays one round: explores, loots, fights, and leaves by a portal.
pub struct Bot {
    rng: SeededRng,
    planner: Planner,
    route: Navigator,
    input: Input,
    inventory: Inventory,
    /// Whether the inventory has changed since a chain was last picked.
    kit_is_new: bool,
    /// The view of a turn that has not been answered.
    unanswered: Option<Box<FightView>>,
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
            kit_is_new: false,
            unanswered: None,
            thinking_ticks: 0,
            threats: Vec::new(),
        }
    }

    /// Takes in what the server has told this player.
    pub fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Inventory(inventory) => {
                self.inventory.clone_from(inventory);
                self.planner.assess_team(&inventory.team);
                self.kit_is_new = true;
            }
            Notice::Fight(view) => {
                self.unanswered = view.awaits_choice().then(|| view.clone());
                self.thinking_ticks = self.rng.random_range(secs(1)..=secs(2));
                self.planner.drop_target();
            }
            Notice::Chest { .. } => self.planner.drop_target(),
            Notice::Survey(survey) => self.planner.study(survey),
            Notice::Visited(_) => {}
        }
    }

    /// Answers a friend's ping, and says whether it is on its way.
    pub fn heed(&mut self, place: Vec2, map: &Map) -> bool {
        self.planner.summons.heed(place, map)
    }

    /// The controls for this tick.
    pub fn steer(&mut self, percept: &Percept) -> Input {
        self.input = self.input.released();
        if percept.sight.runner.held {
            return self.input;
        }
        let errand = self.planner.errand(percept, &self.inventory);
        if let Errand::Hunt(quarry) = errand {
            self.throw_if_in_range(&quarry, percept);
        }
        self.walk(errand, percept);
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
        let view = self.unanswered.take()?;
        Some(Action::Fight { turn: view.turn, action: self.planner.fight_action(&view) })
    }

    /// A choice to send, if there is one. Call it once a tick.
    pub fn act(&mut self, percept: &Percept) -> Option<Action> {
        if let Some(action) = self.think_about_fight() {
            return Some(action);
        }
        if percept.sight.runner.held || !std::mem::take(&mut self.kit_is_new) {
            return None;
        }
        let throwable = self.inventory.chains.iter().filter(|carried| carried.throws > 0);
        let longest =
            throwable.max_by_key(|it| percept.content.chain_of(&it.chain.kind).range_px)?;
        (self.inventory.in_hand != Some(longest.chain.id))
            .then_some(Action::HoldChain(longest.chain.id))
    }

    fn walk(&mut self, errand: Errand, percept: &Percept) {
        let position = percept.position();
        let body = &percept.sight.runner.body;
        let mut toward = |goal| self.route.heading(position, goal, percept.map);
        let (wanted, quarry) = match errand {
            Errand::Rest => return,
            Errand::Follow(way) => (way, None),
            Errand::Explore(goal) | Errand::Join(goal) => (toward(goal), None),
            Errand::Loot(chest) => (toward(chest.position), None),
            Errand::Hunt(quarry) => (toward(quarry.position), Some(quarry.id)),
        };
        let clearance = px(percept.tuning.wild.encounter_px + BERTH_PX);
        self.threats.clear();
        let mut is_ambushed = false;
        for thing in percept.sight.things.iter().filter(|thing| Some(thing.id) != quarry) {
            if let ThingKind::Monster { mood, .. } = thing.kind
                && mood != Mood::Fighting
                && thing.position.is_within(2 * clearance, position)
            {
                is_ambushed |= mood == Mood::Lunging;
                self.threats.push(thing.position);
            }
        }

        self.input.heading = Some(swerve(position, wanted, &self.threats, clearance, percept.map));
        // Sprints in long bursts, and keeps some stamina for a lunge.
        let reserve_pct = if body.sprinting { 30 } else { 90 };
        let has_breath = body.stamina / reserve_pct > Body::full_stamina(percept.tuning) / 100;
        self.input.sprint = is_ambushed || (has_breath && !matches!(errand, Errand::Explore(_)));
    }

    fn throw_if_in_range(&mut self, quarry: &Thing, percept: &Percept) {
        let runner = &percept.sight.runner;
        let origin = percept.position();
        let aim = (quarry.position - origin).angle();
        let chain = Throw { origin, aim, chain_kind: runner.chain_kind }.kind(percept.content);
        if runner.can_throw()
            && runner.presses_seen == self.input.primary_presses
            && quarry.position.is_within(px(chain.range_px.into()), origin)
            && percept.map.is_clear_between(origin, quarry.position)
        {
            let flight_ticks = origin.distance(quarry.position) / i32::from(chain.speed_px_per_s);
            let meeting = quarry.position + quarry.velocity * flight_ticks;
            self.input.aim = (meeting - origin).angle().turned(self.rng.random_range(-4..=4));
            self.input.primary_presses = self.input.primary_presses.wrapping_add(1);
        }
    }
}
