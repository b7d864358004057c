//! Kinds of spirit chain.

use serde::{Deserialize, Serialize};

use super::Key;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChainKind {
    pub key: Key,
    pub name: String,
    pub description: String,
    pub tier: u8,
    pub special: Option<Special>,
    /// Multiplies the chance of a catch.
    pub catch_pct: u16,
    pub max_rarity: u8,
    pub range_px: u16,
    pub speed_px_per_s: u16,
    /// How many catches the chain can make before it is used up.
    pub charges: u8,
    /// How often the chain can be thrown in one run.
    pub throws: u8,
    /// The shop's price. A chain without a price can only be found.
    pub gold: Option<u32>,
    /// How many badges a player needs before they can buy or craft the chain.
    #[serde(default)]
    pub badges: u8,
    pub chest_weight: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Special {
    /// Never runs out of throws.
    Endless,
    /// Never fails on a monster in the lowest band of health.
    Sure,
    /// Draws nearby monsters into the same fight.
    Gather,
}
