//! Chooses where the trail leads while the player follows a contract.

use std::collections::HashSet;

use gloam_rules::extraction::{
    Depth, LandmarkKind, Mood, ThingKind, Threat, TrailContext, TrailTarget, TrailTargetKind,
    TrailTargets,
};
use gloam_rules::taming::{Content, Goal, Key, Species};
use gloam_rules::{Map, Tile, Vec2};

/// The ground is sampled on a grid of at most about this many points a side, so that a frame's work
/// does not grow with the map.
const MAX_SAMPLES_A_SIDE: i32 = 40;
const LEAST_SAMPLE_STRIDE_TILES: i32 = 2;
/// Ground counts as searched once the player has been this near.
const SEARCHED_TILES: i32 = 5;
/// Depth is recorded in steps of this size, so the trail goes on to the next step.
const DEPTH_STEP_PCT: u8 = 5;

pub struct ContractTrail {
    pub contract: Key,
    /// The sampled tiles that the player has passed, so that a search moves on to new ground.
    searched: HashSet<Tile>,
}

impl ContractTrail {
    pub fn new(contract: Key) -> Self {
        Self { contract, searched: HashSet::new() }
    }

    /// Returns the places that bring the contract nearer. They have the kind of a player's own mark.
    /// Returns `None` if no place is known, and the usual trail is then as good as any.
    pub fn targets(
        &mut self,
        context: &TrailContext<'_>,
        map: &Map,
        content: &Content,
    ) -> Option<TrailTargets> {
        let goal = &content.contract_of(&self.contract)?.goal;
        let usual = context.worth_going();
        let mut places = known_places(goal, context, content);
        if places.is_empty() {
            places = self.ground_to_search(goal, context, map, content);
            let is_safe = |place: &Vec2| context.briefing.depth.pct(*place) <= usual.deepest_pct;
            if places.iter().any(is_safe) {
                places.retain(is_safe);
            }
        }
        let target = |place: &Vec2| TrailTarget {
            place: place.tile().centre(),
            goal: TrailTargetKind::Mark,
            handicap_tiles: 0,
        };
        let all = Vec::from_iter(places.iter().map(target));
        (!all.is_empty()).then_some(TrailTargets { all, deepest_pct: 100, shunned: usual.shunned })
    }

    fn ground_to_search(
        &mut self,
        goal: &Goal,
        context: &TrailContext<'_>,
        map: &Map,
        content: &Content,
    ) -> Vec<Vec2> {
        let depth_at = |tile: &Tile| context.briefing.depth.pct(tile.centre());
        let mut tiles = sampled_floor(map);
        match *goal {
            Goal::ReachDepth { depth_pct } => {
                let wanted_pct = i32::from(depth_pct.next_multiple_of(DEPTH_STEP_PCT));
                let deepest_pct = tiles.iter().map(depth_at).max().unwrap_or(0);
                tiles.retain(|tile| depth_at(tile) >= wanted_pct.min(deepest_pct));
                return tiles.iter().map(|tile| tile.centre()).collect();
            }
            Goal::WinWithoutSwap { level } => tiles
                .retain(|tile| *Depth::levels(depth_at(tile), &context.tuning.wild).end() >= level),
            Goal::CatchSpecies { .. } | Goal::CatchElement { .. } | Goal::CatchRarity { .. } => {
                let wanted = content.species.iter().filter(|species| is_wanted(goal, species));
                let wild = wanted.filter(|species| species.evolves_from.is_none());
                let biomes = Vec::from_iter(wild.flat_map(|species| &species.biomes));
                tiles.retain(|&tile| biomes.contains(&&map.biome(tile)));
            }
            Goal::Catch { .. } | Goal::WinFights { .. } | Goal::OpenChests { .. } => {}
            _ => return Vec::new(),
        }
        let here = context.sight.runner.body.position.tile();
        let is_near =
            |tile: &&Tile| (tile.x - here.x).abs().max((tile.y - here.y).abs()) <= SEARCHED_TILES;
        self.searched.extend(tiles.iter().filter(is_near));
        let unsearched = tiles.iter().filter(|tile| !self.searched.contains(tile));
        unsearched.map(|tile| tile.centre()).collect()
    }
}

/// The things in sight, or on the player's map, that count toward a goal.
fn known_places(goal: &Goal, context: &TrailContext<'_>, content: &Content) -> Vec<Vec2> {
    let TrailContext { sight, survey, team, .. } = context;
    let things = sight.things.iter().filter(|thing| match (goal, thing.kind) {
        (Goal::OpenChests { .. }, ThingKind::Chest) => true,
        (Goal::WinDuels { .. }, ThingKind::Player { friend_health_pct, busy, .. }) => {
            friend_health_pct.is_none() && !busy
        }
        (_, ThingKind::Monster { mood: Mood::Fighting, .. }) => false,
        (_, ThingKind::Monster { .. }) if survey.hoard_guardian(thing.id).is_some() => false,
        (Goal::WinWithoutSwap { level: least }, ThingKind::Monster { level, .. }) => {
            level >= *least
        }
        (Goal::Catch { .. } | Goal::WinFights { .. }, ThingKind::Monster { level, .. }) => {
            Threat::of(level, team) == Threat::Fair
        }
        (_, ThingKind::Monster { species, .. }) => {
            content.get_species(species).is_some_and(|species| is_wanted(goal, species))
        }
        _ => false,
    });
    let mut places = Vec::from_iter(things.map(|thing| thing.position));
    match *goal {
        Goal::OpenChests { .. } => {
            let chests = survey.sightings.iter().filter(|sighting| sighting.level.is_none());
            places.extend(chests.map(|chest| chest.position));
        }
        Goal::VisitLandmarks { .. } => {
            let unguarded = survey.landmarks.iter().filter(|landmark| {
                !landmark.is_spent && !matches!(landmark.kind, LandmarkKind::Hoard(Some(_)))
            });
            places.extend(unguarded.map(|landmark| landmark.position));
        }
        Goal::BeatGuardian { level } => {
            let guardians = survey.landmarks.iter().filter_map(|landmark| match landmark.kind {
                LandmarkKind::Hoard(Some(guardian)) if guardian.level >= level => {
                    Some((guardian.level, landmark.position))
                }
                _ => None,
            });
            let weakest = guardians.min_by_key(|(level, _)| *level);
            places.extend(weakest.map(|(_, place)| place));
        }
        _ => {}
    }
    places
}

/// Whether a goal asks for the catch of this species in particular.
fn is_wanted(goal: &Goal, species: &Species) -> bool {
    match goal {
        Goal::CatchSpecies { species: wanted } => species.key == *wanted,
        Goal::CatchElement { element, .. } => species.element == *element,
        Goal::CatchRarity { rarity } => species.rarity >= *rarity,
        _ => false,
    }
}

fn sampled_floor(map: &Map) -> Vec<Tile> {
    let stride = (map.width_tiles() / MAX_SAMPLES_A_SIDE).max(LEAST_SAMPLE_STRIDE_TILES) as usize;
    let row = |y| (0..map.width_tiles()).step_by(stride).map(move |x| Tile::new(x, y));
    let grid = (0..map.height_tiles()).step_by(stride).flat_map(row);
    grid.filter(|&tile| map.is_walkable(tile)).collect()
}
