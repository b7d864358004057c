//! Species, moves and chains: the data in `game/content/`.

mod chain;
mod fault;
mod files;
mod genes;
mod load;
mod moves;
mod pack;
mod source;
mod species;
mod stats;
mod traits;
mod validate;

use std::fmt;
use std::ops::{Index, RangeInclusive};

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

pub use chain::{ChainKind, Special};
pub use fault::ContentError;
pub use files::ContentFiles;
pub use genes::{BodyPlan, Crest, Eyes, Genes, Limbs, Markings, Tail, Wings};
pub use moves::{Affliction, Element, Move, MoveEffect, MoveKind, Status};
pub use pack::Pack;
pub use species::{Species, SpeciesId};
pub use stats::{Curve, Hundredths, StatSet, Stats};
pub use traits::{Guardian, Trait};

use crate::SeededRng;

/// The lasting name of a species, move or kind of chain. Saves refer to content by key alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(pub String);

impl Key {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Key {
    fn from(key: &str) -> Self {
        Self(key.to_owned())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Everything that the rules know only as data. The look-ups rely on [`Content::validate`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub species: Vec<Species>,
    /// Is used for a saved monster whose own species is not in this content.
    pub stand_in: Species,
    pub moves: Vec<Move>,
    pub last_resort: Move,
    pub chains: Vec<ChainKind>,
    pub guardians: Vec<Guardian>,
}

impl Content {
    pub fn get_species(&self, id: SpeciesId) -> Option<&Species> {
        self.species.get(usize::from(id.0))
    }

    pub fn species_id(&self, key: &Key) -> Option<SpeciesId> {
        self.all_species().find(|(_, species)| species.key == *key).map(|(id, _)| id)
    }

    pub fn all_species(&self) -> impl Iterator<Item = (SpeciesId, &Species)> {
        (0..=u16::MAX).map(SpeciesId).zip(&self.species)
    }

    /// The species with this key, or the stand-in if it has been removed.
    pub fn species_of(&self, key: &Key) -> &Species {
        self.species_id(key).map_or(&self.stand_in, |id| &self[id])
    }

    pub fn starters(&self) -> impl Iterator<Item = &Species> {
        self.species.iter().filter(|species| species.starter)
    }

    pub fn move_of(&self, key: &Key) -> &Move {
        self.moves.iter().find(|known| known.key == *key).unwrap_or(&self.last_resort)
    }

    /// The kind of chain with this key, or the basic one if it has been removed.
    pub fn chain_of(&self, key: &Key) -> &ChainKind {
        self.chains.iter().find(|kind| kind.key == *key).unwrap_or_else(|| self.basic_chain())
    }

    /// The ordinary chain of a tier.
    pub fn chain_of_tier(&self, tier: u8) -> Option<&ChainKind> {
        self.chains.iter().find(|kind| kind.tier == tier && kind.special.is_none())
    }

    /// The chain that is given to a player who has none.
    pub fn basic_chain(&self) -> &ChainKind {
        self.chain_of_tier(1).expect("valid content has a tier 1 chain")
    }

    /// Draws a chain of one of these tiers by the chains' chest weights, or returns the basic chain
    /// if there is none.
    pub fn roll_chest(&self, tiers: RangeInclusive<u8>, rng: &mut SeededRng) -> &ChainKind {
        let weight =
            |kind: &ChainKind| u32::from(kind.chest_weight) * u32::from(tiers.contains(&kind.tier));
        self.chains.choose_weighted(rng, weight).unwrap_or_else(|_| self.basic_chain())
    }
}

impl Index<SpeciesId> for Content {
    type Output = Species;

    /// An id that names no species gives the stand-in, so that no id from the network can cause a
    /// panic.
    fn index(&self, id: SpeciesId) -> &Species {
        self.get_species(id).unwrap_or(&self.stand_in)
    }
}
