//! Turns part of a cave's ground to shallows.

use rand::RngExt;

use super::Grid;
use crate::biome::Biome;
use crate::chance::SeededRng;
use crate::geometry::Tile;

/// A pool is about this wide, so that a player sees its shore and can choose to go round.
const POOL_TILES: i32 = 8;

#[derive(Clone, Copy)]
struct Site {
    tile: Tile,
    is_flooded: bool,
}

/// Floods a share of some small Voronoi cells. Their sites lie one in each square of a grid, so
/// only nine are near any tile.
pub(super) fn flooded(biomes: &Grid<Biome>, share_pct: u8, rng: &mut SeededRng) -> Grid<Biome> {
    let squares = biomes.width() / POOL_TILES + 1;
    let sites = Grid::from_fn(squares, squares, |square| {
        let x = square.x * POOL_TILES + rng.random_range(0..POOL_TILES);
        let y = square.y * POOL_TILES + rng.random_range(0..POOL_TILES);
        Site { tile: Tile::new(x, y), is_flooded: rng.random_range(0..100) < share_pct }
    });
    let pools = Grid::from_fn(biomes.width(), biomes.height(), |tile| {
        let square = Tile::new(tile.x / POOL_TILES, tile.y / POOL_TILES);
        let near = (0..9).filter_map(|at| sites.get(square.offset(at % 3 - 1, at / 3 - 1)));
        let nearest = near.min_by_key(|site| site.tile.centre().distance_squared(tile.centre()));
        nearest.is_some_and(|site| site.is_flooded)
    });
    biomes.zip_with(&pools, |&dry, &is_pool| if is_pool { Biome::Shallows } else { dry })
}
