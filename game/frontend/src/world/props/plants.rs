//! Scenery that grows.

use glam::{Vec2, vec2};
use gloam_engine::Colour;

use crate::art::place_rng::PlaceRng;
use crate::art::sketch::{Gradient, Sketch};

const STEM: Colour = Colour::hex(0x4c8850);
const BARK: Colour = Colour::hex(0x6a4a3c);

/// Stalks that fan out from the foot, each as its root, bend and tip.
fn stalks(rng: &mut PlaceRng, count: u8, spread: f32) -> Vec<[(f32, f32); 3]> {
    let stalk = |i: u8| {
        let side = f32::from(i) / f32::from(count - 1) * 2.0 - 1.0;
        let height = rng.between(52.0, 76.0) - side.abs() * 20.0;
        let tip = (50.0 + side * spread + rng.spread(5.0), 90.0 - height);
        [(50.0 + side * 10.0, 91.0), (50.0 + side * spread * 0.35, 90.0 - height * 0.65), tip]
    };
    (0..count).map(stalk).collect()
}

pub fn grass(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for stalk in stalks(rng, 7, 38.0) {
        sketch.leaf(stalk, 8.0, Gradient::shaded(colour.shaded(rng.between(0.8, 1.1))));
    }
}

pub fn fern(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for [_, bend, tip] in stalks(rng, 5, 40.0) {
        let root = vec2(50.0, 90.0);
        let bend = Vec2::from(bend);
        let tip = Vec2::from(tip);
        let tone = colour.shaded(rng.between(0.8, 1.1));
        for step in 2..9u8 {
            let along = f32::from(step) / 8.0;
            let low = root.lerp(bend, along);
            let high = bend.lerp(tip, along);
            let at = low.lerp(high, along);
            for turn in [-1.0, 1.0] {
                let out = (high - low).normalize().rotate_angle(turn) * (19.0 - along * 12.0);
                let leaflet = [at, at + out / 2.0, at + out].map(Into::into);
                sketch.leaf(leaflet, 6.0, tone.shaded(0.6 + along * 0.5));
            }
        }
    }
}

pub fn flowers(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.leaf([(50.0, 91.0), (36.0, 72.0), (18.0, 76.0)], 9.0, Gradient::shaded(STEM));
    sketch.leaf([(50.0, 91.0), (66.0, 70.0), (82.0, 74.0)], 9.0, Gradient::shaded(STEM));
    for stalk in stalks(rng, 3, 26.0) {
        sketch.curve(stalk, 3.5, Gradient::shaded(STEM));
        for petal in 0..5u8 {
            let at = Vec2::from(stalk[2]) + Vec2::from_angle(f32::from(petal) * 1.257) * 7.0;
            sketch.dot(at.into(), 5.5, Gradient(colour, colour.shaded(0.8)));
        }
        sketch.dot(stalk[2], 4.0, Colour::hex(0xfff6d0));
    }
}

pub fn wheat(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for stalk @ [_, bend, tip] in stalks(rng, 5, 30.0) {
        sketch.curve(stalk, 2.5, Gradient::shaded(colour.shaded(0.8)));
        let along = (Vec2::from(tip) - Vec2::from(bend)).normalize() * 13.0;
        let ear = [Vec2::from(tip) - along, tip.into(), Vec2::from(tip) + along];
        sketch.leaf(ear.map(Into::into), 9.0, Gradient(colour.shaded(1.1), colour.shaded(0.8)));
    }
}

pub fn reeds(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let stem = STEM.mix(colour, 0.4);
    grass(sketch, stem, rng);
    for stalk @ [_, _, (x, y)] in stalks(rng, 3, 18.0) {
        sketch.curve(stalk, 2.5, Gradient::shaded(stem));
        sketch.oval((x, y), (4.0, 11.0), Gradient(colour.shaded(1.1), colour.mix(BARK, 0.5)));
    }
}

pub fn lily_pad(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(1.5);
    sketch.oval((74.0 + rng.spread(5.0), 62.0), (18.0, 11.0), Gradient::shaded(colour));
    sketch.oval((44.0, 78.0), (32.0, 18.0), Gradient::shaded(colour));
    sketch.ink(0.0);
    sketch.polygon(&[(44.0, 78.0), (20.0, 91.0), (32.0, 95.0)], colour.shaded(0.25));
    if rng.unit() < 0.6 {
        sketch.star((50.0, 68.0), 7, (15.0, 7.0), Gradient(Colour::WHITE, Colour::hex(0xff9cc8)));
    }
}

pub fn toadstool(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    let flesh = Colour::hex(0xe8dcd0).mix(colour, 0.3);
    for (root, height, radius) in
        [(46.0, rng.between(46.0, 58.0), 31.0), (70.0, 22.0, 16.0), (28.0, 13.0, 10.0)]
    {
        let x = root + rng.spread(7.0);
        let y = 90.0 - height;
        sketch.ink(1.2);
        let stem = [(root, 89.0), (root - 4.0, 90.0 - height / 2.0), (x, y)];
        sketch.curve(stem, radius * 0.38, Gradient(flesh, flesh.shaded(0.45)));
        sketch.oval((x, y + 1.0), (radius * 0.9, radius * 0.25), colour.mix(Colour::WHITE, 0.65));
        let left = x - radius * 1.15;
        let right = x + radius * 1.15;
        let top = y - radius * 0.9;
        let cap = [
            (left, y + 2.0),
            (x - radius * 0.7, top),
            (x + radius * 0.7, top),
            (right, y + 2.0),
            (x, y - 3.0),
        ];
        sketch.blob(&cap, Gradient(colour, colour.shaded(0.62)));
        sketch.ink(0.0);
        for (across, up) in [(-0.55, 0.33), (-0.1, 0.64), (0.25, 0.35), (0.6, 0.42)] {
            let spot = radius * rng.between(0.08, 0.15);
            let centre = (x + across * radius, y - up * radius);
            sketch.oval(centre, (spot, spot * 0.75), colour.mix(Colour::WHITE, 0.75));
        }
    }
}

