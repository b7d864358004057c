//! Decides what an Extraction bot does next.

use gloam_rules::extraction::{Inventory, Mood, Survey, Thing, ThingId, ThingKind, Threat};
use gloam_rules::taming::FightView;
use gloam_rules::units::{px, secs};
use gloam_rules::{Angle, SeededRng, Vec2, seeded};

use super::agenda::Agenda;
use super::itinerary::Itinerary;
use super::{Observation, Personality, party, rivalry};
use crate::ping_target::PingTarget;

/// A bot gives up a chase that takes longer than this.
const GIVE_UP_TICKS: u32 = secs(15);
/// A bot that is on its way to a badge stays for this share of the zone's closing time.
const BADGE_LINGERING_PCT: u32 = 50;

#[derive(Clone, Copy, Debug)]
pub(super) enum Activity {
    Rest,
    Explore(Vec2),
    /// Walk this way along the trail, to a landmark or a portal.
    Follow(Angle),
    Loot(Thing),
    /// Start a fight with a monster, or a duel with a player.
    Hunt(Thing),
    /// Go to a friend, or to a place that a friend has pinged.
    Join(Vec2),
}

pub(super) struct Planner {
    pub personality: Personality,
    pub agenda: Agenda,
    pub ping_target: PingTarget,
    pub is_leaving: bool,
    /// The bot starts no duel before this tick.
    pub truce_until_tick: u32,
    rng: SeededRng,
    itinerary: Itinerary,
    /// The thing being approached, and the tick at which the approach began.
    target: Option<(ThingId, u32)>,
    /// The things that the bot has already approached, and does not try again.
    tried: Vec<ThingId>,
}

impl Planner {
    pub fn new(seed: u64, personality: Personality) -> Self {
        Self {
            personality,
            agenda: Agenda::default(),
            ping_target: PingTarget::default(),
            is_leaving: false,
            truce_until_tick: 0,
            rng: seeded(seed),
            itinerary: Itinerary::default(),
            target: None,
            tried: Vec::new(),
        }
    }

    pub fn activity(&mut self, observation: &Observation, inventory: &Inventory) -> Activity {
        let team = &inventory.team;
        let is_fit = self.is_fit();
        self.is_leaving |= self.is_time_to_go(observation);
        if self.is_leaving {
            let way = self.itinerary.way_out(observation, team);
            return way.map_or(Activity::Rest, Activity::Follow);
        }
        if self.lies_in_wait(observation) {
            return self.ambush(observation, inventory);
        }
        let pinged = self.ping_target.goal(observation.position());
        let fight = party::friend_in_a_fight(observation);
        // The bot waits, since walking into the fight would take the helper's place from another
        // friend.
        if pinged.is_none() && matches!(fight, Some((_, false))) {
            return Activity::Rest;
        }
        let needed = || fight.filter(|_| is_fit).map(|(place, _)| place);
        if let Some(goal) = pinged.or_else(needed).or_else(|| party::distant_leader(observation)) {
            return Activity::Join(goal);
        }
        match self.pick_target(observation, inventory) {
            Some(chest @ Thing { kind: ThingKind::Chest, .. }) => Activity::Loot(chest),
            Some(quarry) => Activity::Hunt(quarry),
            None => self.roam(observation, inventory),
        }
    }

    pub fn update_survey(&mut self, survey: &Survey) {
        self.itinerary.survey.clone_from(survey);
        self.itinerary.is_stale = true;
    }

    /// Call this whenever the inventory has changed.
    pub fn update_agenda(&mut self, inventory: &Inventory, observation: &Observation) {
        self.agenda.update(inventory, &self.personality, observation.tuning, observation.content);
        self.itinerary.is_stale = true;
    }

    /// Gives up the target for good, unless it is a guardian, which is worth another approach.
    pub fn drop_target(&mut self) {
        let dropped = self.target.take().map(|(id, _)| id);
        self.tried.extend(dropped.filter(|&id| self.itinerary.survey.hoard_guardian(id).is_none()));
    }

    /// A bot challenges each guardian only once.
    pub fn note_fight(&mut self, view: &FightView) {
        if view.foe.is_guardian {
            self.tried.extend(self.target.take().map(|(id, _)| id));
        }
        self.drop_target();
    }

    /// Whether the bot would take any fair fight now.
    pub fn is_looking_for_a_fight(&self) -> bool {
        self.is_fit() && self.target.is_none() && !self.is_leaving && !self.itinerary.seeks_badge
    }

    fn is_fit(&self) -> bool {
        self.agenda.team_health_pct >= self.personality.caution_pct
    }

    fn lies_in_wait(&self, observation: &Observation) -> bool {
        self.personality.is_rival && !observation.sight.portals.is_empty()
    }

