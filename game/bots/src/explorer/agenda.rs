//! What a bot wants from the rest of its run, given its team, its contracts and its bestiary.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use gloam_rules::Tuning;
use gloam_rules::extraction::{Depth, Inventory};
use gloam_rules::taming::{
    Content, Familiarity, Goal, Key, Monster, Profile, Species, health_pct, mean_level,
};

use super::Personality;

/// A bot that delves passes by a monster below this share of its team's level.
const BENEATH_NOTICE_PCT: u16 = 55;
/// A bot challenges a guardian only with this share of its team's health.
const CHALLENGE_HEALTH_PCT: u8 = 75;
/// For a contract, a bot goes this much deeper than suits its team.
const CONTRACT_DARING_PCT: i32 = 15;
/// Progress in depth counts in steps, so a bot aims this far beyond what a contract asks.
const CONTRACT_MARGIN_PCT: i32 = 6;

/// A bot works this out only when its inventory changes, and reads it in every tick.
pub(super) struct Agenda {
    pub team_health_pct: u8,
    pub team_level: u8,
    pub hunted_levels: RangeInclusive<u8>,
    /// The species that a contract asks for, or that the character has never owned.
    pub wanted_species: BTreeSet<Key>,
    /// The depth at which the bot wants to hunt.
    pub depth_pct: i32,
    /// A contract needs the bot in the cave until this share of the round has passed.
    pub stay_round_pct: u8,
    /// Whether a contract needs landmarks, so that shallow ones are worth the walk.
    pub wants_landmarks: bool,
    /// Whether the bot has won a badge, which it keeps only if it gets out.
    pub carries_badge: bool,
    unowned_species: BTreeSet<Key>,
}

impl Default for Agenda {
    fn default() -> Self {
        Self {
            team_health_pct: health_pct(&[]),
            team_level: mean_level(&[]),
            hunted_levels: 0..=0,
            wanted_species: BTreeSet::new(),
            depth_pct: 0,
            stay_round_pct: 0,
            wants_landmarks: false,
            carries_badge: false,
            unowned_species: BTreeSet::new(),
        }
    }
}

impl Agenda {
    pub fn recall_bestiary(&mut self, profile: &Profile, content: &Content) {
        let is_unowned = |key: &&Key| profile.bestiary.get(*key) != Some(&Familiarity::Caught);
        let keys = content.species.iter().map(|species| &species.key);
        self.unowned_species = keys.filter(is_unowned).cloned().collect();
    }

    pub fn update(
        &mut self,
        inventory: &Inventory,
        personality: &Personality,
        tuning: &Tuning,
        content: &Content,
    ) {
        self.team_health_pct = health_pct(&inventory.team);
        self.team_level = mean_level(&inventory.team);
        self.carries_badge = !inventory.badges.is_empty();
        let highest = self.team_level.saturating_add_signed(personality.max_level_gap).max(1);
        let strongest_found = self.team_level.min(tuning.wild.middle_highest_level);
        let lowest = (u16::from(strongest_found) * BENEATH_NOTICE_PCT / 100) as u8;
        self.hunted_levels =
            if personality.delves { lowest.min(highest - 1)..=highest } else { 0..=highest };
        let suitable_pct = deepest_pct_for(highest, tuning);
        self.depth_pct = suitable_pct;

        self.wanted_species.clone_from(&self.unowned_species);
        for catch in &inventory.satchel {
            self.wanted_species.remove(&catch.species);
        }
        self.stay_round_pct = 0;
        self.wants_landmarks = false;
        let unmet = inventory.contracts.iter().filter(|progress| !progress.is_met());
        for contract in unmet.filter_map(|progress| content.contract_of(&progress.contract)) {
            match contract.goal {
                Goal::ReachDepth { depth_pct } => {
                    let asked_pct = i32::from(depth_pct) + CONTRACT_MARGIN_PCT;
                    if asked_pct <= suitable_pct + CONTRACT_DARING_PCT {
                        self.depth_pct = self.depth_pct.max(asked_pct.min(100));
                    }
                }
                Goal::Stay { round_pct } => {
                    self.stay_round_pct = self.stay_round_pct.max(round_pct)
                }
                Goal::VisitLandmarks { .. } => self.wants_landmarks = true,
                Goal::WinFights { .. } | Goal::Catch { .. } => self.hunted_levels = 0..=highest,
                ref goal => {
                    let asked = content.species.iter().filter(|species| asks_for(goal, species));
                    self.wanted_species.extend(asked.map(|species| species.key.clone()));
                }
            }
        }
    }

    pub fn may_challenge_guardian(&self) -> bool {
        self.team_health_pct >= CHALLENGE_HEALTH_PCT
    }

    /// Whether a catch is of a new species, or counts toward a contract.
    pub fn prizes(&self, catch: &Monster, inventory: &Inventory, content: &Content) -> bool {
        let species = content.species_of(&catch.species);
        let keys = inventory.contracts.iter().map(|progress| &progress.contract);
        let mut contracts = keys.filter_map(|key| content.contract_of(key));
        self.unowned_species.contains(&catch.species)
            || contracts.any(|contract| asks_for(&contract.goal, species))
    }
}

/// The greatest depth at which no wild monster is above this level.
fn deepest_pct_for(level: u8, tuning: &Tuning) -> i32 {
    let suits = |&depth_pct: &i32| *Depth::levels(depth_pct, &tuning.wild).end() <= level;
    (0..=100).step_by(5).take_while(suits).last().unwrap_or(0)
}

fn asks_for(goal: &Goal, species: &Species) -> bool {
    match goal {
        Goal::CatchSpecies { species: asked } => species.key == *asked,
        Goal::CatchElement { element, .. } => species.element == *element,
        Goal::CatchRarity { rarity } => species.rarity >= *rarity,
        _ => false,
    }
}
