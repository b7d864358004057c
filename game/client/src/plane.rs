//! Arithmetic on points of the screen's world, in pixels.

use gloam_rules::Vec2;
use gloam_rules::units::SUBPIXELS_PER_PX;

pub type PointPx = [f32; 2];

pub(crate) fn in_px(exact: Vec2) -> PointPx {
    [exact.x, exact.y].map(|subpixels| subpixels as f32 / SUBPIXELS_PER_PX as f32)
}

pub(crate) fn in_subpixels(point: PointPx) -> Vec2 {
    let [x, y] = point.map(|px| (px * SUBPIXELS_PER_PX as f32) as i32);
    Vec2::new(x, y)
}

pub(crate) fn plus(one: PointPx, other: PointPx) -> PointPx {
    [one[0] + other[0], one[1] + other[1]]
}

pub(crate) fn minus(one: PointPx, other: PointPx) -> PointPx {
    [one[0] - other[0], one[1] - other[1]]
}

pub(crate) fn times(vector: PointPx, factor: f32) -> PointPx {
    vector.map(|part| part * factor)
}

pub(crate) fn dot(one: PointPx, other: PointPx) -> f32 {
    one[0] * other[0] + one[1] * other[1]
}

pub(crate) fn length(vector: PointPx) -> f32 {
    vector[0].hypot(vector[1])
}

pub fn distance_px(from: PointPx, to: PointPx) -> f32 {
    length(minus(to, from))
}

/// The point that is `share` of the way from `from` to `to`.
pub fn between(from: PointPx, to: PointPx, share: f32) -> PointPx {
    plus(from, times(minus(to, from), share))
}

/// `vector`, shortened to `most_px` if it is longer.
pub(crate) fn at_most(vector: PointPx, most_px: f32) -> PointPx {
    let length_px = length(vector);
    if length_px > most_px { times(vector, most_px / length_px) } else { vector }
}
