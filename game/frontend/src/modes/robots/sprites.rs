//! Bolts, Power Cores, scrap and Reactor Cores.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Image, Quad};

use crate::art::palette::INK;
use crate::art::sketch::{Gradient, Sketch};
use crate::world::WorldPainter;

/// Bolts fly at the height of a hand.
pub const HAND: Vec2 = vec2(0.0, -14.0);

pub fn draw_bolt(
    painter: &mut WorldPainter<'_, '_>,
    position: Vec2,
    trail: Vec2,
    colour: Colour,
    heavy: bool,
) {
    let head = position + HAND;
    let width = if heavy { 15.0 } else { 6.5 };
    painter.light(position, width * 8.0 + 70.0, colour);
    let haze = Quad::line(head - trail, head, width * 4.0, colour.faded(0.8).additive());
    painter.float(haze.soft(width * 2.0));
    painter.float(Quad::line(head - trail, head, width * 0.4, colour));
    painter.float(Quad::line(head - trail * 0.45, head, width, colour));
    painter.float(Quad::line(head - trail * 0.25, head, width * 0.6, Colour::WHITE));
}

/// Draws a Power Core, which bounces for the first half second of its age.
pub fn draw_power_core(
    painter: &mut WorldPainter<'_, '_>,
    position: Vec2,
    colour: Colour,
    age_seconds: f32,
    opacity: f32,
) {
    let landing = (age_seconds * 2.0).min(1.0);
    let phase = painter.seconds * 3.0 + position.x;
    let lift = 12.0 + 3.0 * phase.sin() + (landing * 2.0 * PI).sin().abs() * 46.0 * (1.0 - landing);
    let centre = position - vec2(0.0, lift);
    painter.shadow(position, 14.0);
    painter.light(position, 80.0, colour.faded(0.7 * opacity));
    painter.stand(position, Quad::glow(centre, 27.0, colour.faded(opacity)));
    let sprite = painter.picture("power core", |detail| cell(34.0 * detail));
    let picture =
        Quad::sprite(sprite, centre, Vec2::splat(34.0)).rotated(0.25 * (phase * 0.7).sin());
    painter.stand(position, picture.tinted(colour.mix(Colour::WHITE, 0.45).faded(opacity)));
}

fn cell(side_texels: f32) -> Image {
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(5.0);
    sketch.line((50.0, 34.0), (50.0, 66.0), 42.0, Colour::WHITE);
    for y in [17.0, 83.0] {
        sketch.line((36.0, y), (64.0, y), 13.0, Gradient::shaded(Colour::hex(0x9098a8)));
    }
    sketch.ink(0.0);
    let spark =
        [(57.0, 30.0), (38.0, 54.0), (48.0, 54.0), (43.0, 71.0), (62.0, 46.0), (52.0, 46.0)];
    sketch.polygon(&spark, INK);
    sketch.finish()
}

pub fn draw_scrap(painter: &mut WorldPainter<'_, '_>, position: Vec2) {
    const GLINT: Colour = Colour::hex(0xfff0c0);
    let sprite = painter.picture("scrap", |detail| scrap(46.0 * detail));
    painter.shadow(position + vec2(0.0, 8.0), 34.0);
    painter.lay(Quad::circle(position, 25.0, GLINT.faded(0.3)).outline(1.5));
    painter.stand(
        position,
        Quad::sprite(sprite, position - vec2(0.0, 4.0), Vec2::splat(46.0)).lit(0.3),
    );
    let twinkle = (painter.seconds * 2.5 + position.y).sin().max(0.0);
    painter.spark(position + vec2(8.0, -14.0), 2.0, GLINT.faded(twinkle));
}

fn scrap(side_texels: f32) -> Image {
    let steel = Colour::hex(0xc0c8d8);
    let brass = Colour::hex(0xe8b050);
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(2.5);
    sketch.polygon(
        &[(12.0, 70.0), (26.0, 36.0), (52.0, 44.0), (48.0, 80.0)],
        Gradient::shaded(steel),
    );
    sketch.star((62.0, 52.0), 9, (27.0, 19.0), Gradient::shaded(brass));
    sketch.dot((62.0, 52.0), 5.0, INK);
    sketch.line((34.0, 80.0), (74.0, 76.0), 7.0, Gradient::shaded(steel));
    sketch.star((76.0, 76.0), 3, (10.0, 10.0), Gradient::shaded(steel));
    sketch.finish()
}

/// An orb in three turning rings, hanging `lift_px` over `foot`.
pub fn draw_reactor_core(
    painter: &mut WorldPainter<'_, '_>,
    foot: Vec2,
    lift_px: f32,
    radius: f32,
    colour: Colour,
) {
    let time = painter.seconds;
    let centre = foot - vec2(0.0, lift_px + 4.0 * (time * 2.0).sin());
    let pale = colour.mix(Colour::WHITE, 0.7);
    painter.light(foot, 300.0, colour);
    painter.float(Quad::glow(centre, radius * 4.0, colour));
    painter.float(Quad::circle(centre, radius + 2.0, INK));
    painter.float(Quad::circle(centre, radius, pale).down_to(colour));
    painter.float(Quad::glow(centre - radius * 0.15, radius * 0.9, Colour::WHITE));
    let ring = painter.picture("core ring", |detail| ring(70.0 * detail));
    for third in [0.0, 1.0, 2.0] {
        let turn = time * 1.7 + third * PI / 3.0;
        let size = vec2(1.0, 0.15 + 0.6 * turn.sin().abs()) * radius * 3.7;
        painter.float(
            Quad::sprite(ring, centre, size).rotated(third * PI / 3.0 + time * 0.6).tinted(pale),
        );
    }
}

fn ring(side_texels: f32) -> Image {
    let mut sketch = Sketch::new(side_texels);
    let on_ring = |step: u8| (50.0 + Vec2::from_angle(f32::from(step) * PI / 12.0) * 44.0).into();
    for step in 0..24 {
        sketch.line(on_ring(step), on_ring(step + 1), 5.0, Colour::WHITE);
    }
    sketch.dot(on_ring(0), 6.0, Colour::WHITE);
    sketch.finish()
}
