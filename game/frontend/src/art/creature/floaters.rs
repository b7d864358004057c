//! The body plans that slither, squat or hover.

use gloam_rules::taming::{Crest, Limbs, Markings, Wings};

use super::face::Muzzle;
use super::figure::{CreatureFigure, joint};
use super::limbs::Leg;
use super::palette::Tone;
use super::shape::{curve, disc, leaf, oval, polygon, tube};

impl CreatureFigure {
    pub fn serpent(&mut self) {
        let radius = 4.0 + 8.0 * self.girth;
        let skull = 7.0 + 10.0 * self.head;
        let sway = 3.0 * self.stride();
        let spine = [
            (-44.0, 12.0, radius * 0.4),
            (-30.0, 20.0 - sway, radius * 0.65),
            (-12.0, radius + 1.0, radius * 0.9),
            (14.0, radius, radius),
            (24.0, 28.0, radius),
            (10.0 + sway, 52.0, radius * 0.9),
            (16.0, 74.0, radius * 0.8),
        ];
        self.wing_at(joint(14.0, 46.0, 36.0).mirrored());
        self.wing_at(joint(6.0, 46.0, 44.0));
        self.tail_at(joint(-44.0, 12.0, 20.0));
        self.arm_at(joint(22.0, 44.0, 22.0 * self.limb).turned(0.4), Tone::Far);
        self.ridge(-16.0, radius, 22.0, radius + 4.0);
        self.solid(Tone::Coat, [tube(&spine)]);
        let underside =
            spine.map(|(x, y, radius)| (x + radius * 0.62, y - radius * 0.5, radius * 0.62));
        self.patch(Tone::Pale, 1.0, tube(&underside[2..]));
        if self.genes.markings != Markings::None {
            for (x, y, radius) in spine {
                let scale = leaf((x - radius * 0.8, y), (x, y + radius * 0.6), radius * 0.26);
                self.patch(Tone::Glow, 0.9, scale);
            }
        }
        self.arm_at(joint(14.0, 38.0, 22.0 * self.limb), Tone::Coat);
        self.head_at(joint(20.0, 78.0, skull), Muzzle::Jaws);
    }

    pub fn fish(&mut self) {
        let depth = 9.0 + 15.0 * self.girth;
        let y = depth + 16.0;
        let face = 8.0 + 11.0 * self.head;
        let gapes = self.head >= 1.4;
        self.wing_at(joint(0.0, y + depth * 0.5, 36.0));
        self.tail_at(joint(-36.0, y + 2.0, 26.0));
        self.at(joint(8.0, y + depth - face, face * 1.1), Self::crest_behind);
        self.ridge(0.0, y, 34.0, depth);
        let fin_tip = (-20.0, y + depth + 14.0);
        let fin_end = (-24.0, y + depth * 0.4);
        self.solid(
            Tone::Accent,
            [curve(&[
                (10.0, y + depth * 0.8),
                (-2.0, y + depth + 9.0),
                fin_tip,
                fin_tip,
                (-18.0, y + depth),
                fin_end,
                fin_end,
            ])],
        );
        self.patch(Tone::Glow, 0.8, disc(fin_tip.0, fin_tip.1, 10.0));
        self.arm_at(joint(12.0, y - depth * 0.7, 20.0 * self.limb).turned(-0.6), Tone::Far);
        let outline = [
            (36.0, 0.0),
            (24.0, 0.76),
            (0.0, 1.0),
            (-24.0, 0.55),
            (-40.0, 0.1),
            (-24.0, -0.5),
            (0.0, -0.96),
            (24.0, -0.76),
        ];
        self.solid(Tone::Coat, [curve(&outline.map(|(x, up)| (x, y + up * depth)))]);
        self.patch(Tone::Pale, 0.9, oval(10.0, y - depth, 36.0, depth * 0.7));
        self.mark(-12.0, y, 22.0, depth * 0.8);
        self.patch(Tone::White, 0.3, oval(6.0, y + depth * 0.78, 9.0, 2.2));
        if gapes {
            self.at(joint(17.0, y - depth * 0.25, 21.0), Self::maw);
            self.at(joint(15.0, y + depth * 0.3, face * 0.85), Self::eyes);
        } else {
            self.face_at(joint(17.0, y + 2.0, face));
        }
        self.at(joint(8.0, y + depth - face, face), Self::crest_in_front);
        self.arm_at(joint(-4.0, y - depth * 0.25, 10.0 + 14.0 * self.limb).mirrored(), Tone::Coat);
    }

