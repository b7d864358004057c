//! Chooses an item's picture from its effect, and draws the remedies, lures and escapes.

use gloam_engine::Colour;
use gloam_rules::taming::{Charm, Element, ItemEffect, ItemKind};

use super::charm;
use super::material::Material;
use super::sign::Sign;
use crate::art::palette::{AMBER, GOOD, INK, LEATHER, PARCHMENT, STEEL};
use crate::art::sketch::{Gradient, Sketch};

const GLASS: Colour = Colour::hex(0xcfe6f0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemArt {
    Salve,
    Flask,
    Salt,
    Feather,
    /// A pot of bait, with the sign of the element that it calls, if any.
    Pot(Option<Sign>),
    Cone,
    Sponge,
    Blossom,
    Smoke,
    Veil,
    Material(Material),
    Charm(Sign),
    /// A charm that guards against the element with this sign.
    Ward(Sign),
}

impl ItemArt {
    pub fn of(kind: &ItemKind) -> Self {
        match kind.effect {
            ItemEffect::Heal { hp_pct: ..100 } => Self::Salve,
            ItemEffect::Heal { .. } => Self::Flask,
            ItemEffect::Revive { hp_pct: ..100 } => Self::Salt,
            ItemEffect::Revive { .. } => Self::Feather,
            ItemEffect::Lure { element: Some(Element::Fire) } => Self::Cone,
            ItemEffect::Lure { element: Some(Element::Water) } => Self::Sponge,
            ItemEffect::Lure { element: Some(Element::Nature) } => Self::Blossom,
            ItemEffect::Lure { element } => Self::Pot(element.map(Sign::of_element)),
            ItemEffect::Smoke => Self::Smoke,
            ItemEffect::Veil { .. } => Self::Veil,
            ItemEffect::Material => Self::Material(Material::of(&kind.key)),
            ItemEffect::Charm(Charm::Boost { stat, .. }) => Self::Charm(Sign::of_stat(stat)),
            ItemEffect::Charm(Charm::Study { .. }) => Self::Charm(Sign::Book),
            ItemEffect::Charm(Charm::Ward { element, .. }) => Self::Ward(Sign::of_element(element)),
            ItemEffect::Charm(Charm::Attune { element, .. }) => Self::Charm(match element {
                Element::Fire => Sign::Coal,
                Element::Nature => Sign::Briar,
                Element::Light => Sign::Halo,
                other => Sign::of_element(other),
            }),
        }
    }

    pub fn colour(self) -> Colour {
        match self {
            Self::Salve => GOOD,
            Self::Flask => Colour::hex(0x5ef2d6),
            Self::Salt => Colour::hex(0xffc4dc),
            Self::Feather | Self::Pot(None) => AMBER,
            Self::Cone => Sign::Flame.colour(),
            Self::Sponge => Sign::Drop.colour(),
            Self::Blossom => Colour::hex(0xc8f060),
            Self::Smoke => Colour::hex(0xc4c0d4),
            Self::Veil => Colour::hex(0xa880f8),
            Self::Material(material) => material.colour(),
            Self::Pot(Some(sign)) | Self::Charm(sign) | Self::Ward(sign) => sign.colour(),
        }
    }

    pub fn draw(self, sketch: &mut Sketch) {
        let colour = self.colour();
        match self {
            Self::Salve => salve(sketch, colour),
            Self::Flask => flask(sketch, colour),
            Self::Salt => salt(sketch, colour),
            Self::Feather => feather(sketch, colour),
            Self::Pot(sign) => pot(sketch, colour, sign),
            Self::Cone => cone(sketch, colour),
            Self::Sponge => sponge(sketch, colour),
            Self::Blossom => blossom(sketch, colour),
            Self::Smoke => smoke(sketch, colour),
            Self::Veil => veil(sketch, colour),
            Self::Material(material) => material.draw(sketch),
            Self::Charm(sign) => charm::pendant(sketch, sign),
            Self::Ward(sign) => charm::ward(sketch, sign),
        }
    }
}

/// Draws the cross that marks an item that heals.
fn cross(sketch: &mut Sketch, (x, y): (f32, f32)) {
    sketch.line((x - 9., y), (x + 9., y), 7., Colour::WHITE);
    sketch.line((x, y - 9.), (x, y + 9.), 7., Colour::WHITE);
}

/// Draws the wisps of scent that mark a lure.
fn scent(sketch: &mut Sketch, colour: Colour) {
    for (x, top) in [(30., 12.), (50., 6.), (70., 12.)] {
        sketch.leaf([(x, top + 22.), (x - 10., top + 10.), (x + 3., top)], 8., colour);
    }
}

#[rustfmt::skip]
fn salve(sketch: &mut Sketch, moss: Colour) {
    sketch.leaf([(50., 38.), (30., 28.), (20., 10.)], 18., Gradient::shaded(moss));
    sketch.leaf([(50., 38.), (68., 24.), (82., 10.)], 18., Gradient::shaded(moss));
    sketch.blob(&[(50., 28.), (94., 58.), (80., 94.), (20., 94.), (6., 58.)], Gradient(moss, moss.shaded(0.45)));
    sketch.line((39., 37.), (61., 37.), 6., PARCHMENT);
    sketch.ink(0.);
    cross(sketch, (50., 67.));
}

#[rustfmt::skip]
fn flask(sketch: &mut Sketch, water: Colour) {
    sketch.polygon(&[(41., 6.), (59., 6.), (57., 22.), (43., 22.)], Gradient::shaded(Colour::hex(0xd0a070)));
    sketch.blob(&[(40., 20.), (40., 20.), (60., 20.), (60., 20.), (58., 38.), (88., 52.), (78., 95.), (22., 95.), (12., 52.), (42., 38.)], GLASS);
    sketch.line((37., 21.), (63., 21.), 5., GLASS);
    sketch.ink(0.);
    sketch.blob(&[(22., 54.), (22., 54.), (50., 48.), (78., 54.), (78., 54.), (82., 72.), (68., 91.), (32., 91.), (18., 72.)], Gradient(water, water.shaded(0.45)));
    cross(sketch, (50., 71.));
}

#[rustfmt::skip]
fn salt(sketch: &mut Sketch, crystals: Colour) {
    sketch.polygon(&[(32., 42.), (60., 42.), (70., 92.), (22., 92.)], GLASS);
    sketch.blob(&[(28., 46.), (28., 46.), (30., 22.), (62., 22.), (64., 46.), (64., 46.)], Gradient::shaded(STEEL));
    sketch.star((77., 22.), 4, (17., 6.), Colour::hex(0xffe070));
    sketch.star((17., 16.), 4, (10., 4.), Colour::hex(0xffe070));
    sketch.ink(0.);
    sketch.polygon(&[(32., 62.), (46., 56.), (60., 62.), (65., 88.), (27., 88.)], Gradient(crystals, Colour::hex(0xe870a8)));
    for x in [38., 46., 54.] {
        sketch.dot((x, 34.), 2.4, INK);
    }
}

#[rustfmt::skip]
fn feather(sketch: &mut Sketch, gold: Colour) {
    let vane = [(24., 78.), (24., 78.), (20., 42.), (52., 12.), (90., 7.), (90., 7.), (86., 38.), (66., 48.), (66., 48.), (76., 52.), (76., 52.), (56., 76.)];
    sketch.blob(&vane, Gradient(Colour::hex(0xfff4c0), Colour::hex(0xff7a50)));
    sketch.curve([(12., 92.), (34., 58.), (70., 26.)], 3.5, PARCHMENT);
    sketch.star((80., 78.), 4, (14., 5.), gold);
}

#[rustfmt::skip]
fn pot(sketch: &mut Sketch, bait: Colour, sign: Option<Sign>) {
    scent(sketch, bait);
    sketch.blob(&[(28., 44.), (72., 44.), (94., 66.), (74., 95.), (26., 95.), (6., 66.)], Gradient::shaded(Colour::hex(0xc47c50)));
    sketch.blob(&[(20., 38.), (80., 38.), (80., 58.), (66., 52.), (62., 72.), (52., 52.), (38., 62.), (20., 54.)], Gradient(bait.mix(Colour::WHITE, 0.4), bait));
    if let Some(sign) = sign {
        sketch.inset((42., 76.), 0.28, |sketch| sign.draw(sketch));
    }
}

#[rustfmt::skip]
fn cone(sketch: &mut Sketch, fire: Colour) {
    scent(sketch, fire);
    let wood = Gradient(fire, LEATHER.shaded(0.8));
    for (y, scales) in [(82., &[26., 42., 58., 74.][..]), (66., &[34., 50., 66.]), (52., &[42., 58.]), (41., &[50.])] {
        for &x in scales {
            sketch.oval((x, y), (9., 11.), wood);
        }
    }
}

#[rustfmt::skip]
fn sponge(sketch: &mut Sketch, brine: Colour) {
    scent(sketch, brine);
    sketch.blob(&[(8., 42.), (50., 44.), (94., 36.), (88., 66.), (94., 92.), (50., 88.), (6., 95.), (13., 66.)], Gradient::shaded(brine));
    sketch.ink(0.);
    for (centre, radius) in [((28., 58.), 7.), ((52., 72.), 8.), ((72., 54.), 6.), ((26., 79.), 4.), ((76., 77.), 5.), ((49., 53.), 3.)] {
        sketch.dot(centre, radius, brine.shaded(0.35));
    }
}

#[rustfmt::skip]
fn blossom(sketch: &mut Sketch, pollen: Colour) {
    scent(sketch, pollen);
    sketch.line((50., 70.), (50., 92.), 6., GOOD.shaded(0.7));
    sketch.dot((50., 52.), 15., Gradient(Colour::hex(0xfff8a0), pollen));
    for (bend, tip) in [((22., 76.), (8., 46.)), ((78., 76.), (92., 46.)), ((50., 68.), (50., 50.))] {
        sketch.leaf([(50., 82.), bend, tip], 26., Gradient::shaded(GOOD));
    }
}

#[rustfmt::skip]
fn smoke(sketch: &mut Sketch, grey: Colour) {
    for (centre, radius) in [((77., 22.), 15.), ((54., 24.), 18.), ((68., 40.), 15.)] {
        sketch.dot(centre, radius, Gradient(Colour::WHITE, grey.shaded(0.8)));
    }
    let husk = Colour::hex(0x8878a8);
    sketch.blob(&[(56., 40.), (56., 40.), (74., 76.), (44., 100.), (4., 84.), (12., 48.)], Gradient::shaded(husk));
    sketch.ink(0.);
    sketch.curve([(53., 45.), (22., 56.), (22., 82.)], 3., husk.shaded(0.35));
    sketch.curve([(53., 45.), (56., 70.), (42., 88.)], 3., husk.shaded(0.35));
}

#[rustfmt::skip]
fn veil(sketch: &mut Sketch, dusk: Colour) {
    let cloth = [(50., 2.), (78., 18.), (78., 54.), (93., 88.), (93., 88.), (72., 76.), (62., 94.), (62., 94.), (48., 76.), (34., 94.), (34., 94.), (26., 74.), (7., 86.), (7., 86.), (22., 52.), (22., 18.)];
    sketch.blob(&cloth, Gradient(dusk.mix(Colour::WHITE, 0.25), Colour::hex(0x4c3aa0)));
    sketch.ink(0.);
    sketch.curve([(44., 22.), (36., 50.), (35., 78.)], 3., dusk.shaded(0.4));
    for (centre, size) in [((60., 34.), 10.), ((66., 62.), 7.), ((48., 58.), 5.)] {
        sketch.star(centre, 4, (size, size * 0.35), Colour::WHITE);
    }
}
