//! Monsters and their tamers: content, fights, what a run gains or loses, and the camp.

pub mod balance;
mod camp;
mod camp_refusal;
mod combat_modifiers;
mod content;
mod expedition;
mod feats;
mod fight;
mod fighter;
pub mod foresight;
mod history;
mod impossible_value;
mod individual;
mod journal;
mod monster;
mod name;
mod outfit;
pub mod outfitting;
mod profile;
mod run_end;
mod run_report;
mod stash;
#[cfg(test)]
pub(crate) mod tests;

pub use crate::tuning::{
    CampTuning, CatchTuning, CombatTuning, GrowthTuning, RewardTuning, TamingTuning, TraitTuning,
};
pub use camp::{CampAction, VaultOrder};
pub use camp_refusal::CampRefusal;
pub use combat_modifiers::{CombatModifiers, MoveChoice, StatShift};
pub use content::*;
pub use expedition::{CarriedChain, ContractProgress, Expedition, Find, ItemRefusal, RunOutcome};
pub use feats::Feats;
pub use fight::*;
pub use fighter::{Fighter, health_pct, mean_level};
pub use history::{History, Origin};
pub use impossible_value::ImpossibleValue;
pub use individual::Individual;
pub use journal::{ContractRecord, Journal};
pub use monster::{Monster, MonsterId};
pub use name::{Likeness, Name, NameError, disturbs_text};
pub use outfit::Outfit;
pub use profile::{
    Chain, ChainId, CharacterSummary, Familiarity, Profile, Purse, Readiness, Shelter, Upgrade,
    Upgrades,
};
pub use run_end::end_run;
pub use run_report::{Achievements, Growth, RunEnd, RunReport};
pub use stash::Stash;

use crate::Tuning;

/// The numbers and the content that a rule is applied under.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub tuning: &'a TamingTuning,
    pub content: &'a Content,
}

impl<'a> Rules<'a> {
    pub fn new(tuning: &'a Tuning, content: &'a Content) -> Self {
        Self { tuning: &tuning.taming, content }
    }
}

/// `pct` percent of `amount`, rounded down.
fn percent_of(amount: u32, pct: u32) -> u32 {
    u32::try_from(u64::from(amount) * u64::from(pct) / 100).unwrap_or(u32::MAX)
}
