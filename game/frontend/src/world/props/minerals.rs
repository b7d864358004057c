//! Scenery of stone, bone and metal.

use glam::{Vec2, vec2};
use gloam_engine::Colour;

use crate::art::place_rng::PlaceRng;
use crate::art::sketch::{Gradient, Sketch};

const IRON: Colour = Colour::hex(0x5c6474);
const BASALT: Colour = Colour::hex(0x463c4c);

pub fn pebbles(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(1.5);
    for (x, y, radius) in [(44.0, 76.0, 21.0), (72.0, 85.0, 13.0), (24.0, 89.0, 9.0)] {
        let corners = [0.0, 1.1, 2.1, 3.1, 4.2, 5.2].map(|angle| {
            let reach = Vec2::from_angle(angle) * vec2(1.1, 0.8) * radius * rng.between(0.85, 1.2);
            (x + reach.x, y + reach.y)
        });
        sketch.blob(&corners, Gradient::shaded(colour));
    }
}

pub fn crystals(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let pale = colour.mix(Colour::WHITE, 0.6);
    for (lean, length, half_width) in [
        (-0.5, 54.0, 8.0),
        (0.52, 50.0, 8.0),
        (0.0, 80.0, 11.0),
        (-0.95, 28.0, 6.0),
        (0.75, 26.0, 6.0),
    ] {
        let up = vec2(0.0, -1.0).rotate_angle(lean + rng.spread(0.12));
        let length = length * rng.between(0.82, 1.0);
        let root = vec2(50.0 + lean * 10.0, 90.0);
        let at = |across: f32, along: f32| {
            (root + up.perp() * across * half_width + up * along * length).into()
        };
        sketch.ink(1.0);
        let outline = [at(-0.7, 0.0), at(-1.0, 0.76), at(0.0, 1.0), at(1.0, 0.76), at(0.7, 0.0)];
        sketch.polygon(&outline, Gradient(colour.shaded(0.8), colour.shaded(0.3)));
        sketch.ink(0.0);
        sketch.polygon(
            &[at(-0.7, 0.0), at(-1.0, 0.76), at(0.1, 0.7), at(0.1, 0.0)],
            Gradient(pale, colour.shaded(0.55)),
        );
        sketch.polygon(&[at(-1.0, 0.76), at(0.0, 1.0), at(0.1, 0.7)], pale.mix(Colour::WHITE, 0.5));
    }
}

pub fn spires(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for (x, height, half_width) in [(48.0, 80.0, 17.0), (68.0, 46.0, 13.0), (32.0, 32.0, 11.0)] {
        let tip = (x + rng.spread(4.0), 90.0 - height * rng.between(0.8, 1.0));
        let waist = 90.0 - height * 0.4;
        let left = [(x, 94.0), (x - half_width, 90.0), (x - half_width * 0.5, waist), tip];
        sketch.ink(1.2);
        let outline =
            [&left[..], &[(x + half_width * 0.55, waist + 4.0), (x + half_width, 90.0)]].concat();
        sketch.polygon(&outline, Gradient::shaded(colour.shaded(0.72)));
        sketch.ink(0.0);
        sketch.polygon(&left, Gradient::shaded(colour));
    }
}

pub fn obelisk(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let stone = BASALT.mix(colour, 0.14);
    sketch.ink(1.2);
    let outline =
        [(34.0, 90.0), (38.0, 22.0), (50.0, 7.0), (63.0, 20.0), (67.0, 90.0), (54.0, 94.0)];
    sketch.polygon(&outline, Gradient::shaded(stone));
    sketch.ink(0.0);
    sketch.polygon(
        &[(50.0, 7.0), (63.0, 20.0), (67.0, 90.0), (57.0, 93.0), (56.0, 22.0)],
        stone.shaded(0.5),
    );
    let rune = colour.mix(Colour::WHITE, 0.4);
    for y in [32.0, 49.0, 66.0] {
        sketch.line((46.0, y - 5.0), (46.0, y + 6.0), 2.0, rune);
        sketch.curve(
            [(41.0, y + rng.spread(5.0)), (46.0, y + rng.spread(9.0)), (52.0, y + rng.spread(5.0))],
            2.0,
            rune,
        );
    }
}

pub fn star(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for (radius, opacity) in [(30.0, 0.08), (21.0, 0.14), (13.0, 0.25)] {
        sketch.dot((50.0, 42.0), radius, colour.faded(opacity));
    }
    sketch.star((50.0, 42.0), 4, (34.0, 7.0), colour);
    sketch.star((50.0, 42.0), 4, (18.0, 4.0), Colour::WHITE);
    sketch.star((78.0, rng.between(16.0, 70.0)), 4, (9.0, 2.5), colour);
}

