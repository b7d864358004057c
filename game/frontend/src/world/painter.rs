//! Collects the quads of everything in view, and sorts them into drawing order.

use std::hash::Hash;

use glam::{Vec2, vec2};
use gloam_engine::{Canvas, Colour, Image, Quad, Sprite, TextStyle};

use super::camera::Camera;
use crate::art::emblem::Emblem;

/// In fog, a thing fades over this outer share of the distance that can be seen.
const FOG_FADE_SHARE: f32 = 0.3;
/// A light keeps this much of its strength in fog, so that a landmark glows from afar.
const LIGHT_IN_FOG: f32 = 0.3;

pub struct WorldPainter<'a, 'frame> {
    pub camera: Camera,
    pub seconds: f32,
    /// The player's text size, by which names and tags are multiplied.
    pub text_scale: f32,
    canvas: &'a mut Canvas<'frame>,
    standing: Vec<(f32, Quad)>,
    above: Vec<Quad>,
    labels: Vec<Quad>,
    bubbles: Vec<Quad>,
    lights: Vec<Quad>,
    /// The centre and size of each name tag so far.
    tags: Vec<(Vec2, Vec2)>,
    /// The foot of each thing that scenery must not hide.
    feet: Vec<Vec2>,
    eye: Vec2,
    sight_px: f32,
}

impl<'a, 'frame> WorldPainter<'a, 'frame> {
    pub(super) fn new(
        canvas: &'a mut Canvas<'frame>,
        camera: Camera,
        seconds: f32,
        text_scale: f32,
    ) -> Self {
        Self {
            camera,
            seconds,
            text_scale,
            canvas,
            standing: Vec::new(),
            above: Vec::new(),
            labels: Vec::new(),
            bubbles: Vec::new(),
            lights: Vec::new(),
            tags: Vec::new(),
            feet: Vec::new(),
            eye: Vec2::ZERO,
            sight_px: f32::INFINITY,
        }
    }

    /// Makes what stands fade away toward `sight_px` from `eye`.
    pub(super) fn fog_around(&mut self, eye: Vec2, sight_px: f32) {
        self.eye = eye;
        self.sight_px = sight_px;
    }

    /// How much the fog lets be seen of a place, from 0 to 1.
    fn visibility(&self, place: Vec2) -> f32 {
        ((1.0 - self.eye.distance(place) / self.sight_px) / FOG_FADE_SHARE).clamp(0.0, 1.0)
    }

    /// Returns a cached picture. `draw` is given the number of texels for each pixel of the world.
    pub fn picture(
        &mut self,
        key: impl Hash,
        draw: impl FnOnce(f32) -> Image + Send + 'static,
    ) -> Sprite {
        crate::art::sketch::picture(self.canvas, key, draw)
    }

    /// Like `picture`, for a subject that changes its pose.
    pub fn posed_picture(
        &mut self,
        subject: impl Hash,
        pose: impl Hash,
        draw: impl FnOnce(f32) -> Image + Send + 'static,
    ) -> Sprite {
        crate::art::sketch::posed_picture(self.canvas, subject, pose, draw)
    }

    /// Returns the picture of an item, a badge or the like, to be stood or floated.
    pub fn emblem(&mut self, emblem: Emblem, centre: Vec2, side_px: f32) -> Quad {
        emblem.quad(self.canvas, centre, side_px)
    }

    /// Adds a quad that lies on the ground, under everything that stands.
    pub fn lay(&mut self, quad: Quad) {
        self.canvas.add(quad);
    }

    /// Adds a standing quad, which covers what stands north of `foot`. Quads with the same foot
    /// keep their order.
    pub fn stand(&mut self, foot: Vec2, quad: Quad) {
        let visibility = self.visibility(foot);
        if visibility > 0.0 {
            self.standing.push((foot.y, quad.faded(visibility)));
        }
    }

    /// Text that is painted on the ground.
    pub fn stencil(&mut self, text: &str, at: Vec2, style: TextStyle) {
        self.canvas.text(text, at, style);
    }

