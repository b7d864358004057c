//! The walkable way from anywhere to the nearest of some places, which keeps out of the deep where
//! it can. Each step on it brings that place nearer, so a walker is never sent back and forth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Depth, TrailTarget, TrailTargets};
use crate::geometry::Tile;
use crate::map::{Grid, Map};

/// In one call, so that no frame waits. A default cave takes up to eight.
const MAX_TILES_SETTLED: usize = 4_000;
/// The last is no step: the search began there.
const STEPS: [(i32, i32); 9] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1), (0, 0)];
const AT_A_TARGET: u8 = 8;
/// Of a straight step on the rim.
const TILE_COST: i32 = 100;

/// Dijkstra's search outward from the leads. It goes only as far as it is asked about.
pub struct Pathfinder {
    trail_targets: TrailTargets,
    /// The step by which the search came to each tile.
    came_by: Grid<Option<u8>>,
    frontier: BinaryHeap<(Reverse<i32>, Tile, u8)>,
}

impl Default for Pathfinder {
    fn default() -> Self {
        Self {
            trail_targets: TrailTargets::default(),
            came_by: Grid::filled(0, 0, None),
            frontier: BinaryHeap::new(),
        }
    }
}

impl Pathfinder {
    /// Begins again if the leads are new.
    pub fn aim_at(&mut self, trail_targets: TrailTargets, map: &Map) {
        if trail_targets != self.trail_targets {
            let start = |it: &TrailTarget| {
                (Reverse(it.handicap_tiles * TILE_COST), it.place.tile(), AT_A_TARGET)
            };
            let came_by = Grid::filled(map.width_tiles(), map.height_tiles(), None);
            *self = Self {
                frontier: trail_targets.all.iter().map(start).collect(),
                trail_targets,
                came_by,
            };
        }
    }

    /// Says whether the way from `start` is known, or known not to exist. If not, call it again.
    pub fn search(&mut self, start: Tile, map: &Map, depth: &Depth) -> bool {
        let mut settled = 0;
        while self.came_by.get(start) == Some(&None) && settled < MAX_TILES_SETTLED {
            let Some((Reverse(cost), tile, step)) = self.frontier.pop() else { return true };
            if self.came_by.get_mut(tile).is_none_or(|it| *it.get_or_insert(step) != step) {
                continue;
            }
            settled += 1;
            let depth_pct = depth.pct(tile.centre());
            // Hugging a wall costs a little, so that the way keeps to the middle of a passage.
            let walls = tile.neighbours().iter().filter(|&&it| !map.is_walkable(it)).count() as i32;
            let toll = TILE_COST + depth_pct * depth_pct / 16 + 30 * walls;
            for (step, (dx, dy)) in (0..AT_A_TARGET).zip(STEPS) {
                let crossed = [tile.offset(dx, dy), tile.offset(dx, 0), tile.offset(0, dy)];
                if self.came_by.get(crossed[0]) == Some(&None)
                    && crossed.iter().all(|&it| map.is_walkable(it))
                    && (depth_pct <= self.trail_targets.deepest_pct
                        || depth.pct(crossed[0].centre()) > self.trail_targets.deepest_pct)
                {
                    let toll = if dx != 0 && dy != 0 { toll * 141 / 100 } else { toll };
                    // The first way found is kept, which is nearly the best and much quicker.
                    self.came_by.set(crossed[0], Some(step));
                    self.frontier.push((Reverse(cost + toll), crossed[0], step));
                }
            }
        }
        settled < MAX_TILES_SETTLED
    }

    /// From `start` to the lead, both included. Until the search has come so far, `start` alone.
    pub fn way(&self, start: Tile) -> impl Iterator<Item = Tile> {
        std::iter::successors(Some(start), |tile| {
            let step = (*self.came_by.get(*tile)?).filter(|&step| step != AT_A_TARGET)?;
            let (dx, dy) = STEPS[usize::from(step)];
            Some(tile.offset(-dx, -dy))
        })
    }

    /// Where the way ends, and after how many steps.
    pub fn target_from(&self, start: Tile) -> Option<(TrailTarget, usize)> {
        let (steps, end) = self.way(start).enumerate().last()?;
        Some((
            *self.trail_targets.all.iter().find(|trail_target| trail_target.place.tile() == end)?,
            steps,
        ))
    }
}
