//! Follows the trail that a player's screen would show.

use gloam_rules::extraction::{Pathfinder, TrailTargets};
use gloam_rules::{Angle, Map, Tile, Vec2};

use crate::Observation;
use crate::navigator::is_straight_path_clear;

/// How many tiles along the trail a bot looks ahead.
const LOOK_AHEAD_TILES: usize = 3;

#[derive(Default)]
pub struct TrailFollower {
    pathfinder: Pathfinder,
    /// A known trail never changes until the targets do, so it is not traced again in every tick.
    stretch: Option<Stretch>,
}

/// The first tiles of the trail from where the bot stands.
#[derive(Clone, Copy)]
struct Stretch {
    start: Tile,
    /// The last of these are `None` if the trail ends sooner.
    ahead: [Option<Tile>; LOOK_AHEAD_TILES],
    destination: Vec2,
}

impl TrailFollower {
    pub fn aim_at(&mut self, targets: TrailTargets, map: &Map) {
        if self.pathfinder.aim_at(targets, map) {
            self.stretch = None;
        }
    }

    /// Returns where the trail ends, and the way to walk. Returns `None` without a target, and while
    /// the trail is still being searched for.
    pub fn follow(&mut self, observation: &Observation) -> Option<(Vec2, Angle)> {
        let here = observation.position();
        let Stretch { ahead, destination, .. } = self.stretch_from(here.tile(), observation)?;
        let mut ahead = ahead.into_iter().flatten().map(Tile::centre);
        let next = ahead.next().unwrap_or(destination);
        let farthest =
            ahead.take_while(|&point| is_straight_path_clear(observation.map, here, point)).last();
        Some((destination, (farthest.unwrap_or(next) - here).angle()))
    }

    fn stretch_from(&mut self, start: Tile, observation: &Observation) -> Option<Stretch> {
        if let Some(stretch) = self.stretch.filter(|stretch| stretch.start == start) {
            return Some(stretch);
        }
        self.pathfinder.search(start, observation.map, &observation.briefing.depth);
        let mut way = self.pathfinder.way(start).skip(1);
        let ahead = std::array::from_fn(|_| way.next());
        // Two trails that share a tile end at the same place.
        let joins =
            |old: &Stretch| ahead.iter().any(|tile| tile.is_some() && old.ahead.contains(tile));
        let destination = match self.stretch.filter(joins) {
            Some(old) => old.destination,
            None => self.pathfinder.target_from(start)?.0.place,
        };
        let stretch = Stretch { start, ahead, destination };
        // With no tile ahead, the search may not have come this far yet.
        if ahead[0].is_some() {
            self.stretch = Some(stretch);
        }
        Some(stretch)
    }
}