    /// Walks toward a portal, stops short of its truce, and hunts whoever comes with a catch.
    fn ambush(&mut self, observation: &Observation, inventory: &Inventory) -> Activity {
        if let Some(prey) = self.pick_target(observation, inventory) {
            return Activity::Hunt(prey);
        }
        if rivalry::is_at_post(observation) {
            return Activity::Rest;
        }
        let way = self.itinerary.way_out(observation, &inventory.team);
        way.map_or(Activity::Rest, Activity::Follow)
    }

    fn roam(&mut self, observation: &Observation, inventory: &Inventory) -> Activity {
        let is_fit = self.is_fit();
        let Self { itinerary, personality, agenda, tried, rng, .. } = self;
        if itinerary.is_stale {
            itinerary.plan(observation, &inventory.team, personality, agenda, tried);
        }
        if let Some(way) = itinerary.way_on(observation, agenda) {
            return Activity::Follow(way);
        }
        if !is_fit && !is_pursued(observation) {
            return Activity::Rest;
        }
        itinerary.explore(observation, agenda, rng).map_or(Activity::Rest, Activity::Explore)
    }

    fn is_time_to_go(&self, observation: &Observation) -> bool {
        let sight = observation.sight;
        if sight.portals.is_empty() {
            return false;
        }
        let has_cause = party::leader(observation).is_some()
            || (self.is_fit() && sight.elapsed_ticks < self.leaving_tick(observation));
        let zone = &observation.briefing.zone;
        !has_cause || !zone.contains(sight.zone_radius_px * 9 / 10, observation.position())
    }

    /// When a healthy bot sets out for a portal.
    fn leaving_tick(&self, observation: &Observation) -> u32 {
        if self.agenda.carries_badge && !self.personality.is_rival {
            return 0;
        }
        let rules = &observation.tuning.round;
        let for_badge_pct = if self.itinerary.seeks_badge { BADGE_LINGERING_PCT } else { 0 };
        let lingering_pct = self.personality.lingering_pct.max(for_badge_pct);
        let closing_ticks = rules.length_ticks - rules.zone_start_ticks;
        let for_contract = rules.length_ticks * u32::from(self.agenda.stay_round_pct) / 100;
        (rules.zone_start_ticks + closing_ticks * lingering_pct / 100).max(for_contract + secs(1))
    }

    fn pick_target(&mut self, observation: &Observation, inventory: &Inventory) -> Option<Thing> {
        let now = observation.sight.elapsed_ticks;
        if self.target.is_some_and(|(_, since)| now.saturating_sub(since) > GIVE_UP_TICKS) {
            self.drop_target();
        }
        let current = self.target.map(|(id, _)| id);
        let things = observation.sight.things.iter();
        let wanted = things.filter(|thing| {
            self.wants(thing, observation, inventory) && !self.tried.contains(&thing.id)
        });
        let best = wanted.copied().min_by_key(|thing| {
            let is_player = matches!(thing.kind, ThingKind::Player { .. });
            let distance = thing.position.distance_squared(observation.position());
            (!is_player, Some(thing.id) != current, distance)
        });
        if best.map(|thing| thing.id) != current {
            self.drop_target();
            self.target = best.map(|thing| (thing.id, now));
        }
        best
    }

    fn wants(&self, thing: &Thing, observation: &Observation, inventory: &Inventory) -> bool {
        let sight = observation.sight;
        let agenda = &self.agenda;
        match thing.kind {
            ThingKind::Player { .. } => {
                self.personality.is_rival
                    && self.is_fit()
                    && sight.runner.throws_left > 0
                    && sight.elapsed_ticks >= self.truce_until_tick
                    && rivalry::is_prey(thing, agenda.team_level, observation)
            }
            _ if self.lies_in_wait(observation) => false,
            ThingKind::Chest => true,
            ThingKind::Monster { mood, .. } if mood == Mood::Fighting || !self.is_fit() => false,
            ThingKind::Monster { level, .. }
                if self.itinerary.survey.hoard_guardian(thing.id).is_some() =>
            {
                agenda.may_challenge_guardian()
                    && Threat::of_guardian(level, &inventory.team) == Threat::Fair
            }
            // The team saves its strength for the guardian.
            ThingKind::Monster { .. } if self.itinerary.seeks_badge => false,
            ThingKind::Monster { species, level, .. } => {
                let species = &observation.content[species];
                let strength = level.saturating_add(species.rarity - 1);
                strength <= *agenda.hunted_levels.end()
                    && (strength >= *agenda.hunted_levels.start()
                        || agenda.wanted_species.contains(&species.key))
            }
            ThingKind::Chain { .. } => false,
        }
    }
}

fn is_pursued(observation: &Observation) -> bool {
    observation.sight.things.iter().any(|thing| {
        matches!(thing.kind, ThingKind::Monster { mood: Mood::Chasing | Mood::Lunging, .. })
            && thing.position.is_within(px(240), observation.position())
    })
}
