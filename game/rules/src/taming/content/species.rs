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
    /// A monster sometimes has one of these in place of the usual trait.
    #[serde(default)]
    pub other_traits: Vec<Trait>,
    /// Is empty for a species that is never wild: an evolved form, or a guardian's own species.
    #[serde(default)]
    pub biomes: Vec<Biome>,
    /// The moves that are known from level 1. A wild monster always fights with these.
    #[serde(serialize_with = "as_list", deserialize_with = "exactly_four")]
    pub moves: [Key; 4],
    #[serde(default)]
    pub learns: Vec<LearnedMove>,
    pub evolves_from: Option<Evolution>,
    pub stats: StatSet<Curve>,
    pub genes: Genes,
}

/// A move that a species learns at a level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearnedMove {
    pub level: u8,
    #[serde(rename = "move")]
    pub known: Key,
}

/// How an evolved form is reached. The form names its earlier self, and not the other way round,
/// so that a pack can add a branch to a built-in species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evolution {
    pub species: Key,
    pub level: u8,
    /// An item that the evolution uses up.
    pub material: Option<Key>,
}

impl Species {
    pub const MAX_RARITY: u8 = 5;
    /// A first form, and two evolutions.
    pub const MAX_FORMS: usize = 3;

    /// Whether the species lives in the cave. An evolved form must be raised.
    pub fn is_wild(&self) -> bool {
        self.evolves_from.is_none() && !self.biomes.is_empty()
    }

    /// Whether a player can catch or raise the species. Nobody can own a guardian's own species, so
    /// the bestiary does not count it.
    pub fn can_be_owned(&self) -> bool {
        self.evolves_from.is_some() || self.is_wild()
    }

    pub fn moves_known_at(&self, level: u8) -> impl Iterator<Item = &Key> {
        let learned = self.learns.iter().filter(move |lesson| lesson.level <= level);
        self.moves.iter().chain(learned.map(|lesson| &lesson.known))
    }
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