pub fn tree(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(1.0);
    let trunk =
        [(36.0, 92.0), (47.0, 84.0), (45.0, 46.0), (56.0, 46.0), (53.0, 84.0), (65.0, 92.0)];
    sketch.blob(&trunk, Gradient(BARK.shaded(0.5), BARK));
    // From the shaded underside up to the crown.
    for (y, half_width, radius, tone) in
        [(48.0, 24.0, 14.0, 0.55), (35.0, 22.0, 14.0, 0.78), (22.0, 11.0, 13.0, 1.0)]
    {
        for across in [-1.0, 1.0, -0.35, 0.35] {
            let x = 50.0 + across * half_width + rng.spread(3.0);
            let y = y + rng.spread(4.0);
            let leaves = colour.shaded(tone * rng.between(0.92, 1.08));
            sketch.ink(if tone < 0.6 { 1.0 } else { 0.0 });
            sketch.dot((x, y), radius, Gradient(leaves.shaded(1.12), leaves.shaded(0.8)));
            sketch.ink(0.0);
            for _ in 0..5 {
                let at = (x + rng.spread(radius * 0.8), y - rng.between(0.0, radius * 0.85));
                sketch.oval(at, (3.2, 2.0), leaves.shaded(1.25));
            }
        }
    }
}

pub fn pine(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.line((50.0, 89.0), (50.0, 60.0), 7.0, BARK);
    for (hem, reach) in [(79.0, 30.0), (61.0, 24.0), (44.0, 18.0), (28.0, 11.0)] {
        let x = 50.0 + rng.spread(2.0);
        let top = hem - reach - 12.0;
        let tier = |share: f32, sag: f32| {
            let y = top + (hem - top) * share;
            let half = reach * share;
            [
                (x, top),
                (x + half, y),
                (x + half * 0.4, y - 2.0),
                (x, y + sag),
                (x - half * 0.45, y - 2.0),
                (x - half, y),
            ]
        };
        sketch.ink(1.0);
        sketch.polygon(&tier(1.0, 4.0), Gradient::shaded(colour));
        sketch.ink(0.0);
        sketch.polygon(&tier(0.76, 5.0), Gradient(Colour::hex(0xf0f6ff), Colour::hex(0xb0c8e4)));
    }
}

pub fn cactus(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    sketch.ink(1.2);
    for side in [-1.0, 1.0] {
        let x = 50.0 + side * 23.0;
        let y = rng.between(52.0, 70.0);
        sketch.curve(
            [(50.0, y), (x + side * 2.0, y + 3.0), (x, y - 24.0)],
            11.0,
            Gradient::shaded(colour),
        );
    }
    sketch.line((50.0, 84.0), (50.0, 20.0), 18.0, Gradient::shaded(colour));
    sketch.ink(0.0);
    for x in [45.0, 50.0, 55.0] {
        sketch.line((x, 86.0), (x, 19.0), 1.2, colour.shaded(0.55));
    }
    sketch.star((52.0, 11.0), 6, (7.0, 3.5), Colour::hex(0xff7ca0));
}

/// Forks twice or more, and returns the tips.
fn branch(
    sketch: &mut Sketch,
    rng: &mut PlaceRng,
    from: Vec2,
    reach: Vec2,
    width: f32,
    colour: Colour,
) -> Vec<Vec2> {
    let to = from + reach;
    let bend = from.midpoint(to) + reach.perp() * rng.spread(0.25);
    sketch.curve([from, bend, to].map(Into::into), width, Gradient(colour.shaded(1.14), colour));
    if width < 4.0 {
        return vec![to];
    }
    let mut tips = Vec::new();
    for turn in [-0.58, 0.58] {
        let reach = reach.rotate_angle(turn + rng.spread(0.22)) * rng.between(0.65, 0.85);
        tips.extend(branch(sketch, rng, to, reach, width * 0.68, colour.shaded(1.14)));
    }
    tips
}

pub fn snag(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for tip in branch(sketch, rng, vec2(50.0, 87.0), vec2(2.0, -30.0), 10.0, colour) {
        let moss = [tip, tip + vec2(1.0, 8.0), tip + vec2(0.0, rng.between(8.0, 24.0))];
        sketch.leaf(moss.map(Into::into), 3.5, colour.mix(STEM, 0.35).shaded(1.3));
    }
}

pub fn coral(sketch: &mut Sketch, colour: Colour, rng: &mut PlaceRng) {
    for reach in [vec2(-9.0, -19.0), vec2(10.0, -17.0), vec2(0.0, -29.0)] {
        for tip in branch(sketch, rng, vec2(50.0, 87.0), reach, 8.5, colour.shaded(0.6)) {
            sketch.dot(tip.into(), 3.2, colour.mix(Colour::WHITE, 0.5));
        }
    }
}
