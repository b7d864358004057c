//! Springs, beacons, hoards and geodes, as they appear in the cave and on the map.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Image, Quad, TextStyle};
use gloam_rules::extraction::{Landmark, LandmarkKind};

use crate::art::palette::{AMBER, INK, MUTED};
use crate::art::place_rng::PlaceRng;
use crate::art::sketch::{Gradient, Sketch};
use crate::coordinates::in_pixels;
use crate::world::WorldPainter;

const SIDE_PX: f32 = 168.0;
const LIGHT_PX: f32 = 380.0;
const NAMED_WITHIN_PX: f32 = 420.0;
const STONE: Colour = Colour::hex(0x8a86a4);
const WATER: Colour = Colour::hex(0x7cf0a8);
const FLAME: Colour = Colour::hex(0xff8c3c);
const GOLD: Colour = Colour::hex(0xffd84d);
const CRYSTAL: Colour = Colour::hex(0xff7ce8);

pub fn colour_of(kind: LandmarkKind) -> Colour {
    match kind {
        LandmarkKind::Spring => WATER,
        LandmarkKind::Beacon => FLAME,
        LandmarkKind::Hoard(_) => GOLD,
        LandmarkKind::Geode => CRYSTAL,
    }
}

/// What a landmark gives, in a few words.
pub fn reward_text(kind: LandmarkKind) -> &'static str {
    match kind {
        LandmarkKind::Spring => "heals your team, once",
        LandmarkKind::Beacon => "shows what lies around",
        LandmarkKind::Hoard(Some(_)) => "beat its guardian",
        LandmarkKind::Hoard(None) => "unguarded",
        LandmarkKind::Geode => "essence and rare monsters",
    }
}

pub fn draw(painter: &mut WorldPainter<'_, '_>, landmark: &Landmark, viewer: Vec2) {
    let Landmark { kind, is_spent, .. } = *landmark;
    let centre = in_pixels(landmark.position);
    if !painter.camera.shows(centre, LIGHT_PX) {
        return;
    }
    let colour = colour_of(kind);
    let time = painter.seconds;
    // A beacon burns once it is lit, and the rest go dim once they are used.
    let is_bright = is_spent == (kind == LandmarkKind::Beacon);
    let strength = if is_bright { 0.95 + 0.08 * (time * 2.7).sin() } else { 0.45 };
    painter.light(centre, LIGHT_PX * strength, colour.shaded(strength));
    if !is_spent {
        let age = (time * 0.45).fract();
        let ring =
            Quad::circle(centre, 62.0 + 50.0 * age, colour.faded(0.5 * (1.0 - age)).additive());
        painter.lay(ring.outline(3.0));
    }
    let sprite = painter.posed_picture(kind.name(), is_spent, move |detail| {
        picture(kind, is_spent, SIDE_PX * detail)
    });
    let body =
        Quad::sprite(sprite, centre - vec2(0.0, SIDE_PX * 0.26), Vec2::splat(SIDE_PX)).lit(0.45);
    match kind {
        // A spring lies on the ground, so that a player is drawn on top of it.
        LandmarkKind::Spring => painter.lay(body),
        _ => {
            painter.shadow(centre + vec2(0.0, 12.0), 100.0);
            // The landmark turns translucent when the player stands behind it.
            let cover = viewer.distance(centre - vec2(0.0, 45.0)) / 45.0;
            painter.stand(centre, body.tinted(Colour::WHITE.faded((cover - 0.5).clamp(0.5, 1.0))));
        }
    }
    if is_bright {
        animate(painter, kind, centre);
    }
    if viewer.distance(centre) < NAMED_WITHIN_PX && !is_spent {
        let is_tall = matches!(kind, LandmarkKind::Beacon | LandmarkKind::Geode);
        let at = centre - vec2(0.0, if is_tall { 150.0 } else { 128.0 });
        let pale = colour.mix(Colour::WHITE, 0.5);
        let scale = painter.text_scale;
        let above = at - vec2(0.0, 19.0 * (scale - 1.0));
        painter.label(kind.name(), above, TextStyle::centred(Face::Display, 20.0 * scale, pale));
        painter.label(
            reward_text(kind),
            at + vec2(0.0, 19.0),
            TextStyle::centred(Face::Bold, 13.0 * scale, MUTED),
        );
    }
}

