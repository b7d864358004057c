//! The colours, hats and lanterns that a tamer can wear. None of them changes a rule.

use serde::{Deserialize, Serialize};

use super::Key;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cosmetic {
    pub key: Key,
    pub name: String,
    pub look: CosmeticLook,
    pub unlock: Unlock,
}

/// What the frontend draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum CosmeticLook {
    Colour { hue_deg: u16 },
    Hat(HatShape),
    Lantern { shape: LanternShape, hue_deg: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HatShape {
    Hood,
    Brim,
    Cap,
    Pointed,
    Toadstool,
    Antlers,
    Helmet,
    Antenna,
    Crown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LanternShape {
    Cage,
    Paper,
    Jar,
    Crystal,
    Core,
    Star,
}

/// A tamer wears one cosmetic in each slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CosmeticSlot {
    Colour,
    Hat,
    Lantern,
}

impl CosmeticSlot {
    pub const ALL: [Self; 3] = [Self::Colour, Self::Hat, Self::Lantern];
}

impl CosmeticLook {
    pub fn slot(self) -> CosmeticSlot {
        match self {
            Self::Colour { .. } => CosmeticSlot::Colour,
            Self::Hat(_) => CosmeticSlot::Hat,
            Self::Lantern { .. } => CosmeticSlot::Lantern,
        }
    }
}

/// What a player must have done to wear a cosmetic. Each number is a total that never falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unlock {
    Free,
    Badges(u32),
    /// Species owned.
    Species(u32),
    Contracts(u32),
    /// Matches of Robot Destruction played to their end.
    Matches(u32),
    MatchWins(u32),
    Ending,
}

impl Unlock {
    pub fn describe(self) -> String {
        let plural = |count: u32, ending| if count == 1 { "" } else { ending };
        match self {
            Self::Free => "Yours from the start".to_owned(),
            Self::Badges(count) => format!("Earn {count} badge{}", plural(count, "s")),
            Self::Species(count) => format!("Own {count} species"),
            Self::Contracts(count) => format!("Finish {count} contract{}", plural(count, "s")),
            Self::Matches(count) => {
                format!("Play {count} match{} of Robot Destruction", plural(count, "es"))
            }
            Self::MatchWins(count) => {
                format!("Win {count} match{} of Robot Destruction", plural(count, "es"))
            }
            Self::Ending => "Beat the last guardian, and get out".to_owned(),
        }
    }
}
