//! Species, moves, chains, items, goals and caves: the data in `game/content/`.

mod cave_character;
mod chain;
mod contract;
mod cosmetic;
mod entry;
mod fault;
mod field_checks;
mod files;
mod genes;
mod item;
mod load;
mod milestone;
mod moves;
mod pack;
mod reward;
mod source;
mod species;
mod stats;
mod temperament;
mod traits;
mod validate;

use std::fmt;
use std::ops::{Index, RangeInclusive};

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

pub use cave_character::{Bloom, CaveCharacter, CaveId};
pub use chain::{ChainKind, Special};
pub use contract::{Contract, Goal};
pub use cosmetic::{Cosmetic, CosmeticLook, CosmeticSlot, HatShape, LanternShape, Unlock};
pub use fault::ContentError;
pub use files::ContentFiles;
pub use genes::{BodyPlan, Crest, Eyes, Genes, Limbs, Markings, Tail, Wings};
pub use item::{Charm, ItemEffect, ItemKind};
pub use milestone::Milestone;
pub use moves::{Affliction, Element, Move, MoveEffect, MoveKind, Status};
pub use pack::Pack;
pub use reward::Reward;
pub use species::{Evolution, LearnedMove, Species, SpeciesId};
pub use stats::{Curve, Hundredths, Stat, StatSet, Stats};
pub use temperament::Temperament;
pub use traits::{Guardian, Trait};

use crate::{SeededRng, Tuning};

/// How many species a new player chooses their first monster from.
const FIRST_CHOICES: usize = 3;

/// The lasting name of an entry, such as a species or a move. Saves refer to content by key alone.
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
    /// The guardians, from the weakest to the strongest.
    pub guardians: Vec<Guardian>,
    pub temperaments: Vec<Temperament>,
    pub items: Vec<ItemKind>,
    pub contracts: Vec<Contract>,
    pub milestones: Vec<Milestone>,
    pub cosmetics: Vec<Cosmetic>,
    pub caves: Vec<CaveCharacter>,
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

    /// The species from which a new player chooses their first monster.
    pub fn first_choices(&self) -> impl Iterator<Item = &Species> {
        self.starters().take(FIRST_CHOICES)
    }

    /// A species and then its earlier forms, latest first.
    pub fn forms_of(&self, key: &Key) -> impl Iterator<Item = &Species> + use<'_> {
        let earlier = |form: &&Species| Some(self.species_of(&form.evolves_from.as_ref()?.species));
        std::iter::successors(Some(self.species_of(key)), earlier).take(Species::MAX_FORMS)
    }

    /// The forms into which a species can evolve, each with what that takes.
    pub fn evolutions_of(
        &self,
        key: &Key,
    ) -> impl Iterator<Item = (&Species, &Evolution)> + use<'_> {
        let key = key.clone();
        let evolved =
            self.species.iter().filter_map(|form| Some((form, form.evolves_from.as_ref()?)));
        evolved.filter(move |(_, evolution)| evolution.species == key)
    }

    pub fn temperament_of(&self, key: &Key) -> Option<&Temperament> {
        self.temperaments.iter().find(|temperament| temperament.key == *key)
    }

    pub fn guardian_of(&self, key: &Key) -> Option<&Guardian> {
        self.guardians.iter().find(|guardian| guardian.key == *key)
    }

    pub fn item_of(&self, key: &Key) -> Option<&ItemKind> {
        self.items.iter().find(|kind| kind.key == *key)
    }

    pub fn contract_of(&self, key: &Key) -> Option<&Contract> {
        self.contracts.iter().find(|contract| contract.key == *key)
    }

    pub fn cosmetic_of(&self, key: &Key) -> Option<&Cosmetic> {
        self.cosmetics.iter().find(|cosmetic| cosmetic.key == *key)
    }

    /// Draws one of the items that lie at this depth by their chest weights, if there are any.
    pub fn roll_item(&self, depth_pct: i32, rng: &mut SeededRng) -> Option<&ItemKind> {
        let lies_here = |kind: &ItemKind| i32::from(kind.least_depth_pct) <= depth_pct;
        let weight = |kind: &ItemKind| u32::from(kind.chest_weight) * u32::from(lies_here(kind));
        self.items.choose_weighted(rng, weight).ok()
    }

    /// The character with this id. Without one, or with an id that names none, nothing is changed.
    pub fn cave(&self, id: Option<CaveId>) -> &CaveCharacter {
        let character = id.and_then(|id| self.caves.get(usize::from(id.0)));
        character.unwrap_or(&cave_character::NO_CHARACTER)
    }

    /// The characters that the tuning lets a cave have.
    pub fn allowed_caves<'a>(
        &'a self,
        tuning: &'a Tuning,
    ) -> impl Iterator<Item = (CaveId, &'a CaveCharacter)> {
        (0..=u8::MAX).map(CaveId).zip(&self.caves).filter(|(_, cave)| {
            tuning.caves.is_empty() || tuning.caves.iter().any(|key| cave.is_called(key))
        })
    }

    /// Draws the character of the next cave. A cave for a newcomer is plain, if the tuning allows
    /// a plain one.
    pub fn roll_cave(
        &self,
        tuning: &Tuning,
        is_for_newcomer: bool,
        rng: &mut SeededRng,
    ) -> Option<CaveId> {
        let allowed = Vec::from_iter(self.allowed_caves(tuning));
        let plain = allowed.iter().find(|(_, cave)| is_for_newcomer && cave.is_plain());
        let drawn = allowed.choose_weighted(rng, |(_, cave)| u32::from(cave.weight)).ok();
        plain.or(drawn).or(allowed.first()).map(|&(id, _)| id)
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
