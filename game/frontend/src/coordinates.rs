//! Conversions between the rules' integer coordinates and the world's pixels.

use glam::Vec2;
use gloam_rules::units::{SUBPIXELS_PER_PX, TILE_PX};
use gloam_rules::{Angle, Tile};

/// Converts a position of the rules to pixels.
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

/// No window shows more of the world than this, so everything on screen is within the radius that
/// the server sends.
pub const MAX_VIEW_PX: glam::Vec2 = glam::Vec2::new(1530.0, 720.0);

pub fn window_pixels_per_px(window: glam::Vec2) -> f32 {
    (window / MAX_VIEW_PX).max_element()
}

/// The menus and the HUD are designed for the first size, and their full layouts fit the second.
const ROOMY_LAYOUT: Vec2 = Vec2::new(1280.0, 720.0);
pub const FULL_LAYOUT: Vec2 = Vec2::new(980.0, 550.0);

/// The window's pixels to one point of the menus and the HUD, with text at 100%. It grows with the
/// window and the display's density, and shrinks only where the full layouts would not fit.
pub fn usual_scale(window: Vec2, density: f32) -> f32 {
    (window / ROOMY_LAYOUT).min_element().max(density).min((window / FULL_LAYOUT).min_element())
}
