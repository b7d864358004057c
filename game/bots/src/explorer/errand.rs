//! Decides what a bot does next.

use gloam_rules::extraction::{
    Inventory, Mood, Survey, Thing, ThingId, ThingKind, Threat, TrailContext,
};
use gloam_rules::taming::{FightAction, FightView, Fighter, health_pct, mean_level};
use gloam_rules::units::{TILE_SUBPIXELS, px, secs};
use gloam_rules::{Angle, SeededRng, Vec2, seeded};
use rand::RngExt;

use super::{Percept, party};
use crate::summons::Summons;
use crate::trail::TrailFollower;

/// A chase or a walk that takes longer than this is given up.
const PERSISTENCE_TICKS: u32 = secs(15);
/// How many places are tried in one tick for somewhere to explore.
const PLACES_TRIED: usize = 8;
/// A team of this level explores right to the middle of the cave.
const DEEPEST_LEVEL: i32 = 28;

#[derive(Clone, Copy, Debug)]
pub(super) enum Errand {
    Rest,
    Explore(Vec2),
    /// Go this way along the trail, to a landmark or a portal.
    Follow(Angle),
    Loot(Thing),
    /// Start a fight with a monster, or a duel with a player.
    Hunt(Thing),
    /// Go to a friend, or to where one has pointed.
    Join(Vec2),
}

/// What sets one bot apart from another.
struct Nature {
    /// How many levels above its own team a monster may be, and still be hunted.
    daring_levels: u8,
    /// It picks no fight once its team has less than this share of its health.
    caution_pct: u32,
    /// How much of the zone's closing it stays for, while its team is fit.
    lingering_pct: u32,
    duels: bool,
    /// Some people never back out of a fight, and neither do some bots.
    flees: bool,
}

pub(super) struct Planner {
    rng: SeededRng,
    nature: Nature,
    /// The thing being approached, and since when.
    target: Option<(ThingId, u32)>,
    /// Things that were approached before.
    tried: Vec<ThingId>,
    /// The place being walked to, and since when.
    destination: Option<(Vec2, u32)>,
    is_leaving: bool,
    trail: TrailFollower,
    /// Whether the survey or the team has changed since the trail was aimed.
    has_stale_targets: bool,
    /// These two sum up the team of the last inventory.
    team_health_pct: u8,
    team_level: u8,
    /// Without the places that it has been to, whatever came of that.
    survey: Survey,
    reached: Vec<Vec2>,
    pub(super) summons: Summons,
}

