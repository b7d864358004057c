//! A monster's temporary state in a fight, other than its health, energy and status.

use serde::{Deserialize, Serialize};

use super::{CombatTuning, Element, MoveEffect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoveChoice {
    /// One of the species' four moves, by index.
    Known(u8),
    /// The free, weak move of a monster that can afford no other.
    LastResort,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CombatModifiers {
    pub attack_stages: i8,
    pub defence_stages: i8,
    /// The charged move that the monster is winding up, which lands on the next turn.
    pub winding_up: Option<MoveChoice>,
    pub is_guarding: bool,
    /// The monster guarded in the last turn, and so cannot guard in this one.
    pub has_just_guarded: bool,
    /// The monster began the turn at half health or less.
    pub is_cornered: bool,
    /// The monster has already survived a fatal hit in this fight, by Stubborn or Undying.
    pub has_held_on: bool,
    pub has_healed: bool,
    /// A guard has blocked one of the monster's hits, so the built-in chooser no longer picks
    /// charged moves for it.
    pub is_wary: bool,
    /// The element that a Shifting monster resists, which is that of the last move to hit it.
    pub resists: Option<Element>,
}

/// A change of attack or defence by one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatShift {
    pub is_attack: bool,
    /// A monster raises its own stats, and lowers its foe's.
    pub is_up: bool,
}

impl StatShift {
    pub fn of(effect: MoveEffect) -> Option<Self> {
        let (is_attack, is_up) = match effect {
            MoveEffect::Rally => (true, true),
            MoveEffect::Harden => (false, true),
            MoveEffect::Weaken => (true, false),
            MoveEffect::Expose => (false, false),
            _ => return None,
        };
        Some(Self { is_attack, is_up })
    }

    pub fn stat(self) -> &'static str {
        if self.is_attack { "attack" } else { "defence" }
    }
}

impl CombatModifiers {
    /// Applies a stat change, and returns false if the stat is already at its limit.
    pub fn shift(&mut self, shift: StatShift, max_stages: u8) -> bool {
        let stages =
            if shift.is_attack { &mut self.attack_stages } else { &mut self.defence_stages };
        let shifted = stages.saturating_add(if shift.is_up { 1 } else { -1 });
        let has_room = shifted.unsigned_abs() <= max_stages;
        *stages = if has_room { shifted } else { *stages };
        has_room
    }

    pub(super) fn attack(&self, stat: u16, combat: &CombatTuning) -> u128 {
        let pct =
            if self.attack_stages < 0 { combat.attack_fall_pct } else { combat.attack_raise_pct };
        staged(stat, self.attack_stages, pct)
    }

    pub(super) fn defence(&self, stat: u16, combat: &CombatTuning) -> u128 {
        staged(stat, self.defence_stages, combat.defence_stage_pct)
    }

    /// The modifiers that remain when the monster is swapped out.
    pub(super) fn benched(self) -> Self {
        Self { has_held_on: self.has_held_on, has_healed: self.has_healed, ..Self::default() }
    }
}

fn staged(stat: u16, stages: i8, stage_pct: u16) -> u128 {
    let stat = u128::from(stat);
    let pct = 100 + u128::from(stage_pct) * u128::from(stages.unsigned_abs());
    if stages < 0 { (stat * 100 / pct).max(1) } else { stat * pct / 100 }
}
