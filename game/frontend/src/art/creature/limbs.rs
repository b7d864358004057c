//! Legs and arms.

use glam::Vec2;
use gloam_rules::taming::Limbs;

use super::figure::{CreatureFigure, Joint, joint};
use super::palette::Tone;
use super::shape::{Shape, boulder, curve, disc, leaf, oval, tube};

/// A leg from a hip down to the ground.
#[derive(Clone, Copy)]
pub struct Leg {
    pub hip: (f32, f32),
    pub foot_x: f32,
    pub thickness: f32,
}

impl CreatureFigure {
    /// The leg's outline, for a body to merge with its own.
    pub fn leg_shapes(&self, Leg { hip: (x, y), foot_x, thickness }: Leg) -> Vec<Shape> {
        let knee_x = (x + foot_x) / 2.0 - thickness * 0.25;
        let shank = |thigh: f32, knee: f32, ankle: f32| {
            let [thigh, knee, ankle] = [thigh, knee, ankle].map(|share| share * thickness);
            tube(&[(x, y, thigh), (knee_x, (y + ankle) / 2.0, knee), (foot_x, ankle, ankle)])
        };
        let foot = |length: f32, height: f32| {
            oval(
                foot_x + thickness * 0.3,
                thickness * height,
                thickness * length,
                thickness * height,
            )
        };
        match self.genes.limbs {
            Limbs::None => Vec::new(),
            Limbs::Paws | Limbs::Claws | Limbs::Pincers => {
                vec![shank(1.3, 0.85, 0.7), foot(1.05, 0.62)]
            }
            Limbs::Hooves => vec![shank(1.35, 0.75, 0.62), foot(0.8, 0.5)],
            Limbs::Stilts => vec![shank(0.8, 0.42, 0.34), foot(1.2, 0.3)],
            Limbs::Fins => vec![shank(1.1, 0.8, 0.5), foot(1.7, 0.4)],
            Limbs::Tendrils => vec![shank(1.1, 0.7, 0.45), foot(1.3, 0.32)],
        }
    }

    /// Colours the foot of a leg that was just added.
    pub fn shoe(&mut self, Leg { foot_x, thickness, .. }: Leg) {
        let (tone, height) = match self.genes.limbs {
            Limbs::Paws => (Tone::Pale, 1.3),
            Limbs::Hooves => (Tone::Ink, 1.0),
            _ => return,
        };
        self.patch(tone, 0.75, oval(foot_x, 0.0, thickness * 1.8, thickness * height));
    }

    pub fn toes(&mut self, Leg { foot_x, thickness, .. }: Leg) {
        if self.genes.limbs == Limbs::Claws {
            self.at(joint(foot_x, 0.0, thickness), |foot| {
                for x in [0.9, 0.3] {
                    foot.solid(
                        Tone::Bone,
                        [tube(&[(x, 0.5, 0.24), (x + 0.4, 0.35, 0.16), (x + 0.6, 0.05, 0.02)])],
                    );
                }
            });
        }
    }

    /// A leg that is a part of its own.
    pub fn leg(&mut self, tone: Tone, leg: Leg) {
        if self.genes.limbs != Limbs::None {
            self.solid(tone, self.leg_shapes(leg));
            self.shoe(leg);
            self.toes(leg);
        }
    }

    /// A thin leg that arches out from the hip, like an insect's.
    pub fn jointed_leg(&mut self, tone: Tone, (x, y): (f32, f32), reach: f32) {
        let knee = (x + reach * 0.7, y + 2.0);
        let thigh = tube(&[(x, y, 3.4), (knee.0, knee.1, 2.8)]);
        let shin =
            tube(&[(knee.0, knee.1, 3.2), (x + reach * 1.05, y * 0.5, 2.6), (x + reach, 0.8, 0.8)]);
        self.solid(tone, [thigh, shin]);
    }

    /// An arm about 1 long that reaches from the origin toward +x and down.
    pub fn arm_at(&mut self, place: Joint, tone: Tone) {
        self.at(place.turned(0.15 * self.stride()), |arm| match arm.genes.limbs {
            Limbs::None => {}
            Limbs::Paws | Limbs::Hooves | Limbs::Stilts => {
                arm.solid(
                    tone,
                    [tube(&[(0.0, 0.0, 0.21), (0.35, -0.35, 0.18), (0.72, -0.42, 0.2)])],
                );
                let tip = if arm.genes.limbs == Limbs::Hooves { Tone::Ink } else { Tone::Pale };
                arm.patch(tip, 0.75, disc(0.92, -0.42, 0.3));
            }
            Limbs::Claws => {
                for angle in [-1.0, -0.4, 0.2] {
                    let tip = Vec2::new(0.72, -0.42) + Vec2::from_angle(angle) * 0.58;
                    arm.solid(Tone::Bone, [leaf((0.72, -0.42), tip.into(), 0.09)]);
                }
                arm.solid(
                    tone,
                    [tube(&[(0.0, 0.0, 0.22), (0.32, -0.33, 0.18), (0.68, -0.42, 0.23)])],
                );
            }
            Limbs::Fins => {
                arm.solid(Tone::Accent, [leaf((0.0, 0.0), (1.0, -0.6), 0.3)]);
                arm.patch(Tone::Glow, 0.7, disc(1.0, -0.6, 0.42));
            }
            Limbs::Pincers => arm.pincer(tone),
            Limbs::Tendrils => {
                let spine = [
                    (0.0, 0.0, 0.15),
                    (0.45, -0.3, 0.12),
                    (0.9, -0.22, 0.09),
                    (1.02, 0.12, 0.06),
                    (0.84, 0.24, 0.04),
                ];
                arm.solid(tone, [tube(&spine)]);
                arm.light([disc(0.82, 0.24, 0.1)]);
            }
        });
    }

    /// A slender body has scythes, and a stout one has nippers.
    fn pincer(&mut self, tone: Tone) {
        self.solid(tone, [tube(&[(0.0, 0.0, 0.1), (0.3, -0.2, 0.09), (0.6, 0.1, 0.09)])]);
        if self.girth < 0.8 {
            let tip = (1.05, -0.75);
            self.solid(
                Tone::Accent,
                [curve(&[(0.52, 0.15), (0.85, 0.22), (1.12, -0.2), tip, tip, (0.85, -0.2)])],
            );
            self.patch(Tone::Glow, 0.9, oval(0.62, -0.45, 0.36, 0.42));
            return;
        }
        let upper = (1.3, 0.42);
        let lower = (1.25, 0.08);
        let gape = (0.88, 0.2);
        self.solid(
            Tone::Accent,
            [curve(&[
                (0.5, 0.1),
                (0.6, 0.48),
                (0.98, 0.6),
                upper,
                upper,
                gape,
                gape,
                lower,
                lower,
                (0.88, -0.12),
            ])],
        );
        self.patch(Tone::Glow, 0.8, disc(1.35, 0.25, 0.25));
    }

    /// A rough block of stone around a point.
    pub fn block(&mut self, tone: Tone, x: f32, y: f32, half_width: f32, half_height: f32) {
        let corners =
            [(-0.9, -1.0), (-1.08, 0.3), (-0.6, 1.05), (0.7, 1.0), (1.08, 0.1), (0.85, -1.0)];
        let corners = corners.map(|(across, up)| (x + across * half_width, y + up * half_height));
        self.solid(tone, [boulder(&corners)]);
    }
}
