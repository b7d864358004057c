//! What a contract or a milestone pays.

use serde::{Deserialize, Serialize};

use super::Key;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reward {
    pub gold: u32,
    pub essence: u32,
    /// These go to the stash.
    pub items: Vec<Key>,
}
