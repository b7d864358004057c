//! What a fight has done to a monster, other than to its health, energy and status.

use serde::{Deserialize, Serialize};

use super::{CombatTuning, MoveEffect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoveChoice {
    /// One of the species' four, from 0.
    Known(u8),
    /// The free, weak move of a monster that can afford no other.
    LastResort,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footing {
    pub attack_stages: i8,
    pub defence_stages: i8,
    /// It lands on the next turn.
    pub winding_up: Option<MoveChoice>,
    pub is_guarding: bool,
    /// A guard cannot follow a guard.
    pub has_just_guarded: bool,
    /// It began the turn under half health.
    pub is_cornered: bool,
    /// It has already cheated a felling blow in this fight.
    pub has_held_on: bool,
    pub has_healed: bool,
    /// A guard has met one of its blows, so it sees no sense in winding up.
    pub is_wary: bool,
}

/// One stage up or down.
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

impl Footing {
    /// Says whether there was room for it.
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

    /// What is left of it when the monster is called back.
    pub(super) fn benched(self) -> Self {
        Self { has_held_on: self.has_held_on, has_healed: self.has_healed, ..Self::default() }
    }
}

fn staged(stat: u16, stages: i8, stage_pct: u16) -> u128 {
    let stat = u128::from(stat);
    let pct = 100 + u128::from(stage_pct) * u128::from(stages.unsigned_abs());
    if stages < 0 { (stat * 100 / pct).max(1) } else { stat * pct / 100 }
}
