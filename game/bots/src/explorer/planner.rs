//! Decides what an Extraction bot does next.

use gloam_rules::extraction::{
    Inventory, Mood, Survey, Thing, ThingId, ThingKind, Threat, TrailContext,
};
use gloam_rules::taming::{FightAction, FightView, Fighter, health_pct, mean_level};
use gloam_rules::units::{TILE_SUBPIXELS, px, secs};
use gloam_rules::{Angle, SeededRng, Vec2, seeded};
use rand::RngExt;

use super::{Observation, party};
use crate::ping_target::PingTarget;
use crate::trail_follower::TrailFollower;

/// A bot gives up a chase or a walk that takes longer than this.
const GIVE_UP_TICKS: u32 = secs(15);
/// How many random places a bot considers in one tick when it picks where to explore.
const PLACES_TRIED: usize = 8;
/// A team of this level explores right to the middle of the cave.
const DEEPEST_LEVEL: i32 = 28;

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

/// The random traits that make one bot play differently from another.
struct Personality {
    /// The bot hunts monsters up to this many levels above its own team.
    max_level_gap: u8,
    /// The bot starts no fight once its team has less than this share of its health.
    caution_pct: u32,
    /// The share of the zone's closing time for which the bot stays, while its team is healthy.
    lingering_pct: u32,
    duels: bool,
    /// Whether the bot ever flees. Some people never do, so some bots do not either.
    flees: bool,
}

pub(super) struct Planner {
    rng: SeededRng,
    personality: Personality,
    /// The thing being approached, and the tick at which the approach began.
    target: Option<(ThingId, u32)>,
    /// The things that the bot has already approached, and does not try again.
    tried: Vec<ThingId>,
    /// The place being explored, and the tick at which the walk began.
    destination: Option<(Vec2, u32)>,
    is_leaving: bool,
    trail: TrailFollower,
    /// Whether the survey or the team has changed since the trail was aimed.
    has_stale_targets: bool,
    /// These two sum up the team of the last inventory.
    team_health_pct: u8,
    team_level: u8,
    /// The latest survey, with every place that the bot has reached marked as spent or removed.
    survey: Survey,
    reached: Vec<Vec2>,
    pub(super) ping_target: PingTarget,
}

