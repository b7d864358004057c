//! The body plans that stand on legs.

use gloam_rules::taming::{Limbs, Wings};

use super::face::Muzzle;
use super::figure::{CreatureFigure, joint};
use super::limbs::Leg;
use super::palette::Tone;
use super::shape::{disc, leaf, oval, tube};

impl CreatureFigure {
    pub fn beast(&mut self) {
        let length = 25.0 + 7.0 * self.girth;
        let depth = 8.0 + 12.0 * self.girth;
        let y = depth * 0.8 + 22.0 * self.limb * self.limb.sqrt();
        let skull = 8.0 + 13.0 * self.head;
        let heavy = self.girth >= 1.4;
        let neck = if heavy { 2.0 } else { 4.0 + 12.0 * self.limb * self.limb };
        let head_x = length * 0.95;
        let head_y = y + neck + 3.0;
        let swing = 7.0 * self.stride();
        let thickness = 3.0 + 4.5 * self.girth;
        let leg =
            |x: f32, step: f32| Leg { hip: (x, y - depth * 0.2), foot_x: x + step, thickness };

        self.tail_at(joint(-length * 0.85, y + depth * 0.2, 30.0));
        self.wing_at(joint(8.0, y + depth * 0.6, 38.0).turned(-0.4));
        self.leg(Tone::Far, leg(-length * 0.35, 2.0 + swing));
        self.leg(Tone::Far, leg(length * 0.72, 4.0 - swing));
        self.ridge(0.0, y, length, depth);
        if self.girth >= 1.2 && self.maturity == 0.0 {
            for (along, size, tilt) in [(-0.65, 0.6, 0.7), (-0.3, 0.85, 0.4), (0.1, 1.0, 0.15)] {
                let place = joint(along * length, y + depth * (0.9 - tilt * 0.45), depth * size);
                self.at(place.turned(tilt), Self::crystal);
            }
        }
        let near = [leg(-length * 0.62, -3.0 - swing), leg(length * 0.38, swing)];
        let mut body = vec![
            oval(0.0, y, length, depth).tilted(0.08),
            tube(&[(length * 0.5, y, depth * 0.85), (head_x - 3.0, head_y, skull * 0.5)]),
        ];
        body.extend(near.iter().flat_map(|&leg| self.leg_shapes(leg)));
        self.solid(Tone::Coat, body);
        self.mark(0.0, y, length, depth);
        near.into_iter().for_each(|leg| self.shoe(leg));
        near.into_iter().for_each(|leg| self.toes(leg));
        self.wing_at(joint(0.0, y + depth * 0.5, 42.0));
        let muzzle = if heavy { Muzzle::Tusked } else { Muzzle::Snout };
        self.head_at(joint(head_x, head_y, skull), muzzle);
    }

    pub fn biped(&mut self) {
        let width = 6.0 + 15.0 * self.girth;
        let height = 14.0 + 9.0 * self.girth;
        let y = height * 0.8 + 13.0 * self.limb;
        let skull = 8.0 + 13.0 * self.head;
        let swing = 6.0 * self.stride();
        let thickness = 3.0 + 4.5 * self.girth;
        let leg =
            |x: f32, step: f32| Leg { hip: (x, y - height * 0.5), foot_x: x + step, thickness };
        let shoulder_y = y + height * 0.45;
        let reach = 8.0 + 13.0 * self.limb * self.girth.sqrt();

        self.wings_spread(joint(0.0, shoulder_y, 40.0));
        self.tail_at(joint(-width * 0.7, y - height * 0.5, 27.0));
        self.arm_at(joint(width * 0.6, shoulder_y, reach).turned(0.3), Tone::Far);
        self.leg(Tone::Far, leg(width * 0.42, 3.0 - swing));
        let near = leg(-width * 0.42, swing - 2.0);
        let mut body = self.leg_shapes(near);
        body.push(tube(&[
            (0.0, y - height + width, width),
            (2.0, y + height * 0.55, width * 0.72),
        ]));
        self.solid(Tone::Coat, body);
        self.mark(0.0, y, width, height);
        self.shoe(near);
        self.toes(near);
        self.arm_at(joint(-width * 0.62, shoulder_y, reach).mirrored().turned(-0.35), Tone::Coat);
        let muzzle = if self.girth > 1.2 { Muzzle::Snout } else { Muzzle::Flat };
        self.head_at(joint(5.0, y + height + skull * 0.5, skull), muzzle);
    }

