//! A headline that shows for a few seconds.

use glam::vec2;
use gloam_engine::{Colour, Face, Quad, TextStyle};

use super::Hud;
use crate::art::palette::{INK, PARCHMENT};

const FADE_SECONDS: f32 = 0.4;
/// A banner stays for this long, plus the time that it takes to read.
const GLANCE_SECONDS: f32 = 2.2;
const LETTERS_READ_A_SECOND: f32 = 22.0;

pub struct Banner {
    headline: String,
    detail: String,
    colour: Colour,
    age_seconds: f32,
}

impl Banner {
    pub fn new(headline: impl Into<String>, detail: impl Into<String>, colour: Colour) -> Self {
        Self { headline: headline.into(), detail: detail.into(), colour, age_seconds: 0.0 }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.age_seconds += seconds;
    }

    pub fn is_showing(&self) -> bool {
        self.age_seconds < self.life_seconds()
    }

    fn life_seconds(&self) -> f32 {
        GLANCE_SECONDS + self.detail.len() as f32 / LETTERS_READ_A_SECOND
    }

    pub fn draw(&self, hud: &mut Hud<'_, '_>) {
        let opacity = self.age_seconds.min(self.life_seconds() - self.age_seconds) / FADE_SECONDS;
        let opacity = opacity.min(1.0);
        if opacity <= 0.0 {
            return;
        }
        let centre = vec2(hud.size.x / 2.0, hud.size.y * 0.24 - 10.0 * (1.0 - opacity).powi(2));
        let mut detail = TextStyle::centred(Face::Body, 17.0, PARCHMENT.faded(opacity));
        let fitting_boost = 0.9 * hud.size.x / hud.canvas.text_width(&self.detail, detail).max(1.0);
        detail.size *= hud.text_boost.min(fitting_boost);
        let headline = TextStyle::centred(Face::Display, 34.0, self.colour.faded(opacity));
        let half_width = hud.canvas.text_width(&self.headline, headline) / 2.0;
        let width = hud.canvas.text_width(&self.detail, detail).max(half_width * 2.0 + 150.0);
        let shade = Quad::rect(centre, vec2(width + 220.0, 150.0), INK.faded(0.7 * opacity));
        hud.canvas.add_behind(shade.rounded(75.0).soft(68.0));
        hud.occupy(centre, vec2(width, 64.0));
        hud.text(&self.headline, centre - vec2(0.0, 12.0), headline);
        hud.text(&self.detail, centre + vec2(0.0, 20.0), detail);
        for side in [-1.0, 1.0] {
            let at = |beyond: f32| centre + vec2(side * (half_width + beyond), -11.0);
            hud.add(Quad::line(at(26.0), at(26.0 + 50.0 * opacity), 1.5, headline.colour));
            hud.gem(at(18.0), 6.0, headline.colour);
        }
    }
}
