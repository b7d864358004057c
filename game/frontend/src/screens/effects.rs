//! Light and debris around a monster. A passing effect is drawn from its progress, which runs from
//! 0 to 1.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Vec2, vec2};
use gloam_rules::taming::{Element, Status};

use super::components::glow;
use crate::art::creature::GROUND;
use crate::screens::theme::{self, INK, TEAL, icons};

/// Spreads numbered things evenly over 0 to 1, with no pattern that the eye can find.
pub fn scatter(index: u8) -> f32 {
    (f32::from(index) * 0.618_034).fract()
}

fn faded(painter: &Painter, opacity: f32) -> Painter {
    let mut painter = painter.clone();
    painter.multiply_opacity(opacity.clamp(0.0, 1.0));
    painter
}

/// Rises from 0 to 1 and falls back.
pub fn swell(progress: f32) -> f32 {
    (progress * PI).sin().abs()
}

fn ease_out(progress: f32) -> f32 {
    1.0 - (1.0 - progress.min(1.0)).powi(3)
}

/// The stone that a monster stands on, with a slowly turning ring of runes.
pub fn dais(painter: &Painter, centre: Pos2, width: f32, colour: Color32, now_s: f32) {
    let radius = vec2(width / 2.0, width * 0.105);
    let stone = theme::SLATE.lerp_to_gamma(colour, 0.12);
    glow(painter, centre + vec2(0.0, 8.0), radius * vec2(1.45, 2.0), colour.gamma_multiply(0.4));
    for down in [12.0, 8.0, 4.0] {
        let side = stone.lerp_to_gamma(INK, 0.3 + down / 24.0);
        painter.add(Shape::ellipse_filled(centre + vec2(0.0, down), radius, side));
    }
    painter.add(Shape::ellipse_filled(centre, radius, stone));
    glow(painter, centre, radius, colour.gamma_multiply(0.45));
    painter.add(Shape::ellipse_stroke(centre, radius, (2.0, stone.lerp_to_gamma(colour, 0.55))));
    painter.add(Shape::ellipse_stroke(centre, radius * 0.72, (1.0, colour.gamma_multiply(0.3))));
    for rune in 0..14u8 {
        let turn = TAU * f32::from(rune) / 14.0 + now_s * 0.15;
        let at = |turn: f32| centre + Vec2::angled(turn) * radius * 0.86;
        let length = 0.08 + 0.16 * scatter(rune);
        painter.line_segment([at(turn), at(turn + length)], (2.5, colour.gamma_multiply(0.6)));
    }
}

/// Draws a lit dais at the foot of `stage`, and returns where the picture of a monster stands on it.
pub fn pedestal(painter: &Painter, stage: Rect, colour: Color32) -> Rect {
    // A picture has a clear margin, so it may be somewhat wider than the stage.
    let side = (stage.width() * 1.2).min(stage.height());
    let centre = stage.center_bottom() - vec2(0.0, side / 2.0);
    let picture = Rect::from_center_size(centre, Vec2::splat(side));
    let now_s = painter.ctx().input(|input| input.time) as f32;
    let feet = picture.lerp_inside(vec2(0.5, GROUND - 0.02));
    let air = stage.with_max_y(feet.y);
    shaft(painter, feet, air.size(), colour.gamma_multiply(0.45));
    dais(painter, feet, side * 0.72, colour, now_s);
    motes(painter, air, colour, now_s + stage.left());
    picture
}

/// A column of light that rises from `base` and thins out.
pub fn shaft(painter: &Painter, base: Pos2, size: Vec2, colour: Color32) {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(base, colour);
    for (across, up) in [(-0.5, 0.0), (-0.42, 0.8), (0.0, 1.0), (0.42, 0.8), (0.5, 0.0)] {
        mesh.colored_vertex(base + size * vec2(across, -up), Color32::TRANSPARENT);
    }
    (1..5).for_each(|corner| mesh.add_triangle(0, corner, corner + 1));
    painter.add(mesh);
}

/// Specks that drift up through `rect`, for ever.
pub fn motes(painter: &Painter, rect: Rect, colour: Color32, now_s: f32) {
    for mote in 0..14 {
        let height = (now_s * (0.05 + 0.06 * scatter(mote * 3)) + scatter(mote * 7)).fract();
        let sway = (now_s * 0.8 + f32::from(mote)).sin() * 0.03;
        let at = rect.lerp_inside(vec2(scatter(mote) + sway, 1.0 - height));
        let light = colour.gamma_multiply(swell(height));
        glow(painter, at, Vec2::splat(9.0), light.gamma_multiply(0.4));
        painter.circle_filled(at, 1.2 + scatter(mote * 5), light);
    }
}

