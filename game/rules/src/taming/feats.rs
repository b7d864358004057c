//! What a player has done in one run, as far as contracts and badges care.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Key;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feats {
    /// The wild monsters that were beaten or caught.
    pub fights_won: u8,
    /// The highest level of a wild monster that was beaten without a swap.
    pub best_level_without_swap: u8,
    pub guardians_beaten: BTreeSet<Key>,
    pub best_guardian_level: u8,
    pub duels_won: u8,
    pub chests_opened: u8,
    pub landmarks_visited: u8,
    pub deepest_pct: u8,
    /// The share of the round's time for which the player has stayed.
    pub stayed_round_pct: u8,
}
