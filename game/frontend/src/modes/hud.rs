//! The parts that both modes' HUDs are made of.

mod arrow_label;
mod banner;
pub mod minimap;
pub mod pings;

use glam::{Vec2, vec2};
use gloam_engine::{Canvas, Colour, Face, Frame, Layer, Quad, TextStyle, ViewTransform};

use self::arrow_label::{ArrowLabel, LINE_HEIGHT};
pub use self::banner::Banner;
use crate::art::emblem::Emblem;
use crate::art::palette::{AMBER, DANGER, GOOD, INK, MUTED, PARCHMENT};
use crate::art::sketch::{self, Sketch};
use crate::coordinates::{FULL_LAYOUT, usual_scale};
use crate::world::camera::Camera;

pub const MARGIN: f32 = 16.0;
pub const LABEL: TextStyle = TextStyle::centred(Face::Bold, 15.0, PARCHMENT);
pub const NAME: TextStyle = TextStyle { size: 14.0, ..LABEL.left() };
pub const SMALL: TextStyle = TextStyle::centred(Face::Bold, 12.0, MUTED);

/// The HUD's size and scale in the window, and the time for its animations.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: Vec2,
    pixels_per_unit: f32,
    text_boost: f32,
    seconds: f32,
    flashes: bool,
}

impl Layout {
    /// The HUD grows with the window, the display's density and the text scale. It shrinks only
    /// where it would not fit.
    pub fn new(frame: &Frame<'_>, text_scale: f32, seconds: f32, flashes: bool) -> Self {
        let window = frame.size().as_vec2();
        let wanted = usual_scale(window, frame.density()) * text_scale;
        let pixels_per_unit = wanted.min((window / FULL_LAYOUT).min_element());
        let text_boost = wanted / pixels_per_unit;
        Self { size: window / pixels_per_unit, pixels_per_unit, text_boost, seconds, flashes }
    }

    pub fn paint(&self, frame: &mut Frame<'_>, paint: impl FnOnce(&mut Hud<'_, '_>)) {
        let Self { size, pixels_per_unit, text_boost, seconds, flashes } = *self;
        let layer = Layer::on_screen(ViewTransform { origin: Vec2::ZERO, pixels_per_unit });
        frame.paint(layer, |canvas| {
            let mut hud = Hud {
                canvas,
                size,
                text_boost,
                seconds,
                flashes,
                taken: Vec::new(),
                arrow_labels: Vec::new(),
            };
            paint(&mut hud);
            hud.draw_arrow_labels();
        });
    }
}

