//! Chooses the destinations to which the trail on the ground may lead the player.

use super::{Briefing, Depth, Landmark, LandmarkKind, Sight, Survey, Threat};
use crate::geometry::{Tile, Vec2};
use crate::taming::{Fighter, health_pct, mean_level};
use crate::tuning::Tuning;

/// A team with less than this share of its health is led to a spring, and advised to avoid fights.
pub const HURT_PCT: u8 = 55;
/// The trail avoids depths at which even the weakest monsters are more than this many levels above
/// the team.
const SAFE_LEVELS: u8 = 6;
/// Only the last guardian lives this deep.
const LAST_GUARDIAN_DEPTH_PCT: i32 = 95;
/// A handicap is added to a destination's real distance, which makes it less likely to be chosen.
const BADGE_HANDICAP_TILES: i32 = 20;
const GEODE_HANDICAP_TILES: i32 = 70;
const USUAL_HANDICAP_TILES: i32 = 140;
const STORM_HANDICAP_TILES: i32 = 40;
/// The storm moves on during the walk, so a portal that is this far out can rarely be reached alive.
const DEEP_IN_STORM_PX: i32 = 800;
const DEEP_IN_STORM_HANDICAP_TILES: i32 = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrailTarget {
    pub place: Vec2,
    pub goal: TrailTargetKind,
    pub handicap_tiles: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TrailTargets {
    pub all: Vec<TrailTarget>,
    /// The trail may lead out of ground that is deeper than this, but never into such ground.
    pub deepest_pct: i32,
    /// The tiles of the guardians that are too strong for the team. The trail keeps its distance
    /// from them wherever there is another way.
    pub shunned: Vec<Tile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrailTargetKind {
    Mark,
    Portal,
    Landmark(LandmarkKind),
    Chest,
}

/// Everything that the choice of destinations depends on. A client knows all of it.
#[derive(Clone, Copy)]
pub struct TrailContext<'a> {
    pub sight: &'a Sight,
    pub survey: &'a Survey,
    pub team: &'a [Fighter],
    pub briefing: &'a Briefing,
    pub tuning: &'a Tuning,
}

impl TrailContext<'_> {
    /// Returns the player's own mark if there is one, or else the open portals, or else the last
    /// guardian, or else the places that are worth going to.
    pub fn trail_targets(&self) -> TrailTargets {
        let Sight { portals, zone_radius_px, .. } = self.sight;
        let way_out = |&place: &Vec2| {
            let is_within =
                |margin_px: i32| self.briefing.zone.contains(zone_radius_px + margin_px, place);
            let handicap_tiles = if is_within(0) {
                0
            } else if is_within(DEEP_IN_STORM_PX) {
                STORM_HANDICAP_TILES
            } else {
                DEEP_IN_STORM_HANDICAP_TILES
            };
            TrailTarget { place, goal: TrailTargetKind::Portal, handicap_tiles }
        };
        let all = match self.survey.mark {
            Some(place) => {
                vec![TrailTarget { place, goal: TrailTargetKind::Mark, handicap_tiles: 0 }]
            }
            None if portals.is_empty() => {
                return self.last_guardian().unwrap_or_else(|| self.worth_going());
            }
            None => portals.iter().map(way_out).collect(),
        };
        TrailTargets { all, deepest_pct: 100, shunned: self.strong_guardians() }
    }

    /// Leads a fit team to the last guardian, if that is the only badge left to win.
    fn last_guardian(&self) -> Option<TrailTargets> {
        let is_last = |landmark: &&Landmark| {
            self.survey.has_next_badge(landmark.kind)
                && self.briefing.depth.pct(landmark.position) >= LAST_GUARDIAN_DEPTH_PCT
        };
        let hoard = self.survey.landmarks.iter().find(is_last)?;
        let goal = TrailTargetKind::Landmark(hoard.kind);
        let all = vec![TrailTarget { place: hoard.position, goal, handicap_tiles: 0 }];
        let is_fit = health_pct(self.team) >= HURT_PCT;
        is_fit.then(|| TrailTargets { all, deepest_pct: 100, shunned: Vec::new() })
    }

    fn strong_guardians(&self) -> Vec<Tile> {
        let strong_guardian = |landmark: &Landmark| {
            let LandmarkKind::Hoard(Some(guardian)) = landmark.kind else { return None };
            let is_strong = Threat::of_guardian(guardian.level, self.team) > Threat::Fair;
            // A guardian stands just south of its hoard.
            is_strong.then(|| landmark.position.tile().offset(0, 1))
        };
        self.survey.landmarks.iter().filter_map(strong_guardian).collect()
    }

    pub fn worth_going(&self) -> TrailTargets {
        let level = mean_level(self.team);
        let is_hurt = health_pct(self.team) < HURT_PCT;
        let handicap_tiles = move |landmark: &Landmark| match landmark.kind {
            _ if landmark.is_spent && !self.survey.has_next_badge(landmark.kind) => None,
            LandmarkKind::Spring => is_hurt.then_some(0),
            LandmarkKind::Geode => Some(GEODE_HANDICAP_TILES),
            LandmarkKind::Hoard(Some(guardian)) => {
                let is_fair = Threat::of_guardian(guardian.level, self.team) == Threat::Fair;
                let is_next = self.survey.has_next_badge(landmark.kind);
                let handicap_tiles =
                    if is_next { BADGE_HANDICAP_TILES } else { USUAL_HANDICAP_TILES };
                (is_fair && !is_hurt).then_some(handicap_tiles)
            }
            LandmarkKind::Beacon | LandmarkKind::Hoard(None) => Some(USUAL_HANDICAP_TILES),
        };
        let landmarks = self.survey.landmarks.iter().filter_map(move |landmark| {
            let goal = TrailTargetKind::Landmark(landmark.kind);
            Some(TrailTarget {
                place: landmark.position,
                goal,
                handicap_tiles: handicap_tiles(landmark)?,
            })
        });
        let chests = self.survey.sightings.iter().filter(|sighting| sighting.level.is_none());
        let goal = TrailTargetKind::Chest;
        let handicap_tiles = USUAL_HANDICAP_TILES;
        let chests =
            chests.map(move |chest| TrailTarget { place: chest.position, goal, handicap_tiles });
        let is_safe = |&depth_pct: &i32| {
            *Depth::levels(depth_pct, &self.tuning.wild).start()
                <= level.saturating_add(SAFE_LEVELS)
        };
        let deepest_pct = (0..=20).map(|step| step * 5).take_while(is_safe).last().unwrap_or(0);
        let is_shallow =
            |trail_target: &TrailTarget| self.briefing.depth.pct(trail_target.place) <= deepest_pct;
        let all = landmarks.chain(chests).filter(is_shallow).collect();
        TrailTargets { all, deepest_pct, shunned: self.strong_guardians() }
    }
}
