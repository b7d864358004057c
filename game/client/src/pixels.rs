//! Positions in pixels. The rules count in whole subpixels, and what is drawn is in `f32` pixels.

use glam::Vec2;
use gloam_rules::units::SUBPIXELS_PER_PX;

/// A position in pixels, as this crate's public types have it.
pub type PointPx = [f32; 2];

pub fn distance_px(from: PointPx, to: PointPx) -> f32 {
    length(Vec2::from(to) - Vec2::from(from))
}

/// The point that lies `share` of the way from `from` to `to`.
pub fn between(from: PointPx, to: PointPx, share: f32) -> PointPx {
    Vec2::from(from).lerp_monotonic(to.into(), share).into()
}

pub(crate) fn in_px(subpixels: gloam_rules::Vec2) -> Vec2 {
    Vec2::new(subpixels.x as f32, subpixels.y as f32) / SUBPIXELS_PER_PX as f32
}

pub(crate) fn in_subpixels(px: Vec2) -> gloam_rules::Vec2 {
    let subpixels = px * SUBPIXELS_PER_PX as f32;
    gloam_rules::Vec2::new(subpixels.x as i32, subpixels.y as i32)
}

/// A vector's length. [`Vec2::length`] rounds differently, which would change the lab's figures.
pub(crate) fn length(vector: Vec2) -> f32 {
    vector.x.hypot(vector.y)
}

/// Shortens `vector` to `max_length` if it is longer.
pub(crate) fn clamp_length(vector: Vec2, max_length: f32) -> Vec2 {
    let length = length(vector);
    if length > max_length { vector * (max_length / length) } else { vector }
}
