//! Genes describe what a species looks like. The rules only store them, and the frontend draws
//! them.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Proportions are percentages of what is usual for the body plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genes {
    pub body: BodyPlan,
    pub size_pct: u8,
    pub girth_pct: u8,
    pub head_pct: u8,
    pub limbs: Limbs,
    pub limb_pct: u8,
    pub crest: Crest,
    pub tail: Tail,
    pub wings: Wings,
    pub eyes: Eyes,
    pub eye_count: u8,
    pub markings: Markings,
    /// Rotates the hue of the element's palette.
    pub hue_shift_deg: i8,
    /// How grown the creature looks: 0 for a first form, and one more for each evolution.
    #[serde(default)]
    pub maturity: u8,
}

impl Genes {
    pub const PROPORTION_PCT: RangeInclusive<u8> = 50..=150;
    pub const EYE_COUNT: RangeInclusive<u8> = 1..=6;
    pub const HUE_SHIFT_DEG: RangeInclusive<i8> = -40..=40;
    pub const MATURITY: RangeInclusive<u8> = 0..=2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyPlan {
    /// On four legs.
    Beast,
    Biped,
    Bird,
    Serpent,
    Insect,
    Fish,
    Blob,
    /// Under a dome, like a tortoise, crab or snail.
    Shell,
    /// Floats, and tapers to nothing.
    Wisp,
    /// A bell with strands below.
    Jelly,
    /// A cap on a stalk.
    Fungus,
    /// Stacked blocks.
    Golem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limbs {
    None,
    Paws,
    Claws,
    Hooves,
    Stilts,
    Fins,
    Pincers,
    Tendrils,
}

/// What grows on the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Crest {
    None,
    Ears,
    Horns,
    Antlers,
    Antennae,
    Frill,
    Spike,
    Plume,
    /// A light on a stalk.
    Lure,
    Crown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tail {
    None,
    Stub,
    Whip,
    Bushy,
    Fan,
    Club,
    Stinger,
    Flame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wings {
    None,
    Feathered,
    Leathery,
    Moth,
    /// Narrow and clear, like a dragonfly's.
    Gauze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Eyes {
    Round,
    Slit,
    Sleepy,
    Fierce,
    /// Glowing, with no pupil.
    Hollow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markings {
    None,
    Spots,
    Stripes,
    Belly,
    Runes,
    Cracks,
}
