//! Grows a cave by diffusion-limited aggregation.
//!
//! Walkers start anywhere in the rock and wander until they touch floor, where they dig. Both
//! digging and smoothing only add floor beside floor, so the cave is connected by construction.

use rand::RngExt;

use super::{Grid, Terrain};
use crate::chance::SeededRng;
use crate::geometry::{Angle, Tile};
use crate::tuning::MapTuning;

/// The width of the rock around the edge of the map, which is never dug.
const BORDER_TILES: i32 = 2;
/// A walker digs a square of this side, so that no passage is a single tile wide.
const BRUSH_TILES: i32 = 2;
/// The side of the blocks by which walkers judge how far they are from any floor.
const BLOCK_TILES: i32 = 4;
/// The farthest that a block looks for floor, in blocks.
const HORIZON_BLOCKS: i32 = 8;
/// A walker that has found no floor after this many strides is abandoned.
const MAX_STRIDES: u32 = 4096;
/// Smoothing turns rock to floor if this many of its eight neighbours are floor. With five or
/// more, one of them shares an edge with it.
const SMOOTHING_NEIGHBOURS: usize = 5;

pub(super) fn grow(tuning: &MapTuning, rng: &mut SeededRng) -> Grid<Terrain> {
    let side = tuning.side_tiles;
    let mut cave = Cave::solid(side);
    cave.dig(Tile::new(side / 2, side / 2));
    let wanted_tiles = side * side * tuning.grown_floor_pct / 100;
    // The loop allows one walker for each tile, which is far more than any map needs.
    for _ in 0..side * side {
        if cave.floor_tiles >= wanted_tiles {
            break;
        }
        cave.release_walker(rng);
    }
    cave.dig_ring(side * tuning.ring_radius_pct / 100, rng.clone().random());
    for _ in 0..tuning.smoothing_passes {
        cave.smooth();
    }
    cave.terrain
}

struct Cave {
    terrain: Grid<Terrain>,
    floor_tiles: i32,
    /// For each block, how many blocks away the nearest floor is. A walker far from all floor
    /// takes one long stride in place of thousands of steps.
    blocks_to_floor: Grid<i32>,
}

impl Cave {
    fn solid(side: i32) -> Self {
        let blocks = side / BLOCK_TILES + 1;
        Self {
            terrain: Grid::filled(side, side, Terrain::Rock),
            floor_tiles: 0,
            blocks_to_floor: Grid::filled(blocks, blocks, HORIZON_BLOCKS),
        }
    }

    fn release_walker(&mut self, rng: &mut SeededRng) {
        let first = BORDER_TILES;
        let last = self.terrain.width() - BORDER_TILES - BRUSH_TILES;
        let mut walker = Tile::new(rng.random_range(first..=last), rng.random_range(first..=last));
        if self.touches_floor(walker) {
            return;
        }
        for _ in 0..MAX_STRIDES {
            let blocks = self.blocks_to_floor.get(block_of(walker)).copied().unwrap_or(0);
            let stride = ((blocks - 1) * BLOCK_TILES - BRUSH_TILES).max(1);
            let (dx, dy) = [(1, 0), (0, 1), (-1, 0), (0, -1)][usize::from(rng.random::<u8>() % 4)];
            walker.x = (walker.x + dx * stride).clamp(first, last);
            walker.y = (walker.y + dy * stride).clamp(first, last);
            if blocks <= 2 && self.touches_floor(walker) {
                self.dig(walker);
                return;
            }
        }
    }

    /// Digs a winding passage around the middle. Without it, the cave's branches meet only at the
    /// deepest point.
    fn dig_ring(&mut self, radius_tiles: i32, phases: [u8; 3]) {
        const BENDS: [(i32, i32); 3] = [(5, 7), (14, 5), (37, 3)];
        let middle = self.terrain.width() / 2;
        let on_map =
            |at: i32| (middle + at).clamp(BORDER_TILES, 2 * middle - BORDER_TILES - BRUSH_TILES);
        let waypoint = |turn: i32| {
            let swing = |((bends, pct), phase)| {
                Angle(phase).turned(turn * bends).vector(pct * radius_tiles).x
            };
            let radius = radius_tiles + BENDS.into_iter().zip(phases).map(swing).sum::<i32>() / 100;
            let offset = Angle::EAST.turned(turn).vector(radius);
            Tile::new(on_map(offset.x), on_map(offset.y))
        };
        let mut at = waypoint(0);
        let mut ring = Vec::new();
        for next in (1..=256).map(waypoint) {
            while at != next {
                let dx = next.x - at.x;
                let dy = next.y - at.y;
                at = if dx.abs() > dy.abs() {
                    at.offset(dx.signum(), 0)
                } else {
                    at.offset(0, dy.signum())
                };
                ring.push(at);
            }
        }
        if ring.iter().any(|&tile| self.is_floor(tile)) {
            ring.into_iter().for_each(|tile| self.dig(tile));
        }
    }

    /// Whether the brush, with its top left on `corner`, shares an edge with floor.
    fn touches_floor(&self, corner: Tile) -> bool {
        (0..BRUSH_TILES).any(|along| {
            self.is_floor(corner.offset(along, -1))
                || self.is_floor(corner.offset(along, BRUSH_TILES))
                || self.is_floor(corner.offset(-1, along))
                || self.is_floor(corner.offset(BRUSH_TILES, along))
        })
    }

    fn dig(&mut self, corner: Tile) {
        for dy in 0..BRUSH_TILES {
            for dx in 0..BRUSH_TILES {
                let tile = corner.offset(dx, dy);
                self.floor_tiles += i32::from(!self.is_floor(tile));
                self.terrain.set(tile, Terrain::Floor);
                self.note_floor_in(block_of(tile));
            }
        }
    }

    fn note_floor_in(&mut self, block: Tile) {
        if self.blocks_to_floor.get(block) == Some(&0) {
            return;
        }
        for dy in 1 - HORIZON_BLOCKS..HORIZON_BLOCKS {
            for dx in 1 - HORIZON_BLOCKS..HORIZON_BLOCKS {
                if let Some(blocks) = self.blocks_to_floor.get_mut(block.offset(dx, dy)) {
                    *blocks = dx.abs().max(dy.abs()).min(*blocks);
                }
            }
        }
    }

    fn smooth(&mut self) {
        const AROUND: [(i32, i32); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let side = self.terrain.width();
        self.terrain = Grid::from_fn(side, side, |tile| {
            let floor_around =
                || AROUND.iter().filter(|&&(dx, dy)| self.is_floor(tile.offset(dx, dy))).count();
            if self.is_floor(tile) || floor_around() >= SMOOTHING_NEIGHBOURS {
                Terrain::Floor
            } else {
                Terrain::Rock
            }
        });
    }

    #[inline]
    fn is_floor(&self, tile: Tile) -> bool {
        self.terrain.get(tile) == Some(&Terrain::Floor)
    }
}

fn block_of(tile: Tile) -> Tile {
    Tile::new(tile.x / BLOCK_TILES, tile.y / BLOCK_TILES)
}
