//! The two teams of a match.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    /// The team with the west base.
    #[default]
    Ember,
    /// The team with the east base.
    Frost,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Ember, Self::Frost];

    pub fn other(self) -> Self {
        match self {
            Self::Ember => Self::Frost,
            Self::Frost => Self::Ember,
        }
    }

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ember => "Ember",
            Self::Frost => "Frost",
        }
    }
}
