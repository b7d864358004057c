//! The canvas on which a layer's shapes, sprites and text are collected.

use std::hash::Hash;
use std::sync::Arc;

use glam::Vec2;

use crate::atlas::Atlas;
use crate::fonts::Fonts;
use crate::{Colour, Face, Gpu, Image, Quad, Sprite};

/// A line of text that covers more pixels than this is drawn by the worker thread.
const LONG_LINE_PIXELS: usize = 30_000;

/// Maps a layer's own units to the target's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewTransform {
    /// The point at the target's top left.
    pub origin: Vec2,
    pub pixels_per_unit: f32,
}

impl ViewTransform {
    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.pixels_per_unit
    }

    pub fn from_pixels(self, pixels: Vec2) -> Vec2 {
        self.origin + pixels / self.pixels_per_unit
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub face: Face,
    pub size: f32,
    pub colour: Colour,
    /// Which part of the line lies at the given point: 0 is its left end and 1 its right.
    pub anchor: f32,
}

impl TextStyle {
    pub const fn centred(face: Face, size: f32, colour: Colour) -> Self {
        Self { face, size, colour, anchor: 0.5 }
    }

    pub const fn left(self) -> Self {
        Self { anchor: 0.0, ..self }
    }

    pub const fn right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }
}

/// Collects one batch of quads, which are drawn in order.
pub struct Canvas<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) atlas: &'a mut Atlas,
    pub(crate) fonts: &'a Fonts,
    pub(crate) worker_fonts: &'a Arc<Fonts>,
    pub(crate) view: ViewTransform,
    pub(crate) behind: Vec<Quad>,
    pub(crate) quads: Vec<Quad>,
}

impl Canvas<'_> {
    pub fn pixels_per_unit(&self) -> f32 {
        self.view.pixels_per_unit
    }

    pub fn add(&mut self, quad: Quad) {
        self.quads.push(quad);
    }

    /// Adds a quad under everything given to [`Self::add`]. Large shapes are cheapest when they are
    /// drawn together.
    pub fn add_behind(&mut self, quad: Quad) {
        self.behind.push(quad);
    }

    /// The picture of `subject` in this `variant`, such as a pose. `draw` runs only if the atlas does
    /// not hold it. In a window it runs on a thread, and the last frame's variant shows meanwhile.
    pub fn sprite(
        &mut self,
        subject: impl Hash,
        variant: impl Hash,
        draw: impl FnOnce() -> Image + Send + 'static,
    ) -> Sprite {
        self.atlas.picture(self.gpu, &subject, (&subject, variant), draw)
    }

    /// Draws one line, edged in black and centred on `at` from top to bottom. Returns its width.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) -> f32 {
        let quad = self.text_quad(text, at, style);
        self.add(quad);
        quad.size().x
    }

    /// Returns the quad that [`Self::text`] would draw.
    pub fn text_quad(&mut self, text: &str, at: Vec2, style: TextStyle) -> Quad {
        let sprite = self.line(text, Some(at), style);
        // The corner is rounded to whole pixels, so that the glyphs stay sharp.
        let corner = (self.view.to_pixels(at) - sprite.size * Vec2::new(style.anchor, 0.5)).round();
        let centre = self.view.from_pixels(corner + sprite.size / 2.0);
        let size = sprite.size / self.view.pixels_per_unit;
        Quad::sprite(sprite, centre, size).tinted(style.colour)
    }

    pub fn text_width(&mut self, text: &str, style: TextStyle) -> f32 {
        self.line(text, None, style).size.x / self.view.pixels_per_unit
    }

    fn line(&mut self, text: &str, at: Option<Vec2>, style: TextStyle) -> Sprite {
        let size_px = (style.size * self.view.pixels_per_unit).round().max(1.0) as u32;
        let key = (text, style.face, size_px);
        if text.chars().count() * (size_px as usize).pow(2) <= LONG_LINE_PIXELS {
            let fonts = self.fonts;
            return self.atlas.text(self.gpu, key, || fonts.draw_line(text, style.face, size_px));
        }
        let fonts = Arc::clone(self.worker_fonts);
        let owned_text = text.to_owned();
        let draw = move || fonts.draw_line(&owned_text, style.face, size_px);
        match at {
            // Until the worker has drawn the line, the line that was last in this place is shown.
            Some(at) => self.atlas.picture(self.gpu, (at.as_ivec2(), size_px), key, draw),
            None => self.atlas.picture(self.gpu, key, key, draw),
        }
    }
}