impl Planner {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let nature = Nature {
            daring_levels: rng.random_range(1..=4),
            caution_pct: rng.random_range(45..=75),
            lingering_pct: rng.random_range(0..=40),
            duels: rng.random_ratio(1, 4),
            flees: rng.random_ratio(2, 3),
        };
        Self {
            rng,
            nature,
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
            summons: Summons::default(),
        }
    }

    pub(super) fn errand(&mut self, percept: &Percept, inventory: &Inventory) -> Errand {
        let is_fit = u32::from(self.team_health_pct) >= self.nature.caution_pct;
        self.is_leaving |= self.is_time_to_go(percept, is_fit);
        if self.is_leaving {
            return self.follow_trail(percept, inventory).map_or(Errand::Rest, Errand::Follow);
        }
        let summoned = self.summons.goal(percept.position());
        let fight = party::friend_in_a_fight(percept);
        // It stands by, since walking through the fight would take the place.
        if summoned.is_none() && matches!(fight, Some((_, false))) {
            return Errand::Rest;
        }
        let needed = || fight.filter(|_| is_fit).map(|it| it.0);
        if let Some(goal) = summoned.or_else(needed).or_else(|| party::distant_leader(percept)) {
            return Errand::Join(goal);
        }
        match self.pick_target(percept, inventory, is_fit) {
            Some(chest @ Thing { kind: ThingKind::Chest, .. }) => Errand::Loot(chest),
            Some(quarry) => Errand::Hunt(quarry),
            None if let Some(way) = self.follow_trail(percept, inventory) => Errand::Follow(way),
            None if !is_fit && !is_pursued(percept) => Errand::Rest,
            None => self.explore(percept).map_or(Errand::Rest, Errand::Explore),
        }
    }

    pub(super) fn fight_action(&self, view: &FightView) -> FightAction {
        match view.sensible_action() {
            FightAction::Flee if !self.nature.flees => view.sensible_attack(),
            action => action,
        }
    }

    pub(super) fn study(&mut self, survey: &Survey) {
        self.survey.clone_from(survey);
        self.strike_off_reached();
    }

    /// Call this whenever the inventory changes.
    pub(super) fn assess_team(&mut self, team: &[Fighter]) {
        self.team_health_pct = health_pct(team);
        self.team_level = mean_level(team);
        self.has_stale_targets = true;
    }

    fn strike_off_reached(&mut self) {
        self.has_stale_targets = true;
        for landmark in &mut self.survey.landmarks {
            landmark.is_spent |= self.reached.contains(&landmark.position);
        }
        self.survey.sightings.retain(|sighting| !self.reached.contains(&sighting.position));
    }

    fn follow_trail(&mut self, percept: &Percept, inventory: &Inventory) -> Option<Angle> {
        let Percept { sight, briefing, tuning, .. } = *percept;
        let survey = &self.survey;
        let team = &inventory.team;
        let trail_context = TrailContext { sight, survey, team, briefing, tuning };
        if self.is_leaving {
            // The closing zone changes which portals are safe, so these targets are never kept.
            self.trail.aim_at(trail_context.trail_targets(), percept.map);
        } else if std::mem::take(&mut self.has_stale_targets) {
            self.trail.aim_at(trail_context.worth_going(), percept.map);
        }
        let (place, way) = self.trail.follow(percept)?;
        if place.is_within(px(30), percept.position()) && !self.is_leaving {
            self.reached.push(place);
            self.strike_off_reached();
        }
        Some(way)
    }

    pub(super) fn drop_target(&mut self) {
        self.tried.extend(self.target.take().map(|(id, _)| id));
    }

    fn is_time_to_go(&self, percept: &Percept, is_fit: bool) -> bool {
        let sight = percept.sight;
        let rules = &percept.tuning.round;
        let zone = &percept.briefing.zone;
        let closing_ticks = rules.length_ticks - rules.zone_start_ticks;
        let leave_at = rules.zone_start_ticks + closing_ticks * self.nature.lingering_pct / 100;
        let is_safe = |point| zone.contains(sight.zone_radius_px * 9 / 10, point);
        let has_cause =
            party::leader(percept).is_some() || (is_fit && sight.elapsed_ticks < leave_at);
        let stays = has_cause && is_safe(percept.position());
        !stays && !sight.portals.is_empty()
    }

    fn pick_target(
        &mut self,
        percept: &Percept,
        inventory: &Inventory,
        is_fit: bool,
    ) -> Option<Thing> {
        let now = percept.sight.elapsed_ticks;
        if self.target.is_some_and(|(_, since)| now.saturating_sub(since) > PERSISTENCE_TICKS) {
            self.drop_target();
        }
        let may_duel = self.nature.duels
            && percept.tuning.throw.duels
            && now >= percept.tuning.throw.first_duel_ticks
            && percept.sight.runner.throws_left > 0;
        let highest_level = self.team_level.saturating_add(self.nature.daring_levels);
        let is_wanted = |thing: &&Thing| match thing.kind {
            _ if self.tried.contains(&thing.id) => false,
            ThingKind::Chest => true,
            ThingKind::Monster { species, level, mood, .. } => {
                let is_match = match self.survey.hoard_guardian(thing.id) {
                    Some(_) => self.survey.threat(thing.id, level, &inventory.team) == Threat::Fair,
                    None => {
                        let rarity = percept.content[species].rarity;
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
        let best = (percept.sight.things.iter().filter(is_wanted))
            .min_by_key(|it| {
                (Some(it.id) != current, it.position.distance_squared(percept.position()))
            })
            .copied();
        if best.map(|thing| thing.id) != current {
            self.drop_target();
            self.target = best.map(|thing| (thing.id, now));
        }
        best
    }

    /// Somewhere near that is inside the zone, and not too deep for this team.
    fn explore(&mut self, percept: &Percept) -> Option<Vec2> {
        let Percept { map, sight, .. } = percept;
        let position = percept.position();
        self.destination.take_if(|(place, since)| {
            place.is_within(px(60), position)
                || sight.elapsed_ticks.saturating_sub(*since) > PERSISTENCE_TICKS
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
                    && percept.briefing.zone.contains(sight.zone_radius_px, place)
            });
            self.destination = place.map(|place| (place, sight.elapsed_ticks));
        }
        self.destination.map(|(place, _)| place)
    }
}

fn is_pursued(percept: &Percept) -> bool {
    percept.sight.things.iter().any(|thing| {
        matches!(thing.kind, ThingKind::Monster { mood: Mood::Chasing | Mood::Lunging, .. })
            && thing.position.is_within(px(240), percept.position())
    })
}
