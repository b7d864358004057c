//! What sets a species apart in a fight, and the guardians of hoards.

use serde::{Deserialize, Serialize};

use super::{Key, MoveKind};
use crate::taming::Name;
use crate::tuning::TraitTuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trait {
    Stubborn,
    Fierce,
    Thorny,
    Mending,
    Hardy,
    Tireless,
    Keen,
    Armoured,
    // This trait and those after it are the tricks of guardians.
    Undying,
    Tidal,
    Barked,
    Wrathful,
    Sapping,
    Mirrored,
    Shifting,
}

impl Trait {
    pub const OF_SPECIES: [Self; 8] = [
        Self::Stubborn,
        Self::Fierce,
        Self::Thorny,
        Self::Mending,
        Self::Hardy,
        Self::Tireless,
        Self::Keen,
        Self::Armoured,
    ];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// The percentage of a hit's damage that a monster with this trait returns to the attacker, or
    /// `None` if the trait does not react to moves of this kind.
    pub fn returned_damage_pct(self, kind: MoveKind, numbers: &TraitTuning) -> Option<u16> {
        match kind {
            MoveKind::Strength if self == Self::Thorny => Some(numbers.thorny_pct),
            MoveKind::Power if self == Self::Mirrored => Some(numbers.mirrored_pct),
            _ => None,
        }
    }

    pub fn describe(self, numbers: &TraitTuning) -> String {
        match self {
            Self::Stubborn => "Survives the first blow that would fell it".to_owned(),
            Self::Fierce => format!("Hits {}% harder under half health", numbers.fierce_pct),
            Self::Thorny => {
                format!("Strength moves cost their user {}% of the damage", numbers.thorny_pct)
            }
            Self::Mending => format!("Heals {}% each turn", numbers.mending_hp_pct),
            Self::Hardy => "It cannot be given a status".to_owned(),
            Self::Tireless => format!("Regains {} energy each turn", numbers.tireless_energy),
            Self::Keen => "Never misses".to_owned(),
            Self::Armoured => format!("Takes {}% less damage", numbers.armoured_pct),
            Self::Undying => "Rises once more when it falls".to_owned(),
            Self::Tidal => "Heals each turn, unless it has a status".to_owned(),
            Self::Barked => "Guards on every even turn, and attacks too".to_owned(),
            Self::Wrathful => "Its attack rises every second turn".to_owned(),
            Self::Sapping => format!("Its hits take {} energy", numbers.sapping_energy),
            Self::Mirrored => {
                format!("Power moves cost their user {}% of the damage", numbers.mirrored_pct)
            }
            Self::Shifting => {
                format!("Takes {}% less from the element that last hit it", numbers.shifting_pct)
            }
        }
    }
}

/// A large monster of a species, with a trick in place of that species' trait.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guardian {
    pub key: Key,
    pub name: Name,
    pub species: Key,
    pub trick: Trait,
    /// The last guardian wakes only for a player who has every other guardian's badge.
    #[serde(default, rename = "last")]
    pub is_last: bool,
}