/// Minutes and seconds, rounded up so that 0:00 is the end.
pub fn clock_text(seconds: f32) -> String {
    let seconds = seconds.ceil() as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub struct Hud<'a, 'frame> {
    pub canvas: &'a mut Canvas<'frame>,
    pub size: Vec2,
    /// How much larger the player wants text than the HUD's panels have room for. Text that stands
    /// on no panel is multiplied by it.
    pub text_boost: f32,
    pub seconds: f32,
    flashes: bool,
    /// The areas that the labels of arrows must stay out of.
    taken: Vec<egui::Rect>,
    arrow_labels: Vec<ArrowLabel>,
}

impl Hud<'_, '_> {
    pub fn add(&mut self, quad: Quad) {
        self.canvas.add(quad);
    }

    /// Draws text, and returns its width.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) -> f32 {
        let width = self.canvas.text(text, at, style);
        self.occupy(at + vec2((0.5 - style.anchor) * width, 0.0), vec2(width, style.size));
        width
    }

    /// A value that swings from 0 to 1 and back, `hertz` times a second. With flashes switched off
    /// it stays at 0.5.
    pub fn pulse(&self, hertz: f32) -> f32 {
        let swing = (self.seconds * hertz * std::f32::consts::TAU).sin();
        0.5 + if self.flashes { 0.5 * swing } else { 0.0 }
    }

    /// Draws a dark, translucent panel with a coloured rim.
    pub fn panel(&mut self, centre: Vec2, size: Vec2, edge: Colour) {
        const RADIUS: f32 = 13.0;
        self.occupy(centre, size);
        let shadow = Quad::rect(centre + vec2(0.0, 3.0), size + 14.0, Colour::BLACK.faded(0.45));
        self.canvas.add_behind(shadow.rounded(RADIUS + 7.0).soft(11.0));
        let top = INK.mix(Colour::hex(0x3a3060), 0.5).mix(edge, 0.06).faded(0.9);
        self.canvas
            .add_behind(Quad::rect(centre, size, top).down_to(INK.faded(0.9)).rounded(RADIUS));
        let rim = Quad::rect(centre, size, edge.shaded(0.85)).down_to(edge.shaded(0.36));
        self.canvas.add_behind(rim.rounded(RADIUS).outline(1.8));
    }

    /// Draws the picture of an item, a badge or the like. To tint or turn it, use [`Emblem::quad`].
    pub fn emblem(&mut self, emblem: Emblem, centre: Vec2, side: f32) {
        let quad = emblem.quad(self.canvas, centre, side);
        self.add(quad);
    }

    /// Draws a small diamond.
    pub fn gem(&mut self, centre: Vec2, side: f32, colour: Colour) {
        let turned = |side, colour| {
            Quad::rect(centre, Vec2::splat(side), colour).rotated(std::f32::consts::FRAC_PI_4)
        };
        self.add(turned(side + 3.0, INK.faded(colour.0[3])));
        self.add(turned(side, colour).down_to(colour.shaded(0.6)));
    }

    /// Draws a disc with a progress ring that is `share` full.
    pub fn dial(&mut self, centre: Vec2, radius: f32, share: f32, colour: Colour) {
        self.add(Quad::circle(centre, radius + 2.0, INK));
        self.add(Quad::circle(centre, radius, colour.shaded(0.26)).down_to(colour.shaded(0.1)));
        self.add(Quad::circle(centre, radius, colour.shaded(0.3)).outline(3.5));
        let ring = Quad::circle(centre, radius, colour).outline(3.5);
        self.add(ring.arc(-std::f32::consts::FRAC_PI_2, share * std::f32::consts::TAU));
    }

    pub fn bar(&mut self, centre: Vec2, size: Vec2, share: f32, colour: Colour) {
        self.add(bar_track(centre, size));
        self.add(bar_fill(centre, size, share, colour));
    }

    /// Draws a key cap followed by its action, and returns their width.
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

    /// Draws a key cap and its action, centred.
    pub fn centred_key_hint(&mut self, centre: Vec2, key: &str, action: &str) {
        let width = self.key_hint(Vec2::splat(-1e3), key, action, 0.0);
        self.key_hint(centre - vec2(width / 2.0, 0.0), key, action, 1.0);
    }

    pub fn stamina(&mut self, centre: Vec2, width: f32, share: f32) {
        let colour = if share < 1.0 { AMBER } else { AMBER.shaded(0.7) };
        self.bar(centre + vec2(9.0, 0.0), vec2(width - 18.0, 6.0), share, colour);
        let icon = centre - vec2(width / 2.0 - 5.0, 0.0);
        for x in [-3.0, 3.0] {
            self.arrow(icon + vec2(x, 0.0), Vec2::X, 13.0, colour);
        }
    }

    pub fn arrow(&mut self, centre: Vec2, direction: Vec2, size: f32, colour: Colour) {
        let sprite = sketch::picture(self.canvas, ("arrow", size as u32), move |detail| {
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

    /// Draws an arrow with lines of text near the window's edge, pointing to a place that is off
    /// screen.
    pub fn compass(&mut self, camera: &Camera, target: Vec2, lines: &[&str], colour: Colour) {
        if camera.shows(target, 0.0) {
            return;
        }
        let direction = (target - camera.centre()).normalize_or_zero();
        // The arrow moves on an ellipse, which keeps it off the panels in the corners.
        let reach = self.size / 2.0 - vec2(44.0, 128.0);
        let tip = self.size / 2.0 + direction / (direction / reach).length();
        self.add(Quad::glow(tip, 44.0, colour.faded(0.45)));
        self.arrow(tip + direction * 4.0 * self.pulse(1.2), direction, 36.0, colour);
        self.occupy(tip, Vec2::splat(30.0));
        let lines = lines.iter().map(|&line| line.to_owned()).collect();
        self.arrow_labels.push(ArrowLabel { lines, colour, tip, direction });
    }

    /// Keeps the labels of arrows out of an area. Text and panels do this by themselves.
    pub fn occupy(&mut self, centre: Vec2, size: Vec2) {
        self.taken.push(arrow_label::area(centre, size));
    }

    fn draw_arrow_labels(&mut self) {
        for label in std::mem::take(&mut self.arrow_labels) {
            let style = TextStyle { size: 14.0 * self.text_boost, ..LABEL.coloured(label.colour) };
            let line_height = LINE_HEIGHT * self.text_boost;
            let widths = label.lines.iter().map(|line| self.canvas.text_width(line, style));
            let size = vec2(widths.fold(0.0, f32::max), line_height * label.lines.len() as f32);
            let Some(place) = label.place(size, &self.taken) else { continue };
            for (row, line) in (0u8..).zip(&label.lines) {
                let down = line_height * (f32::from(row) + 0.5);
                self.text(line, vec2(place.center().x, place.top() + down), style);
            }
        }
    }
}

pub fn health_colour(share: f32) -> Colour {
    match share {
        ..0.25 => DANGER,
        ..0.5 => AMBER,
        _ => GOOD,
    }
}

pub fn bar_track(centre: Vec2, size: Vec2) -> Quad {
    Quad::rect(centre, size + 3.0, Colour::BLACK.faded(0.7)).rounded(size.y)
}

pub fn bar_fill(centre: Vec2, size: Vec2, share: f32, colour: Colour) -> Quad {
    let width = size.x * share.clamp(0.0, 1.0);
    let centre = centre - vec2((size.x - width) / 2.0, 0.0);
    let shine = colour.mix(Colour::WHITE, 0.3);
    Quad::rect(centre, vec2(width, size.y), shine).down_to(colour.shaded(0.7)).rounded(size.y)
}