pub fn vent(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let hot = Colour::hex(0xffe070);
    sketch.ink(1.2);
    let cone = [
        (14.0, 88.0),
        (32.0, 66.0),
        (37.0, 42.0),
        (63.0, 42.0),
        (70.0, 68.0),
        (87.0, 88.0),
        (52.0, 96.0),
    ];
    sketch.polygon(&cone, Gradient::shaded(BASALT));
    sketch.ink(0.0);
    for x in [41.0, 51.0, 59.0] {
        let end = (x + (x - 50.0) * 1.3, rng.between(66.0, 92.0));
        sketch.leaf(
            [(x, 42.0), (x + rng.spread(5.0), 58.0), end],
            5.0,
            Gradient(hot, colour.shaded(0.8)),
        );
    }
    sketch.oval((50.0, 42.0), (14.0, 5.5), Gradient(colour, hot));
    sketch.leaf(
        [(50.0, 44.0), (47.0, 33.0), (52.0 + rng.spread(5.0), 12.0)],
        14.0,
        Gradient(colour.faded(0.5), hot),
    );
}

pub fn bones(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(1.5);
    sketch.line((12.0, 88.0), (66.0, 86.0), 5.0, colour.shaded(0.75));
    for (x, height) in [(20.0, 26.0), (34.0, 40.0), (48.0, 36.0)] {
        let tip = (x + 9.0 + rng.spread(2.0), 88.0 - height);
        sketch.curve([(x, 88.0), (x - 9.0, 90.0 - height), tip], 5.5, Gradient::shaded(colour));
    }
    sketch
        .blob(&[(58.0, 64.0), (84.0, 62.0), (98.0, 92.0), (60.0, 94.0)], Gradient::shaded(colour));
    sketch.ink(0.0);
    sketch.dot((75.0, 77.0), 5.0, BASALT.shaded(0.5));
}

pub fn shell(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(2.0);
    if rng.unit() < 0.5 {
        sketch.star((50.0, 66.0), 5, (32.0, 13.0), Gradient::shaded(Colour::hex(0xff9060)));
        return;
    }
    for angle in [-0.9, 0.9, -0.45, 0.45, 0.0] {
        let tip = vec2(50.0, 88.0) + vec2(0.0, -36.0).rotate_angle(angle);
        sketch.line((50.0, 86.0), tip.into(), 14.0, Gradient::shaded(colour));
    }
}

pub fn gear(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let centre = vec2(50.0, 70.0);
    let phase = rng.unit();
    let tooth = |i: u8| {
        let radius = if i % 4 < 2 { 36.0 } else { 26.0 };
        let angle = phase + f32::from(i) / 32.0 * std::f32::consts::TAU;
        (centre + Vec2::from_angle(angle) * vec2(1.0, 0.7) * radius).into()
    };
    sketch.ink(2.5);
    sketch.polygon(&(0..32).map(tooth).collect::<Vec<_>>(), Gradient::shaded(colour));
    sketch.oval(centre.into(), (8.0, 5.5), colour.shaded(0.3));
}

pub fn lamp(sketch: &mut Sketch, colour: Colour, _: &mut PlaceRng) {
    sketch.ink(1.2);
    sketch
        .polygon(&[(37.0, 92.0), (42.0, 78.0), (58.0, 78.0), (63.0, 92.0)], Gradient::shaded(IRON));
    sketch.line((50.0, 78.0), (50.0, 44.0), 6.0, Gradient::shaded(IRON));
    sketch.line((50.0, 40.0), (50.0, 18.0), 17.0, Gradient(colour.mix(Colour::WHITE, 0.7), colour));
    for y in [12.0, 29.0, 46.0] {
        sketch.line((41.0, y), (59.0, y), if y == 29.0 { 1.5 } else { 5.0 }, IRON);
    }
}

pub fn pipes(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for (x, top) in [(38.0, rng.between(14.0, 30.0)), (62.0, rng.between(42.0, 56.0))] {
        sketch.ink(1.2);
        sketch.line((x, 85.0), (x, top + 6.0), 15.0, Gradient::shaded(colour));
        sketch.line((x - 8.0, 76.0), (x + 8.0, 76.0), 4.0, IRON);
        sketch.oval((x, top), (10.0, 5.0), colour.shaded(1.15));
        sketch.ink(0.0);
        sketch.oval((x, top), (6.5, 2.8), colour.shaded(0.2));
        sketch.line((x - 3.5, 70.0), (x - 3.5, top + 10.0), 2.0, Colour::WHITE.faded(0.3));
    }
}
