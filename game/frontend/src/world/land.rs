//! A map, and the visual style of each of its tiles.

use std::sync::Arc;

use gloam_engine::Colour;
use gloam_rules::{Biome, Map, Tile};

use super::biomes::{BiomeStyle, EMBER_BASE, FROST_BASE, MIDFIELD, style_of};

#[derive(Clone)]
pub struct Land {
    pub map: Arc<Map>,
    is_arena: bool,
}

impl Land {
    pub fn cave(map: Arc<Map>) -> Self {
        Self { map, is_arena: false }
    }

    /// In the arena each team's base has its own look, so that a player knows whose half they are
    /// in.
    pub fn arena(map: Arc<Map>) -> Self {
        Self { map, is_arena: true }
    }

    pub(super) fn style(&self, tile: Tile) -> &'static BiomeStyle {
        match self.map.biome(tile) {
            biome if !self.is_arena => style_of(biome),
            Biome::Metal if tile.x < self.map.width_tiles() / 2 => &EMBER_BASE,
            Biome::Metal => &FROST_BASE,
            _ => &MIDFIELD,
        }
    }

    /// The colour of a tile on the minimap.
    pub fn minimap_colour(&self, tile: Tile) -> Colour {
        self.style(tile).paint.ground_high.mix(Colour::WHITE, 0.15)
    }
}
