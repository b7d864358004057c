//! Pictures of scenery. Each stands at (50, 90) in its sketch.

mod minerals;
mod plants;

use gloam_engine::{Colour, Image};

use super::dice::Dice;
use crate::sketch::Sketch;

/// As a share of the picture's height.
pub const CENTRE_ABOVE_FOOT: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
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

impl Shape {
    pub fn sway_radians(self) -> f32 {
        match self {
            Self::Fern | Self::Flowers | Self::Grass | Self::Reeds | Self::Wheat => 0.09,
            Self::Coral | Self::Star | Self::Toadstool | Self::Tree => 0.025,
            _ => 0.0,
        }
    }
}

pub fn draw(shape: Shape, colour: Colour, variant: u64, side_texels: f32) -> Image {
    let draw = match shape {
        Shape::Bones => minerals::bones,
        Shape::Cactus => plants::cactus,
        Shape::Coral => plants::coral,
        Shape::Crystals => minerals::crystals,
        Shape::Fern => plants::fern,
        Shape::Flowers => plants::flowers,
        Shape::Gear => minerals::gear,
        Shape::Grass => plants::grass,
        Shape::Lamp => minerals::lamp,
        Shape::LilyPad => plants::lily_pad,
        Shape::Obelisk => minerals::obelisk,
        Shape::Pebbles => minerals::pebbles,
        Shape::Pine => plants::pine,
        Shape::Pipes => minerals::pipes,
        Shape::Reeds => plants::reeds,
        Shape::Shell => minerals::shell,
        Shape::Snag => plants::snag,
        Shape::Spires => minerals::spires,
        Shape::Star => minerals::star,
        Shape::Toadstool => plants::toadstool,
        Shape::Tree => plants::tree,
        Shape::Vent => minerals::vent,
        Shape::Wheat => plants::wheat,
    };
    let mut sketch = Sketch::new(side_texels);
    for radius in [30.0, 22.0] {
        sketch.oval((50.0, 90.0), (radius, radius * 0.28), Colour::BLACK.faded(0.16));
    }
    draw(&mut sketch, colour, &mut Dice::new(variant));
    sketch.finish()
}
