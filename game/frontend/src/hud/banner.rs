//! A headline that shows for a few seconds.

use glam::vec2;
use gloam_engine::{Colour, Face, Quad, TextStyle};

use super::Hud;
use crate::palette::{INK, PARCHMENT};

const SHOWN_SECONDS: f32 = 4.5;
const FADE_SECONDS: f32 = 0.5;

pub struct Banner {
    headline: String,
    detail: String,
    colour: Colour,
    since_seconds: f32,
}

impl Banner {
    pub fn new(
        headline: impl Into<String>,
        detail: impl Into<String>,
        colour: Colour,
        now_seconds: f32,
    ) -> Self {
        Self {
            headline: headline.into(),
            detail: detail.into(),
            colour,
            since_seconds: now_seconds,
        }
    }

    pub fn draw(&self, hud: &mut Hud<'_, '_>) {
        let age = hud.seconds - self.since_seconds;
        let opacity = (age.min(SHOWN_SECONDS - age) / FADE_SECONDS).min(1.0);
        if opacity <= 0.0 {
            return;
        }
        let centre = vec2(hud.size.x / 2.0, 186.0);
        hud.add(
            Quad::rect(centre, vec2(700.0, 130.0), INK.faded(0.6 * opacity))
                .rounded(65.0)
                .soft(40.0),
        );
        let headline = TextStyle::centred(Face::Display, 34.0, self.colour.faded(opacity));
        hud.text(&self.headline, centre - vec2(0.0, 12.0), headline);
        let detail = TextStyle::centred(Face::Body, 17.0, PARCHMENT.faded(opacity));
        hud.text(&self.detail, centre + vec2(0.0, 20.0), detail);
    }
}
