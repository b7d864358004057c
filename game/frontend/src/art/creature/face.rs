//! Heads and faces, drawn on a head of radius 1 that is turned a little toward the viewer.

use gloam_rules::taming::{Eyes, Markings};

use super::Pose;
use super::figure::{CreatureFigure, Joint, joint};
use super::palette::Tone;
use super::shape::{curve, disc, leaf, oval, polygon, tube};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Muzzle {
    Flat,
    Snout,
    Tusked,
    Jaws,
    /// A beak of this length.
    Beak(u8),
}

impl CreatureFigure {
    /// A whole head: crest, skull, muzzle and eyes.
    pub fn head_at(&mut self, place: Joint, muzzle: Muzzle) {
        self.at(place, |head| {
            head.mane();
            head.crest_behind();
            head.skull(muzzle);
            head.crest_in_front();
            head.at(joint(0.24, 0.08, 1.0), Self::eyes);
            head.muzzle(muzzle);
        });
    }

    /// Eyes and mouth alone, for a creature whose body is its head.
    pub fn face_at(&mut self, place: Joint) {
        self.at(place, |face| {
            face.eyes();
            face.mouth(0.04, -0.4);
        });
    }

    fn skull(&mut self, muzzle: Muzzle) {
        let mut shapes = vec![oval(0.0, 0.0, 1.05, 0.95)];
        match muzzle {
            Muzzle::Snout => shapes.extend([
                tube(&[(0.2, -0.35, 0.56), (0.7, -0.36, 0.44), (1.08, -0.32, 0.28)]),
                leaf((-0.2, -0.1), (-1.35, -0.5), 0.36),
            ]),
            Muzzle::Tusked => shapes.push(tube(&[(0.2, -0.35, 0.62), (1.0, -0.42, 0.46)])),
            Muzzle::Jaws => shapes.push(tube(&[(0.1, -0.3, 0.66), (1.15, -0.32, 0.44)])),
            Muzzle::Flat | Muzzle::Beak(_) => {}
        }
        self.solid(Tone::Coat, shapes);
        match muzzle {
            Muzzle::Snout | Muzzle::Jaws => {
                self.patch(Tone::Pale, 1.0, oval(0.6, -0.75, 1.15, 0.5))
            }
            Muzzle::Tusked => self.patch(Tone::Pale, 0.8, oval(1.3, -0.42, 0.42, 0.55)),
            Muzzle::Beak(_) => {
                self.patch(Tone::Pale, 0.9, disc(-0.14, 0.02, 0.56));
                self.patch(Tone::Pale, 0.9, disc(0.62, 0.02, 0.5));
            }
            Muzzle::Flat if self.genes.markings == Markings::Belly => {
                self.patch(Tone::Pale, 0.9, oval(0.28, -0.52, 0.8, 0.5));
            }
            Muzzle::Flat => {}
        }
        self.patch(Tone::White, 0.3, oval(-0.2, 0.68, 0.3, 0.12).tilted(0.3));
    }

    fn muzzle(&mut self, muzzle: Muzzle) {
        match muzzle {
            Muzzle::Flat => self.mouth(0.28, -0.4),
            Muzzle::Snout => {
                self.flat(Tone::Ink, oval(1.24, -0.2, 0.15, 0.12));
                self.flat(
                    Tone::Ink,
                    tube(&[(0.55, -0.46, 0.02), (0.8, -0.56, 0.035), (1.1, -0.5, 0.02)]),
                );
            }
            Muzzle::Tusked => {
                self.flat(Tone::Ink, oval(1.12, -0.32, 0.06, 0.11));
                self.flat(Tone::Ink, oval(1.33, -0.32, 0.05, 0.1));
                self.solid(
                    Tone::Bone,
                    [tube(&[
                        (0.5, -0.7, 0.17),
                        (1.1, -0.98, 0.17),
                        (1.7, -0.7, 0.11),
                        (1.85, -0.15, 0.01),
                    ])],
                );
            }
            Muzzle::Jaws => {
                for x in [0.72, 1.2] {
                    self.flat(
                        Tone::White,
                        polygon(&[(x - 0.1, -0.5), (x, -0.82), (x + 0.1, -0.5)]),
                    );
                }
                self.flat(
                    Tone::Ink,
                    tube(&[(0.2, -0.36, 0.02), (0.6, -0.5, 0.04), (1.52, -0.48, 0.03)]),
                );
                self.flat(Tone::Ink, oval(1.34, -0.14, 0.07, 0.05));
            }
            Muzzle::Beak(tenths) => {
                let tip = (0.5 + f32::from(tenths) / 10.0, -0.42);
                self.solid(
                    Tone::Glow,
                    [curve(&[(0.16, -0.3), (0.42, -0.12), tip, tip, (0.36, -0.54)])],
                );
            }
        }
    }