/// A move on its way to the target.
pub fn comet(painter: &Painter, [from, to]: [Pos2; 2], element: Element, progress: f32) {
    let colour = theme::element_colour(element);
    let along = |share: f32| from.lerp(to, share) - vec2(0.0, 46.0 * (share * PI).sin());
    for step in (0..12u8).rev() {
        let share = progress - f32::from(step) * 0.035;
        let left = 1.0 - f32::from(step) / 12.0;
        if share > 0.0 {
            glow(
                painter,
                along(share),
                Vec2::splat(46.0 * left),
                colour.gamma_multiply(0.55 * left),
            );
        }
    }
    icons::at(painter, along(progress), 20.0).element(element);
}

/// A blow landing. `power` is 1 for an ordinary one.
pub fn impact(painter: &Painter, centre: Pos2, element: Element, power: f32, progress: f32) {
    let colour = theme::element_colour(element);
    let reach = 130.0 * power;
    let out = ease_out(progress);
    let left = 1.0 - progress;
    glow(painter, centre, Vec2::splat(reach * 1.2), colour.gamma_multiply(0.6 * left * left));
    let star = Color32::WHITE.lerp_to_gamma(colour, progress).gamma_multiply((2.0 * left).min(1.0));
    // This is a mesh, because egui's antialiasing of polygons overshoots without limit at points
    // this sharp or this flat.
    let mut points = Mesh::default();
    for point in 0..10 {
        let way = Vec2::angled(TAU * point as f32 / 10.0 + 0.2);
        let tip = centre + way * reach * out * if point % 2 == 0 { 1.0 } else { 0.55 };
        let side = way.rot90() * 15.0 * left * left;
        for corner in [centre - side, tip, centre + side] {
            points.colored_vertex(corner, star);
        }
        points.add_triangle(3 * point, 3 * point + 1, 3 * point + 2);
    }
    painter.add(points);
    for shard in 0..12 {
        let way = Vec2::angled(TAU * scatter(shard)) * reach * (0.7 + 0.6 * scatter(shard * 5));
        let ends = [out * out, out].map(|share| centre + way * (0.2 + 0.8 * share));
        painter.line_segment(ends, (4.0 * left, Color32::WHITE.lerp_to_gamma(colour, progress)));
        let flung = centre + way.rot90() * out + vec2(0.0, 70.0 * progress * progress);
        icons::at(&faded(painter, 2.0 * left), flung, 6.0 + 7.0 * scatter(shard * 3))
            .element(element);
    }
}

/// Beams that turn slowly around a triumph.
pub fn rays(painter: &Painter, centre: Pos2, reach: f32, colour: Color32, progress: f32) {
    let reach = reach * ease_out(progress * 2.0);
    let light = colour.gamma_multiply(0.8 * (1.0 - progress));
    let mut mesh = Mesh::default();
    mesh.colored_vertex(centre, light);
    for ray in 0..12u8 {
        let turn = TAU * f32::from(ray) / 12.0 + progress * 0.6;
        let first = mesh.vertices.len() as u32;
        for side in [-0.11, 0.11] {
            let tip = Vec2::angled(turn + side) * reach * (0.7 + 0.3 * scatter(ray));
            mesh.colored_vertex(centre + tip, Color32::TRANSPARENT);
        }
        mesh.add_triangle(0, first, first + 1);
    }
    painter.add(mesh);
    glow(painter, centre, Vec2::splat(reach * 0.45), light);
}

/// Arrows that rise through a monster as it grows.
pub fn ascent(painter: &Painter, body: Rect, colour: Color32, progress: f32) {
    let light = colour.gamma_multiply(swell(progress));
    for arrow in 0..10 {
        let height = progress * (0.7 + 0.6 * scatter(arrow * 3)) + 0.3 * scatter(arrow * 7);
        let at = body.lerp_inside(vec2(scatter(arrow), 1.0 - height));
        icons::at(painter, at, 9.0 + 7.0 * scatter(arrow * 5)).arrow(true, light);
    }
}

/// The near or the far half of a chain that circles a monster.
pub fn chain_loop(painter: &Painter, centre: Pos2, radius: f32, turn: f32, is_near_half: bool) {
    const LINKS: u8 = 22;
    let point = |link: f32| {
        let round = Vec2::angled(TAU * link / f32::from(LINKS) + turn);
        (centre + vec2(round.x, round.y * 0.3 - round.x * 0.16) * radius, round.y > 0.0)
    };
    for index in (0..LINKS).filter(|&index| point(f32::from(index)).1 == is_near_half) {
        let ends = [-0.42, 0.42].map(|along| point(f32::from(index) + along).0);
        link(painter, ends, index % 2 == 0);
    }
}

