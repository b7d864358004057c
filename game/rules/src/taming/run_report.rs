//! How a run ended, and what it gained and lost.

use serde::{Deserialize, Serialize};

use super::{Chain, Key, Monster, Purse};

/// How a run ended. Every ending but `Extracted` is a defeat, and all defeats cost the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RunEnd {
    Extracted,
    Wipe,
    Zone,
    Timeout,
    Disconnect,
}

impl RunEnd {
    pub const ALL: [Self; 5] =
        [Self::Extracted, Self::Wipe, Self::Zone, Self::Timeout, Self::Disconnect];

    /// What players are told, wherever the end of a run is named.
    pub fn label(self) -> &'static str {
        match self {
            Self::Extracted => "Extracted",
            Self::Wipe => "Defeated",
            Self::Zone => "Taken by the storm",
            Self::Timeout => "Out of time",
            Self::Disconnect => "Run abandoned",
        }
    }

    /// The stored name of this ending, in reports and in the database.
    pub fn key(self) -> &'static str {
        match self {
            Self::Extracted => "extracted",
            Self::Wipe => "wipe",
            Self::Zone => "zone",
            Self::Timeout => "timeout",
            Self::Disconnect => "disconnect",
        }
    }
}

/// What a run gained and lost, for the results screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunReport {
    pub end: RunEnd,
    /// What was found in the cave. The purse grew by this, by both bonuses and by the contracts' pay.
    pub loot: Purse,
    pub extraction_bonus: Purse,
    pub upgrade_bonus: Purse,
    /// Catches that were kept.
    pub caught: Vec<Monster>,
    /// Monsters that came home with more experience.
    pub grown: Vec<Growth>,
    pub monsters_lost: Vec<Monster>,
    /// The new team after a defeat comes from the vault, and starters make up the rest.
    pub from_vault: Vec<Monster>,
    pub starters: Vec<Monster>,
    pub chains_banked: Vec<Chain>,
    pub chains_lost: Vec<Chain>,
    /// The chain that was given in camp, if the player had none left.
    pub free_chain: Option<Chain>,
    /// The catches that were in the satchel at a defeat.
    #[serde(default)]
    pub catches_lost: Vec<Monster>,
    /// The items that came home, beyond those that were brought.
    #[serde(default)]
    pub items_banked: Vec<Key>,
    /// The bag and the team's charms, after a defeat.
    #[serde(default)]
    pub items_lost: Vec<Key>,
    #[serde(default)]
    pub achievements: Achievements,
}

/// The goals that a run met, and the things that it brought for the first time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Achievements {
    pub contracts: Vec<Key>,
    pub contract_pay: Purse,
    /// The guardians whose badges are new. The last guardian's is the ending.
    pub badges: Vec<Key>,
    pub new_species: Vec<Key>,
    pub new_items: Vec<Key>,
    pub new_cosmetics: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Growth {
    /// The monster after the run.
    pub monster: Monster,
    pub old_level: u8,
}

impl RunReport {
    /// The report of a run that gained and lost nothing.
    pub fn empty(end: RunEnd) -> Self {
        Self {
            end,
            loot: Purse::default(),
            extraction_bonus: Purse::default(),
            upgrade_bonus: Purse::default(),
            caught: Vec::new(),
            grown: Vec::new(),
            monsters_lost: Vec::new(),
            from_vault: Vec::new(),
            starters: Vec::new(),
            chains_banked: Vec::new(),
            chains_lost: Vec::new(),
            free_chain: None,
            catches_lost: Vec::new(),
            items_banked: Vec::new(),
            items_lost: Vec::new(),
            achievements: Achievements::default(),
        }
    }

    /// All that the run added to the purse.
    pub fn earned(&self) -> Purse {
        let bonuses = self.extraction_bonus.plus(self.upgrade_bonus);
        self.loot.plus(bonuses).plus(self.achievements.contract_pay)
    }
}
