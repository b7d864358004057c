//! Species of monster.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Curve, Element, Genes, Key, StatSet, Trait};
use crate::Biome;

/// An index into one server's list of species. It is small enough for snapshots, and is never
/// saved.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SpeciesId(pub u16);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Species {
    pub key: Key,
    pub name: String,
    pub lore: String,
    pub element: Element,
    /// From 1 to [`Species::MAX_RARITY`].
    pub rarity: u8,
    /// Whether the species is given to new characters, and to those who have lost every monster.
    #[serde(default)]
    pub starter: bool,
    #[serde(rename = "trait")]
    pub innate: Option<Trait>,
    pub biomes: Vec<Biome>,
    #[serde(serialize_with = "as_list", deserialize_with = "exactly_four")]
    pub moves: [Key; 4],
    pub stats: StatSet<Curve>,
    pub genes: Genes,
}

impl Species {
    pub const MAX_RARITY: u8 = 5;
}

fn as_list<S: Serializer>(moves: &[Key; 4], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(moves)
}

/// Reads exactly four moves. Serde's own reading of an array would silently drop a fifth.
fn exactly_four<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Key; 4], D::Error> {
    Vec::deserialize(deserializer)?.try_into().map_err(|moves: Vec<Key>| {
        D::Error::custom(format!("a species has four moves, not {}", moves.len()))
    })
}
