//! Contracts: goals for one run, which pay if the player gets out.

use serde::{Deserialize, Serialize};

use super::{Content, Element, Key, Reward};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contract {
    pub key: Key,
    pub name: String,
    pub goal: Goal,
    pub reward: Reward,
    /// How many badges a player needs before the contract is offered. The last guardian's badge
    /// counts too, so the highest number means "after the ending".
    #[serde(default)]
    pub badges: u8,
}

/// What must be done within one run. A catch counts only if it is carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Goal {
    Catch {
        count: u8,
    },
    CatchSpecies {
        species: Key,
    },
    CatchElement {
        element: Element,
        count: u8,
    },
    /// Catch a monster of at least this rarity.
    CatchRarity {
        rarity: u8,
    },
    ReachDepth {
        depth_pct: u8,
    },
    WinFights {
        count: u8,
    },
    /// Beat a wild monster of at least this level with the monster that began the fight.
    WinWithoutSwap {
        level: u8,
    },
    /// Beat a guardian of at least this level.
    BeatGuardian {
        level: u8,
    },
    WinDuels {
        count: u8,
    },
    OpenChests {
        count: u8,
    },
    VisitLandmarks {
        count: u8,
    },
    /// Still be in the cave when this share of the round's time has passed.
    Stay {
        round_pct: u8,
    },
}

impl Goal {
    /// The progress at which the goal is met.
    pub fn needed(&self) -> u8 {
        match *self {
            Self::Catch { count }
            | Self::CatchElement { count, .. }
            | Self::WinFights { count }
            | Self::WinDuels { count }
            | Self::OpenChests { count }
            | Self::VisitLandmarks { count } => count,
            Self::ReachDepth { depth_pct } => depth_pct,
            Self::Stay { round_pct } => round_pct,
            Self::CatchSpecies { .. }
            | Self::CatchRarity { .. }
            | Self::WinWithoutSwap { .. }
            | Self::BeatGuardian { .. } => 1,
        }
    }

    /// The goal as an order, such as "Win 3 fights".
    pub fn describe(&self, content: &Content) -> String {
        match self {
            Self::Catch { count } => format!("Catch {}", counted(*count, "monster")),
            Self::CatchSpecies { species } => format!("Catch {}", content.species_of(species).name),
            Self::CatchElement { element, count } => {
                format!("Catch {}", counted(*count, &format!("{} monster", element.name())))
            }
            Self::CatchRarity { rarity } => format!("Catch a monster of rarity {rarity} or more"),
            Self::ReachDepth { depth_pct } => format!("Go {depth_pct}% of the way to the centre"),
            Self::WinFights { count } => format!("Win {}", counted(*count, "fight")),
            Self::WinWithoutSwap { level } => {
                format!("Beat a monster of level {level} or more without a swap")
            }
            Self::BeatGuardian { level: ..=1 } => "Beat a guardian".to_owned(),
            Self::BeatGuardian { level } => format!("Beat a guardian of level {level} or more"),
            Self::WinDuels { count } => format!("Win {}", counted(*count, "duel")),
            Self::OpenChests { count } => format!("Open {}", counted(*count, "chest")),
            Self::VisitLandmarks { count } => format!("Visit {}", counted(*count, "landmark")),
            Self::Stay { round_pct } => format!("Stay for {round_pct}% of the round"),
        }
    }
}

fn counted(count: u8, noun: &str) -> String {
    if count == 1 { format!("a {noun}") } else { format!("{count} {noun}s") }
}
