//! A temperament: a face in the mood of the stat that it raises, with that stat's sign.

use gloam_engine::Colour;

use super::sign::Sign;
use crate::art::palette::INK;
use crate::art::sketch::{Gradient, Sketch};

pub fn draw(sketch: &mut Sketch, raised: Sign) {
    // A positive frown lowers the inner end of each brow.
    let (frown, smile) = match raised {
        Sign::Fang => (8., -12.),
        Sign::Shell => (0., 0.),
        Sign::Wing => (-5., 12.),
        Sign::Rune => (6., 12.),
        Sign::Bolt => (-2., 22.),
        Sign::Clover => (-7., 6.),
        _ => (-3., 16.),
    };
    let colour = raised.colour();
    sketch.dot((45., 55.), 38., Gradient(colour.mix(Colour::WHITE, 0.3), colour.shaded(0.75)));
    sketch.without_ink(|sketch| {
        for side in [-1., 1.] {
            sketch.oval((45. + side * 14., 53.), (4.5, 6.5), INK);
            let inner = (45. + side * 7., 39. + frown / 2.);
            sketch.line(inner, (45. + side * 22., 39. - frown / 2.), 4.5, INK);
        }
        let corners = 73. - smile / 4.;
        sketch.curve([(32., corners), (45., corners + smile), (58., corners)], 5., INK);
    });
    sketch.inset((77., 23.), 0.38, |sketch| raised.draw(sketch));
}
