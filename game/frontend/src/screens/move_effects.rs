//! The animations of moves that have an effect besides damage. Progress runs from 0 to 1.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, vec2};

use super::components::glow;
use super::effects::{scatter, swell};
use crate::screens::theme::{GOOD, SKY, icons};

/// Draws a guard as a curved wall in front of a monster. `flash` is the strength of a hit on it,
/// from 0 to 1.
pub fn shield(painter: &Painter, body: Rect, facing: f32, flash: f32, now_s: f32) {
    let colour = SKY.lerp_to_gamma(Color32::WHITE, flash);
    let radius = body.size() * vec2(0.78, 0.7) * (1.0 + 0.08 * flash);
    glow(
        painter,
        body.center() + vec2(facing * radius.x * 0.8, 0.0),
        radius * vec2(0.5, 1.1),
        colour.gamma_multiply(0.3 + 0.5 * flash),
    );
    for (row, column) in (0..21u8).map(|pane| (f32::from(pane / 3) - 3.0, f32::from(pane % 3))) {
        let turn = (row + 0.5 * (column % 2.0)) * 0.3;
        let out = Vec2::angled(turn) * radius * (1.0 - 0.13 * column);
        let centre = body.center() + vec2(out.x * facing, out.y);
        let shimmer = 0.5 + 0.5 * (now_s * 4.0 + row + column * 2.0).sin();
        let corner = |index: u8| {
            centre + Vec2::angled(f32::from(index) * TAU / 6.0) * vec2(0.07, 0.135) * radius
        };
        let fill =
            colour.gamma_multiply((0.16 + 0.2 * shimmer + 0.5 * flash) * (1.0 - 0.25 * column));
        painter.add(Shape::convex_polygon(
            (0..6).map(corner).collect(),
            fill,
            (1.5, colour.gamma_multiply(0.8)),
        ));
    }
}

/// Light that is drawn in to a monster that is winding up, for as long as it does.
pub fn gathering(painter: &Painter, body: Rect, colour: Color32, now_s: f32) {
    let throb = 0.5 + 0.5 * (now_s * 9.0).sin();
    glow(painter, body.center(), body.size() * (0.7 + 0.08 * throb), colour.gamma_multiply(0.45));
    for streak in 0..16 {
        let left = 1.0 - (now_s * 1.3 + scatter(streak * 3)).fract();
        let way = Vec2::angled(TAU * scatter(streak)) * body.width();
        let ends = [0.25 + 0.75 * left, 0.25 + 0.6 * left].map(|share| body.center() + way * share);
        let light = colour.lerp_to_gamma(Color32::WHITE, 0.5).gamma_multiply(swell(left));
        painter.line_segment(ends, (3.5, light));
    }
}

/// Crosses that rise through a monster.
pub fn mending(painter: &Painter, body: Rect, progress: f32) {
    let light = GOOD.gamma_multiply(swell(progress));
    glow(painter, body.center(), body.size() * 0.75, light.gamma_multiply(0.35));
    for cross in 0..9 {
        let at = body
            .lerp_inside(vec2(scatter(cross), 0.95 - progress * 0.6 - 0.4 * scatter(cross * 4)));
        let arm = 6.0 + 6.0 * scatter(cross * 7);
        for way in [Vec2::X, Vec2::Y] {
            painter.line_segment([at - way * arm, at + way * arm], (arm * 0.6, light));
        }
    }
}

/// Beads that leave the one who was hit.
pub fn siphon(painter: &Painter, [from, to]: [Pos2; 2], colour: Color32, progress: f32) {
    for bead in 0..14 {
        let share = progress * 1.8 - 0.8 * scatter(bead);
        if (0.0..1.0).contains(&share) {
            let at =
                from.lerp(to, share) + vec2(0.0, swell(share) * 130.0 * (scatter(bead * 5) - 0.7));
            glow(painter, at, Vec2::splat(24.0), colour.gamma_multiply(0.6));
            painter.circle_filled(at, 5.0, colour.lerp_to_gamma(GOOD, share));
        }
    }
}

/// Arrows that sink through a monster.
pub fn descent(painter: &Painter, body: Rect, colour: Color32, progress: f32) {
    let light = colour.gamma_multiply(swell(progress));
    for arrow in 0..10 {
        let depth = progress * (0.5 + 0.4 * scatter(arrow * 3)) + 0.3 * scatter(arrow * 7) - 0.2;
        let at = body.lerp_inside(vec2(scatter(arrow), depth));
        icons::at(painter, at, 9.0 + 7.0 * scatter(arrow * 5)).arrow(false, light);
    }
}

/// The streaks that a quick move leaves in the air.
pub fn streaks(painter: &Painter, [from, to]: [Pos2; 2], colour: Color32, progress: f32) {
    for streak in 0..9 {
        let aside = vec2(0.0, 130.0 * (scatter(streak) - 0.5));
        let head = (progress * 2.2 - 0.3 * scatter(streak * 4)).clamp(0.0, 1.0);
        let ends = [(head - 0.45).max(progress * progress), head]
            .map(|share| from.lerp(to, share) + aside);
        let light = colour.lerp_to_gamma(Color32::WHITE, 0.6).gamma_multiply(1.0 - progress);
        painter.line_segment(ends, (1.5 + 3.0 * scatter(streak * 2), light));
    }
}

/// Rings that roll out from a wound-up blow.
pub fn shockwave(painter: &Painter, centre: Pos2, colour: Color32, progress: f32) {
    for ring in [1.0, 0.7, 0.45] {
        let radius = vec2(340.0, 230.0) * ring * progress.sqrt();
        let stroke = (14.0 * (1.0 - progress), colour.gamma_multiply(1.0 - progress));
        painter.add(Shape::ellipse_stroke(centre, radius, stroke));
    }
}