    fn mouth(&mut self, x: f32, y: f32) {
        self.at(joint(x, y, 1.0), |mouth| match mouth.genes.eyes {
            Eyes::Round => {
                let left = (-0.17, 0.05);
                let right = (0.17, 0.05);
                mouth
                    .flat(Tone::Ink, curve(&[left, left, (0.0, 0.02), right, right, (0.0, -0.17)]));
                mouth.patch(Tone::Blush, 1.0, disc(0.0, -0.18, 0.11));
            }
            Eyes::Sleepy => {
                mouth.flat(
                    Tone::Ink,
                    tube(&[(-0.15, 0.03, 0.025), (0.0, -0.05, 0.035), (0.15, 0.03, 0.025)]),
                );
            }
            Eyes::Slit | Eyes::Fierce => {
                for x in [-0.14, 0.14] {
                    mouth.flat(
                        Tone::White,
                        polygon(&[(x - 0.07, -0.02), (x, -0.22), (x + 0.07, -0.02)]),
                    );
                }
                mouth.flat(
                    Tone::Ink,
                    tube(&[(-0.28, 0.04, 0.02), (0.0, -0.03, 0.035), (0.28, 0.04, 0.02)]),
                );
            }
            Eyes::Hollow => {}
        });
    }

    /// All the eyes, around the origin.
    pub fn eyes(&mut self) {
        self.brow_jewel();
        let count = self.genes.eye_count;
        if !count.is_multiple_of(2) {
            let (y, size) = if count == 1 { (0.05, 0.42) } else { (0.42, 0.19) };
            self.at(joint(0.02, y, size), |eye| eye.eye(false));
        }
        let pairs = [(0.38, 0.0, 0.27), (0.56, 0.42, 0.13), (0.2, 0.5, 0.12)];
        for (x, y, size) in pairs.into_iter().take(usize::from(count / 2)) {
            self.at(joint(-x, y, size), |eye| eye.eye(true));
            self.at(joint(x, y, size).stretched(-0.86, 0.96), |eye| eye.eye(true));
        }
        if matches!(self.genes.eyes, Eyes::Round | Eyes::Sleepy) {
            self.flat(Tone::Blush, oval(-0.62, -0.38, 0.15, 0.08));
        }
    }

    /// One eye of radius 1. If it is one of a pair, the nose is toward +x.
    pub fn eye(&mut self, paired: bool) {
        if self.pose == Pose::Blink {
            self.flat(Tone::Ink, tube(&[(-0.9, 0.0, 0.1), (0.0, -0.4, 0.17), (0.9, 0.0, 0.1)]));
            return;
        }
        let slant = if paired { 0.35 } else { 0.0 };
        match self.genes.eyes {
            Eyes::Round => {
                self.flat(Tone::Ink, oval(0.0, 0.0, 0.92, 1.12));
                self.patch(Tone::Glow, 0.9, oval(0.0, -0.55, 0.62, 0.45));
                self.patch(Tone::Ink, 1.0, oval(0.0, -0.05, 0.55, 0.6));
                self.patch(Tone::White, 1.0, disc(0.0, 0.46, 0.36));
            }
            Eyes::Sleepy => {
                let outer = (-1.05, 0.25);
                let inner = (0.95, 0.28);
                self.flat(
                    Tone::Ink,
                    curve(&[outer, outer, (-0.05, 0.42), inner, inner, (0.6, -0.7), (-0.5, -0.8)]),
                );
                self.patch(Tone::Glow, 0.9, oval(0.05, -0.62, 0.5, 0.24));
                self.patch(Tone::White, 1.0, disc(0.1, 0.0, 0.27));
            }
            Eyes::Slit => {
                self.flat(Tone::Ink, oval(0.0, 0.0, 1.12, 0.92).tilted(-slant));
                self.patch(Tone::Glow, 1.0, oval(0.0, -0.06, 0.9, 0.7).tilted(-slant));
                self.patch(Tone::Ink, 1.0, oval(0.0, 0.0, 0.22, 0.7));
                self.patch(Tone::White, 1.0, disc(0.3, 0.25, 0.18));
            }
            Eyes::Fierce => {
                let outer = (-1.2, 0.45 + slant);
                let inner = (1.1, 0.3 - slant);
                self.flat(
                    Tone::Ink,
                    curve(&[outer, outer, inner, inner, (0.4, -0.8), (-0.75, -0.55)]),
                );
                self.patch(
                    Tone::Core,
                    1.0,
                    curve(&[
                        (-0.82, 0.35),
                        (-0.82, 0.35),
                        (0.72, -0.2),
                        (0.72, -0.2),
                        (0.25, -0.6),
                        (-0.55, -0.4),
                    ]),
                );
                self.patch(Tone::Ink, 1.0, oval(0.0, -0.05, 0.27, 0.4));
            }
            Eyes::Hollow => {
                self.flat(Tone::Ink, oval(0.0, 0.0, 1.0, 1.15));
                self.light([oval(0.0, -0.05, 0.62, 0.78)]);
                self.patch(Tone::White, 0.9, oval(0.0, -0.05, 0.34, 0.46));
            }
        }
    }
}
