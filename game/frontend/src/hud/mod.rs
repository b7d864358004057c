//! The parts that both modes' HUDs are made of. A HUD is about 720 units high in any window.

mod banner;
pub mod minimap;

use glam::{UVec2, Vec2, vec2};
use gloam_engine::{Canvas, Colour, Face, Frame, Layer, Quad, TextStyle, View};

pub use self::banner::Banner;
use crate::palette::{AMBER, INK, MUTED, PARCHMENT};
use crate::sketch::{self, Sketch};
use crate::world::camera::Camera;

/// The least room that the layout needs.
const LEAST_SIZE: Vec2 = vec2(1060.0, 720.0);
pub const MARGIN: f32 = 16.0;
pub const LABEL: TextStyle = TextStyle::centred(Face::Bold, 15.0, PARCHMENT);
pub const SMALL: TextStyle = TextStyle::centred(Face::Bold, 12.0, MUTED);

pub fn pixels_per_unit(window: UVec2) -> f32 {
    (window.as_vec2() / LEAST_SIZE).min_element()
}

/// Minutes and seconds, rounded up so that 0:00 is the end.
pub fn clock_text(seconds: f32) -> String {
    let seconds = seconds.ceil() as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub struct Hud<'a, 'frame> {
    pub canvas: &'a mut Canvas<'frame>,
    pub size: Vec2,
    pub seconds: f32,
}

impl Hud<'_, '_> {
    pub fn paint(frame: &mut Frame<'_>, seconds: f32, paint: impl FnOnce(&mut Hud<'_, '_>)) {
        let view = View { origin: Vec2::ZERO, pixels_per_unit: pixels_per_unit(frame.size()) };
        let size = view.from_pixels(frame.size().as_vec2());
        frame.paint(Layer::on_screen(view), |canvas| paint(&mut Hud { canvas, size, seconds }));
    }

    pub fn add(&mut self, quad: Quad) {
        self.canvas.add(quad);
    }

    /// Returns the text's width.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) -> f32 {
        self.canvas.text(text, at, style)
    }

    /// Swings from 0 to 1 and back, `hertz` times a second.
    pub fn pulse(&self, hertz: f32) -> f32 {
        0.5 + 0.5 * (self.seconds * hertz * std::f32::consts::TAU).sin()
    }

    pub fn panel(&mut self, centre: Vec2, size: Vec2, edge: Colour) {
        let top = INK.mix(Colour::hex(0x3a3060), 0.35).faded(0.86);
        self.add(Quad::rect(centre, size, top).down_to(INK.faded(0.86)).rounded(12.0));
        self.add(
            Quad::rect(centre, size, edge.faded(0.5))
                .down_to(edge.faded(0.18))
                .rounded(12.0)
                .outline(1.3),
        );
    }

    pub fn bar(&mut self, centre: Vec2, size: Vec2, share: f32, colour: Colour) {
        self.add(bar_track(centre, size));
        self.add(bar_fill(centre, size, share, colour));
    }

    /// A key's cap, then what it does. Returns their width.
    pub fn key_hint(&mut self, left: Vec2, key: &str, action: &str, opacity: f32) -> f32 {
        let style = TextStyle::centred(Face::Bold, 12.0, PARCHMENT.faded(opacity));
        let size = vec2(self.canvas.text_width(key, style).max(10.0) + 10.0, 20.0);
        let cap = left + vec2(size.x / 2.0, 0.0);
        self.add(Quad::rect(cap, size, INK.faded(0.8 * opacity)).rounded(5.0));
        self.add(Quad::rect(cap, size, PARCHMENT.faded(0.5 * opacity)).rounded(5.0).outline(1.2));
        self.text(key, cap, style);
        size.x
            + 4.0
            + self.text(
                action,
                left + vec2(size.x + 4.0, 0.0),
                TextStyle { size: 13.0, ..style.left() },
            )
    }

    /// A centred row of keys and what they do.
    pub fn key_hints(&mut self, centre: Vec2, hints: &[(&str, &str)], opacity: f32) {
        const GAP: f32 = 16.0;
        if opacity <= 0.0 {
            return;
        }
        let width: f32 = hints
            .iter()
            .map(|(key, action)| self.key_hint(Vec2::splat(-1e3), key, action, 0.0) + GAP)
            .sum();
        let mut left = centre - vec2((width - GAP) / 2.0, 0.0);
        for (key, action) in hints {
            left.x += self.key_hint(left, key, action, opacity.min(1.0)) + GAP;
        }
    }

    pub fn stamina(&mut self, centre: Vec2, share: f32) {
        let colour = if share < 1.0 { AMBER } else { AMBER.shaded(0.6) };
        self.bar(centre, vec2(180.0, 6.0), share, colour);
        self.text("STAMINA", centre - vec2(96.0, 0.0), TextStyle { size: 10.0, ..SMALL.right() });
    }

    pub fn arrow(&mut self, centre: Vec2, direction: Vec2, size: f32, colour: Colour) {
        let sprite = sketch::picture(self.canvas, ("arrow", size as u32), |detail| {
            let mut sketch = Sketch::new(size * detail);
            sketch.ink(6.0);
            sketch
                .polygon(&[(90.0, 50.0), (16.0, 86.0), (34.0, 50.0), (16.0, 14.0)], Colour::WHITE);
            sketch.finish()
        });
        self.add(
            Quad::sprite(sprite, centre, Vec2::splat(size)).pointing(direction).tinted(colour),
        );
    }

    /// An arrow near the window's edge, toward a place that is out of sight, with lines of text.
    pub fn compass(&mut self, camera: &Camera, target: Vec2, lines: &[&str], colour: Colour) {
        if camera.shows(target, 0.0) {
            return;
        }
        let direction = (target - camera.centre()).normalize_or_zero();
        // An ellipse, which keeps the arrow off the panels in the corners.
        let reach = self.size / 2.0 - vec2(44.0, 128.0);
        let tip = self.size / 2.0 + direction / (direction / reach).length();
        self.add(Quad::glow(tip, 44.0, colour.faded(0.45)));
        self.arrow(tip + direction * 4.0 * self.pulse(1.2), direction, 36.0, colour);
        let first = tip - direction * vec2(76.0, 42.0) - vec2(0.0, 8.0 * (lines.len() - 1) as f32);
        for (row, line) in (0u8..).zip(lines) {
            self.text(
                line,
                first + vec2(0.0, 16.0 * f32::from(row)),
                TextStyle { size: 14.0, ..LABEL.coloured(colour) },
            );
        }
    }
}

pub fn bar_track(centre: Vec2, size: Vec2) -> Quad {
    Quad::rect(centre, size + 3.0, Colour::BLACK.faded(0.7)).rounded(size.y)
}

pub fn bar_fill(centre: Vec2, size: Vec2, share: f32, colour: Colour) -> Quad {
    let width = size.x * share.clamp(0.0, 1.0);
    let centre = centre - vec2((size.x - width) / 2.0, 0.0);
    Quad::rect(centre, vec2(width, size.y), colour).down_to(colour.shaded(0.72)).rounded(size.y)
}
