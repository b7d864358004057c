//! Patterns on a body, and the specks of light around it.

use glam::Vec2;
use gloam_rules::taming::{Element, Markings};

use super::figure::{CreatureFigure, joint};
use super::palette::Tone;
use super::shape::{Bounds, Shape, disc, leaf, oval, polygon, sparkle, tube};

impl CreatureFigure {
    /// Marks the part that was added last, which is roughly this oval.
    pub fn mark(&mut self, x: f32, y: f32, half_width: f32, half_height: f32) {
        let place = joint(x, y, 1.0).stretched(half_width, half_height);
        let round = half_height / half_width;
        self.at(place, |skin| match skin.genes.markings {
            Markings::None => {}
            Markings::Belly => skin.patch(Tone::Pale, 1.0, oval(0.3, -0.45, 0.72, 0.78)),
            Markings::Spots => {
                let spots = [
                    (-0.62, 0.25, 0.17),
                    (-0.2, 0.62, 0.2),
                    (-0.15, 0.05, 0.12),
                    (0.32, 0.45, 0.14),
                    (-0.55, -0.25, 0.09),
                    (0.68, 0.2, 0.11),
                ];
                for (x, y, radius) in spots {
                    skin.patch(
                        Tone::Glow,
                        0.95,
                        oval(x, y, radius * round.sqrt(), radius / round.sqrt()),
                    );
                }
            }
            Markings::Stripes => {
                for x in [-0.68, -0.28, 0.12, 0.52] {
                    skin.patch(
                        Tone::Ink,
                        0.38,
                        tube(&[(x + 0.1, 1.15, 0.13), (x - 0.04, 0.5, 0.1), (x, -0.2, 0.005)]),
                    );
                }
            }
            Markings::Runes => skin.runes(),
            Markings::Cracks => skin.cracks(),
        });
    }

    fn runes(&mut self) {
        self.glowing_line(&[(0.0, 0.55), (0.24, 0.15), (0.0, -0.25), (-0.24, 0.15), (0.0, 0.55)]);
        self.patch(Tone::Core, 1.0, disc(0.0, 0.15, 0.07));
        for side in [-1.0, 1.0] {
            self.glowing_line(&[(side * 0.42, 0.45), (side * 0.6, 0.15), (side * 0.42, -0.15)]);
            self.patch(Tone::Glow, 1.0, disc(side * 0.78, 0.15, 0.05));
        }
    }

    fn cracks(&mut self) {
        self.glowing_line(&[
            (-0.25, 1.0),
            (-0.1, 0.55),
            (-0.3, 0.2),
            (-0.05, -0.15),
            (-0.15, -0.6),
        ]);
        self.glowing_line(&[(-0.3, 0.2), (-0.62, 0.12), (-0.85, -0.2)]);
        self.glowing_line(&[(-0.1, 0.55), (0.3, 0.42), (0.45, 0.05), (0.78, -0.1)]);
    }

    fn glowing_line(&mut self, points: &[(f32, f32)]) {
        for pair in points.windows(2) {
            let ends = [pair[0], pair[1]].map(|(x, y)| (x, y, 0.035));
            self.patch(Tone::Glow, 1.0, tube(&ends));
        }
    }

    /// The large stars of a rare colouring, by which it is known without its colours. They lie
    /// within the bounds, so the body is fitted to the picture as it is without them.
    pub fn glints(&mut self, bounds: Bounds) {
        let unit = bounds.size().max_element();
        for (place, radius) in [((0.16, 0.8), 0.14), ((0.94, 0.1), 0.1), ((0.26, 0.22), 0.075)] {
            let at = bounds.min + bounds.size() * Vec2::from(place);
            let radius = unit * radius * (1.0 - 0.2 * self.stride());
            self.light([disc(at.x, at.y, radius * 0.4)]);
            self.flat(Tone::Ink, sparkle(at.x, at.y, radius * 1.22));
            self.flat(Tone::White, sparkle(at.x, at.y, radius));
        }
    }

    /// One speck for each step of rarity: embers, bubbles, leaves or stars.
    pub fn motes(&mut self, rarity: u8) {
        let bounds = self.bounds();
        let unit = bounds.size().max_element() * 0.028;
        let places = [(0.08, 0.95), (0.96, 0.93), (0.05, 0.14), (0.95, 0.12), (0.25, 0.98)];
        for place in places.into_iter().take(rarity.into()) {
            let at = bounds.min + bounds.size() * Vec2::from(place);
            self.at(joint(at.x, at.y, unit), |mote| mote.light([mote_of(mote.element)]));
        }
    }
}

fn mote_of(element: Element) -> Shape {
    match element {
        Element::Fire => tube(&[(0.0, -0.3, 0.5), (0.1, 0.9, 0.02)]),
        Element::Water => disc(0.0, 0.0, 0.55),
        Element::Nature => leaf((-0.6, -0.6), (0.7, 0.7), 0.4),
        Element::Neutral => polygon(&[(0.0, 0.7), (0.5, 0.0), (0.0, -0.7), (-0.5, 0.0)]),
        Element::Dark | Element::Light => sparkle(0.0, 0.0, 1.1),
    }
}
