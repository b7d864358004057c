//! Charms, which all hang from a cord.

use gloam_engine::Colour;

use super::sign::Sign;
use crate::art::palette::AMBER;
use crate::art::sketch::{Gradient, Sketch};

fn cord(sketch: &mut Sketch) {
    let twine = Colour::hex(0xd0a878);
    sketch.curve([(50., 32.), (26., 22.), (22., 7.)], 4., twine);
    sketch.curve([(50., 32.), (74., 22.), (78., 7.)], 4., twine);
}

fn bead(sketch: &mut Sketch) {
    sketch.dot((50., 27.), 5.5, Gradient::shaded(AMBER));
}

pub fn pendant(sketch: &mut Sketch, sign: Sign) {
    cord(sketch);
    sketch.inset((50., 60.), 0.72, |sketch| sign.draw(sketch));
    bead(sketch);
}

/// Draws a shield that bears the sign of the element that it guards against.
#[rustfmt::skip]
pub fn ward(sketch: &mut Sketch, sign: Sign) {
    cord(sketch);
    match sign {
        Sign::Drop => sketch.dot((50., 62.), 32., Gradient::shaded(Colour::hex(0xd8a868))),
        Sign::Leaf => sketch.polygon(&[(20., 32.), (80., 32.), (80., 78.), (50., 94.), (20., 78.)], Gradient(Colour::WHITE, Colour::hex(0xb8b0d0))),
        _ => sketch.blob(&[(14., 36.), (14., 36.), (50., 28.), (86., 36.), (86., 36.), (82., 76.), (50., 95.), (50., 95.), (18., 76.)], Gradient::shaded(Colour::hex(0xa8a4b4))),
    }
    sketch.inset((50., 60.), 0.4, |sketch| sign.draw(sketch));
    bead(sketch);
}
