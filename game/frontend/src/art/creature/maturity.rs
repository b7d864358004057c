//! What an evolved form grows: a mane, a ridge of spines, a jewel on its brow, and at last an aura.
//!
//! Each draws nothing for a first form, and is added to the earlier form's parts, so that the
//! creature can still be recognised.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use gloam_rules::taming::Element;

use super::figure::{CreatureFigure, joint};
use super::palette::Tone;
use super::shape::{curve, disc, leaf, polygon, sparkle, tube};

impl CreatureFigure {
    /// The factor by which crests and tails have outgrown the body.
    pub fn overgrowth(&self) -> f32 {
        1.0 + 0.14 * self.maturity
    }

    /// A mane behind a head of radius 1, with one layer for each evolution.
    pub fn mane(&mut self) {
        let layers = [(2.0, Tone::Accent, 2.15, 0.0), (1.0, Tone::Pale, 1.68, 0.25)];
        for (least_maturity, tone, reach, turn) in layers {
            if self.maturity < least_maturity {
                continue;
            }
            let tips =
                [2.4, 2.9, 3.4, 3.9, 4.4, 4.9].map(|angle| Vec2::from_angle(angle + turn) * reach);
            self.solid(tone, tips.map(|tip| leaf((0.0, 0.0), tip.into(), 0.42)));
            for tip in tips {
                self.patch(Tone::Glow, 0.85, disc(tip.x, tip.y, 0.28));
            }
        }
    }

    /// Spines along the upper back of an oval, which is to be drawn over their roots.
    pub fn ridge(&mut self, x: f32, y: f32, half_width: f32, half_height: f32) {
        self.spines(vec2(x, y), vec2(half_width, half_height), [1.35, 2.65]);
    }

    /// Like [`ridge`](Self::ridge), for a body that faces the viewer.
    pub fn crown_of_spines(&mut self, x: f32, y: f32, half_width: f32, half_height: f32) {
        self.spines(vec2(x, y), vec2(half_width, half_height), [0.5, 2.64]);
    }

    fn spines(&mut self, centre: Vec2, radii: Vec2, [first, last]: [f32; 2]) {
        if self.maturity == 0.0 {
            return;
        }
        let gaps = 2 + self.genes.maturity.min(2);
        let length = radii.element_sum() * (0.24 + 0.11 * self.maturity);
        for step in 0..=gaps {
            let along = f32::from(step) / f32::from(gaps);
            let outward = Vec2::from_angle(first + (last - first) * along);
            let root = centre + outward * radii * 0.88;
            let turn = (outward / radii).to_angle() - TAU / 4.0;
            let size = length * (1.1 - 0.6 * (along - 0.4).abs());
            self.at(joint(root.x, root.y, size).turned(turn), Self::spine);
        }
    }

    /// One spine of length 1 that stands on the origin: a flame, a fin, a leaf or a shard.
    fn spine(&mut self) {
        let tip = (-0.18, 1.1);
        match self.element {
            Element::Fire => {
                self.light([curve(&[
                    (0.0, -0.1),
                    (-0.3, 0.3),
                    (-0.12, 0.7),
                    tip,
                    tip,
                    (0.3, 0.45),
                ])]);
                self.patch(Tone::Coat, 0.6, disc(tip.0, tip.1, 0.45));
            }
            Element::Water | Element::Dark => {
                self.solid(
                    Tone::Accent,
                    [curve(&[(-0.3, -0.1), (-0.16, 0.5), tip, tip, (0.22, 0.6), (0.34, -0.1)])],
                );
                self.patch(Tone::Glow, 0.85, disc(tip.0, tip.1, 0.45));
            }
            Element::Nature => {
                self.solid(Tone::Accent, [leaf((0.0, -0.1), tip, 0.3)]);
                self.patch(Tone::Glow, 0.9, leaf((0.0, 0.15), tip, 0.08));
            }
            Element::Neutral | Element::Light => self.crystal(),
        }
    }

    /// A jewel above a pair of eyes. A creature with an eye in that place has none.
    pub fn brow_jewel(&mut self) {
        if self.maturity == 0.0 || self.genes.eye_count != 2 {
            return;
        }
        self.at(joint(0.0, 0.5, 0.14 + 0.05 * self.maturity), |brow| {
            let corners = [(0.0, 1.2), (0.7, 0.0), (0.0, -1.2), (-0.7, 0.0)];
            brow.flat(Tone::Ink, polygon(&corners.map(|(x, y)| (x * 1.3, y * 1.3))));
            brow.light([polygon(&corners)]);
        });
    }

    /// An arch of light behind a last form. It is called once the body is laid out.
    pub fn aura(&mut self) {
        if self.maturity < 2.0 {
            return;
        }
        let bounds = self.bounds();
        let radius = bounds.size().max_element() * 0.44;
        let centre = vec2(bounds.centre().x, (bounds.max.y - radius).max(radius * 0.85));
        let on_arch = |step: u8| {
            centre + Vec2::from_angle(f32::from(step) * TAU / 24.0 - TAU / 12.0) * radius
        };
        let arch = Vec::from_iter((0..=16).map(|step| {
            let taper = 1.0 - (f32::from(step) / 8.0 - 1.0).abs();
            on_arch(step).extend(radius * 0.03 * taper).into()
        }));
        for at in [2, 5, 8, 11, 14].map(on_arch) {
            self.light([sparkle(at.x, at.y, radius * 0.09)]);
            self.send_to_back();
        }
        self.sheer(Tone::Glow, tube(&arch));
        self.send_to_back();
    }
}
