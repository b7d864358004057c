//! How far a run has come with its contracts and badges.

use serde::{Deserialize, Serialize};

use super::Expedition;
use crate::taming::{Content, Goal, Guardian, Key, Rules, Species};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractProgress {
    pub contract: Key,
    /// This is at most `needed`.
    pub done: u8,
    pub needed: u8,
}

impl ContractProgress {
    /// Whether the contract will pay if the player gets out with what they carry now.
    pub fn is_met(&self) -> bool {
        self.done >= self.needed
    }
}

impl Expedition {
    pub(crate) fn note_guardian_beaten(&mut self, guardian: &Guardian, level: u8) {
        self.feats.guardians_beaten.insert(guardian.key.clone());
        self.feats.best_guardian_level = self.feats.best_guardian_level.max(level);
        for fighter in &mut self.team {
            fighter.monster.history.guardians_beaten.insert(guardian.key.clone());
        }
    }

    /// Whether beating this guardian would still bring the player a badge in this run.
    pub(crate) fn wants_badge_of(&self, guardian: &Guardian, content: &Content) -> bool {
        !self.journal.badges.contains(&guardian.key)
            && !self.feats.guardians_beaten.contains(&guardian.key)
            && (!guardian.is_last || self.journal.has_every_badge(content))
    }

    pub fn contract_progress(&self, rules: Rules) -> Vec<ContractProgress> {
        let contracts = self.contracts.iter().filter_map(|key| rules.content.contract_of(key));
        Vec::from_iter(contracts.map(|contract| ContractProgress {
            contract: contract.key.clone(),
            done: self.progress(&contract.goal, rules).min(contract.goal.needed()),
            needed: contract.goal.needed(),
        }))
    }

    fn progress(&self, goal: &Goal, rules: Rules) -> u8 {
        let catches = |is_wanted: &dyn Fn(&Species) -> bool| {
            let species = self.catches().map(|monster| rules.content.species_of(&monster.species));
            species.filter(|species| is_wanted(species)).count().min(u8::MAX.into()) as u8
        };
        let feats = &self.feats;
        match goal {
            Goal::Catch { .. } => catches(&|_| true),
            Goal::CatchSpecies { species } => catches(&|caught| caught.key == *species),
            Goal::CatchElement { element, .. } => catches(&|caught| caught.element == *element),
            Goal::CatchRarity { rarity } => catches(&|caught| caught.rarity >= *rarity),
            Goal::ReachDepth { .. } => feats.deepest_pct,
            Goal::WinFights { .. } => feats.fights_won,
            Goal::WinWithoutSwap { level } => {
                (feats.best_level_without_swap >= (*level).max(1)).into()
            }
            Goal::BeatGuardian { level } => (feats.best_guardian_level >= (*level).max(1)).into(),
            Goal::WinDuels { .. } => feats.duels_won,
            Goal::OpenChests { .. } => feats.chests_opened,
            Goal::VisitLandmarks { .. } => feats.landmarks_visited,
            Goal::Stay { .. } => feats.stayed_round_pct,
        }
    }
}
