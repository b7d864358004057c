//! Wings, which spread from the origin up and toward -x, and are about 1.5 long.

use gloam_rules::taming::Wings;

use super::figure::{CreatureFigure, Joint};
use super::palette::Tone;
use super::shape::{curve, disc, leaf, tube};

impl CreatureFigure {
    pub fn wing_at(&mut self, place: Joint) {
        self.at(place.turned(0.24 * self.stride()), |wing| match wing.genes.wings {
            Wings::None => {}
            Wings::Feathered => wing.feathered(),
            Wings::Leathery => wing.leathery(),
            Wings::Moth => wing.moth(),
            Wings::Gauze => wing.gauze(),
        });
    }

    /// A wing to each side of a body that faces the viewer.
    pub fn wings_spread(&mut self, place: Joint) {
        self.wing_at(place.mirrored().stretched(0.85, 1.0).turned(0.2));
        self.wing_at(place.turned(0.2));
    }

    fn feathered(&mut self) {
        let feathers = [
            ((-0.1, 0.1), (-0.95, -0.1)),
            ((-0.15, 0.25), (-1.25, 0.25)),
            ((-0.2, 0.4), (-1.45, 0.7)),
            ((-0.25, 0.55), (-1.5, 1.25)),
        ];
        for (root, tip) in feathers {
            self.solid(Tone::Accent, [leaf(root, tip, 0.19)]);
            self.patch(Tone::Glow, 0.8, disc(tip.0, tip.1, 0.28));
        }
        let tip = (-1.0, 1.08);
        self.solid(
            Tone::Coat,
            [curve(&[(0.1, 0.0), (0.0, 0.5), (-0.35, 0.85), tip, tip, (-0.7, 0.55), (-0.45, 0.1)])],
        );
    }

    fn leathery(&mut self) {
        let wrist = (-0.55, 1.0);
        let tips = [(-1.6, 0.85), (-1.3, 0.2), (-0.7, -0.15)];
        let [first, second, third] = tips;
        let membrane = [
            (0.0, 0.0),
            wrist,
            wrist,
            (-1.1, 1.05),
            first,
            first,
            (-1.28, 0.58),
            second,
            second,
            (-0.88, 0.2),
            third,
            third,
            (-0.4, 0.05),
        ];
        self.solid(Tone::Accent, [curve(&membrane)]);
        self.patch(Tone::Glow, 0.3, disc(-1.3, 0.0, 0.7));
        let finger = |(x, y): (f32, f32)| {
            let bow = ((wrist.0 + x) / 2.0 - 0.05, (wrist.1 + y) / 2.0 + 0.1);
            tube(&[(wrist.0, wrist.1, 0.05), (bow.0, bow.1, 0.035), (x, y, 0.012)])
        };
        let arm = tube(&[
            (0.0, 0.0, 0.11),
            (-0.22, 0.55, 0.075),
            (wrist.0, wrist.1, 0.07),
            (-0.5, 1.2, 0.01),
        ]);
        self.solid(Tone::Coat, tips.map(finger).into_iter().chain([arm]));
    }

    fn moth(&mut self) {
        let root = (0.0, 0.1);
        let hind = curve(&[root, root, (-0.85, 0.2), (-1.1, -0.25), (-0.8, -0.55), (-0.3, -0.35)]);
        let fore = curve(&[root, root, (-0.35, 0.85), (-1.15, 1.25), (-1.45, 0.85), (-1.05, 0.2)]);
        for (outline, (x, y), radius) in [(hind, (-0.72, -0.17), 0.17), (fore, (-0.92, 0.76), 0.27)]
        {
            self.solid(Tone::Accent, [outline]);
            self.patch(Tone::Pale, 0.55, disc(0.0, 0.1, 0.55));
            self.patch(Tone::Ink, 0.55, disc(x, y, radius));
            self.patch(Tone::Glow, 1.0, disc(x, y, radius * 0.6));
        }
    }

    fn gauze(&mut self) {
        for tip in [(-1.45, 0.4), (-1.2, 1.15)] {
            self.sheer(Tone::Core, leaf((0.0, 0.0), tip, 0.22));
            self.patch(Tone::White, 0.6, leaf((0.0, 0.0), tip, 0.02));
        }
    }
}
