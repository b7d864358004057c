//! Short visual effects: sparks, smoke, rising text, camera shake and flashes.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};

use super::WorldPainter;
use crate::art::place_rng::PlaceRng;

/// Past this many effects, the oldest ends early.
const MAX_EFFECTS: usize = 128;
/// Numbers this close in time and place are summed.
const SUMMED_SECONDS: f32 = 0.4;
const SUMMED_PX: f32 = 70.0;
const MAX_SHAKE_PX: f32 = 12.0;
const SHAKE_HALF_LIFE_SECONDS: f32 = 0.07;
const FLASH_HALF_LIFE_SECONDS: f32 = 0.09;

enum Kind {
    Burst { radius: f32 },
    Blast { radius: f32 },
    Dust,
    Ripple,
    Words(String),
    Number(i32),
}

struct Effect {
    kind: Kind,
    at: Vec2,
    colour: Colour,
    seed: u64,
    age_seconds: f32,
}

#[derive(Default)]
pub struct Effects {
    live: VecDeque<Effect>,
    last_seed: u64,
    shake_px: f32,
    flash: Colour,
}

impl Effects {
    /// A ring and sparks.
    pub fn burst(&mut self, at: Vec2, radius: f32, colour: Colour) {
        self.add(Kind::Burst { radius }, at, colour);
    }

    /// A burst with fire, smoke and a scorch mark.
    pub fn blast(&mut self, at: Vec2, radius: f32, colour: Colour) {
        self.add(Kind::Blast { radius }, at, colour);
        self.burst(at, radius, colour);
    }

    pub fn dust(&mut self, at: Vec2, colour: Colour) {
        self.add(Kind::Dust, at, colour);
    }

    pub fn ripple(&mut self, at: Vec2, colour: Colour) {
        self.add(Kind::Ripple, at, colour);
    }

    pub fn words(&mut self, at: Vec2, words: impl Into<String>, colour: Colour) {
        self.add(Kind::Words(words.into()), at, colour);
    }

    pub fn number(&mut self, at: Vec2, number: i32, colour: Colour) {
        let recent = self.live.iter_mut().filter(|effect| {
            effect.age_seconds < SUMMED_SECONDS
                && effect.colour == colour
                && effect.at.distance(at) < SUMMED_PX
        });
        for effect in recent {
            if let Kind::Number(sum) = &mut effect.kind {
                *sum += number;
                return;
            }
        }
        // The number goes beside the head, where it covers neither the face nor the name.
        self.add(Kind::Number(number), at + vec2(40.0, 16.0), colour);
    }

    pub fn shake(&mut self, px: f32) {
        self.shake_px = (self.shake_px + px).min(MAX_SHAKE_PX);
    }

    /// Adds this light to the whole view.
    pub fn flash(&mut self, colour: Colour) {
        self.flash = colour;
    }

    pub fn jolt_px(&self, seconds: f32) -> Vec2 {
        vec2((seconds * 83.0).sin(), (seconds * 61.0).cos()) * self.shake_px
    }

    pub fn flash_light(&self) -> Colour {
        self.flash
    }

    fn add(&mut self, kind: Kind, at: Vec2, colour: Colour) {
        if self.live.len() == MAX_EFFECTS {
            self.live.pop_front();
        }
        self.last_seed += 1;
        self.live.push_back(Effect { kind, at, colour, seed: self.last_seed, age_seconds: 0.0 });
    }

    /// Ages the effects. New effects are seeded by the number of the `frame`, so a replay has the
    /// same sparks.
    pub fn advance(&mut self, seconds: f32, frame: u64) {
        self.last_seed = frame * MAX_EFFECTS as u64;
        self.shake_px *= (-seconds / SHAKE_HALF_LIFE_SECONDS).exp2();
        self.flash = self.flash.faded((-seconds / FLASH_HALF_LIFE_SECONDS).exp2());
        self.live.iter_mut().for_each(|effect| effect.age_seconds += seconds);
        self.live.retain(|effect| effect.progress() < 1.0);
    }

    pub fn draw(&self, painter: &mut WorldPainter<'_, '_>) {
        for effect in &self.live {
            if painter.camera.shows(effect.at, 240.0) {
                effect.draw(painter);
            }
        }
    }
}

