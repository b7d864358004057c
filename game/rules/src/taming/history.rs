//! What a monster remembers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Key;
use crate::Biome;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    pub origin: Origin,
    /// The runs from which the monster came home as one of the team.
    pub runs_survived: u32,
    pub guardians_beaten: BTreeSet<Key>,
}

/// How a monster came to its tamer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The monster was saved by a release that did not record this.
    #[default]
    Unknown,
    /// The monster was given to fill a team.
    Starter,
    /// The monster was the player's first choice.
    Chosen,
    Caught {
        biome: Biome,
        level: u8,
    },
}

impl Origin {
    /// Whether the monster cost nothing. Such a monster has no price, since otherwise a defeat,
    /// which brings new starters, would earn something.
    pub fn is_gift(self) -> bool {
        matches!(self, Self::Starter | Self::Chosen)
    }
}
