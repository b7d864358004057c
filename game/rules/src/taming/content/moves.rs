//! Moves, and the elements and statuses that they carry.

use serde::{Deserialize, Serialize};

use super::Key;
use crate::tuning::CombatTuning;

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
    pub effect: Option<MoveEffect>,
}

impl Move {
    /// Whether the move is aimed at the foe. If not, its force is 0.
    pub fn strikes(&self) -> bool {
        self.effect.is_none_or(MoveEffect::strikes)
    }
}

/// What a move does besides damage, or in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MoveEffect {
    Guard,
    Heal,
    Drain,
    /// Raises the user's strength and power.
    Rally,
    /// Raises the user's defence.
    Harden,
    /// Lowers the foe's strength and power.
    Weaken,
    /// Lowers the foe's defence.
    Expose,
    Quick,
    /// Takes a turn to wind up, which the foe sees.
    Charge,
}

impl MoveEffect {
    pub const ALL: [Self; 9] = [
        Self::Guard,
        Self::Heal,
        Self::Drain,
        Self::Rally,
        Self::Harden,
        Self::Weaken,
        Self::Expose,
        Self::Quick,
        Self::Charge,
    ];

    pub fn strikes(self) -> bool {
        !matches!(self, Self::Guard | Self::Heal | Self::Rally)
    }

    /// Whether the move goes first whatever the speeds. This does not apply in the opening turn.
    pub fn goes_first(self) -> bool {
        matches!(self, Self::Guard | Self::Quick)
    }

    /// What the effect does, with the numbers of this tuning. It follows the damage on a move's card.
    pub fn describe(self, combat: &CombatTuning) -> String {
        match self {
            Self::Guard => {
                format!("first from turn 2, blocks {}%, restores energy", combat.guard_blocks_pct)
            }
            Self::Heal => format!("heals {}% of full health, once a fight", combat.heal_hp_pct),
            Self::Drain => format!("heals by {}% of it", combat.drain_pct),
            Self::Rally => format!("raises its attack by {}%", combat.attack_raise_pct),
            Self::Harden => "raises its defence".to_owned(),
            Self::Weaken => "lowers the foe’s attack".to_owned(),
            Self::Expose => "lowers the foe’s defence".to_owned(),
            Self::Quick => "goes first from turn 2".to_owned(),
            Self::Charge => "after a turn’s wind-up".to_owned(),
        }
    }

    /// What the effect does, for a reader who is shown no numbers, as the judge is.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Guard => "blocks a blow, and does no damage",
            Self::Heal => "heals itself, and does no damage",
            Self::Drain => "heals by part of its damage",
            Self::Rally => "raises its attack, and does no damage",
            Self::Harden => "raises its defence",
            Self::Weaken => "lowers the foe's attack",
            Self::Expose => "lowers the foe's defence",
            Self::Quick => "strikes first",
            Self::Charge => "very strong, but takes two turns",
        }
    }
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
    /// The word for a monster with this status, as in "it is frozen".
    pub fn adjective(self) -> &'static str {
        match self {
            Self::Burn => "burning",
            Self::Poison => "poisoned",
            Self::Freeze => "frozen",
            Self::Stun => "stunned",
        }
    }
}
