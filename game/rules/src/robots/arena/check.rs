//! Refuses an arena that could not be played.

use std::collections::VecDeque;

use super::{Arena, ArenaError, ArenaFault, Drawing};
use crate::geometry::{Tile, Vec2};
use crate::map::{Grid, Map};
use crate::robots::{Group, ROBOTS_PER_GROUP, Team};
use crate::units::px;

const MOST_CORNERS: usize = 12;
const MOST_SPAWN_TILES: usize = 256;

/// Checks that each kind of mark is drawn an allowed number of times.
pub(super) fn marks(drawing: &Drawing) -> Result<(), ArenaError> {
    let circuits = Group::ALL.map(|group| (group.letter(), ROBOTS_PER_GROUP, MOST_CORNERS));
    for (mark, least, most) in [('S', 1, MOST_SPAWN_TILES), ('R', 1, 1)].into_iter().chain(circuits)
    {
        let tiles = drawing.tiles_of(mark);
        if tiles.len() < least {
            let fault = ArenaFault::TooFew { mark, found: tiles.len(), least };
            return Err(drawing.error_at(tiles.last().copied().unwrap_or_default(), fault));
        }
        if let Some(&extra) = tiles.get(most) {
            return Err(drawing.error_at(extra, ArenaFault::TooMany { mark, most }));
        }
    }
    Ok(())
}

/// Checks that everything in the west base can be reached, and lies in the right order. The east
/// base is its mirror image.
pub(super) fn layout(arena: &Arena, drawing: &Drawing) -> Result<(), ArenaError> {
    let [home_steps, enemy_steps] =
        Team::BOTH.map(|team| steps_from(arena.base(team).spawn_room[0], arena.map_for(team)));
    let steps_to = |tile, mark, steps: &Grid<Option<u32>>, who| {
        let unreachable = || drawing.error_at(tile, ArenaFault::Unreachable(who, mark));
        steps.get(tile).copied().flatten().ok_or_else(unreachable)
    };
    for tile in drawing.tiles_of('S') {
        steps_to(tile, 'S', &home_steps, "home")?;
    }

    let mut shallower_mark = 'S';
    let mut shallower_steps = 0;
    for mark in ['A', 'B', 'C', 'R'] {
        let mut nearest = (u32::MAX, Tile::default());
        for tile in drawing.tiles_of(mark) {
            steps_to(tile, mark, &home_steps, "home")?;
            nearest = nearest.min((steps_to(tile, mark, &enemy_steps, "enemy")?, tile));
        }
        if nearest.0 <= shallower_steps {
            return Err(drawing.error_at(nearest.1, ArenaFault::TooShallow(mark, shallower_mark)));
        }
        shallower_mark = mark;
        shallower_steps = nearest.0;
    }

    for (group, corners) in Group::ALL.iter().zip(&arena.base(Team::Ember).circuits) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if !is_floor_between(from, to, arena.map_for(Team::Frost)) {
                return Err(
                    drawing.error_at(from.tile(), ArenaFault::BlockedCircuit(group.letter()))
                );
            }
        }
    }
    Ok(())
}

/// How many steps each tile is from `start`, if it can be reached.
pub(super) fn steps_from(start: Tile, map: &Map) -> Grid<Option<u32>> {
    let mut steps = Grid::filled(map.width_tiles(), map.height_tiles(), None);
    let mut frontier = VecDeque::from([(start, 0)]);
    while let Some((tile, count)) = frontier.pop_front() {
        if map.is_walkable(tile) && steps.get(tile) == Some(&None) {
            steps.set(tile, Some(count));
            frontier.extend(tile.neighbours().map(|next| (next, count + 1)));
        }
    }
    steps
}

fn is_floor_between(from: Vec2, to: Vec2, map: &Map) -> bool {
    let probes = from.distance(to) / px(8) + 1;
    (0..probes).all(|probe| map.is_walkable((from + (to - from).scaled(probe, probes)).tile()))
}
