//! The bestiary's rewards.

use serde::{Deserialize, Serialize};

use super::{Key, Reward};

/// A reward that a player can claim once, after owning this many species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Milestone {
    pub key: Key,
    pub species: u16,
    pub reward: Reward,
}