fn animate(painter: &mut WorldPainter<'_, '_>, kind: LandmarkKind, centre: Vec2) {
    let colour = colour_of(kind);
    let time = painter.seconds;
    let mut rng = PlaceRng::new(3);
    for index in (0..12u8).map(f32::from) {
        let age = (time * rng.between(0.5, 0.9) + rng.unit()).fract();
        let across = rng.spread(1.0);
        match kind {
            LandmarkKind::Spring => {
                let arc = vec2(across * 52.0 * age, -58.0 - 130.0 * age + 190.0 * age * age);
                painter.spark(centre + arc, 2.2, colour.faded(1.0 - age * age));
            }
            LandmarkKind::Beacon => {
                let at = centre + vec2(across * 16.0 * (1.0 - age), -92.0 - 62.0 * age);
                let hot = Colour::hex(0xffe8a0).mix(colour, age).faded(1.0 - age).additive();
                painter.float(Quad::circle(at, 17.0 * (1.0 - age) + 3.0, hot).soft(9.0));
            }
            LandmarkKind::Hoard(_) => {
                let glint = (age * TAU / 2.0).sin().powi(6);
                let at = centre + vec2(across * 58.0, 14.0 - rng.unit() * 56.0);
                painter.spark(at, 2.6 * glint, Colour::WHITE.mix(colour, 0.4).faded(glint));
            }
            LandmarkKind::Geode => {
                let round = Vec2::from_angle(time * 0.9 + index * TAU / 12.0) * vec2(84.0, 34.0);
                painter.spark(
                    centre + round - vec2(0.0, 10.0 + 90.0 * age),
                    2.0,
                    colour.faded(1.0 - age),
                );
            }
        }
    }
}

pub fn picture(kind: LandmarkKind, is_spent: bool, side_texels: f32) -> Image {
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(1.2);
    match kind {
        LandmarkKind::Spring => spring(&mut sketch, is_spent),
        LandmarkKind::Beacon => beacon(&mut sketch, is_spent),
        LandmarkKind::Hoard(_) => hoard(&mut sketch, is_spent),
        LandmarkKind::Geode => geode(&mut sketch, is_spent),
    }
    sketch.finish()
}

fn spring(sketch: &mut Sketch, is_spent: bool) {
    let water = if is_spent { Colour::hex(0x38585c) } else { WATER };
    let stones = |sketch: &mut Sketch, range: std::ops::Range<u8>| {
        for stone in range.map(f32::from) {
            let at = vec2(50.0, 76.0) + Vec2::from_angle(stone * TAU / 14.0) * vec2(39.0, 16.0);
            let shade = 0.85 + 0.15 * (stone * 2.4).sin();
            sketch.oval(at.into(), (8.5, 5.5), Gradient::shaded(STONE.shaded(shade)));
        }
    };
    sketch.oval((50.0, 76.0), (39.0, 16.0), Gradient(water.shaded(0.45), water));
    stones(sketch, 8..14);
    sketch.ink(0.0);
    sketch.oval((50.0, 78.0), (22.0, 8.0), water.mix(Colour::WHITE, 0.3).faded(0.7));
    sketch.ink(1.2);
    sketch.polygon(
        &[(45.0, 52.0), (55.0, 52.0), (58.0, 78.0), (42.0, 78.0)],
        Gradient::shaded(STONE),
    );
    let bowl = [(33.0, 44.0), (33.0, 44.0), (67.0, 44.0), (67.0, 44.0), (62.0, 58.0), (38.0, 58.0)];
    sketch.blob(&bowl, Gradient::shaded(STONE.shaded(1.15)));
    sketch.oval((50.0, 44.0), (16.0, 4.5), Gradient(water.mix(Colour::WHITE, 0.5), water));
    stones(sketch, 0..8);
    for (x, lean) in [(11.0, -7.0), (15.0, 2.0), (88.0, 7.0)] {
        let leaf = [(x, 76.0), (x, 66.0), (x + lean, 57.0)];
        sketch.leaf(leaf, 4.0, Gradient::shaded(Colour::hex(0x58b868)));
    }
}

fn beacon(sketch: &mut Sketch, is_lit: bool) {
    let iron = Gradient::shaded(Colour::hex(0x6c5a58));
    sketch.polygon(
        &[(27.0, 80.0), (73.0, 80.0), (77.0, 90.0), (23.0, 90.0)],
        Gradient::shaded(STONE.shaded(0.8)),
    );
    for course in (0..5u8).map(f32::from) {
        let top = 71.0 - 9.5 * course;
        let half = 16.0 - 1.5 * course;
        let block = [
            (51.0 - half, top),
            (49.0 + half, top),
            (50.0 + half, top + 9.5),
            (50.0 - half, top + 9.5),
        ];
        sketch.polygon(&block, Gradient::shaded(STONE.shaded(1.0 + 0.1 * (course * 2.0).sin())));
    }
    sketch.oval(
        (50.0, 22.0),
        (15.0, 6.0),
        if is_lit { Colour::hex(0xffe090) } else { FLAME.shaded(0.75) },
    );
    sketch.polygon(&[(31.0, 23.0), (69.0, 23.0), (60.0, 35.0), (40.0, 35.0)], iron);
    for (x, lean) in [(33.0, -5.0), (44.0, -1.5), (56.0, 1.5), (67.0, 5.0)] {
        sketch.line((x, 24.0), (x + lean, 13.0), 2.4, iron);
    }
    sketch.ink(0.0);
    sketch.star((50.0, 58.0), 4, (7.0, 2.4), if is_lit { Colour::hex(0xffe090) } else { FLAME });
}

