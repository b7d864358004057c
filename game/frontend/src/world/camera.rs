//! Which part of the world the window shows.

use glam::{UVec2, Vec2};
use gloam_engine::View;
use gloam_rules::units::{SUBPIXELS_PER_PX, TILE_PX};
use gloam_rules::{Angle, Tile};

/// No window shows more of the world than this, so all that it shows has been sent.
pub const MAX_VIEW_PX: Vec2 = Vec2::new(1530.0, 720.0);

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub view: View,
    /// In the world's pixels.
    pub size: Vec2,
}

impl Camera {
    pub fn looking_at(centre: Vec2, window: UVec2) -> Self {
        let pixels_per_unit = (window.as_vec2() / MAX_VIEW_PX).max_element();
        let size = window.as_vec2() / pixels_per_unit;
        // On whole pixels, the ground does not shimmer as it scrolls.
        let origin = ((centre - size / 2.0) * pixels_per_unit).round() / pixels_per_unit;
        Self { view: View { origin, pixels_per_unit }, size }
    }

    pub fn centre(&self) -> Vec2 {
        self.view.origin + self.size / 2.0
    }

    /// Whether a point is in the window, or at most `margin` outside it.
    pub fn shows(&self, point: Vec2, margin: f32) -> bool {
        (point - self.centre()).abs().cmple(self.size / 2.0 + margin).all()
    }
}

/// A position of the rules, in pixels.
pub fn in_pixels(position: gloam_rules::Vec2) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32) / SUBPIXELS_PER_PX as f32
}

pub fn tile_at(point: Vec2) -> Tile {
    let tile = (point / TILE_PX as f32).floor();
    Tile::new(tile.x as i32, tile.y as i32)
}

pub fn direction_of(angle: Angle) -> Vec2 {
    Vec2::from_angle(f32::from(angle.0) / 256.0 * std::f32::consts::TAU)
}

/// The nearest angle of the rules, or none for a zero vector.
pub fn angle_of(direction: Vec2) -> Option<Angle> {
    let steps = direction.try_normalize()?.to_angle() / std::f32::consts::TAU * 256.0;
    Some(Angle::EAST.turned(steps.round() as i32))
}