    fn maw(&mut self) {
        let left = (-0.85, 0.12);
        let right = (0.85, 0.12);
        self.flat(
            Tone::Ink,
            curve(&[left, left, (0.0, 0.0), right, right, (0.4, -0.55), (-0.35, -0.58)]),
        );
        self.patch(Tone::Blush, 0.8, oval(0.0, -0.6, 0.4, 0.2));
        for x in [-0.55, -0.18, 0.2, 0.55] {
            self.patch(
                Tone::White,
                1.0,
                polygon(&[(x - 0.15, 0.12), (x, -0.27), (x + 0.15, 0.12)]),
            );
        }
    }

    pub fn blob(&mut self) {
        let flies = self.genes.wings != Wings::None;
        let width = (12.0 + 16.0 * self.girth) * (1.0 + 0.06 * self.stride());
        let base = if flies { 20.0 } else { 0.0 };
        let height = 50.0 - 4.0 * self.stride();
        let crown = joint(0.0, base + height - 22.0, 22.0);
        self.wings_spread(joint(0.0, base + 22.0, 48.0));
        self.tail_at(joint(-width * 0.4, base + 6.0, 22.0).turned(if flies { 0.9 } else { 0.0 }));
        if !flies {
            self.crown_of_spines(0.0, height * 0.3, width * 0.95, height * 0.65);
        }
        self.at(crown, Self::crest_behind);
        let mut body = Vec::new();
        if flies {
            body.push(oval(0.0, base + height / 2.0, width, height / 2.0));
            body.extend([-9.0, 9.0].map(|x| tube(&[(x, base + 6.0, 4.0), (x, base - 4.0, 3.0)])));
        } else {
            let outline = [
                (-1.0, 0.16),
                (-0.8, 0.65),
                (0.0, 1.0),
                (0.8, 0.65),
                (1.0, 0.16),
                (0.55, 0.01),
                (-0.55, 0.01),
            ];
            body.push(curve(&outline.map(|(across, up)| (across * width, up * height))));
            body.extend([oval(-width * 0.8, 3.5, 15.0, 3.5), oval(width * 0.85, 3.0, 12.0, 3.0)]);
        }
        let drips = self.genes.crest == Crest::Spike;
        if drips {
            let top = base + height;
            body.push(tube(&[
                (0.0, top - 14.0, 19.0),
                (-1.0, top + 4.0, 8.0),
                (-7.0, top + 16.0, 3.5),
                (-15.0, top + 17.0, 1.0),
            ]));
        }
        self.solid(Tone::Coat, body);
        self.mark(0.0, base + height * 0.3, width * 0.9, height * 0.36);
        self.patch(
            Tone::White,
            0.35,
            oval(-width * 0.42, base + height * 0.72, 7.0, 3.0).tilted(0.8),
        );
        if !drips {
            self.at(crown, Self::crest_in_front);
        }
        self.face_at(joint(5.0, base + height * 0.55, 14.0 + 11.0 * self.head));
    }

    pub fn wisp(&mut self) {
        let radius = 8.0 + 13.0 * self.head;
        let sway = 4.0 * self.stride();
        let waist = 5.0 + 12.0 * self.girth;
        let y = 66.0;
        let reach = 8.0 + 15.0 * self.limb;
        self.wings_spread(joint(0.0, y - 14.0, 50.0));
        self.tail_at(joint(-24.0, 16.0, 20.0));
        self.arm_at(joint(waist * 0.7, y - radius, reach).turned(0.2), Tone::Far);
        self.crown_of_spines(0.0, y, radius, radius);
        self.at(joint(0.0, y, radius), Self::crest_behind);
        let trail = [
            (0.0, y, radius),
            (0.0, y - 26.0, waist),
            (-6.0 + sway, 20.0, waist * 0.6),
            (-20.0, 11.0, waist * 0.25),
            (-30.0 - sway, 18.0, 0.6),
        ];
        self.solid(Tone::Coat, [tube(&trail)]);
        for reach in [38.0, 28.0, 18.0] {
            self.patch(Tone::Glow, 0.22, disc(-24.0, 10.0, reach));
        }
        self.mark(0.0, y - radius - 12.0, waist, 13.0);
        self.at(joint(0.0, y, radius), |hood| {
            hood.patch(Tone::Ink, 0.7, oval(0.2, -0.05, 0.74, 0.66));
            hood.crest_in_front();
            hood.at(joint(0.2, -0.05, 0.95), Self::eyes);
        });
        self.arm_at(joint(-waist * 0.7, y - radius - 2.0, reach).mirrored(), Tone::Coat);
    }

