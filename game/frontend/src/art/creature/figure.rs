//! A creature as a list of parts, from back to front.

use glam::{Affine2, Vec2};
use gloam_rules::taming::{Element, Genes};

use super::palette::Tone;
use super::shape::{Bounds, Shape};
use super::{MonsterLook, Pose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// Outlined and shaded.
    Solid,
    /// Plain colour, for the features of a face.
    Flat,
    /// See-through, like a fly's wing.
    Sheer,
    /// Sheds light around itself.
    Luminous,
}

/// Shapes that merge into one mass, under one outline.
pub struct Part {
    pub shapes: Vec<Shape>,
    pub tone: Tone,
    pub finish: Finish,
    pub patches: Vec<Patch>,
}

/// Colour that shows only within its part.
pub struct Patch {
    pub shape: Shape,
    pub tone: Tone,
    pub opacity: f32,
}

pub struct CreatureFigure {
    pub genes: Genes,
    pub element: Element,
    pub pose: Pose,
    /// The genes' proportions, as factors around 1.
    pub girth: f32,
    pub head: f32,
    pub limb: f32,
    /// How many times the creature has evolved.
    pub maturity: f32,
    parts: Vec<Part>,
    frame: Affine2,
}

/// Where a part is attached: its origin, its unit of length, and its turn anticlockwise.
#[derive(Clone, Copy, Debug)]
pub struct Joint(Affine2);

pub fn joint(x: f32, y: f32, unit: f32) -> Joint {
    Joint(Affine2::from_scale_angle_translation(Vec2::splat(unit), 0.0, Vec2::new(x, y)))
}

impl Joint {
    pub fn turned(self, radians: f32) -> Self {
        Self(self.0 * Affine2::from_angle(radians))
    }

    pub fn stretched(self, x: f32, y: f32) -> Self {
        Self(self.0 * Affine2::from_scale(Vec2::new(x, y)))
    }

    pub fn mirrored(self) -> Self {
        self.stretched(-1.0, 1.0)
    }
}

impl CreatureFigure {
    pub fn new(look: MonsterLook, pose: Pose) -> Self {
        let genes = look.genes;
        let factor = |pct: u8| f32::from(pct.clamp(50, 150)) / 100.0;
        Self {
            genes,
            element: look.element,
            pose,
            girth: factor(genes.girth_pct),
            head: factor(genes.head_pct),
            limb: factor(genes.limb_pct),
            maturity: genes.maturity.min(2).into(),
            parts: Vec::new(),
            frame: Affine2::IDENTITY,
        }
    }

    /// Returns 1 in the striding pose and otherwise 0, as a factor for whatever moves.
    pub fn stride(&self) -> f32 {
        if self.pose == Pose::Stride { 1.0 } else { 0.0 }
    }

    /// Runs `draw` in the joint's own coordinates.
    pub fn at(&mut self, joint: Joint, draw: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = outer * joint.0;
        draw(self);
        self.frame = outer;
    }

    pub fn solid(&mut self, tone: Tone, shapes: impl IntoIterator<Item = Shape>) {
        self.add(Finish::Solid, tone, shapes);
    }

    pub fn flat(&mut self, tone: Tone, shape: Shape) {
        self.add(Finish::Flat, tone, [shape]);
    }

    pub fn sheer(&mut self, tone: Tone, shape: Shape) {
        self.add(Finish::Sheer, tone, [shape]);
    }

    pub fn light(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        self.add(Finish::Luminous, Tone::Glow, shapes);
    }

    /// Moves the part that was added last behind all others.
    pub fn send_to_back(&mut self) {
        self.parts.rotate_right(1);
    }

    /// Colours some of the part that was added last.
    pub fn patch(&mut self, tone: Tone, opacity: f32, shape: Shape) {
        if let Some(part) = self.parts.last_mut() {
            part.patches.push(Patch { shape: shape.moved(self.frame), tone, opacity });
        }
    }

    /// The figure's bounds. They include the ground, so that a hovering creature is drawn above it.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::of(self.parts.iter().flat_map(|part| &part.shapes));
        bounds.min.y = 0.0;
        bounds
    }

    pub fn into_parts(self) -> Vec<Part> {
        self.parts
    }

    fn add(&mut self, finish: Finish, tone: Tone, shapes: impl IntoIterator<Item = Shape>) {
        let shapes = shapes.into_iter().map(|shape| shape.moved(self.frame)).collect();
        self.parts.push(Part { shapes, tone, finish, patches: Vec::new() });
    }
}
