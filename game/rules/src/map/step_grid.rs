//! Records the step by which a search came to each tile, in little memory.

use super::{Grid, Map};
use crate::geometry::Tile;

const BLOCK_SIDE_TILES: usize = 16;
/// Each byte holds two tiles. Four bits are 0 for no step, and otherwise the step plus 1.
type Block = [u8; BLOCK_SIDE_TILES * BLOCK_SIDE_TILES / 2];

/// A number from 0 to 14 for each tile of a map that a search has reached.
///
/// Every bot keeps one such grid, so a block of tiles takes memory only once it is written to.
pub struct StepGrid {
    blocks: Grid<Option<Box<Block>>>,
}

impl Default for StepGrid {
    /// Covers no tile.
    fn default() -> Self {
        Self { blocks: Grid::filled(0, 0, None) }
    }
}

impl StepGrid {
    /// Covers the map, and has no step yet.
    pub fn covering(map: &Map) -> Self {
        let last = block_of(Tile::new(map.width_tiles() - 1, map.height_tiles() - 1));
        Self { blocks: Grid::filled(last.x + 1, last.y + 1, None) }
    }

    #[inline]
    pub fn get(&self, tile: Tile) -> Option<u8> {
        let block = self.blocks.get(block_of(tile))?.as_ref()?;
        let (byte, shift) = place_in_block(tile);
        (block[byte] >> shift & 0xf).checked_sub(1)
    }

    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        self.get(tile).is_some()
    }

    /// Records the step to a tile of the map, unless the tile has a step already. Returns whether
    /// the step was recorded.
    #[inline]
    pub fn insert(&mut self, tile: Tile, step: u8) -> bool {
        debug_assert!(step < 0xf);
        let Some(block) = self.blocks.get_mut(block_of(tile)) else { return false };
        let block = block.get_or_insert_with(|| Box::new([0; size_of::<Block>()]));
        let (byte, shift) = place_in_block(tile);
        let is_new = block[byte] >> shift & 0xf == 0;
        if is_new {
            block[byte] |= (step + 1) << shift;
        }
        is_new
    }
}

#[inline]
fn block_of(tile: Tile) -> Tile {
    const SHIFT: u32 = BLOCK_SIDE_TILES.ilog2();
    Tile::new(tile.x >> SHIFT, tile.y >> SHIFT)
}

/// Returns the index of the tile's byte, and the lowest of its four bits there.
#[inline]
fn place_in_block(tile: Tile) -> (usize, usize) {
    let column = tile.x as usize % BLOCK_SIDE_TILES;
    let row = tile.y as usize % BLOCK_SIDE_TILES;
    ((row * BLOCK_SIDE_TILES + column) / 2, column % 2 * 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Biome;
    use crate::map::Terrain;

    #[test]
    fn each_tile_keeps_its_first_step() {
        let map = Map::from_fn(37, 21, |_| (Terrain::Floor, Biome::Stone));
        let step_to = |tile: Tile| ((tile.x * 7 + tile.y) % 15) as u8;
        let mut grid = StepGrid::covering(&map);
        for tile in map.floor() {
            assert_eq!(grid.get(tile), None);
            assert!(grid.insert(tile, step_to(tile)));
            assert!(!grid.insert(tile, 14));
        }
        assert!(map.floor().all(|tile| grid.get(tile) == Some(step_to(tile))));
        assert!(!grid.insert(Tile::new(-1, 0), 0));
        assert_eq!(grid.get(Tile::new(-1, 0)), None);
    }
}
