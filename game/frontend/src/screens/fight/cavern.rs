//! The dark hall in which a fight is staged. Of the round, only the clock and danger show through.

use egui::{Color32, Direction, Painter, Rect, Shape, pos2, vec2};

use crate::screens::components::glow;
use crate::screens::effects::scatter;
use crate::screens::theme::{DANGER, INK, SLATE, VIOLET};

/// The area of the clock and the danger meter, at the top centre of the window.
pub const HUD_SIZE: egui::Vec2 = vec2(300.0, 100.0);
const SPIKE_SPACING: f32 = 74.0;

/// Paints the hall. `lights` are the colours of the monsters on the left and on the right.
pub fn paint(painter: &Painter, window: Rect, horizon: f32, lights: [Color32; 2]) {
    let (air, floor) = window.split_top_bottom_at_y(horizon);
    let below_hud = air.with_min_y(air.top() + HUD_SIZE.y);
    painter.add(Shape::gradient_rect(below_hud, Direction::TopDown, [Color32::TRANSPARENT, SLATE]));
    for (light, along) in lights.into_iter().zip([0.2, 0.8]) {
        let haze = light.lerp_to_gamma(SLATE, 0.45).gamma_multiply(0.55);
        glow(painter, air.lerp_inside(vec2(along, 0.95)), air.size() * vec2(0.45, 0.8), haze);
    }
    let rock = |across: f32, shade: f32| {
        let light = lights[0].lerp_to_gamma(lights[1], across);
        SLATE.lerp_to_gamma(light, 0.14).lerp_to_gamma(INK, shade)
    };
    for (layer, tallest, shade) in [(0, 0.5, 0.15), (90, 0.27, 0.55)] {
        spikes(painter, air, layer, -tallest * air.height(), |across| rock(across, shade));
    }
    spikes(painter, air, 170, 0.42 * air.height(), |across| rock(across, 0.62));
    painter.add(Shape::gradient_rect(floor, Direction::TopDown, [rock(0.5, 0.55), INK]));
}

/// The storm closes in from the sides as `danger` rises from 0 to 1.
pub fn vignette(painter: &Painter, window: Rect, danger: f32) {
    if danger <= 0.0 {
        return;
    }
    let storm = VIOLET.lerp_to_gamma(DANGER, danger).gamma_multiply(0.3 + 0.4 * danger);
    let reach = window.width() * (0.08 + 0.22 * danger);
    let edges = [
        (window.with_max_x(window.left() + reach), Direction::LeftToRight),
        (window.with_min_x(window.right() - reach), Direction::RightToLeft),
    ];
    for (edge, inward) in edges {
        painter.add(Shape::gradient_rect(edge, inward, [storm, Color32::TRANSPARENT]));
    }
}

/// A row of rock that hangs from the top of `air`, or with a negative length stands on its bottom.
/// It is low in the middle, where there are words to read.
fn spikes(painter: &Painter, air: Rect, layer: u8, longest: f32, colour: impl Fn(f32) -> Color32) {
    let base = if longest > 0.0 { air.top() - 1.0 } else { air.bottom() + 1.0 };
    let count = (air.width() / SPIKE_SPACING).min(60.0) as u8;
    for spike in 0..=count {
        let [slip, length, girth] =
            [1, 3, 7].map(|factor: u8| scatter((layer + spike).wrapping_mul(factor)));
        let across = ((f32::from(spike) + slip - 0.5) / f32::from(count)).clamp(0.0, 1.0);
        let x = air.left() + air.width() * across;
        let outward = (x - air.center().x).abs() - HUD_SIZE.x / 2.0 - SPIKE_SPACING;
        if longest > 0.0 && outward < 0.0 {
            continue;
        }
        let length = longest * (0.35 + 0.65 * length) * (0.3 + outward.max(0.0) / 400.0).min(1.0);
        let half = 26.0 + 30.0 * girth;
        let outline =
            [(-1.0, 0.0), (-0.62, 0.5), (-0.12, 0.97), (0.08, 1.0), (0.5, 0.58), (1.0, 0.0)];
        let corners = outline.map(|(side, along)| pos2(x + half * side, base + length * along));
        painter.add(Shape::convex_polygon(corners.into(), colour(across), egui::Stroke::NONE));
    }
}
