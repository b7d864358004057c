//! A tamed monster.

use serde::{Deserialize, Serialize};

use super::{Content, Key, Name, RewardTuning, Stats};

/// An id that is unique among all that a character has ever owned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MonsterId(pub u32);

/// A monster as it is saved. It holds nothing that is derived from content, so a change of content
/// never changes a monster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Monster {
    pub id: MonsterId,
    pub species: Key,
    pub nickname: Option<Name>,
    pub level: u8,
    /// The experience gained toward the next level.
    pub xp: u32,
    /// Health that is missing.
    pub wounds: u16,
    /// A locked monster cannot be released, and is never taken from the vault to replace a lost
    /// team.
    #[serde(default)]
    pub is_locked: bool,
}

impl Monster {
    pub fn new(id: MonsterId, species: Key, level: u8) -> Self {
        Self { id, species, nickname: None, level, xp: 0, wounds: 0, is_locked: false }
    }

    /// The monster's nickname, or else the name of its species.
    pub fn name<'a>(&'a self, content: &'a Content) -> &'a str {
        match &self.nickname {
            Some(nickname) => nickname.as_str(),
            None => &content.species_of(&self.species).name,
        }
    }

    pub fn stats(&self, content: &Content) -> Stats {
        content.species_of(&self.species).stats.at(self.level)
    }

    pub fn max_hp(&self, content: &Content) -> u16 {
        content.species_of(&self.species).stats.health.at(self.level)
    }

    pub fn hp(&self, content: &Content) -> u16 {
        self.max_hp(content).saturating_sub(self.wounds)
    }

    pub(super) fn gain_xp(&mut self, xp: u32, rewards: &RewardTuning) {
        self.xp = self.xp.saturating_add(xp);
        while let Some(needed) = rewards.xp_for_next_level(self.level) {
            if self.xp < needed {
                return;
            }
            self.xp -= needed;
            self.level += 1;
        }
        self.xp = 0;
    }
}
