//! The satchel, the bag, a contract, a milestone's rosette and a padlock.

use gloam_engine::Colour;

use crate::art::palette::{AMBER, DANGER, GOOD, INK, LEATHER, MUTED, PARCHMENT, PORTAL};
use crate::art::sketch::{Gradient, Sketch};

/// Draws a wicker basket, with a catch peering out from under its lid.
#[rustfmt::skip]
pub fn satchel(sketch: &mut Sketch) {
    let wicker = Colour::hex(0xe0b068);
    sketch.curve([(16., 50.), (50., -34.), (84., 50.)], 5., LEATHER);
    sketch.polygon(&[(18., 38.), (82., 38.), (82., 60.), (18., 60.)], INK);
    sketch.blob(&[(10., 58.), (10., 58.), (90., 58.), (90., 58.), (84., 93.), (16., 93.)], Gradient::shaded(wicker));
    sketch.blob(&[(10., 40.), (10., 40.), (20., 24.), (80., 20.), (90., 35.), (90., 35.)], Gradient::shaded(wicker));
    sketch.ink(0.);
    for x in [38., 62.] {
        sketch.oval((x, 48.), (5.5, 6.5), PORTAL);
    }
    for x in [30., 50., 70.] {
        sketch.line((x, 61.), (x * 0.9 + 5., 89.), 2.5, wicker.shaded(0.4));
    }
    sketch.line((17., 73.), (83., 73.), 2.5, wicker.shaded(0.4));
}

#[rustfmt::skip]
pub fn bag(sketch: &mut Sketch) {
    let hide = Gradient::shaded(LEATHER.shaded(1.35));
    sketch.polygon(&[(28., 10.), (42., 14.), (50., 7.), (59., 14.), (72., 10.), (60., 36.), (40., 36.)], hide);
    sketch.blob(&[(38., 30.), (62., 30.), (92., 60.), (86., 94.), (14., 94.), (8., 60.)], hide);
    sketch.curve([(56., 34.), (72., 38.), (70., 56.)], 3.5, AMBER);
    sketch.line((36., 33.), (64., 33.), 6., AMBER);
    sketch.ink(0.);
    sketch.polygon(&[(28., 62.), (48., 59.), (51., 79.), (31., 82.)], LEATHER.shaded(0.7));
}

#[rustfmt::skip]
pub fn contract(sketch: &mut Sketch, is_met: bool) {
    sketch.polygon(&[(22., 14.), (78., 14.), (78., 84.), (22., 84.)], Gradient(PARCHMENT, PARCHMENT.shaded(0.8)));
    for y in [14., 85.] {
        sketch.line((18., y), (82., y), 11., Gradient::shaded(Colour::hex(0xe8cc98)));
    }
    sketch.without_ink(|sketch| {
        for (y, right) in [(33., 68.), (45., 68.), (57., 48.)] {
            sketch.line((32., y), (right, y), 4., LEATHER);
        }
    });
    if is_met {
        sketch.polygon(&[(28., 60.), (39., 49.), (52., 63.), (83., 26.), (94., 37.), (52., 86.)], Gradient::shaded(GOOD));
    } else {
        sketch.star((70., 70.), 9, (16., 13.), Gradient::shaded(DANGER));
    }
}

#[rustfmt::skip]
pub fn rosette(sketch: &mut Sketch) {
    for side in [-1., 1.] {
        let tail = [(0., 56.), (20., 48.), (34., 86.), (20., 82.), (13., 94.)];
        sketch.polygon(&tail.map(|(x, y)| (50. + side * x, y)), Gradient::shaded(PORTAL));
    }
    sketch.star((50., 39.), 14, (34., 28.), Gradient::shaded(AMBER));
    sketch.ink(0.);
    sketch.dot((50., 39.), 22., AMBER.shaded(0.4));
    sketch.star((50., 40.), 5, (18., 8.), PARCHMENT);
}

#[rustfmt::skip]
pub fn padlock(sketch: &mut Sketch) {
    sketch.ring((50., 38.), (19., 24.), 9., MUTED);
    sketch.polygon(&[(20., 44.), (80., 44.), (80., 90.), (20., 90.)], Gradient::shaded(PARCHMENT));
    sketch.ink(0.);
    sketch.dot((50., 62.), 7., INK);
    sketch.line((50., 62.), (50., 77.), 6., INK);
}
