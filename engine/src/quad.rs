//! The quad, which is the only primitive that a canvas draws.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{Colour, Sprite};

/// One instance in a batch: a sprite or a flat colour, cut to a rounded box, an outline or an arc.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Quad {
    centre: Vec2,
    half_size: Vec2,
    /// Where the quad's own x axis points.
    direction: Vec2,
    /// The cosine and sine of half the angle that is kept, either side of the x axis.
    wedge: Vec2,
    texture_corners: [f32; 4],
    top: Colour,
    bottom: Colour,
    corner_radius: f32,
    stroke_width: f32,
    softness: f32,
    lit_share: f32,
}

/// A stroke this wide fills any shape.
const FILLED: f32 = 1e6;

impl Quad {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4,
            3 => Float32x4, 4 => Float32x4, 5 => Float32x4,
        ],
    };

    pub fn rect(centre: Vec2, size: Vec2, colour: Colour) -> Self {
        Self {
            centre,
            half_size: size / 2.0,
            direction: Vec2::X,
            wedge: Vec2::ZERO,
            texture_corners: Sprite::WHITE.corners.to_array(),
            top: colour,
            bottom: colour,
            corner_radius: 0.0,
            stroke_width: FILLED,
            softness: 0.0,
            lit_share: 0.0,
        }
    }

    pub fn circle(centre: Vec2, radius: f32, colour: Colour) -> Self {
        Self::rect(centre, Vec2::splat(radius * 2.0), colour).rounded(radius)
    }

    /// Light that fades from the centre to nothing at `radius`.
    pub fn glow(centre: Vec2, radius: f32, colour: Colour) -> Self {
        Self::circle(centre, radius, colour.additive()).soft(radius)
    }

    /// A line with round ends.
    pub fn line(from: Vec2, to: Vec2, width: f32, colour: Colour) -> Self {
        let size = Vec2::new(from.distance(to) + width, width);
        Self::rect(from.midpoint(to), size, colour).rounded(width / 2.0).pointing(to - from)
    }

    /// A quad that shows a sprite. It has no size if the sprite is empty.
    pub fn sprite(sprite: Sprite, centre: Vec2, size: Vec2) -> Self {
        let size = if sprite.size == Vec2::ZERO { Vec2::ZERO } else { size };
        Self {
            texture_corners: sprite.corners.to_array(),
            ..Self::rect(centre, size, Colour::WHITE)
        }
    }

    pub fn size(&self) -> Vec2 {
        self.half_size * 2.0
    }

    /// Whether the quad is a shape without a picture.
    pub(crate) fn is_plain(&self) -> bool {
        self.texture_corners == Sprite::WHITE.corners.to_array()
    }

    pub fn tinted(self, colour: Colour) -> Self {
        Self { top: colour, bottom: colour, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { top: self.top.faded(opacity), bottom: self.bottom.faded(opacity), ..self }
    }

    /// Shades from the quad's colour at its top to this one at its bottom.
    pub fn down_to(self, bottom: Colour) -> Self {
        Self { bottom, ..self }
    }

    pub fn rounded(self, radius: f32) -> Self {
        Self { corner_radius: radius.min(self.half_size.min_element()), ..self }
    }

    /// Keeps only a band of this width inside the edge.
    pub fn outline(self, stroke_width: f32) -> Self {
        Self { stroke_width, ..self }
    }

    /// Fades out over this distance inside the edge.
    pub fn soft(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Keeps `sweep` radians, clockwise from `start`. Zero points right.
    pub fn arc(self, start: f32, sweep: f32) -> Self {
        if sweep <= 0.0 {
            return Self { half_size: Vec2::ZERO, ..self };
        }
        let half = sweep / 2.0;
        let wedge = if half < PI { Vec2::from_angle(half) } else { Vec2::ZERO };
        Self { wedge, ..self.rotated(start + half) }
    }

    pub fn rotated(self, radians: f32) -> Self {
        Self { direction: Vec2::from_angle(radians), ..self }
    }

    pub fn pointing(self, direction: Vec2) -> Self {
        Self { direction: direction.normalize_or(Vec2::X), ..self }
    }

    /// Swaps a sprite's left and right.
    pub fn mirrored(mut self, mirror: bool) -> Self {
        if mirror {
            self.texture_corners.swap(0, 2);
        }
        self
    }

    /// How much the layer's light map shades this quad: 0 if it shines by itself, up to 1.
    pub fn lit(self, lit_share: f32) -> Self {
        Self { lit_share, ..self }
    }
}
