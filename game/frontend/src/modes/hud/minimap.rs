//! The round minimap and the large map, which show the ground that the player has been near.

use glam::{IVec2, UVec2, Vec2, vec2};
use gloam_engine::{Colour, Frame, Gpu, Image, OnGpu, Pass, Quad, Shader, Texture};
use gloam_rules::map::Grid;
use gloam_rules::units::TILE_PX;
use gloam_rules::{Map, Tile};

use super::{Hud, Layout, MARGIN};
use crate::art::palette::{AMBER, INK, PARCHMENT};
use crate::world::Land;

/// The colour of rock that has floor beside it. Deeper rock stays blank.
const WALL: [u8; 4] = [0, 0, 0, 128];

/// Where a map lies on the HUD, and which part of the world it shows.
#[derive(Clone, Copy)]
pub struct MapView {
    pub centre: Vec2,
    pub radius: f32,
    pixels_per_unit: f32,
    shown_centre_px: Vec2,
    shown_radius_px: f32,
}

impl MapView {
    /// The minimap, in the top right corner.
    pub fn corner(layout: &Layout, shown_centre_px: Vec2, shown_radius_px: f32) -> Self {
        let radius = 82.0;
        let centre = vec2(layout.size.x - MARGIN - radius - 6.0, MARGIN + radius + 6.0);
        Self { centre, radius, ..Self::spread(layout, shown_centre_px, shown_radius_px) }
    }

    /// The large map, in the middle of the window.
    pub fn spread(layout: &Layout, shown_centre_px: Vec2, shown_radius_px: f32) -> Self {
        let Layout { size, pixels_per_unit, .. } = *layout;
        let radius = size.min_element() / 2.0 - 110.0;
        Self { centre: size / 2.0, radius, pixels_per_unit, shown_centre_px, shown_radius_px }
    }

    pub fn shows(&self, point: Vec2) -> bool {
        point.distance(self.shown_centre_px) < self.shown_radius_px
    }

    /// Where a point of the world is on the HUD. A point beyond the map's range is put on its rim.
    pub fn place(&self, point: Vec2) -> Vec2 {
        let offset = (point - self.shown_centre_px) / self.shown_radius_px;
        self.centre + offset.clamp_length_max(1.0) * self.radius
    }

    /// The point of the world that a place on the HUD stands for.
    pub fn point_at(&self, place: Vec2) -> Vec2 {
        self.shown_centre_px + (place - self.centre) / self.radius * self.shown_radius_px
    }

    pub fn draw_rim(&self, hud: &mut Hud<'_, '_>) {
        hud.occupy(self.centre, Vec2::splat(self.radius * 2.0));
        let ring = |beyond: f32, colour| Quad::circle(self.centre, self.radius + beyond, colour);
        hud.canvas.add_behind(ring(8.0, INK).outline(10.0));
        hud.canvas
            .add_behind(ring(6.0, AMBER.shaded(0.9)).down_to(AMBER.shaded(0.36)).outline(2.6));
        for point in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let side = if point == Vec2::NEG_Y { 9.0 } else { 5.0 };
            hud.gem(self.centre + point * (self.radius + 4.5), side, AMBER);
        }
    }

    pub fn draw_viewer(&self, hud: &mut Hud<'_, '_>, position: Vec2, heading: Vec2) {
        hud.arrow(self.place(position), heading, 15.0, PARCHMENT);
    }
}

pub struct Minimap {
    explored: Image,
    is_revealed: Grid<bool>,
    revealed_around: Option<Tile>,
    /// The first and last texel of the rectangle that has changed since the last draw.
    changed: Option<(UVec2, UVec2)>,
    on_gpu: OnGpu<(Texture, Shader)>,
}

impl Minimap {
    pub fn new(map: &Map) -> Self {
        let explored = Image::clear(map.width_tiles() as u32, map.height_tiles() as u32);
        let is_revealed = Grid::filled(map.width_tiles(), map.height_tiles(), false);
        Self {
            explored,
            is_revealed,
            revealed_around: None,
            changed: None,
            on_gpu: OnGpu::default(),
        }
    }

    /// Shows the outline of all the floor, in these colours until it is explored.
    pub fn outline(&mut self, map: &Map, colour_of: impl Fn(Tile) -> Colour) {
        for tile in map.floor() {
            self.explored.set(tile.x as u32, tile.y as u32, opaque(colour_of(tile)));
        }
    }

