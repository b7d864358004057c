//! The bot that plays Extraction.

mod agenda;
mod itinerary;
mod kit;
mod party;
mod personality;
mod planner;
mod rivalry;
mod stall_detector;
mod tactics;
#[cfg(test)]
mod tests;

use gloam_rules::extraction::{
    Action, Briefing, Inventory, Mood, Notice, Sight, Thing, ThingKind, Throw,
};
use gloam_rules::taming::{Content, Find, ItemEffect, Key, Profile};
use gloam_rules::units::{px, secs};
use gloam_rules::{Body, Input, Map, SeededRng, Tuning, Vec2, seeded};
use rand::RngExt;

pub use self::party::party_leader;
pub use self::personality::Personality;
use self::planner::{Activity, Planner};
use self::stall_detector::StallDetector;
use crate::navigator::{Navigator, swerve};

/// A bot keeps this much farther from a monster than the distance at which a fight starts.
const AVOIDANCE_MARGIN_PX: i32 = 40;
/// A bot that leaves with less than this share of its team's health puts on a veil.
const VEIL_HEALTH_PCT: u8 = 40;
/// A bot puts on a veil when a chain that could start a duel is this close.
const INBOUND_CHAIN_PX: i32 = 200;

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
    stall_detector: StallDetector,
    input: Input,
    inventory: Inventory,
    /// Whether the inventory has changed since the bot last looked through it.
    has_new_inventory: bool,
    /// An item that the bot has just had to leave in a chest.
    left_item: Option<Key>,
    /// An action for outside a fight, which is sent at the next chance.
    chore: Option<Action>,
    /// These two are ready to be sent, so that no tick has to search the bag.
    use_lure: Option<Action>,
    use_veil: Option<Action>,
    /// The action that makes room in a full satchel.
    free_catch: Option<Action>,
    has_just_duelled: bool,
    /// The answer to the fight's current turn, which is sent once the bot has seemed to think.
    answer: Option<Action>,
    thinking_ticks: u32,
    /// The positions of the monsters to walk around. The buffer is reused in every tick.
    threats: Vec<Vec2>,
}

impl Bot {
    /// A bot with a random personality, which is never a rival's.
    pub fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        Self::with_personality(rng.random(), Personality::random(&mut rng))
    }

    pub fn with_personality(seed: u64, personality: Personality) -> Self {
        let mut rng = seeded(seed);
        Self {
            planner: Planner::new(rng.random(), personality),
            rng,
            route: Navigator::default(),
            stall_detector: StallDetector::default(),
            input: Input::default(),
            inventory: Inventory::default(),
            has_new_inventory: false,
            left_item: None,
            chore: None,
            use_lure: None,
            use_veil: None,
            free_catch: None,
            has_just_duelled: false,
            answer: None,
            thinking_ticks: 0,
            threats: Vec::new(),
        }
    }

    /// Makes the bot seek the species that its character has never owned.
    pub fn recall_bestiary(&mut self, profile: &Profile, content: &Content) {
        self.planner.agenda.recall_bestiary(profile, content);
    }

    /// Updates the bot's knowledge with a notice from the server.
    pub fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Inventory(inventory) => {
                self.inventory.clone_from(inventory);
                self.has_new_inventory = true;
            }
            Notice::Fight(view) => {
                let Planner { personality, agenda, .. } = &self.planner;
                self.answer = view.awaits_choice().then(|| Action::Fight {
                    turn: view.turn,
                    action: tactics::fight_action(view, personality, agenda),
                });
                self.thinking_ticks = self.rng.random_range(secs(1)..=secs(2));
                self.has_just_duelled = view.duel;
                self.planner.note_fight(view);
            }
            Notice::Chest { find, taken } => {
                if let (Find::Item(item), false) = (find, taken) {
                    self.left_item = Some(item.clone());
                }
                self.planner.drop_target();
            }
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
        self.take_stock(observation);
        // The bot stays at a chest while it makes room in its bag.
        if matches!(self.chore, Some(Action::DropItem(_))) {
            return self.input;
        }
        let activity = self.planner.activity(observation, &self.inventory);
        if let Activity::Hunt(quarry) = activity {
            self.throw_if_in_range(&quarry, observation);
        }
        self.walk(activity, observation);
        if self.chore.is_none() {
            self.chore = self.timely_chore(activity, observation);
        }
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

    /// Returns an action to send, if the bot has one. Call this once per tick, after [`Bot::steer`].
    pub fn act(&mut self, observation: &Observation) -> Option<Action> {
        if let Some(action) = self.think_about_fight() {
            return Some(action);
        }
        self.chore.take_if(|_| !observation.sight.runner.held)
    }

    /// Takes in what the notices since the last tick have changed. Each action brings a new
    /// inventory, so the bot does one chore at a time, and never repeats one over a slow link.
    fn take_stock(&mut self, observation: &Observation) {
        let Observation { content, tuning, sight, .. } = *observation;
        let inventory = &self.inventory;
        if std::mem::take(&mut self.has_just_duelled) {
            self.planner.truce_until_tick = sight.elapsed_ticks + tuning.throw.duel_truce_ticks;
        }
        if std::mem::take(&mut self.has_new_inventory) {
            self.planner.update_agenda(inventory, observation);
            self.chore = kit::upkeep(inventory, content);
            let is_full = inventory.satchel.len() >= tuning.taming.growth.satchel_size.into();
            let is_lure = |effect| matches!(effect, ItemEffect::Lure { .. }) && !is_full;
            let is_veil = |effect| matches!(effect, ItemEffect::Veil { .. });
            self.use_lure = kit::use_item(inventory, content, is_lure);
            self.use_veil = kit::use_item(inventory, content, is_veil);
            self.free_catch =
                kit::free_a_catch(inventory, &self.planner.agenda, content).filter(|_| is_full);
        }
        if let Some(item) = self.left_item.take()
            && let Some(drop) = kit::make_room_for(&item, inventory, content)
        {
            self.chore = Some(drop);
        }
    }

    /// A chore that has waited for the right moment.
    fn timely_chore(&mut self, activity: Activity, observation: &Observation) -> Option<Action> {
        let agenda = &self.planner.agenda;
        if self.use_veil.is_some() {
            let is_limping_out =
                self.planner.is_leaving && agenda.team_health_pct < VEIL_HEALTH_PCT;
            let is_aimed_at = observation.sight.things.iter().any(|thing| {
                matches!(thing.kind, ThingKind::Chain { inbound: Some(_), .. })
                    && thing.position.is_within(px(INBOUND_CHAIN_PX), observation.position())
            });
            if is_limping_out || is_aimed_at {
                return self.use_veil.take();
            }
        }
        if let Activity::Hunt(Thing { kind: ThingKind::Monster { species, .. }, .. }) = activity {
            let key = &observation.content[species].key;
            return self.free_catch.take_if(|_| agenda.wanted_species.contains(key));
        }
        // A lured monster has the level of its place, so the lure waits for the hunting ground.
        self.use_lure.take_if(|_| {
            let depth_pct = observation.briefing.depth.pct(observation.position());
            self.planner.is_looking_for_a_fight() && depth_pct * 2 >= agenda.depth_pct
        })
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
        // A monster that bars a narrow passage would turn the bot back for ever, so it is fought.
        if self.stall_detector.is_stalled(position) {
            self.threats.clear();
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
        // A rival saves its throws for players.
        let is_worth_a_throw = match quarry.kind {
            ThingKind::Player { .. } => rivalry::may_duel_at(origin, observation),
            _ => !self.planner.personality.is_rival,
        };
        if is_worth_a_throw
            && runner.can_throw()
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
