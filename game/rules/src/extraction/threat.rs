//! How dangerous a monster or a rival is to a team. The HUD colours its level by this.

use crate::taming::{Fighter, mean_level};

const GUARDIAN_LEVELS: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    Fair,
    Hard,
    Deadly,
}

impl Threat {
    pub fn of(level: u8, team: &[Fighter]) -> Self {
        match level.saturating_sub(mean_level(team)) {
            0..=3 => Self::Fair,
            4..=7 => Self::Hard,
            _ => Self::Deadly,
        }
    }

    /// The threat of a guardian, which counts as several levels stronger than it is.
    pub fn of_guardian(level: u8, team: &[Fighter]) -> Self {
        Self::of(level.saturating_add(GUARDIAN_LEVELS), team)
    }
}
