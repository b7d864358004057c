//! Moves, and the elements and statuses that they carry.

use serde::{Deserialize, Serialize};

use super::Key;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub key: Key,
    pub name: String,
    pub description: String,
    pub element: Element,
    pub kind: MoveKind,
    /// The damage, as a percentage of the attacking stat, against an equal defence.
    pub force: u8,
    pub accuracy_pct: u8,
    pub energy: u8,
    pub inflicts: Option<Affliction>,
}

/// The stat that drives a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MoveKind {
    Strength,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Affliction {
    pub status: Status,
    pub chance_pct: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    Neutral,
    Fire,
    Water,
    Nature,
    Dark,
    Light,
}

impl Element {
    pub const ALL: [Self; 6] =
        [Self::Neutral, Self::Fire, Self::Water, Self::Nature, Self::Dark, Self::Light];

    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "Neutral",
            Self::Fire => "Fire",
            Self::Water => "Water",
            Self::Nature => "Nature",
            Self::Dark => "Dark",
            Self::Light => "Light",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Burn,
    Poison,
    Freeze,
    Stun,
}

impl Status {
    /// As in "it is frozen".
    pub fn adjective(self) -> &'static str {
        match self {
            Self::Burn => "burning",
            Self::Poison => "poisoned",
            Self::Freeze => "frozen",
            Self::Stun => "stunned",
        }
    }
}
