//! Shapes that egui lacks.

use std::f32::consts::FRAC_PI_2;

use egui::{Color32, Mesh, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::INK;

/// A rounded rectangle whose colour changes from top to bottom. Its edge needs a stroke over it.
pub fn shaded(rect: Rect, rounding: f32, [top, bottom]: [Color32; 2]) -> Shape {
    let mut mesh = Mesh::default();
    for (point, _) in outline(rect, rounding) {
        let down = (point.y - rect.top()) / rect.height().max(1.0);
        mesh.colored_vertex(point, top.lerp_to_gamma(bottom, down.clamp(0.0, 1.0)));
    }
    (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
    mesh.into()
}

/// A panel's shadow. It is only a ring, so that a software renderer does not fill the whole panel
/// twice.
pub fn shadow(rect: Rect, rounding: f32) -> Shape {
    let mut mesh = Mesh::default();
    for (point, outward) in outline(rect, rounding) {
        mesh.colored_vertex(point, Color32::from_black_alpha(110));
        mesh.colored_vertex(point + outward * 12.0 + vec2(0.0, 4.0), Color32::TRANSPARENT);
    }
    let count = mesh.vertices.len() as u32;
    (0..count).for_each(|first| mesh.add_triangle(first, (first + 1) % count, (first + 2) % count));
    mesh.into()
}

/// Points around a rounded rectangle, each with the direction that leads out of it.
fn outline(rect: Rect, rounding: f32) -> impl Iterator<Item = (Pos2, Vec2)> {
    const STEPS: u8 = 5;
    let rounding = rounding.min(rect.size().min_elem() / 2.0);
    let inner = rect.shrink(rounding);
    let corners = [inner.right_bottom(), inner.left_bottom(), inner.left_top(), inner.right_top()];
    (0u8..).zip(corners).flat_map(move |(quarter, corner)| {
        (0..=STEPS).map(move |step| {
            let outward =
                Vec2::angled((f32::from(quarter) + f32::from(step) / f32::from(STEPS)) * FRAC_PI_2);
            (corner + outward * rounding, outward)
        })
    })
}

pub fn gem(centre: Pos2, radius: f32, colour: Color32) -> Shape {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT]
        .map(|direction| centre + direction * radius);
    Shape::convex_polygon(corners.into(), colour, Stroke::new(1.5, INK))
}
