//! What happens to a monster between turns: damage from its status, the effect of its trait, and
//! fainting.

use super::{Corner, Fight, Happening, Odds, StatShift};
use crate::taming::{Fighter, Rules, Status, Trait};

impl Fighter {
    /// Ends a guard, which lasts for one turn.
    pub(super) fn lower_guard(&mut self) {
        let has_guarded = std::mem::take(&mut self.modifiers.is_guarding);
        self.modifiers.has_just_guarded = has_guarded && self.innate != Some(Trait::Barked);
    }

    pub(super) fn note_health(&mut self) {
        self.modifiers.is_cornered = self.hp() <= self.stats.health / 2;
    }
}

impl Fight {
    pub(super) fn suffer_status(&mut self, corner: Corner, rules: Rules) {
        let combat = &rules.tuning.combat;
        let fighter = self.side_mut(corner).fighter_mut();
        let (status, hp_pct) = match fighter.status {
            Some(Status::Burn) => (Status::Burn, combat.burn_hp_pct),
            Some(Status::Poison) => (Status::Poison, combat.poison_hp_pct),
            Some(Status::Freeze) => (Status::Freeze, 0),
            Some(Status::Stun) | None => return,
        };
        if hp_pct > 0 {
            let damage = fighter.wound(fighter.share_of_health(hp_pct).max(1));
            let suffered = Happening::Suffered { status, damage, hp_left: fighter.hp() };
            self.record(corner, suffered, rules);
        }
        let survives = self.side(corner).fighter().can_fight();
        if survives && Odds::from_pct(combat.wear_off_pct).roll(&mut self.rng) {
            self.side_mut(corner).fighter_mut().status = None;
            self.record(corner, Happening::Recovered(status), rules);
        }
        self.faint_if_out_of_health(corner, rules);
    }

    /// Prepares a monster for the next turn. It is called before `self.turn` is increased.
    pub(super) fn prepare_for_next_turn(&mut self, corner: Corner, rules: Rules) {
        let traits = &rules.tuning.traits;
        let is_next_even = self.turn % 2 == 1;
        let fighter = self.side_mut(corner).fighter_mut();
        fighter.lower_guard();
        match fighter.innate.filter(|_| fighter.can_fight()) {
            Some(Trait::Tireless) => fighter.regain_energy(traits.tireless_energy),
            Some(Trait::Mending) => {
                let health = fighter.share_of_health(traits.mending_hp_pct).max(1);
                self.heal(corner, health, rules);
            }
            Some(Trait::Tidal) if fighter.status.is_none() => {
                let health = fighter.share_of_health(traits.tidal_hp_pct);
                self.heal(corner, health, rules);
            }
            Some(Trait::Barked) if is_next_even => {
                fighter.modifiers.is_guarding = true;
                self.record(corner, Happening::Showed(Trait::Barked), rules);
            }
            Some(Trait::Wrathful) if !is_next_even => {
                self.shift(corner, StatShift { is_attack: true, is_up: true }, rules);
            }
            _ => {}
        }
        self.side_mut(corner).fighter_mut().note_health();
    }

    pub(super) fn faint_if_out_of_health(&mut self, corner: Corner, rules: Rules) {
        let fighter = self.side_mut(corner).fighter_mut();
        if fighter.can_fight() {
            return;
        }
        fighter.status = None;
        if fighter.innate == Some(Trait::Undying)
            && !std::mem::replace(&mut fighter.modifiers.has_held_on, true)
        {
            let health = fighter.share_of_health(rules.tuning.traits.undying_hp_pct).max(1);
            self.record(corner, Happening::Showed(Trait::Undying), rules);
            self.heal(corner, health, rules);
            return;
        }
        self.record(corner, Happening::Fainted, rules);
        if self.expedition(corner).is_none() {
            self.reward_win(rules);
        }
        self.replace_fallen(corner, rules);
    }
}