    pub fn bird(&mut self) {
        let wades = self.genes.limbs == Limbs::Stilts;
        let length = 17.0 + 8.0 * self.girth;
        let depth = 6.0 + 15.0 * self.girth;
        let y = depth + self.limb * if wades { 28.0 } else { 12.0 };
        let skull = 4.0 + 14.0 * self.head;
        let neck = if wades { 34.0 } else { depth * 0.85 };
        let head_x = length * if wades { 0.8 } else { 0.3 };
        let head_y = y + neck;
        let swing = 6.0 * self.stride();

        self.tail_at(joint(-length * 0.8, y - 2.0, 26.0));
        self.wing_at(joint(length * 0.4, y + 2.0, 36.0).mirrored());
        for (tone, x, step) in [(Tone::Far, 8.0, 2.0 - swing), (Tone::Accent, -6.0, swing)] {
            self.leg(tone, Leg { hip: (x, y - depth * 0.6), foot_x: x + step, thickness: 5.0 });
        }
        self.ridge(-length * 0.1, y - 2.0, length * 0.9, depth);
        let throat = [
            (length * 0.3, y, depth * 0.75),
            (head_x - 2.0, y + neck * 0.5, skull * 0.45),
            (head_x - 2.0, head_y, skull * 0.45),
        ];
        self.solid(Tone::Coat, [oval(0.0, y, length, depth).tilted(0.25), tube(&throat)]);
        self.patch(Tone::Pale, 0.6, oval(length * 0.5, y - depth * 0.2, length * 0.6, depth * 0.8));
        self.mark(length * 0.2, y - depth * 0.2, length * 0.8, depth * 0.8);
        if self.genes.wings == Wings::None {
            let tip = (-length * 1.05, y - depth * 0.3 + swing);
            self.solid(Tone::Accent, [leaf((0.0, y + depth * 0.2), tip, depth * 0.36)]);
        }
        self.wing_at(joint(-length * 0.45, y, 40.0));
        self.head_at(joint(head_x, head_y, skull), Muzzle::Beak(if wades { 18 } else { 3 }));
    }

    pub fn insect(&mut self) {
        if self.genes.limbs == Limbs::None {
            self.moth_body();
            return;
        }
        let length = 24.0;
        let depth = 5.0 + 12.0 * self.girth;
        let y = depth * 0.7 + 14.0 * self.limb;
        let skull = 6.0 + 12.0 * self.head;
        let rearing = if self.girth < 0.8 { 34.0 } else { 4.0 };
        let swing = 4.0 * self.stride();
        let reach = 26.0 * self.limb;
        let armed = self.genes.limbs == Limbs::Pincers;

        self.tail_at(joint(-36.0, y + 4.0, 32.0));
        for (x, step) in [(-14.0, -12.0), (2.0, 6.0), (14.0, 16.0)] {
            self.jointed_leg(Tone::Far, (x, y - 5.0), step - swing);
        }
        if armed {
            self.arm_at(joint(26.0, y + rearing * 0.6 - 2.0, reach), Tone::Far);
        }
        self.wing_at(joint(6.0, y + rearing * 0.4, 40.0));
        self.solid(
            Tone::Coat,
            [tube(&[(2.0, y, depth * 0.7), (18.0, y + rearing * 0.8, depth * 0.55)])],
        );
        self.ridge(-18.0, y + 4.0, length, depth);
        self.solid(Tone::Accent, [oval(-18.0, y + 4.0, length, depth).tilted(-0.15)]);
        self.mark(-18.0, y + 4.0, length, depth);
        self.patch(Tone::White, 0.3, oval(-14.0, y + 4.0 + depth * 0.65, 9.0, 2.0));
        for (x, step) in [(-20.0, -18.0), (-6.0, -9.0), (6.0, 9.0)] {
            self.jointed_leg(Tone::Coat, (x, y - depth * 0.45), step + swing);
        }
        self.head_at(joint(24.0, y + rearing + 3.0, skull), Muzzle::Flat);
        if armed {
            self.arm_at(joint(13.0, y + rearing * 0.45 - 9.0, reach).turned(-0.2), Tone::Coat);
        }
    }

    /// An insect without legs hovers upright between its wings.
    fn moth_body(&mut self) {
        let width = 5.0 + 10.0 * self.girth;
        let skull = 6.0 + 11.0 * self.head;
        self.tail_at(joint(-4.0, 26.0, 24.0));
        self.wings_spread(joint(0.0, 44.0, 42.0));
        self.solid(
            Tone::Coat,
            [tube(&[(0.0, 44.0, width * 0.8), (-1.0, 28.0, width), (-4.0, 15.0, width * 0.4)])],
        );
        self.patch(Tone::Glow, 1.0, disc(-4.0, 14.0, width * 1.2));
        self.solid(
            Tone::Pale,
            [-0.8, 0.0, 0.8].map(|x: f32| disc(x * width, 42.0 + x.abs() * 4.0, 7.5)),
        );
        self.head_at(joint(2.0, 46.0 + skull * 0.8, skull), Muzzle::Flat);
    }
}
