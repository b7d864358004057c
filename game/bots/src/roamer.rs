//! Aimless movement, as a steady load for measuring the netcode.

use gloam_rules::units::px;
use gloam_rules::{Angle, Input, SeededRng, Vec2, seeded};
use rand::RngExt;

/// Two roamers with the same anchor stay this close to it, and so well within sight of each other.
const MAX_ANCHOR_DISTANCE_SUBPIXELS: i32 = px(260);

/// A bot that walks and sprints at random, turning about twice a second.
pub struct Roamer {
    rng: SeededRng,
    anchor: Option<Vec2>,
    input: Input,
    ticks_to_turn: u32,
}

impl Roamer {
    pub fn new(seed: u64) -> Self {
        Self { rng: seeded(seed), anchor: None, input: Input::default(), ticks_to_turn: 0 }
    }

    /// Makes the roamer turn back toward `anchor` whenever it has strayed.
    pub fn leashed_to(self, anchor: Vec2) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    pub fn steer(&mut self, position: Vec2) -> Input {
        if self.ticks_to_turn == 0 {
            self.turn(position);
        }
        self.ticks_to_turn -= 1;
        self.input
    }

    fn turn(&mut self, position: Vec2) {
        let heading = match self.anchor {
            Some(anchor) if !anchor.is_within(MAX_ANCHOR_DISTANCE_SUBPIXELS, position) => {
                (anchor - position).angle().turned(self.rng.random_range(-20..=20))
            }
            Some(_) => Angle(self.rng.random()),
            // Gentler turns carry a roamer with no anchor far enough to cross biomes.
            None => self.input.aim.turned(self.rng.random_range(-48..=48)),
        };
        let sprint = self.rng.random_ratio(1, 3);
        self.input = Input { heading: Some(heading), aim: heading, sprint, ..Input::default() };
        self.ticks_to_turn = self.rng.random_range(10..=20);
    }
}
