//! The body plans of shell and stone.

use gloam_rules::taming::{Crest, Limbs};

use super::face::Muzzle;
use super::figure::{CreatureFigure, joint};
use super::limbs::Leg;
use super::palette::Tone;
use super::shape::{curve, disc, oval, tube};

impl CreatureFigure {
    pub fn shell(&mut self) {
        match self.genes.limbs {
            Limbs::None => self.snail(),
            Limbs::Pincers => self.crab(),
            _ => self.tortoise(),
        }
    }

    fn snail(&mut self) {
        let radius = 12.0 + 15.0 * self.girth;
        let skull = 6.0 + 11.0 * self.head;
        let x = -10.0;
        let y = radius + 8.0;
        let stretch = 4.0 * self.stride();
        self.tail_at(joint(-34.0, 8.0, 22.0));
        let foot = [
            (-44.0 - stretch, 2.5, 2.5),
            (-12.0, 8.0, 8.0),
            (20.0, 11.0, 11.0),
            (30.0, 32.0, 10.0),
        ];
        self.solid(Tone::Coat, [tube(&foot)]);
        self.patch(Tone::Pale, 0.9, oval(0.0, 0.0, 50.0, 5.0));
        self.ridge(x, y, radius, radius);
        self.solid(Tone::Accent, [disc(x, y, radius)]);
        let whorl = |step: u8| {
            let turn = f32::from(step) * 0.8;
            let reach = radius * (0.06 + f32::from(step) * 0.052);
            (x + turn.cos() * reach, y + turn.sin() * reach, 1.0 + f32::from(step) * 0.08)
        };
        self.patch(Tone::Glow, 0.95, tube(&(0..16).map(whorl).collect::<Vec<_>>()));
        self.head_at(joint(31.0, 38.0, skull), Muzzle::Flat);
    }

    fn crab(&mut self) {
        let width = 12.0 + 13.0 * self.girth;
        let y = 18.0;
        let swing = 3.0 * self.stride();
        for (side, tone) in [(1.0, Tone::Far), (-1.0, Tone::Coat)] {
            for (x, reach) in [(0.75, 20.0), (0.55, 15.0), (0.3, 11.0)] {
                self.jointed_leg(tone, (side * width * x, y - 2.0), side * reach + swing);
            }
        }
        let claw = |side: f32| {
            joint(side * width * 0.8, y + 8.0, 24.0 * self.limb).stretched(side, 1.0).turned(0.75)
        };
        for place in [claw(1.0), claw(-1.0)] {
            self.arm_at(place, Tone::Coat);
        }
        self.tail_at(joint(-width * 0.7, y + 8.0, 24.0));
        self.at(joint(0.0, y + 28.0, 16.0), Self::crest_behind);
        self.solid(Tone::Coat, [oval(0.0, y + 6.0, width * 0.92, 16.0)]);
        self.dome(0.0, y + 16.0, width, 28.0);
        self.at(joint(0.0, y + 28.0, 16.0), Self::crest_in_front);
        self.face_at(joint(4.0, y + 4.0, 12.0 + 12.0 * self.head));
    }

    fn tortoise(&mut self) {
        let width = 18.0 + 14.0 * self.girth;
        let height = 16.0 + 20.0 * self.girth;
        let y = 6.0 + 12.0 * self.limb;
        let swing = 5.0 * self.stride();
        let leg = |x: f32, step: f32| Leg {
            hip: (x * width, y + 4.0),
            foot_x: x * width + step,
            thickness: 8.5,
        };
        self.tail_at(joint(-width * 0.9, y + 2.0, 26.0));
        self.leg(Tone::Far, leg(-0.25, swing));
        self.leg(Tone::Far, leg(0.75, 2.0 - swing));
        self.solid(
            Tone::Coat,
            [tube(&[(width * 0.5, y + 4.0, 11.0), (width + 8.0, y + 14.0, 9.0)])],
        );
        self.leg(Tone::Coat, leg(-0.62, -2.0 - swing));
        self.leg(Tone::Coat, leg(0.35, swing));
        if self.genes.crest == Crest::Spike {
            for (x, rise, tilt) in [(-0.65, 0.66, 0.7), (-0.1, 0.92, 0.1), (0.45, 0.8, -0.45)] {
                self.at(joint(x * width, y + height * rise, 19.0).turned(tilt), Self::crystal);
            }
        }
        self.dome(0.0, y + 2.0, width, height);
        self.head_at(joint(width + 12.0, y + 17.0, 7.0 + 11.0 * self.head), Muzzle::Flat);
    }

