//! What a tamer wears in Robot Destruction: the team's colour, and the marks of a kit.

use std::hash::{Hash, Hasher};

use gloam_engine::Colour;
use gloam_rules::robots::Kit;

use super::TamerPose;
use crate::art::palette::{INK, PARCHMENT, STEEL};
use crate::art::sketch::{Gradient, Sketch};

const PHASE: Colour = Colour::hex(0xd8b0ff);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uniform {
    pub kit: Kit,
    pub team_rgb: u32,
}

impl Hash for Uniform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kit as u8, self.team_rgb).hash(state);
    }
}

impl Uniform {
    pub fn colour(self) -> Colour {
        Colour::hex(self.team_rgb)
    }

    /// Whether the kit's own headgear hides the tip of the hood.
    pub(super) fn covers_head(self) -> bool {
        matches!(self.kit, Kit::Striker | Kit::Phaser)
    }

    /// Draws what tells the kit under any hat. A kit whose headgear is its main mark gets a larger
    /// one here when a hat takes that headgear's place.
    #[rustfmt::skip]
    pub(super) fn draw_marks(self, sketch: &mut Sketch, has_headgear: bool, pose: TamerPose) {
        match self.kit {
            Kit::Striker if has_headgear => sketch.oval((32., 57.), (12., 8.), Gradient::shaded(STEEL)),
            Kit::Striker => {
                for (x, tip_x) in [(28., 4.), (74., 98.)] {
                    sketch.leaf([(x, 56.), (tip_x, 56.), (tip_x, 36.)], 10., PARCHMENT);
                    sketch.oval((x, 57.), (13., 8.), Gradient::shaded(STEEL));
                }
            }
            Kit::Leaper => {
                for (bend, tip) in [((12., 40.), (3., 22.)), ((14., 54.), (3., 44.))] {
                    sketch.leaf([(34., 58.), bend, tip], 11., Gradient::shaded(PARCHMENT));
                }
            }
            Kit::Phaser if has_headgear => {}
            Kit::Phaser => {
                for centre in [(10., 44.), (90., 44.), (46., 72.)] {
                    sketch.star(centre, 4, (11., 5.), PHASE);
                }
            }
            Kit::Shade if pose.is_from_behind => {}
            Kit::Shade => {
                sketch.blob(&[(38., 22.), (76., 22.), (74., 44.), (59., 56.), (40., 44.)], Gradient(Colour::WHITE, PARCHMENT.shaded(0.8)));
                sketch.without_ink(|sketch| {
                    sketch.line((46., 33.), (53., 37.), 3.5, INK);
                    sketch.line((69., 33.), (62., 37.), 3.5, INK);
                });
            }
        }
    }

    /// Draws the kit's own headgear, for a raider who wears no hat.
    #[rustfmt::skip]
    pub(super) fn draw_headgear(self, sketch: &mut Sketch, pose: TamerPose) {
        let cloak = self.colour();
        match self.kit {
            Kit::Striker => {
                sketch.leaf([(34., 22.), (14., 22.), (14., 3.)], 10., PARCHMENT);
                sketch.leaf([(68., 22.), (88., 22.), (86., 3.)], 10., PARCHMENT);
                sketch.blob(&[(23., 30.), (23., 30.), (26., 4.), (76., 4.), (79., 28.), (79., 28.)], Gradient::shaded(STEEL));
            }
            Kit::Leaper => {
                sketch.line((28., 21.), (72., 19.), 4., Colour::hex(0x5c3c28));
                for x in [49., 66.].into_iter().filter(|_| !pose.is_from_behind) {
                    sketch.dot((x, 18.), 7., Gradient(Colour::WHITE, Colour::hex(0x70e0c0)));
                }
            }
            Kit::Phaser => {
                let hat = [(8., 28.), (8., 28.), (50., -2.), (50., -2.), (94., 27.), (94., 27.), (50., 33.)];
                sketch.blob(&hat, Gradient(cloak.mix(Colour::WHITE, 0.7), cloak.shaded(0.8)));
                sketch.star((52., 17.), 4, (8., 4.), PHASE);
            }
            Kit::Shade => {
                for x in [36., 66.] {
                    sketch.polygon(&[(x - 9., 20.), (x + (x - 50.) * 0.4, 2.), (x + 9., 20.)], cloak.shaded(0.55));
                }
            }
        }
    }
}
