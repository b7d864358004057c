//! Random numbers that are seeded by a position, so that scenery looks the same whenever it is
//! drawn.

use glam::{IVec2, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub struct PlaceRng(Pcg32);

impl PlaceRng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// The generator for a grid position. Different values of `purpose` give unrelated numbers for
    /// the same position.
    pub fn at(place: IVec2, purpose: u8) -> Self {
        let [x, y] = place.to_array().map(|part| u64::from(part as u32));
        Self::new((x << 32 | y) ^ u64::from(purpose) << 56)
    }

    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A random number from `-reach` to `reach`.
    pub fn spread(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn in_unit_square(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }
}

/// Smooth noise from 0 to 1, with features of size 1.
pub fn noise(point: Vec2) -> f32 {
    let corner = point.floor();
    let within = point - corner;
    let within = within * within * (3.0 - 2.0 * within);
    let at = |x, y| PlaceRng::at(corner.as_ivec2() + IVec2::new(x, y), 0).unit();
    let row = |y| at(0, y) * (1.0 - within.x) + at(1, y) * within.x;
    row(0) * (1.0 - within.y) + row(1) * within.y
}
