//! The materials that evolutions spend. They all have one effect, so the key chooses the picture.

use gloam_engine::Colour;
use gloam_rules::taming::Key;

use super::sign::Sign;
use crate::art::palette::{GOOD, hash_of, hsl};
use crate::art::sketch::{Gradient, Sketch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Material {
    Ember,
    Pearl,
    Seed,
    Iron,
    Shard,
    Bead,
    /// A pack's material, whose cut and hue come from its key.
    Gem {
        corners: u8,
        hue_deg: u16,
    },
}

impl Material {
    pub fn of(key: &Key) -> Self {
        match key.as_str() {
            "ember-stone" => Self::Ember,
            "tide-pearl" => Self::Pearl,
            "heart-seed" => Self::Seed,
            "star-iron" => Self::Iron,
            "dusk-shard" => Self::Shard,
            "sun-glass" => Self::Bead,
            other => {
                let number = hash_of(other);
                Self::Gem { corners: 3 + (number % 7) as u8, hue_deg: (number % 360) as u16 }
            }
        }
    }

    pub fn colour(self) -> Colour {
        match self {
            Self::Ember => Colour::hex(0xff6a3a),
            Self::Pearl => Colour::hex(0x6cb8ff),
            Self::Seed => Colour::hex(0xd09058),
            Self::Iron => Colour::hex(0xa8b8d4),
            Self::Shard => Colour::hex(0xa070f8),
            Self::Bead => Colour::hex(0xffd850),
            Self::Gem { hue_deg, .. } => hsl(hue_deg.into(), 0.75, 0.62),
        }
    }

    #[rustfmt::skip]
    pub fn draw(self, sketch: &mut Sketch) {
        let colour = self.colour();
        let lit = Gradient::shaded(colour);
        let shine = Colour::WHITE.faded(0.55);
        match self {
            Self::Ember => {
                sketch.inset((52., 34.), 0.6, |sketch| Sign::Flame.draw(sketch));
                sketch.polygon(&[(28., 46.), (70., 44.), (92., 70.), (78., 92.), (20., 92.), (8., 68.)], lit);
                sketch.ink(0.);
                sketch.polygon(&[(32., 50.), (66., 48.), (74., 64.), (46., 76.), (22., 66.)], Gradient(Colour::hex(0xffe090), colour));
            }
            Self::Pearl => {
                sketch.blob(&[(50., 74.), (4., 44.), (24., 6.), (76., 6.), (96., 44.)], Gradient(colour.shaded(0.8), colour.shaded(0.3)));
                sketch.blob(&[(6., 66.), (6., 66.), (50., 56.), (94., 66.), (94., 66.), (80., 93.), (20., 93.)], lit);
                sketch.dot((50., 52.), 21., Gradient(Colour::WHITE, Colour::hex(0xb0d8f8)));
            }
            Self::Seed => {
                sketch.leaf([(50., 36.), (60., 14.), (86., 8.)], 20., Gradient::shaded(GOOD));
                sketch.leaf([(50., 36.), (42., 20.), (22., 14.)], 15., Gradient::shaded(GOOD));
                sketch.blob(&[(18., 32.), (82., 32.), (82., 74.), (50., 95.), (50., 95.), (18., 74.)], lit);
                sketch.ink(0.);
                sketch.inset((50., 60.), 0.36, |sketch| Sign::Heart.draw(sketch));
            }
            Self::Iron => {
                sketch.polygon(&[(24., 30.), (54., 18.), (84., 34.), (92., 66.), (66., 88.), (26., 86.), (8., 58.)], lit);
                sketch.star((78., 22.), 4, (17., 6.), Colour::WHITE);
                sketch.ink(0.);
                for (centre, radius) in [((34., 48.), 9.), ((62., 66.), 11.), ((34., 73.), 4.5), ((58., 37.), 4.5)] {
                    sketch.dot(centre, radius, Gradient(colour.shaded(0.3), colour.shaded(0.6)));
                }
            }
            Self::Shard => {
                sketch.polygon(&[(14., 46.), (34., 58.), (44., 90.), (22., 80.)], lit);
                sketch.polygon(&[(72., 6.), (82., 44.), (56., 93.), (38., 88.), (40., 36.)], Gradient(colour, colour.shaded(0.35)));
                sketch.ink(0.);
                sketch.polygon(&[(71., 9.), (58., 44.), (42., 85.), (42., 37.)], shine);
            }
            Self::Bead => {
                sketch.star((50., 50.), 8, (45., 24.), Gradient(colour, Colour::hex(0xff9838)));
                sketch.dot((50., 50.), 25., Gradient(Colour::WHITE, colour));
                sketch.ink(0.);
                sketch.curve([(44., 68.), (64., 68.), (68., 48.)], 4., Colour::hex(0xff9838));
            }
            Self::Gem { corners, .. } => {
                sketch.regular((50., 52.), corners, 42., lit);
                sketch.ink(0.);
                sketch.regular((50., 52.), corners, 24., shine);
                sketch.star((36., 36.), 4, (12., 4.), Colour::WHITE);
            }
        }
    }
}
