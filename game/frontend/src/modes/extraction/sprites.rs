//! Portals, monsters, chests and chains, as they appear in the cave.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Image, Quad, TextStyle};
use gloam_rules::extraction::{Mood, Threat};
use gloam_rules::taming::{ChainKind, Guardian, Species};

use crate::art::creature::{self, MonsterLook, Pose};
use crate::art::palette::{AMBER, DANGER, INK, PARCHMENT, PORTAL, chain_rgb};
use crate::art::place_rng::PlaceRng;
use crate::art::sketch::{Gradient, Sketch};
use crate::world::WorldPainter;

/// From this rarity on, a monster is stronger than its level says, and a first chain cannot hold it.
const RARE: u8 = 4;
const TAG: TextStyle = TextStyle::centred(Face::Bold, 13.0, PARCHMENT);
const MONSTER_PX: f32 = 96.0;
const GUARDIAN_PX: f32 = 190.0;
const LAST_GUARDIAN_PX: f32 = 250.0;
/// A monster's name shows within this distance of the player.
const NAMED_WITHIN_PX: f32 = 330.0;

pub fn chain_colour(kind: &ChainKind) -> Colour {
    Colour::hex(chain_rgb(kind))
}

pub fn glow_of(monster: impl Into<MonsterLook>) -> Colour {
    let [red, green, blue] = creature::glow(monster);
    Colour::hex(u32::from_be_bytes([0, red, green, blue]))
}

/// Draws a portal. The ring on the ground is exactly as wide as the portal's reach.
pub fn draw_portal(painter: &mut WorldPainter<'_, '_>, centre: Vec2, reach_px: f32) {
    const LIGHT_PX: f32 = 420.0;
    if !painter.camera.shows(centre, LIGHT_PX) {
        return;
    }
    let time = painter.seconds;
    painter.keep_in_sight(centre + vec2(0.0, reach_px / 2.0));
    painter.light(centre, LIGHT_PX, PORTAL.shaded(0.95 + 0.1 * (time * 3.0).sin()));
    painter.lay(Quad::circle(centre, reach_px + 4.0, Colour::hex(0x04222c)).soft(8.0));
    let swirl = painter.picture("swirl", |detail| swirl((100.0 * detail) as u32));
    for (speed, share, colour) in [(1.3, 1.0, PORTAL), (2.3, 0.62, Colour::hex(0x70a8ff))] {
        let disc = Quad::sprite(swirl, centre, Vec2::splat(reach_px * 2.0 * share));
        painter.lay(disc.rotated(-time * speed).tinted(colour.additive()));
    }
    painter.lay(Quad::circle(centre, reach_px + 1.0, PORTAL.mix(Colour::WHITE, 0.5)).outline(2.5));
    for rune in (0..8u8).map(f32::from) {
        let ring = Quad::circle(centre, reach_px + 13.0, PORTAL.faded(0.7).additive());
        painter.lay(ring.outline(4.0).arc(time * 0.4 + rune * TAU / 8.0, 0.42));
    }
    let beam = Quad::rect(centre - vec2(0.0, 80.0), vec2(reach_px * 2.4, 250.0), Colour::CLEAR);
    painter.float(beam.down_to(PORTAL.faded(0.6).additive()).rounded(reach_px).soft(reach_px));
    let mut rng = PlaceRng::new(0);
    for _ in 0..14 {
        let age = (time * rng.between(0.3, 0.6) + rng.unit()).fract();
        let orbit = Vec2::from_angle(rng.spread(3.2) + age * 4.0) * reach_px * (1.0 - age * 0.6);
        painter.spark(centre + orbit - vec2(0.0, age * 150.0), 1.8, PORTAL.faded(1.0 - age));
    }
}

