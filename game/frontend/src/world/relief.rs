//! Turns square tiles into a winding cliff line.
//!
//! The cliff only ever retreats into its tiles, so rock is never drawn where a body can be. The
//! terrain shader fills the ground that this frees with rubble.

use glam::Vec2;
use gloam_rules::Map;
use gloam_rules::map::Terrain;
use gloam_rules::units::TILE_PX;

use crate::art::place_rng::noise;
use crate::coordinates::tile_at;

const TILE: f32 = TILE_PX as f32;
/// Distances are stored in a byte, and are clamped to this range.
const RANGE_PX: f32 = 64.0;
/// On average a straight cliff retreats by half of this, which lets it curve through a corner.
const RETREAT_PX: f32 = 44.0;
/// The edge of a chasm wanders by this much.
const CRUMBLE_PX: f32 = 20.0;

/// Signed distances: how many pixels a point lies inside each kind of terrain. A negative distance
/// is outside.
#[derive(Clone, Copy, Debug)]
pub struct Relief {
    pub cliff: f32,
    pub rock_tiles: f32,
    pub chasm: f32,
}

impl Relief {
    pub fn at(map: &Map, point: Vec2) -> Self {
        let around = Neighbourhood::of(map, point);
        let rock_tiles = around.depth_in(Terrain::Rock);
        let mut cliff = rock_tiles;
        if rock_tiles > -RANGE_PX {
            let wander = noise(point / 83.0) * 0.65 + noise(point / 31.0) * 0.35;
            let blurred = (around.blurred(Terrain::Rock) - 0.5) * TILE * 1.3;
            let curve = blurred - wander * RETREAT_PX;
            // Blurring would wear a thin wall away altogether, so it keeps a core.
            let core = rock_tiles - 14.0 - wander * 20.0;
            cliff = curve.max(core).min(rock_tiles - 1.0);
        }
        let mut chasm = around.depth_in(Terrain::Chasm);
        if chasm > -RANGE_PX {
            let rounded = (around.blurred(Terrain::Chasm) - 0.5) * TILE * 1.3;
            chasm = chasm.min(rounded + 8.0) + 4.0 - noise(point / 37.0) * CRUMBLE_PX;
        }
        Self { cliff, rock_tiles, chasm }
    }

    /// Packs the distances into a texel, as the shaders read them.
    pub fn texel(self) -> [u8; 4] {
        let byte = |depth: f32| ((depth / RANGE_PX * 0.5 + 0.5) * 255.0).round() as u8;
        [byte(self.cliff), byte(self.rock_tiles), byte(self.chasm), 255]
    }
}

/// The nine tiles around a point, each with the offset from its centre to the point.
struct Neighbourhood([(Terrain, Vec2); 9]);

impl Neighbourhood {
    const MIDDLE: usize = 4;

    fn of(map: &Map, point: Vec2) -> Self {
        let middle = tile_at(point);
        Self(std::array::from_fn(|i| {
            let tile = middle.offset(i as i32 % 3 - 1, i as i32 / 3 - 1);
            (map.terrain(tile), point - (Vec2::new(tile.x as f32, tile.y as f32) + 0.5) * TILE)
        }))
    }

    fn depth_in(&self, kind: Terrain) -> f32 {
        let inside = self.0[Self::MIDDLE].0 == kind;
        let mut distance = RANGE_PX;
        for (terrain, offset) in self.0 {
            if (terrain == kind) != inside {
                distance = distance.min((offset.abs() - TILE / 2.0).max(Vec2::ZERO).length());
            }
        }
        if inside { distance } else { -distance }
    }

    /// The share of `kind` nearby, weighted by a quadratic B-spline.
    fn blurred(&self, kind: Terrain) -> f32 {
        let weight = |offset: f32| match offset.abs() / TILE {
            near @ ..0.5 => 0.75 - near * near,
            far => 0.5 * (1.5 - far) * (1.5 - far),
        };
        let of_kind = self.0.iter().filter(|(terrain, _)| *terrain == kind);
        of_kind.map(|(_, offset)| weight(offset.x) * weight(offset.y)).sum()
    }
}

#[cfg(test)]
mod tests {
    use gloam_rules::Tuning;

    use super::*;
    use crate::art::place_rng::PlaceRng;

    #[test]
    fn the_cliff_stays_off_the_floor_and_close_to_it() {
        let map = Map::generate(7, &Tuning::default().with_map_tiles(48).unwrap());
        let mut rng = PlaceRng::new(1);
        for _ in 0..100_000 {
            let point = rng.in_unit_square() * 48.0 * TILE;
            let relief = Relief::at(&map, point);
            assert!(relief.cliff <= 0.0 || !map.is_walkable(tile_at(point)), "rock at {point}");
            assert!(relief.cliff > 0.0 || relief.rock_tiles < 45.0, "bare wall at {point}");
        }
    }
}
