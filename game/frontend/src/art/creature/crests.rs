//! Crests, drawn on a head of radius 1.

use glam::Vec2;
use gloam_rules::taming::{BodyPlan, Crest, Element, Limbs};

use super::figure::{CreatureFigure, Joint, joint};
use super::palette::Tone;
use super::shape::{curve, disc, leaf, oval, polygon, tube};

impl CreatureFigure {
    pub fn crest_behind(&mut self) {
        let size = self.overgrowth();
        let far = joint(0.5, 0.62, 0.9 * size).mirrored();
        let near = joint(-0.48, 0.62, size);
        let middle = joint(0.0, 0.0, size);
        match self.genes.crest {
            Crest::None | Crest::Spike | Crest::Crown => {}
            Crest::Horns => self.at(far, Self::horn),
            Crest::Ears => self.both(far, near, Self::ear),
            Crest::Antlers => self.both(far, near, Self::antler),
            Crest::Antennae => self.both(far, near, Self::antenna),
            Crest::Frill => self.at(middle, Self::frill),
            Crest::Plume => self.at(middle, Self::plume),
            Crest::Lure => self.lure(),
        }
    }

    pub fn crest_in_front(&mut self) {
        let size = self.overgrowth();
        match self.genes.crest {
            Crest::Horns => self.at(joint(-0.55, 0.62, size), Self::horn),
            Crest::Spike => self.at(joint(0.15, 0.75, size).turned(-0.2), Self::crystal),
            Crest::Crown => self.crown(),
            _ => {}
        }
    }

    /// A glowing shard that stands on the origin.
    pub fn crystal(&mut self) {
        self.solid(
            Tone::Glow,
            [polygon(&[(-0.2, 0.0), (-0.28, 0.5), (0.0, 1.0), (0.28, 0.5), (0.2, 0.0)])],
        );
        self.patch(Tone::White, 0.6, polygon(&[(0.0, 0.0), (0.0, 1.0), (0.3, 0.5), (0.3, 0.0)]));
    }

    fn both(&mut self, far: Joint, near: Joint, draw: fn(&mut Self)) {
        self.at(far, draw);
        self.at(near, draw);
    }

    fn ear(&mut self) {
        let (outside, inside) = match self.genes.body {
            BodyPlan::Biped => {
                (leaf((0.1, -0.3), (-0.4, 2.2), 0.42), leaf((0.05, 0.2), (-0.36, 1.9), 0.2))
            }
            // A beast that has grown longer legs keeps the round ears of its first form.
            BodyPlan::Beast if self.limb < 0.9 + 0.2 * self.maturity => {
                (disc(-0.3, 0.48, 0.62), disc(-0.28, 0.46, 0.38))
            }
            _ => {
                let tip = (-0.5, 1.35);
                let inner_tip = (-0.42, 1.0);
                let outside =
                    curve(&[(-0.45, -0.25), (-0.62, 0.5), tip, tip, (0.15, 0.7), (0.42, 0.0)]);
                (outside, curve(&[(-0.3, 0.1), inner_tip, inner_tip, (0.1, 0.3)]))
            }
        };
        self.solid(Tone::Coat, [outside]);
        self.patch(Tone::Glow, 0.85, inside);
    }

    fn horn(&mut self) {
        let curls = self.genes.body == BodyPlan::Biped && self.genes.limbs == Limbs::Hooves;
        let spine: &[_] = if curls {
            &[
                (0.1, 0.1, 0.3),
                (-0.4, 0.45, 0.33),
                (-0.95, 0.0, 0.29),
                (-0.8, -0.65, 0.21),
                (-0.3, -0.6, 0.13),
                (-0.3, -0.25, 0.03),
            ]
        } else {
            &[(0.0, 0.0, 0.25), (-0.42, 0.36, 0.21), (-0.55, 0.8, 0.12), (-0.35, 1.2, 0.01)]
        };
        self.solid(Tone::Bone, [tube(spine)]);
        for &(x, y, radius) in spine.iter().rev().take(2) {
            self.patch(Tone::Glow, 0.7, disc(x, y, 0.3 - radius));
        }
    }

    fn antler(&mut self) {
        let tips = [(-0.75, 1.95), (-1.4, 1.1), (0.1, 1.25), (-0.1, 1.85)];
        let tine = |root: (f32, f32), bend: (f32, f32), (x, y): (f32, f32)| {
            tube(&[(root.0, root.1, 0.11), (bend.0, bend.1, 0.09), (x, y, 0.04)])
        };
        let beam = tube(&[
            (0.0, 0.0, 0.16),
            (-0.3, 0.6, 0.13),
            (-0.65, 1.25, 0.1),
            (tips[0].0, tips[0].1, 0.04),
        ]);
        let tines = [
            tine((-0.3, 0.6), (-0.95, 0.7), tips[1]),
            tine((-0.25, 0.55), (0.0, 0.85), tips[2]),
            tine((-0.6, 1.2), (-0.28, 1.45), tips[3]),
        ];
        self.solid(Tone::Bone, tines.into_iter().chain([beam]));
        for (x, y) in tips {
            if self.element == Element::Nature {
                self.solid(
                    Tone::Accent,
                    [disc(x - 0.25, y, 0.3), disc(x + 0.25, y, 0.28), disc(x, y + 0.2, 0.33)],
                );
            }
            self.light([disc(x, y, 0.11)]);
        }
    }

    fn antenna(&mut self) {
        self.solid(Tone::Far, [tube(&[(0.15, 0.0, 0.08), (0.08, 0.7, 0.06), (-0.35, 1.2, 0.05)])]);
        self.light([disc(-0.4, 1.25, 0.24)]);
        self.patch(Tone::White, 0.8, disc(-0.38, 1.28, 0.12));
    }

    fn frill(&mut self) {
        let ray = |step: u8| Vec2::from_angle(0.9 + f32::from(step) * 0.56);
        self.solid(
            Tone::Accent,
            (0..7).map(|step| leaf((0.0, 0.0), (ray(step) * 2.0).into(), 0.5)),
        );
        for step in 0..7 {
            self.patch(Tone::Glow, 0.9, leaf(ray(step).into(), (ray(step) * 1.75).into(), 0.1));
        }
    }

    fn plume(&mut self) {
        for (x, y) in [(-1.15, 1.5), (0.6, 1.7), (-0.35, 2.1)] {
            self.solid(Tone::Accent, [leaf((0.0, 0.65), (x, y), 0.3)]);
            self.patch(Tone::Glow, 0.9, leaf((x * 0.35, 0.65 + (y - 0.65) * 0.35), (x, y), 0.11));
        }
    }

    fn lure(&mut self) {
        self.solid(
            Tone::Far,
            [tube(&[(0.0, 0.8, 0.09), (0.3, 1.5, 0.06), (1.0, 1.7, 0.045), (1.5, 1.25, 0.035)])],
        );
        self.light([oval(1.53, 1.05, 0.23, 0.27)]);
        self.patch(Tone::White, 0.9, disc(1.53, 1.05, 0.14));
    }

    fn crown(&mut self) {
        let band = [
            (-0.5, 0.82),
            (-0.75, 1.55),
            (-0.3, 1.25),
            (0.0, 1.8),
            (0.3, 1.25),
            (0.75, 1.55),
            (0.5, 0.82),
            (0.0, 0.76),
        ];
        self.solid(Tone::Glow, [polygon(&band)]);
        self.patch(Tone::Accent, 1.0, leaf((0.0, 0.88), (0.0, 1.3), 0.11));
        for (x, y) in [band[1], band[3], band[5]] {
            self.light([disc(x, y + 0.06, 0.11)]);
        }
    }
}
