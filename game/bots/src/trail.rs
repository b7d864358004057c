//! Follows the trail that a player's screen would show.

use gloam_rules::extraction::{Pathfinder, TrailTargets};
use gloam_rules::{Angle, Vec2};

use crate::Percept;
use crate::route::is_open_road;

/// How many tiles along the trail the eye runs.
const GLANCE_TILES: usize = 3;

#[derive(Default)]
pub struct TrailFollower(Pathfinder);

impl TrailFollower {
    /// Where it ends, and the way to walk. `None` without a lead, and while the way is being found.
    pub fn follow(
        &mut self,
        trail_targets: TrailTargets,
        percept: &Percept,
    ) -> Option<(Vec2, Angle)> {
        let Self(pathfinder) = self;
        let map = percept.map;
        let here = percept.position();
        pathfinder.aim_at(trail_targets, map);
        pathfinder.search(here.tile(), map, &percept.briefing.depth);
        let place = pathfinder.target_from(here.tile())?.0.place;
        let mut ahead =
            pathfinder.way(here.tile()).skip(1).take(GLANCE_TILES).map(|it| it.centre());
        let next = ahead.next().unwrap_or(place);
        let farthest = ahead.take_while(|&point| is_open_road(map, here, point)).last();
        Some((place, (farthest.unwrap_or(next) - here).angle()))
    }
}
