//! A guardian's badge. Its trick chooses the sign, and the sign chooses the setting's shape.

use gloam_engine::Colour;
use gloam_rules::taming::{Content, Guardian, Trait};

use super::sign::Sign;
use crate::art::palette::{INK, MUTED};
use crate::art::sketch::{Gradient, Sketch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Badge {
    sign: Sign,
    is_earned: bool,
}

impl Badge {
    pub fn of(guardian: &Guardian, content: &Content, is_earned: bool) -> Self {
        let sign = match guardian.trick {
            _ if guardian.is_last => Sign::Eye,
            Trait::Undying => Sign::Flame,
            Trait::Tidal => Sign::Wave,
            Trait::Barked => Sign::Tree,
            Trait::Wrathful => Sign::Horns,
            Trait::Sapping => Sign::Moon,
            Trait::Mirrored => Sign::Prism,
            _ => Sign::of_element(content.species_of(&guardian.species).element),
        };
        Self { sign, is_earned }
    }

    pub fn colour(self) -> Colour {
        if self.is_earned { self.sign.colour() } else { MUTED.shaded(0.5) }
    }

    pub fn draw(self, sketch: &mut Sketch) {
        let colour = self.colour();
        let (rim, field) = if self.is_earned {
            let gold = Gradient(Colour::hex(0xfff0b0), Colour::hex(0xc07828));
            (gold, Gradient(colour.shaded(0.45), colour.shaded(0.16)))
        } else {
            (colour.into(), INK.into())
        };
        self.draw_setting(sketch, rim);
        sketch.without_ink(|sketch| {
            sketch.inset((50., 50.), 0.82, |sketch| self.draw_setting(sketch, field));
        });
        if !self.is_earned {
            sketch.silhouette(colour.shaded(0.6));
        }
        sketch.inset((50., 50.), 0.48, |sketch| self.sign.draw(sketch));
        if self.is_earned {
            sketch.ink(0.);
            sketch.star((74., 22.), 4, (13., 3.5), Colour::WHITE);
        }
    }

    #[rustfmt::skip]
    fn draw_setting(self, sketch: &mut Sketch, fill: Gradient) {
        const MIDDLE: (f32, f32) = (50., 50.);
        match self.sign {
            Sign::Flame => sketch.regular((50., 53.), 5, 47., fill),
            Sign::Wave => sketch.dot(MIDDLE, 44., fill),
            Sign::Tree => sketch.regular(MIDDLE, 6, 46., fill),
            Sign::Horns => sketch.polygon(&[(10., 8.), (50., 16.), (90., 8.), (86., 66.), (50., 95.), (14., 66.)], fill),
            Sign::Moon => sketch.blob(&[(50., 22.), (92., -6.), (92., 50.), (92., 106.), (50., 80.), (8., 106.), (8., 50.), (8., -6.)], fill),
            Sign::Prism => sketch.regular(MIDDLE, 4, 46., fill),
            Sign::Eye => sketch.star(MIDDLE, 12, (47., 36.), fill),
            _ => sketch.regular(MIDDLE, 8, 45., fill),
        }
    }
}
