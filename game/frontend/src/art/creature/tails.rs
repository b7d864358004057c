//! Tails, which leave the origin toward -x and are about 1.5 long.

use gloam_rules::taming::Tail;

use super::figure::{CreatureFigure, Joint, joint};
use super::palette::Tone;
use super::shape::{curve, disc, leaf, oval, polygon, tube};

impl CreatureFigure {
    pub fn tail_at(&mut self, place: Joint) {
        let size = self.overgrowth();
        self.at(place.stretched(size, size).turned(0.1 * self.stride()), |tail| {
            match tail.genes.tail {
                Tail::None => {}
                Tail::Stub => {
                    tail.solid(Tone::Coat, [leaf((0.3, -0.1), (-0.65, 0.45), 0.3)]);
                    tail.patch(Tone::Pale, 1.0, disc(-0.65, 0.45, 0.4));
                }
                Tail::Whip => tail.whip(),
                Tail::Bushy => tail.brush(),
                Tail::Fan => tail.fan(),
                Tail::Club => tail.club(),
                Tail::Stinger => tail.stinger(),
                Tail::Flame => {
                    tail.solid(
                        Tone::Coat,
                        [tube(&[(0.2, 0.0, 0.2), (-0.55, 0.05, 0.13), (-0.9, 0.6, 0.08)])],
                    );
                    tail.at(joint(-0.9, 0.5, 1.15), Self::flame);
                }
            }
        });
    }

    fn flame(&mut self) {
        let tip = (0.08, 1.15);
        let lick = (-0.36, 0.75);
        let notch = (-0.16, 0.6);
        self.light([curve(&[
            (0.0, 0.0),
            (-0.34, 0.25),
            lick,
            lick,
            notch,
            notch,
            (-0.1, 0.9),
            tip,
            tip,
            (0.16, 0.72),
            (0.34, 0.3),
        ])]);
        self.patch(Tone::Coat, 0.6, disc(0.0, 1.15, 0.5));
        self.patch(Tone::White, 0.85, leaf((0.0, 0.02), (0.03, 0.6), 0.15));
    }

    fn whip(&mut self) {
        let spine =
            [(0.2, 0.0, 0.18), (-0.55, -0.05, 0.12), (-0.95, 0.4, 0.08), (-0.85, 0.95, 0.05)];
        self.solid(Tone::Coat, [tube(&spine)]);
        self.solid(
            Tone::Glow,
            [polygon(&[(-0.85, 0.9), (-1.08, 0.9), (-0.74, 1.38), (-0.6, 0.82)])],
        );
    }

    fn brush(&mut self) {
        let tip = (-1.35, 1.6);
        let outline = [
            (0.2, -0.1),
            (-0.6, -0.15),
            (-1.25, 0.35),
            (-1.3, 1.05),
            tip,
            tip,
            (-0.6, 1.35),
            (-0.22, 0.75),
            (0.1, 0.25),
        ];
        self.solid(Tone::Coat, [curve(&outline)]);
        let dipped = [
            (-1.6, 0.7),
            (-1.1, 0.95),
            (-1.0, 0.65),
            (-0.8, 1.0),
            (-0.55, 0.85),
            (-0.4, 1.8),
            (-1.6, 1.8),
        ];
        self.patch(Tone::Glow, 1.0, polygon(&dipped));
    }

    fn fan(&mut self) {
        for (x, y) in [(-0.85, 0.85), (-1.0, -0.55), (-1.3, 0.2)] {
            self.solid(Tone::Accent, [leaf((0.25, 0.0), (x, y), 0.3)]);
            self.patch(Tone::Glow, 0.85, disc(x, y, 0.36));
        }
    }

    fn club(&mut self) {
        let spikes = [(-1.5, 0.5), (-1.2, 1.05), (-0.62, 1.02), (-1.25, -0.02)];
        self.solid(Tone::Coat, [tube(&[(0.2, 0.0, 0.26), (-0.5, 0.0, 0.17), (-0.9, 0.45, 0.13)])]);
        self.solid(Tone::Glow, spikes.map(|tip| leaf((-0.92, 0.5), tip, 0.15)));
        self.solid(Tone::Accent, [disc(-0.92, 0.5, 0.35)]);
    }

    fn stinger(&mut self) {
        for (x, y, radius) in
            [(-0.15, 0.15, 0.32), (-0.45, 0.55, 0.29), (-0.5, 1.0, 0.26), (-0.3, 1.4, 0.23)]
        {
            self.solid(Tone::Coat, [disc(x, y, radius)]);
        }
        self.solid(
            Tone::Glow,
            [
                oval(0.12, 1.65, 0.33, 0.27),
                tube(&[(0.2, 1.7, 0.18), (0.6, 1.62, 0.1), (0.8, 1.3, 0.01)]),
            ],
        );
    }
}
