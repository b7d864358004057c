//! How the store and the fleet name a character.

use serde::{Deserialize, Serialize};

/// Never used again, even once its character is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(pub u32);
