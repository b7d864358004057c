//! The id of a stored character. It has a file of its own because both the store's requests and the
//! fleet's messages use it.

use serde::{Deserialize, Serialize};

/// The store gives each character an id, and never uses that id again, even after a deletion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(pub u32);
