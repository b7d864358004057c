//! Carries out one move.

use super::{Blow, Corner, Fight, Happening, Odds, RolledAttack, StatShift, odds};
use crate::taming::{Move, MoveEffect, Rules, Status, Trait, percent_of};

impl Fight {
    pub(super) fn attack(&mut self, corner: Corner, strike: &RolledAttack, rules: Rules) {
        let was_wound_up =
            self.side_mut(corner).fighter_mut().modifiers.winding_up.take().is_some();
        if let Some(status) = self.status_that_skips_turn(corner, rules) {
            self.record(corner, Happening::LostTurn(status), rules);
            return;
        }
        let used = &strike.used;
        let combat = &rules.tuning.combat;
        let name = used.name.clone();
        let element = used.element;
        let effect = used.effect;
        let user = self.side_mut(corner).fighter_mut();
        if !was_wound_up {
            user.energy = user.energy.saturating_sub(used.energy.into());
        }
        if effect == Some(MoveEffect::Charge) && !was_wound_up {
            user.modifiers.winding_up = Some(strike.choice);
            self.record(corner, Happening::WindsUp { name, element }, rules);
            return;
        }
        self.record(corner, Happening::Used { name, element, effect }, rules);
        if !strike.hits {
            self.record(corner, Happening::Missed, rules);
            return;
        }

        let foe = self.foe_of(corner);
        let dealt = if used.strikes() { self.apply_hit(corner, strike, rules) } else { 0 };
        let user = self.side_mut(corner).fighter_mut();
        match effect {
            Some(MoveEffect::Guard) => {
                user.modifiers.is_guarding = true;
                user.regain_energy(combat.guard_energy);
            }
            Some(MoveEffect::Heal) => {
                user.modifiers.has_healed = true;
                let health = user.share_of_health(combat.heal_hp_pct);
                self.heal(corner, health, rules);
            }
            Some(MoveEffect::Drain) => self.heal(corner, share(dealt, combat.drain_pct), rules),
            _ => {}
        }
        if let Some(shift) = effect.and_then(StatShift::of) {
            self.shift(if shift.is_up { corner } else { foe }, shift, rules);
        }
        if used.strikes() {
            self.apply_on_hit_traits(corner, used, dealt, rules);
            self.faint_if_out_of_health(foe, rules);
        }
    }

    /// Applies a hit, and returns the built-in damage. Drain and returned damage use that value, so
    /// no ruling can change who is left standing.
    fn apply_hit(&mut self, corner: Corner, strike: &RolledAttack, rules: Rules) -> u16 {
        let foe = self.foe_of(corner);
        let attacker = self.side(corner).fighter();
        let target = self.side(foe).fighter();
        let damage = odds::damage(&strike.used, attacker, target, strike.critical, rules);
        let built_in = damage.min(target.hp());
        let blow = strike.ruled.unwrap_or(Blow { damage, inflicts: strike.inflicts });
        if target.modifiers.is_guarding {
            self.side_mut(corner).fighter_mut().modifiers.is_wary = true;
            self.record(foe, Happening::Blocked, rules);
        }

        let target = self.side_mut(foe).fighter_mut();
        let holds_on = target.innate == Some(Trait::Stubborn)
            && blow.damage >= target.hp()
            && !std::mem::replace(&mut target.modifiers.has_held_on, true);
        let hit = Happening::Hit {
            damage: target.wound(if holds_on {
                target.hp().saturating_sub(1)
            } else {
                blow.damage
            }),
            hp_left: target.hp(),
            critical: strike.critical,
            element_pct: odds::element_pct(&strike.used, target, rules),
        };
        let inflicted = blow.inflicts.filter(|_| target.can_fight() && target.takes_status());
        target.status = target.status.or(inflicted);
        self.record(foe, hit, rules);
        if holds_on {
            self.record(foe, Happening::Showed(Trait::Stubborn), rules);
        }
        if let Some(status) = inflicted {
            self.record(foe, Happening::Afflicted(status), rules);
        }
        built_in
    }

    /// Applies the traits that react to a hit: the attacker's Sapping, and the target's Shifting,
    /// Thorny or Mirrored. They never make a monster faint.
    fn apply_on_hit_traits(&mut self, corner: Corner, used: &Move, dealt: u16, rules: Rules) {
        let foe = self.foe_of(corner);
        let traits = &rules.tuning.traits;
        if self.side(corner).fighter().innate == Some(Trait::Sapping) {
            let target = self.side_mut(foe).fighter_mut();
            target.energy = target.energy.saturating_sub(traits.sapping_energy);
            self.record(corner, Happening::Showed(Trait::Sapping), rules);
        }
        let target = self.side_mut(foe).fighter_mut();
        let Some(innate) = target.innate else { return };
        let shifts = innate == Trait::Shifting && target.can_fight();
        if shifts && target.modifiers.resists.replace(used.element) != Some(used.element) {
            self.record(foe, Happening::Showed(Trait::Shifting), rules);
        }
        let Some(returned_pct) = innate.returned_damage_pct(used.kind, traits) else { return };
        let attacker = self.side_mut(corner).fighter_mut();
        let damage = attacker.wound(share(dealt, returned_pct).min(attacker.hp() - 1));
        let hp_left = attacker.hp();
        if damage > 0 {
            self.record(corner, Happening::Stung { by: innate, damage, hp_left }, rules);
        }
    }

    pub(super) fn heal(&mut self, corner: Corner, health: u16, rules: Rules) {
        let fighter = self.side_mut(corner).fighter_mut();
        let health = fighter.mend(health);
        let hp_left = fighter.hp();
        if health > 0 {
            self.record(corner, Happening::Healed { health, hp_left }, rules);
        }
    }

    pub(super) fn shift(&mut self, corner: Corner, shift: StatShift, rules: Rules) {
        let fighter = self.side_mut(corner).fighter_mut();
        if fighter.can_fight() && fighter.modifiers.shift(shift, rules.tuning.combat.max_stages) {
            self.record(corner, Happening::Shifted(shift), rules);
        }
    }

    /// The status that costs this monster its attack, if one does.
    fn status_that_skips_turn(&mut self, corner: Corner, rules: Rules) -> Option<Status> {
        let frozen_fast = Odds::from_pct(rules.tuning.combat.freeze_loses_turn_pct);
        match self.side(corner).fighter().status? {
            Status::Stun => self.side_mut(corner).fighter_mut().status.take(),
            Status::Freeze => frozen_fast.roll(&mut self.rng).then_some(Status::Freeze),
            Status::Burn | Status::Poison => None,
        }
    }
}

fn share(damage: u16, pct: u16) -> u16 {
    percent_of(damage.into(), pct.into()) as u16
}