fn swirl(side: u32) -> Image {
    Image::from_fn(side, side, |x, y| {
        let point = (vec2(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        let radius = point.length();
        let arms = (0.5 + 0.5 * (point.to_angle() * 3.0 + radius * 11.0).sin()).powi(3);
        let brightness =
            arms * 0.75 * ((1.0 - radius) * 5.0).min(1.0) + (1.0 - radius * 2.2).max(0.0);
        [(brightness * 255.0) as u8; 4]
    })
}

pub struct MonsterSprite<'a> {
    pub species: &'a Species,
    pub has_rare_colouring: bool,
    pub guardian: Option<&'a Guardian>,
    pub level: u8,
    pub threat: Threat,
    pub mood: Mood,
    pub position: Vec2,
    pub velocity_px_per_s: Vec2,
    /// A phase offset, which keeps neighbours from breathing in step.
    pub rhythm: f32,
}

impl MonsterSprite<'_> {
    pub fn draw(&self, painter: &mut WorldPainter<'_, '_>, viewer: Vec2) {
        let time = painter.seconds + self.rhythm;
        let moving = self.velocity_px_per_s.length() > 5.0;
        let floats = creature::floats(self.species);
        let pose = match ((moving || floats) && (time * 3.0).fract() < 0.5, time % 3.7 < 0.14) {
            (true, _) => Pose::Stride,
            (_, true) => Pose::Blink,
            _ => Pose::Stand,
        };
        let side_px = self.side_px();
        let look = MonsterLook::new(self.species, self.has_rare_colouring);
        let sprite = painter.posed_picture(look, (pose, side_px as u32), move |detail| {
            creature::picture(look, (side_px * detail) as u32, pose)
        });
        let foot = self.position + vec2(0.0, 18.0);
        if self.guardian.is_some() {
            self.draw_ward(painter, foot);
        }
        let lift = match (floats, moving) {
            (true, _) => 8.0 + 4.0 * (time * 2.2).sin(),
            (_, true) => 4.0 * (time * 9.4).sin().abs(),
            _ => 0.0,
        };
        let squash = if self.mood == Mood::Lunging { -0.12 } else { (time * 2.6).sin() * 0.03 };
        let size = vec2(1.0 - squash, 1.0 + squash) * side_px;
        let centre = foot - vec2(0.0, size.y * (creature::GROUND - 0.5) + lift);
        let looks = if moving { self.velocity_px_per_s } else { viewer - self.position };
        let opacity = if self.mood == Mood::Lurking { 0.45 } else { 1.0 };
        painter.shadow(foot, side_px * 0.48 * opacity);
        let body = Quad::sprite(sprite, centre, size).mirrored(looks.x < 0.0);
        painter.stand(foot, body.tinted(Colour::WHITE.faded(opacity)).lit(0.2));
        painter.light(self.position, side_px * 1.77, glow_of(look).shaded(0.7 * opacity));
        self.draw_tag(painter, foot, viewer);
    }

    fn side_px(&self) -> f32 {
        match self.guardian {
            Some(guardian) if guardian.is_last => LAST_GUARDIAN_PX,
            Some(_) => GUARDIAN_PX,
            None => MONSTER_PX,
        }
    }

    /// Two rings of runes that turn against each other, and embers.
    fn draw_ward(&self, painter: &mut WorldPainter<'_, '_>, foot: Vec2) {
        let colour = glow_of(self.species);
        let time = painter.seconds;
        for (radius, runes, speed) in [(74.0, 6u8, 0.35), (88.0, 12, -0.2)] {
            let ring = Quad::circle(foot, radius, colour.faded(0.55).additive()).outline(3.0);
            let step = TAU / f32::from(runes);
            (0..runes).for_each(|rune| {
                painter.lay(ring.arc(time * speed + f32::from(rune) * step, step * 0.6))
            });
        }
        let mut rng = PlaceRng::new(1);
        for _ in 0..8 {
            let age = (time * rng.between(0.2, 0.4) + rng.unit()).fract();
            painter.spark(
                foot + vec2(rng.spread(70.0), -150.0 * age),
                1.8,
                colour.faded(1.0 - age),
            );
        }
    }

    fn draw_tag(&self, painter: &mut WorldPainter<'_, '_>, foot: Vec2, viewer: Vec2) {
        let colour = threat_colour(self.threat);
        let mut at = foot + vec2(0.0, 15.0);
        let mut tag = format!("Lv {}", self.level);
        if let Some(guardian) = self.guardian {
            let width = (160.0 + painter.text_width(&self.species.name, TAG)) * painter.text_scale;
            // A dark plate keeps the name legible over the guardian's glow.
            let plate = Quad::rect(at + vec2(0.0, 15.0), vec2(width, 46.0), INK.faded(0.85));
            painter.float(plate.rounded(10.0));
            let style = TextStyle::centred(Face::Display, 22.0, colour);
            painter.label(guardian.name.as_str(), at + vec2(0.0, 6.0), style);
            tag = format!("{} guardian · {tag}", self.species.name);
            at.y += 26.0;
        } else if viewer.distance(self.position) < NAMED_WITHIN_PX {
            tag = format!("{} · {tag}", self.species.name);
        }
        if self.has_rare_colouring {
            tag += " · rare colours";
        }
        if self.species.rarity >= RARE && self.guardian.is_none() {
            tag += " · rare";
        }
        tag += threat_suffix(self.threat);
        draw_tag(painter, tag, at, colour);
        let above = foot - vec2(0.0, self.side_px() * 0.8);
        match self.mood {
            Mood::Chasing | Mood::Lunging => {
                painter.label("!", above, TextStyle::centred(Face::Display, 30.0, DANGER))
            }
            Mood::Fighting => draw_clash(painter, above),
            Mood::Resting | Mood::Lurking => {}
        }
    }
}

pub fn draw_tag(painter: &mut WorldPainter<'_, '_>, tag: String, at: Vec2, colour: Colour) {
    let style = TextStyle { size: TAG.size * painter.text_scale, ..TAG.coloured(colour) };
    let size = vec2(painter.text_width(&tag, style), style.size);
    if painter.claim_tag(at, size) {
        // A dark plate keeps the tag legible on snow and sand.
        painter.float(Quad::rect(at, size + vec2(12.0, 5.0), INK.faded(0.55)).rounded(9.0));
        painter.label(tag, at, style);
    }
}