/// A chain in the air, with its head `progress` of the way there.
pub fn chain_throw(painter: &Painter, [from, to]: [Pos2; 2], progress: f32) {
    let along = |share: f32| from.lerp(to, share) - vec2(0.0, 110.0 * (share * PI).sin());
    for index in 0..9u8 {
        let share = progress - f32::from(index) * 0.035;
        if share > 0.0 {
            link(painter, [along(share - 0.014), along(share + 0.014)], index % 2 == 0);
        }
    }
}

/// The links of a chain that did not hold.
pub fn chain_burst(painter: &Painter, centre: Pos2, progress: f32) {
    let painter = faded(painter, 2.0 - 2.0 * progress);
    for index in 0..16 {
        let way = Vec2::angled(TAU * scatter(index)) * (130.0 + 110.0 * scatter(index * 5));
        let at = centre
            + way * (0.3 + 0.7 * ease_out(progress))
            + vec2(0.0, 150.0 * progress * progress);
        let half = Vec2::angled(f32::from(index) + progress * 9.0) * 9.0;
        link(&painter, [at - half, at + half], true);
    }
}

/// Draws one link, which has a hole when seen from the front and is a bar when seen from the side.
fn link(painter: &Painter, [from, to]: [Pos2; 2], shows_hole: bool) {
    glow(painter, from.lerp(to, 0.5), Vec2::splat(24.0), TEAL.gamma_multiply(0.25));
    let layers: &[(f32, Color32)] = if shows_hole {
        &[(15.0, INK), (12.0, TEAL), (4.5, INK)]
    } else {
        &[(8.0, INK), (5.0, TEAL)]
    };
    for &(width, colour) in layers {
        painter.line_segment([from, to], (width, colour));
        for end in [from, to] {
            painter.circle_filled(end, width / 2.0, colour);
        }
    }
}

/// Draws a status. Each status moves in its own way, so that it is not told by colour alone.
pub fn affliction(painter: &Painter, body: Rect, status: Status, now_s: f32) {
    let colour = theme::status_colour(status);
    for index in 0..7 {
        let height = (now_s * 0.6 + scatter(index * 3)).fract();
        let rising = body.lerp_inside(vec2(scatter(index), 0.9 - 0.8 * height));
        let passing = faded(painter, 1.5 * swell(height));
        match status {
            Status::Burn => icons::at(&passing, rising, 13.0 - 7.0 * height).element(Element::Fire),
            Status::Poison => {
                passing.circle_stroke(rising, 3.0 + 7.0 * height, (2.5, colour));
            }
            Status::Freeze => {
                let foot = body.lerp_inside(vec2(f32::from(index) / 6.0, 1.0));
                let tip = vec2((f32::from(index) - 3.0) * 6.0, -30.0 - 44.0 * scatter(index + 1));
                let corners = vec![foot - vec2(15.0, 0.0), foot + tip, foot + vec2(15.0, 0.0)];
                painter.add(Shape::convex_polygon(
                    corners,
                    colour.gamma_multiply(0.6),
                    (1.5, Color32::WHITE),
                ));
            }
            Status::Stun => {
                let round = Vec2::angled(now_s * 3.0 + TAU * f32::from(index) / 7.0);
                painter.add(theme::gem(body.center_top() + round * vec2(56.0, 14.0), 7.0, colour));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::epaint::{TessellationOptions, Tessellator};
    use egui::{Context, LayerId, pos2};

    use super::*;

    #[test]
    fn an_impact_stays_near_its_victim_at_every_moment() {
        let centre = pos2(900.0, 300.0);
        let layer = LayerId::background();
        for (element, step) in
            Element::ALL.into_iter().flat_map(|element| (0..500).map(move |n| (element, n)))
        {
            let context = Context::default();
            let painter = Painter::new(context.clone(), layer, Rect::EVERYTHING);
            impact(&painter, centre, element, 1.0, step as f32 / 500.0);
            let mut tessellator =
                Tessellator::new(1.0, TessellationOptions::default(), [1, 1], Vec::new());
            let mut mesh = Mesh::default();
            painter.for_each_shape(|clipped| {
                tessellator.tessellate_shape(clipped.shape.clone(), &mut mesh)
            });
            let is_near = |vertex: &egui::epaint::Vertex| vertex.pos.distance(centre) < 300.0;
            assert!(!mesh.is_empty() && mesh.vertices.iter().all(is_near), "{element:?} at {step}");
        }
    }
}