impl Effect {
    fn progress(&self) -> f32 {
        let life_seconds = match self.kind {
            Kind::Burst { radius } => 0.25 + radius / 300.0,
            Kind::Blast { .. } => 1.6,
            Kind::Dust => 0.5,
            Kind::Ripple => 0.9,
            Kind::Words(_) | Kind::Number(_) => 1.2,
        };
        self.age_seconds / life_seconds
    }

    fn draw(&self, painter: &mut WorldPainter<'_, '_>) {
        let left = 1.0 - self.progress();
        let eased = 1.0 - left.powi(3);
        match &self.kind {
            Kind::Burst { radius } => self.draw_burst(painter, *radius, left, eased),
            Kind::Blast { radius } => self.draw_blast(painter, *radius, left),
            Kind::Dust => {
                let at = self.at - vec2(0.0, 7.0 * eased);
                let radius = 4.0 + 8.0 * eased;
                let puff = Quad::circle(at, radius, self.colour.faded(0.5 * left));
                painter.lay(puff.soft(radius * 0.6).lit(0.8));
            }
            Kind::Ripple => {
                let size = vec2(54.0, 30.0) * (0.25 + 0.75 * eased);
                let ring = Quad::rect(self.at, size, self.colour.faded(0.6 * left));
                painter.lay(ring.rounded(size.y).outline(1.6));
            }
            Kind::Words(text) => self.draw_text(painter, text, 19.0, left, eased),
            Kind::Number(sum) => self.draw_text(painter, &format!("{sum:+}"), 22.0, left, eased),
        }
    }

    fn draw_text(
        &self,
        painter: &mut WorldPainter<'_, '_>,
        text: &str,
        size: f32,
        left: f32,
        eased: f32,
    ) {
        let colour = self.colour.faded((left * 3.0).min(1.0));
        let at = self.at - vec2(0.0, 44.0 + 40.0 * eased);
        painter.label(text, at, TextStyle::centred(Face::Bold, size, colour));
    }

    fn draw_burst(&self, painter: &mut WorldPainter<'_, '_>, radius: f32, left: f32, eased: f32) {
        let ring = Quad::circle(self.at, radius * eased, self.colour.faded(left * left).additive());
        painter.float(ring.outline(1.0 + 5.0 * left));
        painter.light(self.at, radius * 3.0, self.colour.faded(left));
        let hot = self.colour.mix(Colour::WHITE, 0.6 * left);
        if left > 0.6 {
            painter.float(Quad::glow(self.at, radius.min(70.0), hot.faded(left * 2.5 - 1.5)));
        }
        let mut rng = PlaceRng::new(self.seed);
        for _ in 0..4 + (radius / 7.0) as u32 {
            let flight = Vec2::from_angle(rng.spread(3.2)) * radius * rng.between(0.5, 1.4);
            let [tail, head] =
                [eased * (1.0 - 0.45 * left), eased].map(|share| self.at + flight * share);
            painter.float(Quad::line(tail, head, 1.0 + 2.5 * left, hot.faded(left).additive()));
        }
    }

    fn draw_blast(&self, painter: &mut WorldPainter<'_, '_>, radius: f32, left: f32) {
        const SMOKE: Colour = Colour::hex(0x787084);
        let scorch = Quad::circle(self.at, radius * 0.6, Colour::BLACK.faded(0.6 * left));
        painter.lay(scorch.soft(radius * 0.4));
        let spread = 1.0 - left.powi(9);
        let heat = left.powi(8);
        let mut rng = PlaceRng::new(self.seed);
        for _ in 0..9 {
            let out = Vec2::from_angle(rng.spread(3.2)) * radius * rng.between(0.1, 0.5);
            let at = self.at + out * spread - vec2(0.0, (1.0 - left) * rng.between(20.0, 70.0));
            let size = radius * rng.between(0.14, 0.26) * (0.5 + spread) * left.sqrt();
            let fire = self.colour.mix(Colour::hex(0xfff2c0), heat);
            let smoke = SMOKE.faded(0.5 * left * left * (1.0 - heat));
            let cloud = Colour(std::array::from_fn(|i| smoke.0[i] + fire.additive().0[i] * heat));
            painter.float(
                Quad::circle(at, size * 1.3, cloud).down_to(cloud.shaded(0.7)).soft(size * 0.7),
            );
        }
    }
}
