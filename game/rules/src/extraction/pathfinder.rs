//! Finds a walkable path from any tile to the nearest of several destinations, avoiding deep ground
//! where it can. Each step on the path brings that destination nearer, so a walker is never sent
//! back and forth.

use std::collections::BinaryHeap;

use super::{Depth, TrailTarget, TrailTargets};
use crate::geometry::Tile;
use crate::map::{Map, StepGrid};

/// The most tiles that one call settles, so that no frame waits. A default cave takes up to eight
/// calls.
const MAX_TILES_SETTLED: usize = 4_000;
/// The eight directions, and then a zero step, which marks a tile where the search began.
const STEPS: [(i32, i32); 9] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1), (0, 0)];
const AT_A_TARGET: u8 = 8;
/// The bits of the first four steps.
const STRAIGHT_STEPS: u8 = 0b1111;
/// The cost of one straight step on the rim.
const TILE_COST: i32 = 100;
/// A tile that is nearer than this to a shunned tile costs more, and the more the nearer it is.
const SHUNNED_TILES: i32 = 3;
const SHUNNED_COST: i32 = 3 * TILE_COST;

/// Dijkstra's search outward from the targets. It goes only as far as it is asked about.
#[derive(Default)]
pub struct Pathfinder {
    targets: TrailTargets,
    /// For each tile that the search has reached, the index in `STEPS` of the step that reached it.
    came_by: StepGrid,
    frontier: BinaryHeap<Candidate>,
}

/// A tile of the map that waits to be settled. The cheapest is the greatest, and ties go by `x`,
/// then `y`, then the step. All four share one number, so that the heap is small and compares fast.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    const STEP_BITS: u32 = 4;
    /// No map is nearly as wide as this allows.
    const AXIS_BITS: u32 = 14;

    fn new(cost: i32, tile: Tile, step: u8) -> Self {
        let axes = (tile.x as u32) << Self::AXIS_BITS | tile.y as u32;
        let low_half = axes << Self::STEP_BITS | u32::from(step);
        Self(u64::from(!(cost as u32)) << 32 | u64::from(low_half))
    }

    fn cost(self) -> i32 {
        !(self.0 >> 32) as i32
    }

    fn tile(self) -> Tile {
        let axes = (self.0 as u32 >> Self::STEP_BITS) as i32;
        Tile::new(axes >> Self::AXIS_BITS, axes % (1 << Self::AXIS_BITS))
    }

    fn step(self) -> u8 {
        self.0 as u8 % (1 << Self::STEP_BITS)
    }
}

impl Pathfinder {
    /// Begins a new search if the targets have changed, and returns whether they have.
    pub fn aim_at(&mut self, targets: TrailTargets, map: &Map) -> bool {
        if targets == self.targets {
            return false;
        }
        self.came_by = StepGrid::covering(map);
        self.frontier.clear();
        for target in targets.all.iter().filter(|target| map.contains(target.place.tile())) {
            let cost = target.handicap_tiles * TILE_COST;
            self.frontier.push(Candidate::new(cost, target.place.tile(), AT_A_TARGET));
        }
        self.targets = targets;
        true
    }

    /// Continues the search. Returns true once the path from `start` is known, or is known not to
    /// exist. Otherwise call it again.
    pub fn search(&mut self, start: Tile, map: &Map, depth: &Depth) -> bool {
        if !map.contains(start) {
            return true;
        }
        let mut settled = 0;
        while !self.came_by.contains(start) && settled < MAX_TILES_SETTLED {
            let Some(candidate) = self.frontier.pop() else { return true };
            // A target that the search has reached from a better target starts no way of its own.
            if candidate.step() == AT_A_TARGET {
                self.came_by.insert(candidate.tile(), AT_A_TARGET);
                if self.came_by.get(candidate.tile()) != Some(AT_A_TARGET) {
                    continue;
                }
            }
            settled += 1;
            self.settle(candidate, map, depth);
        }
        settled < MAX_TILES_SETTLED
    }

    /// Adds the tile's new neighbours to the frontier.
    fn settle(&mut self, candidate: Candidate, map: &Map, depth: &Depth) {
        let tile = candidate.tile();
        // Each mask has a bit for each step. Masks spare the processor branches that it cannot
        // predict, and this loop is most of what a room of bots costs.
        let mut open = 0_u8;
        let mut reached = 0_u8;
        for (step, (dx, dy)) in (0..AT_A_TARGET).zip(STEPS) {
            let next = tile.offset(dx, dy);
            open |= u8::from(map.is_walkable(next)) << step;
            reached |= u8::from(self.came_by.contains(next)) << step;
        }
        // A diagonal step lies between two straight steps, and both of those must be open too.
        let straight = open & STRAIGHT_STEPS;
        let next_straight = straight >> 1 | straight << 3;
        let diagonal = open & (straight & next_straight) << 4;
        let mut new_steps = (straight | diagonal) & !reached;
        // On a target in rock, the search may leave only by a diagonal.
        if candidate.step() == AT_A_TARGET && !map.is_walkable(tile) {
            new_steps &= !STRAIGHT_STEPS;
        }
        if new_steps == 0 {
            return;
        }

        let depth_pct = depth.pct(tile.centre());
        // Tiles beside a wall cost a little more, so that the path keeps to the middle of a
        // passage.
        let walls = 4 - straight.count_ones() as i32;
        let nearness = |shunned: &Tile| {
            let distance_squared = (shunned.x - tile.x).pow(2) + (shunned.y - tile.y).pow(2);
            (SHUNNED_TILES.pow(2) - distance_squared).max(0)
        };
        let shunning = SHUNNED_COST * self.targets.shunned.iter().map(nearness).sum::<i32>();
        let straight_toll = TILE_COST + depth_pct * depth_pct / 16 + 30 * walls + shunning;
        while new_steps != 0 {
            let step = new_steps.trailing_zeros() as u8;
            new_steps &= new_steps - 1;
            let (dx, dy) = STEPS[usize::from(step)];
            let next = tile.offset(dx, dy);
            if depth_pct <= self.targets.deepest_pct
                || depth.pct(next.centre()) > self.targets.deepest_pct
            {
                let is_diagonal = step >= 4;
                let toll = if is_diagonal { straight_toll * 141 / 100 } else { straight_toll };
                // The first path to a tile is kept. That is nearly optimal, and much quicker than
                // relaxing edges.
                self.came_by.insert(next, step);
                self.frontier.push(Candidate::new(candidate.cost() + toll, next, step));
            }
        }
    }

    /// From `start` to the target, both included. Until the search has come so far, `start` alone.
    pub fn way(&self, start: Tile) -> impl Iterator<Item = Tile> {
        std::iter::successors(Some(start), |tile| {
            let step = self.came_by.get(*tile).filter(|&step| step != AT_A_TARGET)?;
            let (dx, dy) = STEPS[usize::from(step)];
            Some(tile.offset(-dx, -dy))
        })
    }

    /// The destination at which the path from `start` ends, and the number of steps to it.
    pub fn target_from(&self, start: Tile) -> Option<(TrailTarget, usize)> {
        let (steps, end) = self.way(start).enumerate().last()?;
        Some((*self.targets.all.iter().find(|target| target.place.tile() == end)?, steps))
    }
}
