//! Small pictures of items, badges and the other things that a tamer collects.
//!
//! Make an [`Emblem`], and hand it to the layer that is drawing:
//!
//! | Layer | Call |
//! | --- | --- |
//! | Menus | `portraits.emblem(painter, Emblem::item(kind), rect, tint)`, or `emblem_widget(ui, …)` |
//! | HUD | `hud.emblem(Emblem::Satchel, centre, side)` |
//! | Cave | `painter.emblem(emblem, centre, side_px)`, which returns a quad to stand or float |
//!
//! An emblem fills a square, has a dark outline, and can be told by its shape down to about 20 px.

mod badge;
mod charm;
mod gear;
mod item_art;
mod material;
mod sign;
mod temperament;
#[cfg(test)]
mod tests;

use glam::Vec2;
use gloam_engine::{Canvas, Colour, Image, Quad};
use gloam_rules::taming::{Content, Guardian, ItemKind, Temperament};

use self::badge::Badge;
use self::item_art::ItemArt;
use self::sign::Sign;
use super::palette::{AMBER, PARCHMENT};
use super::sheet::{self, SheetCell};
use super::sketch::{self, Sketch};

/// The width of every emblem's outline, in a sketch's units.
const OUTLINE: f32 = 3.0;
/// A sprite's side is rounded up to a multiple of this, so that an emblem that grows or shrinks is
/// not painted again in every frame.
const SIDE_STEP: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Emblem {
    Item(ItemArt),
    Badge(Badge),
    /// Holds the sign of the stat that the temperament raises.
    Temperament(Sign),
    /// The basket in which catches ride.
    Satchel,
    /// The pouch that holds items.
    Bag,
    Contract,
    /// A contract with a tick across it.
    ContractMet,
    /// The bestiary's rosette.
    Milestone,
    /// A padlock, for what is not yet earned.
    Lock,
}

impl Emblem {
    pub fn item(kind: &ItemKind) -> Self {
        Self::Item(ItemArt::of(kind))
    }

    /// A badge that is not yet earned is an empty setting of the same shape.
    pub fn badge(guardian: &Guardian, content: &Content, is_earned: bool) -> Self {
        Self::Badge(Badge::of(guardian, content, is_earned))
    }

    pub fn temperament(temperament: &Temperament) -> Self {
        Self::Temperament(Sign::of_stat(temperament.raises))
    }

    /// The emblem's main colour, for a glow or a burst around it.
    pub fn colour(self) -> Colour {
        match self {
            Self::Item(art) => art.colour(),
            Self::Badge(badge) => badge.colour(),
            Self::Temperament(sign) => sign.colour(),
            Self::Satchel | Self::Bag | Self::Milestone => AMBER,
            Self::Contract | Self::ContractMet | Self::Lock => PARCHMENT,
        }
    }

    pub fn picture(self, side_texels: f32) -> Image {
        let mut sketch = Sketch::new(side_texels);
        sketch.ink(OUTLINE);
        match self {
            Self::Item(art) => art.draw(&mut sketch),
            Self::Badge(badge) => badge.draw(&mut sketch),
            Self::Temperament(sign) => temperament::draw(&mut sketch, sign),
            Self::Satchel => gear::satchel(&mut sketch),
            Self::Bag => gear::bag(&mut sketch),
            Self::Contract => gear::contract(&mut sketch, false),
            Self::ContractMet => gear::contract(&mut sketch, true),
            Self::Milestone => gear::rosette(&mut sketch),
            Self::Lock => gear::padlock(&mut sketch),
        }
        sketch.finish()
    }

    /// Returns the emblem as a quad from the atlas, `side` units of the canvas wide.
    pub fn quad(self, canvas: &mut Canvas<'_>, centre: Vec2, side: f32) -> Quad {
        let painted_side = (side as u32).max(1).next_multiple_of(SIDE_STEP);
        let draw = move |detail| self.picture(painted_side as f32 * detail);
        let sprite = sketch::posed_picture(canvas, self, painted_side, draw);
        Quad::sprite(sprite, centre, Vec2::splat(side))
    }
}

/// Every emblem of this content, each with its name.
fn named_emblems(content: &Content) -> Vec<(String, Emblem)> {
    let mut named = Vec::new();
    named.extend(content.items.iter().map(|kind| (kind.name.clone(), Emblem::item(kind))));
    for is_earned in [true, false] {
        let badge = |guardian| Emblem::badge(guardian, content, is_earned);
        named.extend(content.guardians.iter().map(|one| (one.name.to_string(), badge(one))));
    }
    let temperaments = content.temperaments.iter();
    named.extend(temperaments.map(|one| (one.name.clone(), Emblem::temperament(one))));
    let gear = [
        ("Satchel", Emblem::Satchel),
        ("Bag", Emblem::Bag),
        ("Contract", Emblem::Contract),
        ("Contract met", Emblem::ContractMet),
        ("Milestone", Emblem::Milestone),
        ("Locked", Emblem::Lock),
    ];
    named.extend(gear.map(|(name, emblem)| (name.to_owned(), emblem)));
    named
}

/// Every emblem of this content on one picture.
pub fn emblem_sheet(content: &Content) -> Image {
    const SIDE_PX: u32 = 128;
    let cell = |(title, emblem): (String, Emblem)| SheetCell {
        picture: emblem.picture(SIDE_PX as f32 * 0.75),
        title,
        light: emblem.colour(),
    };
    sheet::lay_out(&Vec::from_iter(named_emblems(content).into_iter().map(cell)), SIDE_PX, 11)
}