/// The threat in words, for players who cannot tell its colours apart.
pub fn threat_suffix(threat: Threat) -> &'static str {
    ["", " · hard", " · deadly"][threat as usize]
}

pub fn threat_colour(threat: Threat) -> Colour {
    match threat {
        Threat::Fair => PARCHMENT,
        Threat::Hard => AMBER,
        Threat::Deadly => DANGER.mix(Colour::WHITE, 0.15),
    }
}

/// Crossed blades, over whoever is in a fight.
pub fn draw_clash(painter: &mut WorldPainter<'_, '_>, centre: Vec2) {
    painter.float(Quad::circle(centre, 12.0, INK.faded(0.85)));
    painter.float(Quad::circle(centre, 12.0, DANGER).outline(1.5));
    let swing = 0.15 * (painter.seconds * 9.0).sin();
    for side in [-1.0, 1.0] {
        let blade = vec2(0.0, 6.5).rotate_angle(side * (0.75 + swing));
        painter.float(Quad::line(centre - blade, centre + blade, 2.2, PARCHMENT));
    }
}

pub fn draw_chest(painter: &mut WorldPainter<'_, '_>, position: Vec2) {
    const SIDE_PX: f32 = 54.0;
    let foot = position + vec2(0.0, 14.0);
    let sprite = painter.picture("chest", |detail| chest(SIDE_PX * detail));
    painter.shadow(foot, 50.0);
    painter.stand(
        foot,
        Quad::sprite(sprite, position - vec2(0.0, 4.0), Vec2::splat(SIDE_PX)).lit(0.4),
    );
    painter.light(position, 170.0, AMBER.shaded(0.8));
    for glint in (0..3u8).map(f32::from) {
        let age = (painter.seconds * 0.5 + glint / 3.0).fract();
        painter.spark(
            position + vec2((glint - 1.0) * 15.0, -8.0 - age * 34.0),
            1.4,
            AMBER.faded(1.0 - age),
        );
    }
}

fn chest(side_texels: f32) -> Image {
    let wood = Colour::hex(0x9a5a34);
    let mut sketch = Sketch::new(side_texels);
    sketch.ink(2.5);
    sketch.polygon(
        &[(14.0, 50.0), (86.0, 50.0), (83.0, 86.0), (17.0, 86.0)],
        Gradient::shaded(wood.shaded(0.8)),
    );
    let lid = [(12.0, 52.0), (12.0, 52.0), (12.0, 18.0), (88.0, 18.0), (88.0, 52.0), (88.0, 52.0)];
    sketch.blob(&lid, Gradient::shaded(wood.shaded(1.2)));
    sketch.ink(0.0);
    sketch.line((15.0, 54.0), (85.0, 54.0), 2.5, Colour::hex(0xfff0b0));
    sketch.ink(1.0);
    for x in [28.0, 72.0] {
        sketch.line((x, 23.0), (x, 83.0), 7.0, Gradient::shaded(AMBER));
    }
    sketch.oval((50.0, 56.0), (8.0, 10.0), Gradient::shaded(AMBER));
    sketch.line((50.0, 54.0), (50.0, 59.0), 1.5, INK);
    sketch.finish()
}

/// Links from `tail` to `head`, every other one seen edge-on.
pub fn chain_links(
    tail: Vec2,
    head: Vec2,
    count: u8,
    colour: Colour,
) -> impl Iterator<Item = Quad> {
    let length = tail.distance(head) / f32::from(count - 1) * 1.35;
    (0..count).map(move |link| {
        let share = f32::from(link) / f32::from(count - 1);
        let size = vec2(length, length * if link.is_multiple_of(2) { 0.66 } else { 0.24 });
        let quad = Quad::rect(tail.lerp(head, share), size, colour.faded(0.45 + 0.55 * share));
        quad.rounded(length).outline(length * 0.18).pointing(head - tail)
    })
}

pub fn draw_chain(
    painter: &mut WorldPainter<'_, '_>,
    position: Vec2,
    velocity: Vec2,
    colour: Colour,
) {
    let head = position - vec2(0.0, 14.0);
    let tail = head - velocity.normalize_or(Vec2::X) * 62.0;
    painter.light(position, 190.0, colour);
    painter.float(Quad::line(tail, head, 30.0, colour.faded(0.45).additive()).soft(15.0));
    chain_links(tail, head, 7, colour.mix(Colour::WHITE, 0.4)).for_each(|link| painter.float(link));
    painter.spark(head, 5.0, colour);
}

/// Dots along the path that a throw would take.
pub fn draw_aim(painter: &mut WorldPainter<'_, '_>, from: Vec2, to: Vec2, colour: Colour) {
    const SPACING_PX: f32 = 22.0;
    let direction = (to - from).normalize_or_zero();
    for dot in 2..(from.distance(to) / SPACING_PX) as u32 {
        painter.lay(Quad::circle(
            from + direction * dot as f32 * SPACING_PX,
            2.0,
            colour.faded(0.4),
        ));
    }
    painter.lay(Quad::circle(to, 8.0, colour.faded(0.55)).outline(2.0));
}
