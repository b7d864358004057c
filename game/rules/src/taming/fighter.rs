//! A monster in the cave.

use serde::{Deserialize, Serialize};

use super::{CombatModifiers, Content, Monster, Stats, Status, Trait, percent_of};

/// A monster in the cave, with the state that does not outlast the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    pub monster: Monster,
    pub stats: Stats,
    pub energy: u16,
    pub status: Option<Status>,
    pub innate: Option<Trait>,
    pub modifiers: CombatModifiers,
}

impl Fighter {
    pub fn new(monster: Monster, content: &Content) -> Self {
        let stats = monster.stats(content);
        let innate = monster.innate(content);
        Self {
            monster,
            stats,
            energy: stats.energy,
            status: None,
            innate,
            modifiers: CombatModifiers::default(),
        }
    }

    pub fn hp(&self) -> u16 {
        self.stats.health.saturating_sub(self.monster.wounds)
    }

    pub fn can_fight(&self) -> bool {
        self.hp() > 0
    }

    /// Takes away health, and returns how much was really lost.
    pub(super) fn wound(&mut self, damage: u16) -> u16 {
        let lost = damage.min(self.hp());
        self.monster.wounds += lost;
        lost
    }

    /// Restores health, and returns how much was really regained.
    pub(super) fn mend(&mut self, health: u16) -> u16 {
        let wounds = self.monster.wounds.min(self.stats.health);
        self.monster.wounds = wounds.saturating_sub(health);
        wounds - self.monster.wounds
    }

    pub(super) fn share_of_health(&self, pct: u16) -> u16 {
        percent_of(self.stats.health.into(), pct.into()).min(u16::MAX.into()) as u16
    }

    pub(super) fn regain_energy(&mut self, energy: u16) {
        self.energy = self.energy.saturating_add(energy).min(self.stats.energy);
    }
}

/// The share of its health that a team has left, or 100 for an empty team.
pub fn health_pct(team: &[Fighter]) -> u8 {
    let left: u32 = team.iter().map(|fighter| u32::from(fighter.hp())).sum();
    let full: u32 = team.iter().map(|fighter| u32::from(fighter.stats.health)).sum();
    (left * 100).checked_div(full).unwrap_or(100) as u8
}

/// The mean level of a team, rounded down, or 1 for an empty team.
pub fn mean_level(team: &[Fighter]) -> u8 {
    let total: usize = team.iter().map(|fighter| usize::from(fighter.monster.level)).sum();
    total.checked_div(team.len()).unwrap_or(1) as u8
}
