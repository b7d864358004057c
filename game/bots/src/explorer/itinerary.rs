//! Where a bot walks when nothing in sight draws it: to landmarks, to its next badge, down to its
//! hunting ground, and at last to a portal.

use gloam_rules::extraction::{
    LandmarkKind, Survey, ThingId, TrailContext, TrailTarget, TrailTargetKind, TrailTargets,
};
use gloam_rules::taming::Fighter;
use gloam_rules::units::{TILE_SUBPIXELS, px, secs};
use gloam_rules::{Angle, SeededRng, Vec2};
use rand::RngExt;

use super::agenda::Agenda;
use super::{Observation, Personality};
use crate::trail_follower::TrailFollower;

/// A bot gives up a walk to a random place that takes longer than this.
const GIVE_UP_TICKS: u32 = secs(15);
/// How many random places a bot considers in one tick when it picks where to explore.
const PLACES_TRIED: usize = 8;
/// The search for a trail spreads from every target, and is most of what a bot costs, so only the
/// nearest few are given to it.
const MAX_TARGETS: usize = 2;
const ARRIVAL_PX: i32 = 30;
/// A bot that delves visits landmarks up to this much shallower than its hunting ground.
const SHALLOWER_PCT: i32 = 35;
/// A bot that delves visits landmarks up to this much deeper than its hunting ground.
const DEEPER_PCT: i32 = 25;

#[derive(Default)]
pub(super) struct Itinerary {
    pub survey: Survey,
    /// Whether the survey or the agenda has changed since the trail was aimed.
    pub is_stale: bool,
    /// Whether the trail may lead to the guardian of the bot's next badge.
    pub seeks_badge: bool,
    trail: TrailFollower,
    reached: Vec<Vec2>,
    descent: Descent,
    /// The place being explored, and the tick at which the walk began.
    destination: Option<(Vec2, u32)>,
}

/// How far a bot has come with its one walk toward the middle of the cave.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Descent {
    #[default]
    NotBegun,
    Underway,
    Done,
}

impl Itinerary {
    /// The way to the best portal. The closing zone changes which portals are safe, so these
    /// targets are never kept.
    pub fn way_out(&mut self, observation: &Observation, team: &[Fighter]) -> Option<Angle> {
        let targets = self.trail_context(observation, team).trail_targets();
        self.trail.aim_at(targets, observation.map);
        self.trail.follow(observation).map(|(_, way)| way)
    }

    /// Chooses the places to go to. `tried` holds the guardians that the bot has fled from.
    pub fn plan(
        &mut self,
        observation: &Observation,
        team: &[Fighter],
        personality: &Personality,
        agenda: &Agenda,
        tried: &[ThingId],
    ) {
        let depth = observation.briefing.depth;
        let shallowest_pct =
            if agenda.wants_landmarks { 0 } else { agenda.depth_pct - SHALLOWER_PCT };
        let suitable_pct = shallowest_pct..=agenda.depth_pct + DEEPER_PCT;
        let is_badge = |target: &TrailTarget| match target.goal {
            TrailTargetKind::Landmark(kind) => self.survey.has_next_badge(kind),
            _ => false,
        };
        let mut targets = self.trail_context(observation, team).worth_going();
        targets.all.retain(|target| match target.goal {
            TrailTargetKind::Landmark(LandmarkKind::Hoard(Some(guardian)))
                if tried.contains(&guardian.id) || !agenda.may_challenge_guardian() =>
            {
                false
            }
            _ if is_badge(target) => true,
            _ if self.reached.contains(&target.place) => false,
            TrailTargetKind::Landmark(LandmarkKind::Spring | LandmarkKind::Hoard(None)) => true,
            _ => !personality.delves || suitable_pct.contains(&depth.pct(target.place)),
        });
        self.seeks_badge = personality.delves && targets.all.iter().any(is_badge);
        if self.seeks_badge {
            targets.all.retain(is_badge);
        }
        let distance = |target: &TrailTarget| {
            target.place.distance(observation.position()) + target.handicap_tiles * TILE_SUBPIXELS
        };
        targets.all.sort_by_key(distance);
        targets.all.truncate(MAX_TARGETS);
        // The order must not change as the bot walks, or the search would start again.
        targets.all.sort_by_key(|target| (target.place.x, target.place.y));
        if self.descent != Descent::Done {
            let descends = personality.delves && targets.all.is_empty();
            self.descent = if descends { Descent::Underway } else { Descent::NotBegun };
        }
        if self.descent == Descent::Underway {
            let place = observation.map.middle();
            let middle = TrailTarget { place, goal: TrailTargetKind::Mark, handicap_tiles: 0 };
            targets = TrailTargets { all: vec![middle], deepest_pct: 100, ..targets };
        }
        self.trail.aim_at(targets, observation.map);
        self.is_stale = false;
    }

    /// The way along the trail that [`Itinerary::plan`] has aimed, if it leads anywhere.
    pub fn way_on(&mut self, observation: &Observation, agenda: &Agenda) -> Option<Angle> {
        let here = observation.position();
        if self.descent == Descent::Underway
            && observation.briefing.depth.pct(here) >= agenda.depth_pct.min(95)
        {
            self.descent = Descent::Done;
            self.is_stale = true;
            return None;
        }
        let (place, way) = self.trail.follow(observation)?;
        if place.is_within(px(ARRIVAL_PX), here) && !self.reached.contains(&place) {
            self.reached.push(place);
            self.is_stale = true;
        }
        Some(way)
    }

    /// Picks a place to explore that is near, inside the zone, and not too deep for this team.
    pub fn explore(
        &mut self,
        observation: &Observation,
        agenda: &Agenda,
        rng: &mut SeededRng,
    ) -> Option<Vec2> {
        let Observation { map, sight, briefing, .. } = observation;
        let position = observation.position();
        self.destination.take_if(|(place, since)| {
            place.is_within(px(60), position)
                || sight.elapsed_ticks.saturating_sub(*since) > GIVE_UP_TICKS
        });
        if self.destination.is_none() {
            let here_pct = briefing.depth.pct(position);
            let shallowest_pct = here_pct.min(agenda.depth_pct - SHALLOWER_PCT);
            let depths_pct = shallowest_pct..=here_pct.max(agenda.depth_pct);
            let mut places = (0..PLACES_TRIED).map(|_| {
                let distance = rng.random_range(4..=16) * TILE_SUBPIXELS;
                (position + Angle(rng.random()).vector(distance)).tile().centre()
            });
            let place = places.find(|&place| {
                map.is_walkable(place.tile())
                    && depths_pct.contains(&briefing.depth.pct(place))
                    && briefing.zone.contains(sight.zone_radius_px, place)
            });
            self.destination = place.map(|place| (place, sight.elapsed_ticks));
        }
        self.destination.map(|(place, _)| place)
    }

    fn trail_context<'a>(
        &'a self,
        observation: &Observation<'a>,
        team: &'a [Fighter],
    ) -> TrailContext<'a> {
        let Observation { sight, briefing, tuning, .. } = *observation;
        TrailContext { sight, survey: &self.survey, team, briefing, tuning }
    }
}