    /// A marked dome with a rim, standing on `y`.
    fn dome(&mut self, x: f32, y: f32, half_width: f32, height: f32) {
        let outline =
            [(-1.0, 0.05), (-0.72, 0.72), (0.0, 1.0), (0.72, 0.72), (1.0, 0.05), (0.0, -0.05)];
        let outline = outline.map(|(across, up)| (x + across * half_width, y + up * height));
        self.crown_of_spines(x, y, half_width, height);
        self.solid(Tone::Accent, [curve(&outline)]);
        self.mark(x, y + height * 0.42, half_width * 0.9, height * 0.55);
        let rim =
            [(x - half_width, y + 2.0, 3.0), (x, y - 1.5, 3.6), (x + half_width, y + 2.0, 3.0)];
        self.solid(Tone::Bone, [tube(&rim)]);
    }

    pub fn golem(&mut self) {
        let width = 10.0 + 15.0 * self.girth;
        let legs = 8.0 + 6.0 * self.limb;
        let stilted = self.genes.limbs == Limbs::Stilts;
        let hips = if stilted { legs * 2.4 } else { legs * 1.5 };
        let chest = hips + 30.0;
        let skull = 6.0 + 13.0 * self.head;
        let swing = 4.0 * self.stride();

        self.wings_spread(joint(0.0, chest, 46.0));
        self.tail_at(joint(-width * 0.5, hips, 28.0));
        self.stone_arm(Tone::Far, width + 4.0, chest + 6.0, swing);
        for (tone, x) in [(Tone::Far, width * 0.42 - swing), (Tone::Coat, swing - width * 0.4)] {
            let thickness = width * if stilted { 0.22 } else { 0.33 };
            self.block(tone, x, hips * 0.7, thickness * 0.85, hips * 0.38);
            self.block(tone, x + 1.0, hips * 0.22, thickness * 1.15, hips * 0.23);
        }
        self.block(Tone::Far, 0.0, hips + 6.0, width * 0.7, 10.0);
        self.crown_of_spines(0.0, chest + 4.0, width * 1.35, 26.0);
        self.block(Tone::Coat, 0.0, chest, width, 21.0);
        self.mark(0.0, chest - 3.0, width, 20.0);
        self.stone_arm(Tone::Coat, -width - 4.0, chest + 6.0, -swing);
        self.at(joint(6.0, chest + 17.0 + skull * 0.5, skull), |head| {
            head.crest_behind();
            head.block(Tone::Coat, 0.0, 0.0, 1.1, 0.9);
            head.crest_in_front();
            head.face_at(joint(0.18, 0.05, 1.1));
        });
    }

    fn stone_arm(&mut self, tone: Tone, x: f32, y: f32, swing: f32) {
        let size = 3.0 + 6.0 * self.girth;
        let hand_x = x * 1.22 + swing;
        let hand_y = y - 18.0 - 14.0 * self.limb;
        if self.genes.limbs == Limbs::Tendrils {
            let place = joint(x * 0.9, y, 30.0 * self.limb).stretched(x.signum(), 1.0);
            self.arm_at(place.turned(-0.65), tone);
        } else if self.genes.limbs != Limbs::None {
            self.block(tone, x * 1.15, (y + hand_y) / 2.0, size * 0.75, (y - hand_y) * 0.35);
            self.block(tone, hand_x, hand_y, size * 1.15, size * 1.1);
            self.mark(hand_x, hand_y, size, size);
        }
        self.block(Tone::Accent, x, y + 2.0, size * 1.15, size);
    }
}
