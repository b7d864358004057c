//! Pictures of scenery. Each stands at (50, 90) in its sketch.

mod minerals;
mod plants;

use gloam_engine::{Colour, Image};

use crate::art::place_rng::PlaceRng;
use crate::art::sketch::Sketch;

/// How far a picture's centre is above its foot, as a share of its height.
pub const CENTRE_ABOVE_FOOT: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropShape {
    Bones,
    Cactus,
    Coral,
    Crystals,
    Fern,
    Flowers,
    Gear,
    Grass,
    Lamp,
    LilyPad,
    Obelisk,
    Pebbles,
    Pine,
    Pipes,
    Reeds,
    Shell,
    Snag,
    Spires,
    Star,
    Toadstool,
    Tree,
    Vent,
    Wheat,
}

impl PropShape {
    pub fn sway_radians(self) -> f32 {
        match self {
            Self::Fern | Self::Flowers | Self::Grass | Self::Reeds | Self::Wheat => 0.09,
            Self::Coral | Self::Star | Self::Toadstool | Self::Tree => 0.025,
            _ => 0.0,
        }
    }
}

pub fn draw(shape: PropShape, colour: Colour, variant: u64, side_texels: f32) -> Image {
    let draw = match shape {
        PropShape::Bones => minerals::bones,
        PropShape::Cactus => plants::cactus,
        PropShape::Coral => plants::coral,
        PropShape::Crystals => minerals::crystals,
        PropShape::Fern => plants::fern,
        PropShape::Flowers => plants::flowers,
        PropShape::Gear => minerals::gear,
        PropShape::Grass => plants::grass,
        PropShape::Lamp => minerals::lamp,
        PropShape::LilyPad => plants::lily_pad,
        PropShape::Obelisk => minerals::obelisk,
        PropShape::Pebbles => minerals::pebbles,
        PropShape::Pine => plants::pine,
        PropShape::Pipes => minerals::pipes,
        PropShape::Reeds => plants::reeds,
        PropShape::Shell => minerals::shell,
        PropShape::Snag => plants::snag,
        PropShape::Spires => minerals::spires,
        PropShape::Star => minerals::star,
        PropShape::Toadstool => plants::toadstool,
        PropShape::Tree => plants::tree,
        PropShape::Vent => minerals::vent,
        PropShape::Wheat => plants::wheat,
    };
    let mut sketch = Sketch::new(side_texels);
    for radius in [30.0, 22.0] {
        sketch.oval((50.0, 90.0), (radius, radius * 0.28), Colour::BLACK.faded(0.16));
    }
    draw(&mut sketch, colour, &mut PlaceRng::new(variant));
    sketch.finish()
}
