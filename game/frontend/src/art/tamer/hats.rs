//! Each hat. Its cloth has the cloak's colour, and one loose part of it sways.

use gloam_engine::Colour;
use gloam_rules::taming::HatShape;

use super::TamerPose;
use crate::art::palette::{AMBER, DANGER, LEATHER, PARCHMENT, STEEL, STORM};
use crate::art::sketch::{Gradient, Sketch};

#[rustfmt::skip]
pub fn draw(sketch: &mut Sketch, hat: HatShape, cloak: Colour, pose: TamerPose) {
    let sway = f32::from(pose.sway) * 2.5;
    let cloth = Gradient(cloak.mix(Colour::WHITE, 0.3), cloak.shaded(0.7));
    match hat {
        HatShape::Hood => {}
        HatShape::Brim => {
            sketch.oval((51., 20.), (41., 7.5), Gradient(cloak.shaded(0.8), cloak.shaded(0.5)));
            sketch.blob(&[(33., 19.), (33., 19.), (35., -2.), (67., -2.), (69., 19.), (69., 19.)], cloth);
            sketch.line((35., 16.), (67., 16.), 3.5, LEATHER);
            sketch.leaf([(38., 15.), (26., 10.), (18. + sway, -2. - sway)], 10., PARCHMENT);
        }
        HatShape::Cap => {
            sketch.blob(&[(26., 24.), (26., 24.), (28., 1.), (72., 1.), (76., 23.), (76., 23.)], cloth);
            sketch.curve([(24., 25.), (60., 20.), (86., 25.)], 4.5, AMBER.shaded(0.85));
            if !pose.is_from_behind {
                sketch.dot((63., 11.), 6.5, Gradient(Colour::WHITE, AMBER));
                sketch.ink(0.);
                sketch.star((64., 11.), 4, (11. + sway, 3.), Colour::WHITE);
            }
        }
        HatShape::Pointed => {
            let tip = (16. + sway, 3. + sway);
            sketch.oval((51., 22.), (34., 6.), cloak.shaded(0.55));
            sketch.blob(&[(34., 21.), (34., 21.), (42., 0.), tip, tip, (48., -13.), (62., 6.), (69., 21.), (69., 21.)], cloth);
            sketch.line((37., 18.), (66., 18.), 3.5, AMBER);
            sketch.star(tip, 5, (6., 3.), AMBER);
        }
        HatShape::Toadstool => {
            let squash = sway * 0.6;
            sketch.oval((51., 22.), (34., 5.), PARCHMENT);
            sketch.blob(&[(8. - squash, 24.), (20., -4. + squash), (82., -4. + squash), (94. + squash, 24.), (51., 19.)], cloth);
            sketch.ink(0.);
            for (x, y, radius) in [(28., 11., 5.5), (49., 4., 6.), (71., 10., 6.5), (53., 15., 3.)] {
                sketch.oval((x, y + squash / 2.), (radius, radius * 0.75), PARCHMENT);
            }
        }
        HatShape::Antlers => {
            for side in [-1., 1.] {
                let at = |out: f32, y: f32| (51. + side * out + sway * (18. - y) / 30., y);
                sketch.line(at(22., 14.), at(18., -2.), 3.5, PARCHMENT);
                sketch.line(at(31., 10.), at(44., 12.), 3.5, PARCHMENT);
                sketch.curve([at(11., 18.), at(34., 16.), at(36., -4.)], 4.5, PARCHMENT);
            }
            sketch.curve([(32., 22.), (51., 13.), (70., 21.)], 3.5, LEATHER);
        }
        HatShape::Helmet => {
            sketch.blob(&[(62., 10.), (58., -8.), (30., -7.), (10. + sway, 18. - sway), (10. + sway, 18. - sway), (34., 10.)], cloth);
            sketch.blob(&[(25., 42.), (25., 42.), (24., 6.), (74., 4.), (77., 25.), (77., 25.), (40., 24.), (38., 42.), (38., 42.)], Gradient::shaded(STEEL));
            sketch.line((42., 22.), (75., 22.), 3., AMBER);
        }
        HatShape::Antenna => {
            let bulb = (54. + sway * 2.4, -1.);
            sketch.curve([(51., 14.), (51., 6.), bulb], 2.5, STEEL);
            sketch.curve([(28., 32.), (50., -2.), (74., 25.)], 4., STEEL);
            sketch.oval((29., 35.), (7., 9.), Gradient::shaded(STEEL));
            sketch.dot(bulb, 5., if pose.sway > 0 { Colour::WHITE } else { DANGER });
        }
        HatShape::Crown => {
            let gold = Gradient(Colour::hex(0xfff0b0), Colour::hex(0xe09830));
            sketch.polygon(&[(32., 22.), (26., 1.), (41., 10.), (51., -5.), (61., 10.), (76., 1.), (70., 22.)], gold);
            sketch.ink(0.);
            sketch.regular((51., 14.), 4, 6., Gradient::shaded(STORM));
            let glint = (51. + sway * 10., if pose.sway == 0 { -1. } else { 2. });
            sketch.star(glint, 4, (7., 2.), Colour::WHITE);
        }
    }
}