fn hoard(sketch: &mut Sketch, is_spent: bool) {
    let wood = Colour::hex(0x8a3c44);
    if !is_spent {
        let heap =
            [(4.0, 88.0), (22.0, 58.0), (50.0, 54.0), (80.0, 58.0), (96.0, 88.0), (50.0, 94.0)];
        sketch.blob(&heap, Gradient::shaded(GOLD));
    }
    sketch.polygon(
        &[(30.0, 28.0), (70.0, 28.0), (73.0, 52.0), (27.0, 52.0)],
        Gradient::shaded(wood.shaded(0.7)),
    );
    sketch.oval(
        (50.0, 52.0),
        (21.0, 7.0),
        if is_spent { INK } else { GOLD.mix(Colour::WHITE, 0.4) },
    );
    sketch
        .polygon(&[(26.0, 53.0), (74.0, 53.0), (71.0, 78.0), (29.0, 78.0)], Gradient::shaded(wood));
    sketch.ink(0.6);
    for x in [35.0, 65.0] {
        sketch.line((x, 30.0), (x, 44.0), 3.5, Gradient::shaded(AMBER.shaded(0.8)));
        sketch.line((x, 55.0), (x, 76.0), 4.0, Gradient::shaded(AMBER));
    }
    sketch.oval((50.0, 61.0), (4.5, 5.5), Gradient::shaded(AMBER));
    let mut rng = PlaceRng::new(5);
    for _ in 0..if is_spent { 4 } else { 26 } {
        let at = (50.0 + rng.spread(38.0), rng.between(78.0, 89.0));
        sketch.oval(at, (3.4, 1.9), Gradient::shaded(GOLD.mix(Colour::WHITE, 0.25)));
    }
    for (at, rgb) in
        [((18.0, 74.0), 0x5ec8ff), ((82.0, 72.0), 0xff5e7a)].into_iter().filter(|_| !is_spent)
    {
        sketch.star(at, 4, (5.5, 3.6), Gradient::shaded(Colour::hex(rgb)));
    }
}

fn geode(sketch: &mut Sketch, is_spent: bool) {
    let crystal = if is_spent { CRYSTAL.mix(STONE, 0.65) } else { CRYSTAL };
    sketch.oval((50.0, 72.0), (38.0, 14.0), Gradient(Colour::hex(0x2c1840), crystal.shaded(0.5)));
    for (x, tip, width) in [
        (24.0, (10.0, 46.0), 6.0),
        (76.0, (91.0, 42.0), 6.0),
        (36.0, (26.0, 26.0), 8.0),
        (64.0, (73.0, 22.0), 8.0),
        (50.0, (49.0, 5.0), 10.0),
    ] {
        let root = vec2(x, 78.0);
        let tip = Vec2::from(tip);
        let side = (tip - root).perp().normalize() * width;
        let shoulder = root.lerp(tip, 0.78);
        let corners = [root - side * 0.7, shoulder - side, tip, shoulder + side, root + side * 0.7];
        sketch.ink(1.2);
        sketch.polygon(
            &corners.map(Into::into),
            Gradient(crystal.mix(Colour::WHITE, 0.35), crystal.shaded(0.45)),
        );
        sketch.ink(0.0);
        let facet = [root, tip, shoulder - side, root - side * 0.7];
        sketch.polygon(&facet.map(Into::into), Gradient(Colour::WHITE.faded(0.45), Colour::CLEAR));
    }
    sketch.ink(1.2);
    let shell = [
        (10.0, 68.0),
        (22.0, 78.0),
        (30.0, 73.0),
        (42.0, 82.0),
        (54.0, 75.0),
        (66.0, 81.0),
        (78.0, 73.0),
        (90.0, 68.0),
        (84.0, 86.0),
        (50.0, 94.0),
        (16.0, 86.0),
    ];
    sketch.polygon(&shell, Gradient::shaded(STONE.shaded(0.75)));
}
