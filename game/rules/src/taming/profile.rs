//! All that a character owns.

use std::collections::BTreeMap;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    CampRefusal, CampTuning, ChainKind, Content, Cosmetic, Individual, Journal, Key, Milestone,
    Monster, MonsterId, Name, Origin, Outfit, Reward, Rules, Species, Stash, Unlock,
};
use crate::SeededRng;
use crate::units::in_metres;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// The team, in fighting order.
    pub team: Vec<Monster>,
    /// The stored monsters, in the order in which they replace a lost team.
    pub vault: Vec<Monster>,
    pub chains: Vec<Chain>,
    /// The items that go into the cave, one in each slot.
    pub bag: Vec<Key>,
    pub stash: Stash,
    pub purse: Purse,
    pub upgrades: Upgrades,
    /// How well each species is known. A species that is absent has never been met.
    pub bestiary: BTreeMap<Key, Familiarity>,
    pub journal: Journal,
    pub outfit: Outfit,
    /// The newest id given to a monster or chain. No id is ever given twice.
    pub last_id: u32,
}

/// One line of a player's list of characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterSummary {
    pub name: Name,
    pub team: Vec<Monster>,
    pub purse: Purse,
}

/// An id that is unique among all that a character has ever owned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChainId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chain {
    pub id: ChainId,
    pub kind: Key,
    pub charges: u8,
}

impl Chain {
    pub fn new(id: ChainId, kind: &ChainKind) -> Self {
        Self { id, kind: kind.key.clone(), charges: kind.charges }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Purse {
    pub gold: u32,
    pub essence: u32,
}

impl Purse {
    pub fn plus(self, other: Self) -> Self {
        Self {
            gold: self.gold.saturating_add(other.gold),
            essence: self.essence.saturating_add(other.essence),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upgrade {
    Gold,
    Essence,
    /// Hidden monsters are sensed from farther away.
    Sense,
}

impl Upgrade {
    pub const ALL: [Self; 3] = [Self::Gold, Self::Essence, Self::Sense];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gold => "Prospector's Eye",
            Self::Essence => "Essence Flask",
            Self::Sense => "Keen Lantern",
        }
    }

    /// What the upgrade does at a level.
    pub fn effect(self, level: u8, camp: &CampTuning) -> String {
        let amount = camp.upgrade_amount(self, level);
        match self {
            Self::Gold => format!("{amount}% more gold from each run"),
            Self::Essence => format!("{amount}% more essence from each run"),
            Self::Sense => {
                format!("Hidden monsters show {} m before they lunge", in_metres(amount))
            }
        }
    }
}

/// The level of each upgrade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrades {
    pub gold: u8,
    pub essence: u8,
    pub sense: u8,
}

impl Upgrades {
    pub fn level(mut self, upgrade: Upgrade) -> u8 {
        *self.level_mut(upgrade)
    }

    pub(super) fn level_mut(&mut self, upgrade: Upgrade) -> &mut u8 {
        match upgrade {
            Upgrade::Gold => &mut self.gold,
            Upgrade::Essence => &mut self.essence,
            Upgrade::Sense => &mut self.sense,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Familiarity {
    Seen,
    Caught,
}

/// The two places where a tamed monster can be. A catch that is bound for the vault rides in the
/// satchel until the run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shelter {
    Team,
    Vault,
}

/// The state of a team that may queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Fit,
    /// The team can fight but has wounds, so the player should be warned.
    Hurt,
}

impl Profile {
    /// A new character: a team of starters, a basic chain and an empty purse.
    pub fn new(rules: Rules, rng: &mut SeededRng) -> Self {
        let mut profile = Self::default();
        profile.journal.may_choose_first = true;
        profile.fill_team_with_starters(rules, rng);
        profile.give_chain_if_none(rules);
        profile
    }

    /// Sets every monster of the team to a level, so that a bot can be a match for the people in
    /// its room.
    pub fn at_level(mut self, level: u8) -> Self {
        self.team.iter_mut().for_each(|monster| monster.level = level);
        self
    }

    /// The mean level of the team, rounded down.
    pub fn team_level(&self) -> u8 {
        let total: usize = self.team.iter().map(|monster| usize::from(monster.level)).sum();
        total.checked_div(self.team.len()).unwrap_or(1) as u8
    }

    /// All monsters: first the team, then the vault.
    pub fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.team.iter().chain(&self.vault)
    }

    pub fn readiness(&self, rules: Rules) -> Result<Readiness, CampRefusal> {
        if self.team.iter().all(|monster| monster.hp(rules.content) == 0) {
            return Err(CampRefusal::NoneCanFight);
        }
        let hurt = self.team.iter().any(|monster| monster.wounds > 0);
        Ok(if hurt { Readiness::Hurt } else { Readiness::Fit })
    }

    /// How many species the player has ever owned.
    pub fn species_owned(&self) -> usize {
        self.bestiary.values().filter(|known| **known == Familiarity::Caught).count()
    }

    /// The bestiary's rewards that the player has earned, and not yet claimed.
    pub fn unclaimed_milestones<'a>(
        &self,
        content: &'a Content,
    ) -> impl Iterator<Item = &'a Milestone> {
        let owned = self.species_owned();
        let earned = content.milestones.iter().filter(move |due| usize::from(due.species) <= owned);
        earned.filter(|due| !self.journal.milestones.contains(&due.key))
    }

