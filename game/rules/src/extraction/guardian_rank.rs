//! How strong each guardian is, and how deep it lives.

use std::ops::RangeInclusive;

use crate::taming::Content;
use crate::tuning::Tuning;

const SHALLOWEST_PCT: i32 = 5;
const DEEPEST_PCT: i32 = 75;
const RING_WIDTH_PCT: i32 = 10;

/// A guardian's place in the order of the content, which is the same in every cave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardianRank {
    /// From 0 for the first guardian to 100 for the strongest before the last.
    Pct(i32),
    Last,
}

impl GuardianRank {
    /// The rank of the guardian with this index in the content.
    pub fn of(index: u8, content: &Content) -> Self {
        let guardians = &content.guardians;
        if guardians.get(usize::from(index)).is_some_and(|guardian| guardian.is_last) {
            return Self::Last;
        }
        let ranked_before = |end: usize| {
            guardians.iter().take(end).filter(|guardian| !guardian.is_last).count() as i32
        };
        let steps = (ranked_before(guardians.len()) - 1).max(1);
        Self::Pct((ranked_before(index.into()) * 100 / steps).min(100))
    }

    /// Whatever the tuning, no guardian is weaker than one before it, or above the highest level.
    pub fn level(self, tuning: &Tuning) -> u8 {
        let numbers = &tuning.landmark;
        let max_level = tuning.taming.rewards.max_level;
        let lowest = numbers.guardian_lowest_level.min(max_level);
        let highest = numbers.guardian_highest_level.clamp(lowest, max_level);
        let Self::Pct(pct) = self else {
            return numbers.last_guardian_level.clamp(highest, max_level);
        };
        let curve_pct = i32::from(numbers.guardian_curve_pct);
        let risen_millionths = pct * pct * curve_pct + pct * 100 * (100 - curve_pct);
        lowest + (i32::from(highest - lowest) * risen_millionths / 1_000_000) as u8
    }

    pub fn depths_pct(self) -> RangeInclusive<i32> {
        let Self::Pct(pct) = self else { return 100..=100 };
        let depth_pct = SHALLOWEST_PCT + pct * (DEEPEST_PCT - SHALLOWEST_PCT) / 100;
        depth_pct..=depth_pct + RING_WIDTH_PCT
    }
}
