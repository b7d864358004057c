//! Each shape of lantern, and the light that it gives.

use gloam_engine::{Colour, Image};
use gloam_rules::taming::LanternShape;

use crate::art::palette::{STEEL, hsl};
use crate::art::sketch::{Gradient, Sketch};

const BRASS: Colour = Colour::hex(0x7a5428);
const CANDLELIGHT: Colour = Colour([0.94, 0.74, 0.42, 1.0]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lantern {
    pub shape: LanternShape,
    pub hue_deg: u16,
}

impl Lantern {
    /// The colour of the flame and its halo.
    pub fn glow(self) -> Colour {
        hsl(self.hue_deg.into(), 1.0, 0.65)
    }

    /// The light on the ground. It is half candlelight, so that things keep their colours, and
    /// every hue is equally bright, so that no lantern shows more of the cave than another.
    pub fn light(self) -> Colour {
        let tinted = CANDLELIGHT.mix(hsl(self.hue_deg.into(), 0.81, 0.68), 0.5);
        tinted.shaded(luma(CANDLELIGHT) / luma(tinted))
    }

    pub fn picture(self, side_texels: f32) -> Image {
        let mut sketch = Sketch::new(side_texels);
        sketch.ink(4.0);
        self.draw(&mut sketch);
        sketch.finish()
    }

    #[rustfmt::skip]
    pub(super) fn draw(self, sketch: &mut Sketch) {
        let glow = self.glow();
        let lit = Gradient(glow, glow.mix(Colour::WHITE, 0.55));
        sketch.curve([(38., 28.), (50., -8.), (62., 28.)], 4., BRASS);
        match self.shape {
            LanternShape::Cage => {
                sketch.blob(&[(30., 30.), (70., 30.), (80., 88.), (20., 88.)], lit);
                sketch.line((34., 30.), (66., 30.), 9., BRASS);
                sketch.line((32., 88.), (68., 88.), 8., BRASS);
            }
            LanternShape::Paper => {
                sketch.line((50., 80.), (50., 93.), 5., glow);
                sketch.oval((50., 56.), (37., 28.), lit);
                sketch.line((38., 28.), (62., 28.), 7., BRASS);
                sketch.without_ink(|sketch| {
                    for bulge in [8., 92.] {
                        sketch.curve([(50., 32.), (bulge, 56.), (50., 82.)], 3., glow.shaded(0.65));
                    }
                });
            }
            LanternShape::Jar => {
                sketch.blob(&[(36., 30.), (64., 30.), (78., 40.), (78., 86.), (72., 93.), (28., 93.), (22., 86.), (22., 40.)], Gradient(glow.shaded(0.35), glow.shaded(0.6)));
                sketch.line((34., 29.), (66., 29.), 10., Colour::hex(0xd0a070));
                sketch.without_ink(|sketch| {
                    for firefly in [(38., 52.), (62., 60.), (42., 78.), (64., 80.)] {
                        sketch.dot(firefly, 9., glow);
                        sketch.dot(firefly, 5., Colour::WHITE);
                    }
                });
                return;
            }
            LanternShape::Crystal => {
                sketch.polygon(&[(38., 28.), (62., 28.), (76., 52.), (50., 95.), (24., 52.)], lit);
                sketch.line((38., 28.), (62., 28.), 7., STEEL);
            }
            LanternShape::Core => {
                sketch.star((50., 60.), 8, (36., 28.), Gradient::shaded(Colour::hex(0x98a4b8)));
                sketch.dot((50., 60.), 21., lit);
            }
            LanternShape::Star => sketch.star((50., 60.), 5, (41., 20.), lit),
        }
        sketch.without_ink(|sketch| sketch.oval((50., 59.), (10., 14.), Colour::WHITE));
    }
}

pub(super) fn luma(Colour([red, green, blue, _]): Colour) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}