    /// Text that is part of a standing picture.
    pub fn stand_text(&mut self, foot: Vec2, text: &str, at: Vec2, style: TextStyle) {
        let quad = self.canvas.text_quad(text, at, style);
        self.stand(foot, quad);
    }

    /// Whitens a standing picture by `strength`, from 0 to 1.
    pub fn flash(&mut self, foot: Vec2, picture: Quad, strength: f32) {
        if strength > 0.0 {
            self.stand(foot, picture.tinted(Colour::WHITE.shaded(3.0 * strength).additive()));
        }
    }

    /// Adds a quad above everything that stands.
    pub fn float(&mut self, quad: Quad) {
        self.above.push(quad);
    }

    pub fn label(&mut self, text: impl AsRef<str>, at: Vec2, style: TextStyle) {
        self.labels.push(self.canvas.text_quad(text.as_ref(), at, style));
    }

    /// Reserves the area for a name tag. Returns false if it overlaps an earlier tag, since neither
    /// could then be read.
    pub fn claim_tag(&mut self, centre: Vec2, size: Vec2) -> bool {
        let is_in_the_way = |&(other, other_size): &(Vec2, Vec2)| {
            (centre - other).abs().cmplt((size + other_size) / 2.0).all()
        };
        let is_free = !self.tags.iter().any(is_in_the_way);
        self.tags.extend(is_free.then_some((centre, size)));
        is_free
    }

    /// Adds a speech bubble, which covers even labels.
    pub fn bubble(&mut self, backing: &[Quad], text: &str, at: Vec2, style: TextStyle) {
        self.bubbles.extend(backing);
        self.bubbles.push(self.canvas.text_quad(text, at, style));
    }

    pub fn text_width(&mut self, text: &str, style: TextStyle) -> f32 {
        self.canvas.text_width(text, style)
    }

    /// Lights the ground and what stands on it. It casts no shadows.
    pub fn light(&mut self, centre: Vec2, reach: f32, colour: Colour) {
        let [red, green, blue, _] = colour.0;
        let strength = red.max(green).max(blue).clamp(0.01, 1.0);
        // Lights are blended over each other and not added, so that many together are not blinding.
        let shine = |channel: f32| 0.12 + 0.6 * channel / strength;
        let pool = Colour([shine(red), shine(green), shine(blue), 1.0]).faded(strength);
        let pool = pool.faded(self.visibility(centre).max(LIGHT_IN_FOG));
        self.lights.push(Quad::circle(centre, reach, pool).soft(reach));
    }

    /// Where the players, monsters, chests and the like stand. Scenery fades in front of them.
    pub(super) fn feet(&self) -> &[Vec2] {
        &self.feet
    }

    /// Makes scenery fade in front of a thing. A thing that has a shadow need not ask for this.
    pub fn keep_in_sight(&mut self, foot: Vec2) {
        self.feet.push(foot);
    }

    pub fn shadow(&mut self, foot: Vec2, width: f32) {
        self.keep_in_sight(foot);
        let size = vec2(width * 1.3, width * 0.62);
        self.lay(
            Quad::rect(foot, size, Colour::BLACK.faded(0.55 * self.visibility(foot)))
                .rounded(width)
                .soft(width * 0.22),
        );
    }

    /// A bright point with a halo.
    pub fn spark(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.float(Quad::glow(centre, radius * 5.0, colour.faded(0.55)));
        self.float(Quad::circle(centre, radius, colour.additive()));
    }

    /// Paints the collected quads in order, and returns the lights.
    pub(super) fn finish(mut self) -> Vec<Quad> {
        self.standing.sort_by(|a, b| a.0.total_cmp(&b.0));
        let standing = self.standing.into_iter().map(|(_, quad)| quad);
        for quad in standing.chain(self.above).chain(self.labels).chain(self.bubbles) {
            self.canvas.add(quad);
        }
        self.lights
    }
}
