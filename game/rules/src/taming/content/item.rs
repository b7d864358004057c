//! Kinds of item: remedies, lures, escapes, materials and charms.

use serde::{Deserialize, Serialize};

use super::{Element, Key, Stat};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemKind {
    pub key: Key,
    pub name: String,
    pub description: String,
    pub effect: ItemEffect,
    /// The shop's price. An item without a price can only be found or earned.
    pub gold: Option<u32>,
    /// How many badges a player needs before the shop sells the item.
    #[serde(default)]
    pub badges: u8,
    pub chest_weight: u16,
    /// No chest that is shallower than this holds the item.
    #[serde(default)]
    pub least_depth_pct: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum ItemEffect {
    /// Heals a monster that is hurt but still standing.
    Heal { hp_pct: u8 },
    /// Wakes a monster that has fainted.
    Revive { hp_pct: u8 },
    /// Calls a rare monster, of this element if one is named.
    Lure { element: Option<Element> },
    /// Is spent when an attempt to flee would have failed, and makes the attempt succeed.
    Smoke,
    /// Keeps monsters and other tamers from starting a fight.
    Veil { seconds: u8 },
    /// Is spent by an evolution.
    Material,
    /// Works for the monster that holds it.
    Charm(Charm),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Charm {
    /// Raises a stat.
    Boost { stat: Stat, pct: u8 },
    /// Raises the damage of the holder's moves of an element.
    Attune { element: Element, pct: u8 },
    /// Lowers the damage that the holder takes from moves of an element.
    Ward { element: Element, pct: u8 },
    /// Raises the experience that the holder gains.
    Study { pct: u8 },
}

impl ItemEffect {
    /// Whether the item does anything from the bag. Materials and charms do not, so they are only
    /// ever carried out of the cave.
    pub fn works_in_cave(self) -> bool {
        !matches!(self, Self::Material | Self::Charm(_))
    }

    pub fn charm(self) -> Option<Charm> {
        match self {
            Self::Charm(charm) => Some(charm),
            _ => None,
        }
    }

    /// What the item does, with its numbers.
    pub fn describe(self) -> String {
        match self {
            Self::Heal { hp_pct } => format!("Heals {hp_pct}% of a monster’s health"),
            Self::Revive { hp_pct } => format!("Wakes a fainted monster with {hp_pct}% health"),
            Self::Lure { element: None } => "Calls a rare monster".to_owned(),
            Self::Lure { element: Some(element) } => {
                format!("Calls a rare {} monster", element.name())
            }
            Self::Smoke => "Is spent to turn a failed escape into a success".to_owned(),
            Self::Veil { seconds } => format!("Nothing can attack you for {seconds} s"),
            Self::Material => "Lets certain monsters evolve".to_owned(),
            Self::Charm(charm) => charm.describe(),
        }
    }
}

impl Charm {
    pub fn describe(self) -> String {
        match self {
            Self::Boost { stat, pct } => format!("Its holder has {pct}% more {}", stat.name()),
            Self::Attune { element, pct } => {
                format!("Its holder’s {} moves hit {pct}% harder", element.name())
            }
            Self::Ward { element, pct } => {
                format!("Its holder takes {pct}% less damage from {} moves", element.name())
            }
            Self::Study { pct } => format!("Its holder gains {pct}% more experience"),
        }
    }

    /// The percentage that this charm adds to a stat.
    pub fn stat_bonus_pct(self, boosted: Stat) -> u8 {
        match self {
            Self::Boost { stat, pct } if stat == boosted => pct,
            _ => 0,
        }
    }

    /// The percentage that this charm adds to the damage of its holder's move.
    pub fn damage_bonus_pct(self, of_move: Element) -> u8 {
        match self {
            Self::Attune { element, pct } if element == of_move => pct,
            _ => 0,
        }
    }

    /// The percentage that this charm takes off the damage of a move against its holder.
    pub fn ward_pct(self, of_move: Element) -> u8 {
        match self {
            Self::Ward { element, pct } if element == of_move => pct,
            _ => 0,
        }
    }

    /// The percentage that this charm adds to its holder's experience.
    pub fn xp_bonus_pct(self) -> u8 {
        match self {
            Self::Study { pct } => pct,
            _ => 0,
        }
    }
}
