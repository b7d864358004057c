//! A tamed monster.

use serde::{Deserialize, Serialize};

use super::{
    Charm, Content, History, Individual, Key, Name, RewardTuning, Stat, Stats, Temperament, Trait,
    percent_of,
};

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
    #[serde(default)]
    pub individual: Individual,
    #[serde(default)]
    pub history: History,
    /// The moves that the player chose, or `None` for the species' first four.
    #[serde(default)]
    pub chosen_moves: Option<[Key; 4]>,
    /// The item that the monster holds.
    #[serde(default)]
    pub charm: Option<Key>,
}

impl Monster {
    pub fn new(id: MonsterId, species: Key, level: u8) -> Self {
        Self {
            id,
            species,
            nickname: None,
            level,
            xp: 0,
            wounds: 0,
            is_locked: false,
            individual: Individual::default(),
            history: History::default(),
            chosen_moves: None,
            charm: None,
        }
    }

    /// The monster's nickname, or else the name of its species.
    pub fn name<'a>(&'a self, content: &'a Content) -> &'a str {
        match &self.nickname {
            Some(nickname) => nickname.as_str(),
            None => &content.species_of(&self.species).name,
        }
    }

    /// The stats of the species at this level, shifted by potential, temperament and charm.
    pub fn stats(&self, content: &Content) -> Stats {
        let of_species = content.species_of(&self.species).stats.at(self.level);
        of_species.map(|stat, value| self.shifted(stat, value, content))
    }

    pub fn max_hp(&self, content: &Content) -> u16 {
        let of_species = content.species_of(&self.species).stats.health.at(self.level);
        self.shifted(Stat::Health, of_species, content)
    }

    pub fn hp(&self, content: &Content) -> u16 {
        self.max_hp(content).saturating_sub(self.wounds)
    }

    pub fn innate(&self, content: &Content) -> Option<Trait> {
        self.individual.other_trait.or(content.species_of(&self.species).innate)
    }

    pub fn temperament<'a>(&self, content: &'a Content) -> Option<&'a Temperament> {
        content.temperament_of(self.individual.temperament.as_ref()?)
    }

    /// What the monster's charm does.
    pub fn charm_effect(&self, content: &Content) -> Option<Charm> {
        content.item_of(self.charm.as_ref()?)?.effect.charm()
    }

    /// The four moves that the monster fights with. If a change of content has taken away one of
    /// the chosen moves, they are the species' first four.
    pub fn moves<'a>(&'a self, content: &'a Content) -> &'a [Key; 4] {
        let is_known = |key| self.learnset(content).any(|known| known == key);
        match &self.chosen_moves {
            Some(chosen) if chosen.iter().all(is_known) => chosen,
            _ => &content.species_of(&self.species).moves,
        }
    }

    /// All the moves that the monster can be given, each once, including those of its earlier forms.
    pub fn known_moves<'a>(&self, content: &'a Content) -> Vec<&'a Key> {
        let mut known = Vec::new();
        for key in self.learnset(content) {
            if !known.contains(&key) {
                known.push(key);
            }
        }
        known
    }

    /// The moves that the monster knows now, and did not know as `before`.
    pub fn moves_learned_since<'a>(&self, before: &Self, content: &'a Content) -> Vec<&'a Key> {
        let known_before = before.known_moves(content);
        let mut learned = self.known_moves(content);
        learned.retain(|key| !known_before.contains(key));
        learned
    }

    /// The known moves, some of them more than once.
    fn learnset<'a>(&self, content: &'a Content) -> impl Iterator<Item = &'a Key> + use<'a> {
        let level = self.level;
        content.forms_of(&self.species).flat_map(move |form| form.moves_known_at(level))
    }

    fn shifted(&self, stat: Stat, value: u16, content: &Content) -> u16 {
        let by_temperament = self.temperament(content).map_or(0, |own| own.shift_pct(stat));
        let by_charm = self.charm_effect(content).map_or(0, |charm| charm.stat_bonus_pct(stat));
        let pct =
            100 + i32::from(self.individual.potential_pct) + by_temperament + i32::from(by_charm);
        // Rounding to the nearest lets a small shift show in a small stat.
        ((i32::from(value) * pct + 50) / 100).clamp(1, u16::MAX.into()) as u16
    }

    pub(super) fn gain_xp(&mut self, xp: u32, rewards: &RewardTuning, content: &Content) {
        let bonus_pct = self.charm_effect(content).map_or(0, Charm::xp_bonus_pct);
        self.xp = self.xp.saturating_add(percent_of(xp, 100 + u32::from(bonus_pct)));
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