    pub fn earned_cosmetics<'a>(&self, content: &'a Content) -> impl Iterator<Item = &'a Cosmetic> {
        content.cosmetics.iter().filter(|cosmetic| self.has_unlocked(cosmetic.unlock, content))
    }

    pub fn has_unlocked(&self, unlock: Unlock, content: &Content) -> bool {
        let journal = &self.journal;
        match unlock {
            Unlock::Free => true,
            Unlock::Badges(count) => u32::from(journal.badge_count(content)) >= count,
            Unlock::Species(count) => self.species_owned() >= count as usize,
            Unlock::Contracts(count) => journal.contracts_finished() >= count,
            Unlock::Matches(count) => journal.matches >= count,
            Unlock::MatchWins(count) => journal.match_wins >= count,
            Unlock::Ending => journal.has_reached_ending(content),
        }
    }

    pub(super) fn receive(&mut self, reward: &Reward) {
        self.purse = self.purse.plus(Purse { gold: reward.gold, essence: reward.essence });
        for item in &reward.items {
            self.stash.add(item.clone());
        }
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn record(&mut self, species: &Key, familiarity: Familiarity) {
        let known = self.bestiary.entry(species.clone()).or_insert(familiarity);
        *known = familiarity.max(*known);
    }

    /// Draws starters at random, repeating none until all have been drawn.
    pub(super) fn fill_team_with_starters(&mut self, rules: Rules, rng: &mut SeededRng) {
        let mut undrawn: Vec<&Species> = Vec::new();
        while rules.tuning.camp.has_room(Shelter::Team, self.team.len()) {
            if undrawn.is_empty() {
                undrawn.extend(rules.content.starters());
            }
            let species = undrawn.remove(rng.random_range(0..undrawn.len()));
            let id = MonsterId(self.new_id());
            let mut starter = Monster::new(id, species.key.clone(), 1);
            // A starter is never a prize, so that nobody loses on purpose to draw again.
            let temperament = Individual::roll(species, rules, rng).temperament;
            starter.individual = Individual { temperament, ..Individual::default() };
            starter.history.origin = Origin::Starter;
            self.team.push(starter);
            self.record(&species.key, Familiarity::Caught);
        }
    }

    /// Gives a basic chain to a character who has no chain, and returns it.
    pub(super) fn give_chain_if_none(&mut self, rules: Rules) -> Option<Chain> {
        if !self.chains.is_empty() {
            return None;
        }
        let chain = Chain::new(ChainId(self.new_id()), rules.content.basic_chain());
        self.chains.push(chain.clone());
        Some(chain)
    }
}

impl CampTuning {
    /// Whether the team or the vault can take one more monster. Every way of adding a monster
    /// checks this.
    pub fn has_room(&self, shelter: Shelter, occupants: usize) -> bool {
        match shelter {
            Shelter::Team => occupants < self.team_size.into(),
            Shelter::Vault => occupants < self.vault_size.into(),
        }
    }

    pub fn has_room_for_chain(&self, carried: usize) -> bool {
        carried < self.max_chains.into()
    }

    /// The price of the level after `level`, if there is one.
    pub fn upgrade_price_gold(&self, level: u8) -> Option<u32> {
        let price = u32::from(self.upgrade_gold_per_level) * (u32::from(level) + 1);
        (level < self.upgrade_levels).then_some(price)
    }

    /// What an upgrade adds at a level: a percentage, or pixels for [`Upgrade::Sense`].
    pub fn upgrade_amount(&self, upgrade: Upgrade, level: u8) -> u32 {
        let per_level = match upgrade {
            Upgrade::Gold => self.gold_pct_per_level,
            Upgrade::Essence => self.essence_pct_per_level,
            Upgrade::Sense => self.sense_px_per_level,
        };
        u32::from(per_level) * u32::from(level)
    }
}
