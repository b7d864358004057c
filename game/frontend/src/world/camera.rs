//! Which part of the world the window shows.

use glam::{UVec2, Vec2, Vec2Swizzles};
use gloam_engine::ViewTransform;

use crate::coordinates::window_pixels_per_px;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub view: ViewTransform,
    /// The size of the view, in the world's pixels.
    pub size: Vec2,
}

impl Camera {
    pub fn looking_at(centre: Vec2, window: UVec2) -> Self {
        let pixels_per_unit = window_pixels_per_px(window.as_vec2());
        let size = window.as_vec2() / pixels_per_unit;
        // The origin is rounded to whole pixels, so that the ground does not shimmer as it scrolls.
        let origin = ((centre - size / 2.0) * pixels_per_unit).round() / pixels_per_unit;
        Self { view: ViewTransform { origin, pixels_per_unit }, size }
    }

    pub fn centre(&self) -> Vec2 {
        self.view.origin + self.size / 2.0
    }

    /// The corner and size of a rectangle of the window's pixels that covers everything outside a
    /// circle. Returns `None` if the circle covers the whole window.
    pub fn pixels_beyond(
        &self,
        centre: Vec2,
        radius: f32,
        window: UVec2,
    ) -> Option<(UVec2, UVec2)> {
        let centre = self.view.to_pixels(centre);
        let radius = radius.max(0.0) * self.view.pixels_per_unit;
        let size = window.as_vec2();
        let farthest = centre.abs().max((size - centre).abs());
        if farthest.length() < radius {
            return None;
        }
        // Within this distance of the centre, whole columns and whole rows are inside the circle.
        let inside = (radius * radius - (farthest * farthest).yx()).max(Vec2::ZERO).map(f32::sqrt);
        let low = centre - inside;
        let high = centre + inside;
        let first =
            Vec2::select(low.cmple(Vec2::ZERO), high, Vec2::ZERO).clamp(Vec2::ZERO, size - 1.0);
        let last = Vec2::select(high.cmpge(size), low, size).max(first + 1.0).min(size);
        Some((first.as_uvec2(), last.ceil().as_uvec2() - first.as_uvec2()))
    }

    /// Whether a point is in the window, or at most `margin` outside it.
    pub fn shows(&self, point: Vec2, margin: f32) -> bool {
        (point - self.centre()).abs().cmple(self.size / 2.0 + margin).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::place_rng::PlaceRng;

    #[test]
    fn the_box_beyond_a_circle_misses_no_pixel_and_is_often_small() {
        let window = UVec2::new(64, 36);
        let mut rng = PlaceRng::new(1);
        let mut small_boxes = 0;
        let camera = Camera::looking_at(Vec2::ZERO, window);
        for _ in 0..500 {
            let centre = (rng.in_unit_square() - 0.5) * 5000.0;
            let radius = centre.length() + rng.spread(900.0);
            let (first, size) = camera.pixels_beyond(centre, radius, window).unwrap_or_default();
            assert!((first + size).cmple(window).all());
            small_boxes += u32::from((1..64 * 18).contains(&size.element_product()));
            for pixel in (0..64 * 36).map(|i| UVec2::new(i % 64, i / 64)) {
                let point = camera.view.from_pixels(pixel.as_vec2() + 0.5);
                let is_boxed = pixel.cmpge(first).all() && pixel.cmplt(first + size).all();
                assert!(
                    is_boxed || point.distance(centre) <= radius,
                    "{pixel} of {centre}, {radius}"
                );
            }
        }
        assert!(small_boxes > 50, "{small_boxes}");
    }
}
