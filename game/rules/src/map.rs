//! The ground that a round is played on.

mod cave;
mod flood;
mod grid;
mod step_grid;
#[cfg(test)]
mod tests;

use rand::seq::{SliceRandom, index};

pub use self::grid::Grid;
pub use self::step_grid::StepGrid;
use crate::biome::Biome;
use crate::chance::{SeededRng, seeded};
use crate::geometry::{Tile, Vec2};
use crate::taming::{CaveId, Content};
use crate::tuning::{MapTuning, Tuning};
use crate::units::TILE_SUBPIXELS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Rock,
    Floor,
    /// Blocks walking, but not projectiles or leaps. Only the arena has chasms.
    Chasm,
}

/// A tile's terrain and biome in one byte, since a step needs both and a server holds many maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ground(u8);

impl Ground {
    const TERRAIN_BITS: u8 = 2;

    fn new(terrain: Terrain, biome: Biome) -> Self {
        Self((biome as u8) << Self::TERRAIN_BITS | terrain as u8)
    }

    #[inline]
    fn terrain(self) -> Terrain {
        match self.0 % (1 << Self::TERRAIN_BITS) {
            0 => Terrain::Rock,
            1 => Terrain::Floor,
            _ => Terrain::Chasm,
        }
    }

    #[inline]
    fn biome(self) -> Biome {
        Biome::ALL[usize::from(self.0 >> Self::TERRAIN_BITS)]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    ground: Grid<Ground>,
    terrain_seed: u64,
    cave: Option<CaveId>,
}

impl Map {
    /// Generates the cave of a seed, with no character. All of its floor is connected, and rock
    /// surrounds it.
    pub fn generate(terrain_seed: u64, tuning: &Tuning) -> Self {
        Self::grow(terrain_seed, tuning, 0)
    }

    /// Generates a cave with a character, which a round on this map then has. Draw the character
    /// with [`Content::roll_cave`].
    pub fn with_character(
        terrain_seed: u64,
        cave: Option<CaveId>,
        tuning: &Tuning,
        content: &Content,
    ) -> Self {
        Self { cave, ..Self::grow(terrain_seed, tuning, content.cave(cave).flooded_pct) }
    }

    fn grow(terrain_seed: u64, tuning: &Tuning, flooded_pct: u8) -> Self {
        let mut rng = seeded(terrain_seed);
        let terrain = cave::grow(&tuning.map, &mut rng);
        let mut biomes = voronoi_biomes(&tuning.map, &mut rng);
        if flooded_pct > 0 {
            biomes = flood::flooded(&biomes, flooded_pct, &mut rng);
        }
        let ground = terrain.zip_with(&biomes, |&terrain, &biome| Ground::new(terrain, biome));
        Self { ground, terrain_seed, cave: None }
    }

    /// Builds a map from a function that gives each tile's ground.
    pub fn from_fn(width: i32, height: i32, ground: impl Fn(Tile) -> (Terrain, Biome)) -> Self {
        let ground = Grid::from_fn(width, height, |tile| {
            let (terrain, biome) = ground(tile);
            Ground::new(terrain, biome)
        });
        Self { ground, terrain_seed: 0, cave: None }
    }

    /// The seed from which the map was generated, or 0 if it was not generated.
    pub fn terrain_seed(&self) -> u64 {
        self.terrain_seed
    }

    /// The character with which the map was generated.
    pub fn cave(&self) -> Option<CaveId> {
        self.cave
    }

    pub fn width_tiles(&self) -> i32 {
        self.ground.width()
    }

    pub fn height_tiles(&self) -> i32 {
        self.ground.height()
    }

    /// Whether the tile lies on the map.
    pub fn contains(&self, tile: Tile) -> bool {
        self.ground.get(tile).is_some()
    }

    pub fn middle(&self) -> Vec2 {
        Vec2::new(self.width_tiles(), self.height_tiles()) * (TILE_SUBPIXELS / 2)
    }

    /// The terrain of a tile. Everything outside the map is rock.
    #[inline]
    pub fn terrain(&self, tile: Tile) -> Terrain {
        self.ground.get(tile).map_or(Terrain::Rock, |ground| ground.terrain())
    }

    /// Whether a body may stand on a tile. Both movement and placement use this test. A body always
    /// fits at the centre of a walkable tile.
    #[inline]
    pub fn is_walkable(&self, tile: Tile) -> bool {
        self.terrain(tile) == Terrain::Floor
    }

    /// The biome of a tile, which rock has too. A tile outside the map has the biome of the nearest
    /// edge.
    pub fn biome(&self, tile: Tile) -> Biome {
        let x = tile.x.clamp(0, self.width_tiles() - 1);
        let y = tile.y.clamp(0, self.height_tiles() - 1);
        self.ground.get(Tile::new(x, y)).map_or(Biome::Stone, |ground| ground.biome())
    }

    /// Every walkable tile, row by row.
    pub fn floor(&self) -> impl Iterator<Item = Tile> {
        self.ground.tiles().filter(|&tile| self.is_walkable(tile))
    }

    /// The walkable tile whose centre is closest to a point. Looks at the whole map.
    pub fn nearest_floor(&self, point: Vec2) -> Option<Tile> {
        self.floor().min_by_key(|tile| tile.centre().distance_squared(point))
    }

    /// The last point that something flying from `start` to `end` reaches before it meets rock.
    /// It is `end` if the way is clear.
    pub fn flight_end(&self, start: Vec2, end: Vec2) -> Vec2 {
        const PROBE_SUBPIXELS: i32 = TILE_SUBPIXELS / 10;
        let is_rock = |tile| self.terrain(tile) == Terrain::Rock;
        let probes = start.distance(end) / PROBE_SUBPIXELS + 1;
        let mut reached = start;
        for probe in 1..=probes {
            let next = start + (end - start).scaled(probe, probes);
            let from = reached.tile();
            let to = next.tile();
            // Two rocks that touch at a corner leave no gap.
            let pinched = is_rock(Tile::new(from.x, to.y)) && is_rock(Tile::new(to.x, from.y));
            if is_rock(to) || pinched {
                break;
            }
            reached = next;
        }
        reached
    }

    /// Whether no rock lies between two points.
    pub fn is_clear_between(&self, start: Vec2, end: Vec2) -> bool {
        self.flight_end(start, end) == end
    }
}

/// Gives each tile the biome of the nearest of a few random sites.
fn voronoi_biomes(tuning: &MapTuning, rng: &mut SeededRng) -> Grid<Biome> {
    let side = tuning.side_tiles;
    let mut biomes = Biome::ALL;
    biomes.shuffle(rng);
    let places = index::sample(rng, (side * side) as usize, tuning.biome_cells.into());
    let places = places.into_iter().map(|at| Tile::new(at as i32 % side, at as i32 / side));
    let sites: Vec<(Tile, Biome)> = places.zip(biomes).collect();
    Grid::from_fn(side, side, |tile| {
        let mut nearest = (i32::MAX, biomes[0]);
        for &(site, biome) in &sites {
            let dx = site.x - tile.x;
            let dy = site.y - tile.y;
            if dx * dx + dy * dy < nearest.0 {
                nearest = (dx * dx + dy * dy, biome);
            }
        }
        nearest.1
    })
}
