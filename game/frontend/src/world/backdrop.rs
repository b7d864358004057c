//! The corner of a cave that lies behind the menus.

use std::sync::Arc;

use glam::{Vec2, vec2};
use gloam_engine::Frame;
use gloam_rules::map::Terrain;
use gloam_rules::units::TILE_PX;
use gloam_rules::{Biome, Map, Tile};

use crate::art::tamer::{Tamer, TamerLook};
use crate::world::avatar::Avatar;
use crate::world::camera::Camera;
use crate::world::{Land, Weather, World, WorldParams};

const PLAN: [&str; 13] = [
    "######################",
    "######################",
    "#####..####...########",
    "###.....##.......#####",
    "##.................###",
    "...............#....##",
    "..............##......",
    "###...................",
    "##......##..........##",
    "####...####....##..###",
    "############..########",
    "############..########",
    "######################",
];
const MIDDLE_PX: Vec2 = vec2(11.0 * TILE_PX as f32, 6.3 * TILE_PX as f32);

pub struct Backdrop {
    land: Land,
}

impl Backdrop {
    /// Builds a backdrop whose left half has the first biome, and whose right half has the second.
    pub fn new(biomes: [Biome; 2]) -> Self {
        let ground = |tile: Tile| {
            let is_rock = PLAN[tile.y as usize].as_bytes()[tile.x as usize] == b'#';
            (if is_rock { Terrain::Rock } else { Terrain::Floor }, biomes[usize::from(tile.x > 11)])
        };
        let map = Map::from_fn(PLAN[0].len() as i32, PLAN.len() as i32, ground);
        Self { land: Land::cave(Arc::new(map)) }
    }

    pub fn draw(&self, frame: &mut Frame<'_>, world: &mut World, seconds: f32) {
        let drift = vec2((seconds * 0.07).sin() * 40.0, (seconds * 0.05).sin() * 20.0);
        let traveller = Avatar {
            position: MIDDLE_PX + vec2(-400.0, 70.0),
            velocity_px_per_s: Vec2::ZERO,
            facing: Vec2::X,
            tamer: Tamer { look: TamerLook::PLAIN, uniform: None },
            opacity: 1.0,
        };
        let camera = Camera::looking_at(MIDDLE_PX + drift, frame.size());
        let params = WorldParams {
            text_scale: 1.0,
            land: &self.land,
            camera,
            seconds,
            lantern: traveller.position,
            lantern_light: TamerLook::PLAIN.lantern.light(),
            weather: Weather::FAIR,
        };
        world.now_s = seconds;
        world.draw(frame, &params, |painter| {
            traveller.draw(painter);
            traveller.draw_lantern(painter, true);
        });
    }
}