impl Planner {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let personality = Personality {
            max_level_gap: rng.random_range(1..=4),
            caution_pct: rng.random_range(45..=75),
            lingering_pct: rng.random_range(0..=40),
            duels: rng.random_ratio(1, 4),
            flees: rng.random_ratio(2, 3),
        };
        Self {
            rng,
            personality,
            target: None,
            tried: Vec::new(),
            destination: None,
            is_leaving: false,
            trail: TrailFollower::default(),
            has_stale_targets: true,
            team_health_pct: health_pct(&[]),
            team_level: mean_level(&[]),
            survey: Survey::default(),
            reached: Vec::new(),
            ping_target: PingTarget::default(),
        }
    }

    pub(super) fn activity(
        &mut self,
        observation: &Observation,
        inventory: &Inventory,
    ) -> Activity {
        let is_fit = u32::from(self.team_health_pct) >= self.personality.caution_pct;
        self.is_leaving |= self.is_time_to_go(observation, is_fit);
        if self.is_leaving {
            return self
                .follow_trail(observation, inventory)
                .map_or(Activity::Rest, Activity::Follow);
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
        match self.pick_target(observation, inventory, is_fit) {
            Some(chest @ Thing { kind: ThingKind::Chest, .. }) => Activity::Loot(chest),
            Some(quarry) => Activity::Hunt(quarry),
            None if let Some(way) = self.follow_trail(observation, inventory) => {
                Activity::Follow(way)
            }
            None if !is_fit && !is_pursued(observation) => Activity::Rest,
            None => self.explore(observation).map_or(Activity::Rest, Activity::Explore),
        }
    }

    pub(super) fn fight_action(&self, view: &FightView) -> FightAction {
        match view.sensible_action() {
            FightAction::Flee if !self.personality.flees => view.sensible_attack(),
            action => action,
        }
    }

    pub(super) fn update_survey(&mut self, survey: &Survey) {
        self.survey.clone_from(survey);
        self.mark_reached_places();
    }

    /// Call this whenever the inventory changes.
    pub(super) fn assess_team(&mut self, team: &[Fighter]) {
        self.team_health_pct = health_pct(team);
        self.team_level = mean_level(team);
        self.has_stale_targets = true;
    }

    fn mark_reached_places(&mut self) {
        self.has_stale_targets = true;
        for landmark in &mut self.survey.landmarks {
            landmark.is_spent |= self.reached.contains(&landmark.position);
        }
        self.survey.sightings.retain(|sighting| !self.reached.contains(&sighting.position));
    }

    fn follow_trail(&mut self, observation: &Observation, inventory: &Inventory) -> Option<Angle> {
        let Observation { sight, briefing, tuning, .. } = *observation;
        let survey = &self.survey;
        let team = &inventory.team;
        let trail_context = TrailContext { sight, survey, team, briefing, tuning };
        if self.is_leaving {
            // The closing zone changes which portals are safe, so these targets are never kept.
            self.trail.aim_at(trail_context.trail_targets(), observation.map);
        } else if std::mem::take(&mut self.has_stale_targets) {
            self.trail.aim_at(trail_context.worth_going(), observation.map);
        }
        let (place, way) = self.trail.follow(observation)?;
        if place.is_within(px(30), observation.position()) && !self.is_leaving {
            self.reached.push(place);
            self.mark_reached_places();
        }
        Some(way)
    }

    pub(super) fn drop_target(&mut self) {
        self.tried.extend(self.target.take().map(|(id, _)| id));
    }

    fn is_time_to_go(&self, observation: &Observation, is_fit: bool) -> bool {
        let sight = observation.sight;
        let rules = &observation.tuning.round;
        let zone = &observation.briefing.zone;
        let closing_ticks = rules.length_ticks - rules.zone_start_ticks;
        let leave_at =
            rules.zone_start_ticks + closing_ticks * self.personality.lingering_pct / 100;
        let is_safe = |point| zone.contains(sight.zone_radius_px * 9 / 10, point);
        let has_cause =
            party::leader(observation).is_some() || (is_fit && sight.elapsed_ticks < leave_at);
        let stays = has_cause && is_safe(observation.position());
        !stays && !sight.portals.is_empty()
    }

    fn pick_target(
        &mut self,
        observation: &Observation,
        inventory: &Inventory,
        is_fit: bool,
    ) -> Option<Thing> {
        let now = observation.sight.elapsed_ticks;
        if self.target.is_some_and(|(_, since)| now.saturating_sub(since) > GIVE_UP_TICKS) {
            self.drop_target();
        }
        let may_duel = self.personality.duels
            && observation.tuning.throw.duels
            && now >= observation.tuning.throw.first_duel_ticks
            && observation.sight.runner.throws_left > 0;
        let highest_level = self.team_level.saturating_add(self.personality.max_level_gap);
        let is_wanted = |thing: &&Thing| match thing.kind {
            _ if self.tried.contains(&thing.id) => false,
            ThingKind::Chest => true,
            ThingKind::Monster { species, level, mood, .. } => {
                let is_match = match self.survey.hoard_guardian(thing.id) {
                    Some(_) => self.survey.threat(thing.id, level, &inventory.team) == Threat::Fair,
                    None => {
                        let rarity = observation.content[species].rarity;
                        level.saturating_add(rarity - 1) <= highest_level
                    }
                };
                is_fit && mood != Mood::Fighting && is_match
            }
            ThingKind::Player { busy, level, friend_health_pct, .. } => {
                let is_match = level <= self.team_level;
                is_fit && may_duel && !busy && is_match && friend_health_pct.is_none()
            }
            ThingKind::Chain { .. } => false,
        };
        let current = self.target.map(|(id, _)| id);
        let best = (observation.sight.things.iter().filter(is_wanted))
            .min_by_key(|thing| {
                (Some(thing.id) != current, thing.position.distance_squared(observation.position()))
            })
            .copied();
        if best.map(|thing| thing.id) != current {
            self.drop_target();
            self.target = best.map(|thing| (thing.id, now));
        }
        best
    }

    /// Picks a place to explore that is near, inside the zone, and not too deep for this team.
    fn explore(&mut self, observation: &Observation) -> Option<Vec2> {
        let Observation { map, sight, .. } = observation;
        let position = observation.position();
        self.destination.take_if(|(place, since)| {
            place.is_within(px(60), position)
                || sight.elapsed_ticks.saturating_sub(*since) > GIVE_UP_TICKS
        });
        if self.destination.is_none() {
            let levels_short = (DEEPEST_LEVEL - i32::from(self.team_level)).max(0);
            let too_deep = (map.middle().x * 9 / 10 * levels_short / DEEPEST_LEVEL)
                .min(position.distance(map.middle()));
            let mut places = (0..PLACES_TRIED).map(|_| {
                let distance = self.rng.random_range(4..=16) * TILE_SUBPIXELS;
                (position + Angle(self.rng.random()).vector(distance)).tile().centre()
            });
            let place = places.find(|&place| {
                map.is_walkable(place.tile())
                    && place.distance(map.middle()) >= too_deep
                    && observation.briefing.zone.contains(sight.zone_radius_px, place)
            });
            self.destination = place.map(|place| (place, sight.elapsed_ticks));
        }
        self.destination.map(|(place, _)| place)
    }
}

fn is_pursued(observation: &Observation) -> bool {
    observation.sight.things.iter().any(|thing| {
        matches!(thing.kind, ThingKind::Monster { mood: Mood::Chasing | Mood::Lunging, .. })
            && thing.position.is_within(px(240), observation.position())
    })
}
