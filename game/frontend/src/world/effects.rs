//! Short moments: bursts of sparks and rising words.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};

use super::Stage;
use super::dice::Dice;

/// Past this many, the oldest ends early.
const MAX_EFFECTS: usize = 96;
const BURST_SECONDS: f32 = 0.55;
const WORDS_SECONDS: f32 = 1.4;

enum Kind {
    Burst { radius: f32 },
    Words(String),
}

struct Effect {
    kind: Kind,
    at: Vec2,
    colour: Colour,
    age_seconds: f32,
}

#[derive(Default)]
pub struct Effects(VecDeque<Effect>);

impl Effects {
    pub fn burst(&mut self, at: Vec2, radius: f32, colour: Colour) {
        self.add(Kind::Burst { radius }, at, colour);
    }

    pub fn words(&mut self, at: Vec2, words: impl Into<String>, colour: Colour) {
        self.add(Kind::Words(words.into()), at, colour);
    }

    fn add(&mut self, kind: Kind, at: Vec2, colour: Colour) {
        if self.0.len() == MAX_EFFECTS {
            self.0.pop_front();
        }
        self.0.push_back(Effect { kind, at, colour, age_seconds: 0.0 });
    }

    pub fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|effect| effect.age_seconds += seconds);
        self.0.retain(|effect| effect.progress() < 1.0);
    }

    pub fn draw(&self, stage: &mut Stage<'_, '_>) {
        self.0.iter().for_each(|effect| effect.draw(stage));
    }
}

impl Effect {
    fn progress(&self) -> f32 {
        match self.kind {
            Kind::Burst { .. } => self.age_seconds / BURST_SECONDS,
            Kind::Words(_) => self.age_seconds / WORDS_SECONDS,
        }
    }

    fn draw(&self, stage: &mut Stage<'_, '_>) {
        let left = 1.0 - self.progress();
        let eased = 1.0 - left.powi(3);
        match &self.kind {
            Kind::Burst { radius } => {
                let ring = Quad::circle(
                    self.at,
                    radius * eased,
                    self.colour.faded(left * left).additive(),
                );
                stage.float(ring.outline(1.0 + 5.0 * left));
                stage.light(self.at, radius * 3.0, self.colour.faded(left));
                let mut dice = Dice::at(self.at.as_ivec2(), 3);
                for _ in 0..(radius / 5.0) as u32 {
                    let flight =
                        Vec2::from_angle(dice.spread(3.2)) * radius * dice.between(0.4, 1.4);
                    stage.spark(
                        self.at + flight * eased,
                        0.5 + 2.2 * left,
                        self.colour.faded(left),
                    );
                }
            }
            Kind::Words(words) => {
                let style =
                    TextStyle::centred(Face::Bold, 19.0, self.colour.faded((left * 3.0).min(1.0)));
                stage.label(words, self.at - vec2(0.0, 30.0 + 40.0 * eased), style);
            }
        }
    }
}