    /// Takes over the GPU resources of an older minimap of the same map.
    pub fn inherit(&mut self, older: &mut Self) {
        self.on_gpu = std::mem::take(&mut older.on_gpu);
        self.changed = Some((UVec2::ZERO, self.explored.size() - 1));
    }

    pub fn reveal(&mut self, land: &Land, around: Tile, reach_tiles: i32) {
        if self.revealed_around.replace(around) == Some(around) {
            return;
        }
        let middle = IVec2::new(around.x, around.y);
        let on_map = |place: IVec2| place.max(IVec2::ZERO).as_uvec2().min(self.explored.size() - 1);
        let first = on_map(middle - reach_tiles);
        let last = on_map(middle + reach_tiles);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let place = UVec2::new(x, y).as_ivec2();
                let tile = Tile::new(place.x, place.y);
                if self.is_revealed.get(tile) == Some(&false)
                    && place.distance_squared(middle) <= reach_tiles * reach_tiles
                {
                    self.is_revealed.set(tile, true);
                    self.explored.set(x, y, texel(land, tile));
                }
            }
        }
        let (changed_first, changed_last) = self.changed.unwrap_or((first, last));
        self.changed = Some((changed_first.min(first), changed_last.max(last)));
    }

    /// Draws the ground. `calm` is the centre and radius of the circle that the storm has not
    /// reached.
    pub fn draw(&mut self, frame: &mut Frame<'_>, map_view: &MapView, calm: Option<(Vec2, f32)>) {
        let on_gpu = self.on_gpu.get_or_make(frame.gpu(), || prepare(frame.gpu(), &self.explored));
        let (texture, shader) = &*on_gpu;
        if let Some((first, last)) = self.changed.take() {
            let size = last - first + 1;
            let patch =
                Image::from_fn(size.x, size.y, |x, y| self.explored.get(first.x + x, first.y + y));
            frame.gpu().write(texture, first, &patch);
        }
        let tile = TILE_PX as f32;
        let (zone_centre, zone_radius) = calm.unwrap_or((Vec2::ZERO, 1e7));
        let uniforms = [
            map_view.shown_centre_px / tile,
            zone_centre / tile,
            self.explored.size().as_vec2(),
            vec2(map_view.shown_radius_px, zone_radius) / tile,
        ];
        let scale = map_view.pixels_per_unit;
        let corner = ((map_view.centre - map_view.radius) * scale).round().as_uvec2();
        let size = UVec2::splat((map_view.radius * 2.0 * scale).ceil() as u32);
        frame.fill(
            shader,
            &uniforms,
            Pass { region: Some((corner, size)), textures: &[texture], ..Pass::default() },
        );
    }
}

fn prepare(gpu: &Gpu, explored: &Image) -> (Texture, Shader) {
    let shader = Shader::blended(gpu, include_str!("../../../../../shaders/minimap.wgsl"), 1);
    (gpu.upload(explored), shader)
}

fn texel(land: &Land, tile: Tile) -> [u8; 4] {
    if !land.map.is_walkable(tile) {
        let mut around = (0..9).map(|i| tile.offset(i % 3 - 1, i / 3 - 1));
        return if around.any(|tile| land.map.is_walkable(tile)) { WALL } else { [0; 4] };
    }
    opaque(land.minimap_colour(tile))
}

fn opaque(colour: Colour) -> [u8; 4] {
    colour.0.map(|channel| (channel * 255.0).round() as u8)
}

#[cfg(test)]
mod tests {
    use gloam_rules::map::Terrain;
    use gloam_rules::{Biome, Tuning};

    use super::*;

    #[test]
    fn it_fills_in_six_tiles_around_the_path() {
        let map = Map::from_fn(40, 40, |_| (Terrain::Floor, Biome::Stone));
        let mut minimap = Minimap::new(&map);
        let land = Land::cave(map.into());
        for x in 0..=10 {
            minimap.reveal(&land, Tile::new(x, 20), Tuning::default().view.minimap_reveal_tiles);
        }
        let is_known = |x, y| minimap.explored.get(x, y)[3] > 0;
        assert!(is_known(0, 14) && is_known(5, 26) && is_known(16, 20));
        assert!(!is_known(0, 13) && !is_known(5, 27) && !is_known(17, 20) && !is_known(15, 25));
    }
}
