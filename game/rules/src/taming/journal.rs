//! What a character has achieved, and the goals that follow from that.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Content, Contract, Guardian, Key, Rules};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal {
    /// Set from a character's creation until the player chooses a first monster, or ends a run
    /// without having chosen.
    pub may_choose_first: bool,
    pub runs: u32,
    /// The guardians that the player has beaten, in runs from which they got out.
    pub badges: BTreeSet<Key>,
    pub contracts: BTreeMap<Key, ContractRecord>,
    /// The bestiary's rewards that have been claimed.
    pub milestones: BTreeSet<Key>,
    /// Matches of Robot Destruction played to their end.
    pub matches: u32,
    pub match_wins: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractRecord {
    pub times_finished: u32,
    /// How often the player has passed the contract up for the next one.
    pub times_passed: u32,
}

impl Journal {
    /// How many of this content's guardians have given their badge.
    pub fn badge_count(&self, content: &Content) -> u8 {
        let earned = |guardian: &&Guardian| self.badges.contains(&guardian.key);
        content.guardians.iter().filter(earned).count() as u8
    }

    /// Whether the player has the badge of each guardian before the last, which wakes the last.
    pub fn has_every_badge(&self, content: &Content) -> bool {
        let guardians = &content.guardians;
        guardians.iter().all(|guardian| guardian.is_last || self.badges.contains(&guardian.key))
    }

    pub fn has_reached_ending(&self, content: &Content) -> bool {
        let guardians = &content.guardians;
        guardians.iter().any(|guardian| guardian.is_last && self.badges.contains(&guardian.key))
    }

    /// The weakest guardian whose badge the player lacks.
    pub fn next_guardian<'a>(&self, content: &'a Content) -> Option<&'a Guardian> {
        let unbeaten = |guardian: &&Guardian| !self.badges.contains(&guardian.key);
        content.guardians.iter().filter(unbeaten).min_by_key(|guardian| guardian.is_last)
    }

    /// The highest level of a monster that the player's badges let them catch.
    pub fn highest_catch_level(&self, rules: Rules) -> u8 {
        let catch = &rules.tuning.catch;
        let by_badges = catch.levels_per_badge.saturating_mul(self.badge_count(rules.content));
        catch.highest_level.saturating_add(by_badges)
    }

    pub fn contracts_finished(&self) -> u32 {
        self.contracts.values().fold(0, |sum, record| sum.saturating_add(record.times_finished))
    }

    /// The contracts in force for the next run. Those that the player's badges open take turns, in
    /// the order of the content, so the list never runs out. A first run has none, since there is
    /// enough else to learn.
    pub fn offered_contracts<'a>(&self, rules: Rules<'a>) -> Vec<&'a Contract> {
        if self.runs == 0 {
            return Vec::new();
        }
        let badges = self.badge_count(rules.content);
        let contracts = rules.content.contracts.iter();
        let mut open = Vec::from_iter(contracts.filter(|contract| contract.badges <= badges));
        open.sort_by_cached_key(|contract| {
            let record = self.contracts.get(&contract.key).copied().unwrap_or_default();
            record.times_finished.saturating_add(record.times_passed)
        });
        open.truncate(rules.tuning.growth.contracts_offered.into());
        open
    }

    /// Whether rivals still leave this player alone.
    pub fn is_newcomer(&self, rules: Rules) -> bool {
        self.runs < rules.tuning.growth.newcomer_runs.into()
    }

    pub fn count_match(&mut self, has_won: bool) {
        self.matches = self.matches.saturating_add(1);
        self.match_wins = self.match_wins.saturating_add(has_won.into());
    }
}