    pub fn jelly(&mut self) {
        let width = 12.0 + 17.0 * self.girth;
        let height = 14.0 + 20.0 * self.head;
        let y = 8.0 + 19.0 * self.limb.powi(3);
        let crown = joint(0.0, y + height - 20.0, 20.0);
        self.wings_spread(joint(0.0, y + 10.0, 44.0));
        self.tail_at(joint(-width * 0.8, y + 4.0, 22.0));
        let strands = [(-0.8, 0.35), (0.8, 0.3), (-0.45, 0.15), (0.45, 0.2), (0.0, 0.1)];
        for (index, (across, end)) in strands.into_iter().enumerate() {
            let x = across * width;
            let wave = 4.0 - 8.0 * self.stride();
            let splay = across * y * 0.4 * self.girth.powi(2);
            let tip = (x + splay + wave, y * end);
            let strand = [
                (x, y, 4.5),
                (x + wave, y * 0.75, 3.6),
                (x + splay * 0.4 - wave, y * (0.35 + end * 0.5), 2.6),
                (tip.0, tip.1, 1.4),
            ];
            self.solid(if index < 2 { Tone::Far } else { Tone::Accent }, [tube(&strand)]);
            self.light([disc(tip.0, tip.1, 3.0)]);
        }
        self.at(crown, Self::crest_behind);
        self.crown_of_spines(0.0, y, width, height);
        let bell = [(-1.0, 0.08), (-0.78, 0.7), (0.0, 1.0), (0.78, 0.7), (1.0, 0.08), (0.0, 0.0)];
        let mut body = vec![curve(&bell.map(|(across, up)| (across * width, y + up * height)))];
        body.extend(
            [-0.84, -0.42, 0.0, 0.42, 0.84].map(|x| oval(x * width, y + 1.0, width * 0.25, 6.0)),
        );
        self.solid(Tone::Coat, body);
        self.patch(Tone::Glow, 0.6, oval(0.0, y - 4.0, width * 1.4, 7.0));
        self.mark(-width * 0.15, y + height * 0.72, width * 0.7, height * 0.26);
        self.at(crown, Self::crest_in_front);
        self.face_at(joint(5.0, y + height * 0.38, width * 0.66));
    }

    pub fn fungus(&mut self) {
        let stalk = 13.0 + 6.0 * self.girth;
        let cap = 14.0 + 20.0 * self.head;
        let top = 22.0 + 32.0 * self.limb;
        let swing = 4.0 * self.stride();
        let crown = joint(0.0, top + cap * 0.75 - 18.0, 18.0);
        let reach = 8.0 + 17.0 * self.limb;
        self.wings_spread(joint(0.0, top * 0.6, 40.0));
        self.tail_at(joint(-stalk * 0.8, 12.0, 22.0));
        self.arm_at(joint(stalk * 0.7, top * 0.52, reach), Tone::Pale);
        self.arm_at(joint(-stalk * 0.7, top * 0.52, reach).mirrored(), Tone::Pale);
        let mut body = vec![tube(&[(0.0, stalk + 3.0, stalk), (1.0, top, stalk * 0.78)])];
        for (x, step) in [(-0.5, swing - 2.0), (0.5, 2.0 - swing)] {
            let foot_x = x * stalk * if self.genes.limbs == Limbs::Tendrils { 2.2 } else { 1.0 };
            body.extend(self.leg_shapes(Leg {
                hip: (x * stalk, 14.0),
                foot_x: foot_x + step,
                thickness: 7.0,
            }));
        }
        self.solid(Tone::Pale, body);
        self.patch(Tone::Ink, 0.25, oval(0.0, top, cap, 9.0));
        self.face_at(joint(2.0, top * 0.62 - 2.0, 18.0));
        self.crown_of_spines(0.0, top, cap * 0.92, cap * 0.72);
        self.at(crown, Self::crest_behind);
        let outline = [
            (-1.0, 0.05),
            (-0.68, 0.52),
            (0.0, 0.76),
            (0.68, 0.56),
            (1.0, 0.12),
            (0.6, -0.04),
            (-0.55, -0.1),
        ];
        self.solid(
            Tone::Coat,
            [curve(&outline.map(|(across, up)| (across * cap, top + up * cap)))],
        );
        self.mark(0.0, top + cap * 0.24, cap * 0.95, cap * 0.48);
        self.at(crown, Self::crest_in_front);
    }
}
