//! Estimates the worth of a move, in hundredths of a point of damage.

use super::{Corner, Fight, StatShift, odds};
use crate::taming::{Fighter, Move, MoveEffect, Rules};

/// A status is valued at this share of its victim's full health.
const STATUS_WORTH_PCT: u32 = 15;
const ENERGY_WORTH: u32 = 20;
/// Healing wins no fight by itself, so a point of health is worth less than a point of damage.
const HEALTH_WORTH: u32 = 70;
const MOST_TURNS_FORESEEN: u32 = 4;

/// The two monsters that face each other.
#[derive(Clone, Copy)]
pub(super) struct Matchup<'a> {
    pub own: &'a Fighter,
    pub foe: &'a Fighter,
    /// Whether a quick move would change who acts first.
    could_overtake: bool,
    rules: Rules<'a>,
}

impl<'a> Matchup<'a> {
    pub fn new(fight: &'a Fight, corner: Corner, rules: Rules<'a>) -> Self {
        let foe = fight.foe_of(corner);
        Self {
            own: fight.side(corner).fighter(),
            foe: fight.side(foe).fighter(),
            could_overtake: fight.turn > 1 && fight.acts_before(foe, corner),
            rules,
        }
    }

    pub fn worth(&self, used: &Move) -> u32 {
        let Self { own, foe, rules, .. } = *self;
        let combat = &self.rules.tuning.combat;
        let damage = odds::damage(used, own, foe, false, rules).min(foe.hp());
        let fells = damage == foe.hp();
        let wounds = u32::from(own.stats.health - own.hp());
        let afflicts = used.inflicts.filter(|_| foe.takes_status() && !fells);
        let afflicts_pct = afflicts.map_or(0, |affliction| u32::from(affliction.chance_pct));
        let blow = u32::from(damage) * 100
            + u32::from(foe.stats.health) * STATUS_WORTH_PCT * afflicts_pct / 100;
        let on_a_hit = match used.effect {
            Some(MoveEffect::Guard) => self.wound_up_damage() * u32::from(combat.guard_blocks_pct),
            Some(MoveEffect::Heal) => {
                wounds.min(own.share_of_health(combat.heal_hp_pct).into()) * HEALTH_WORTH
            }
            Some(MoveEffect::Drain) => {
                let drained = u32::from(damage) * u32::from(combat.drain_pct) / 100;
                blow + wounds.min(drained) * HEALTH_WORTH
            }
            Some(MoveEffect::Quick) if fells && self.could_overtake => {
                blow + best_instant_damage(foe, own, rules) * 100
            }
            Some(MoveEffect::Charge) if own.modifiers.winding_up.is_none() => {
                let lives_to_land_it =
                    u32::from(own.hp()) > 2 * best_instant_damage(foe, own, rules);
                blow / 2 * u32::from(lives_to_land_it && !own.modifiers.is_wary)
            }
            Some(effect) if let Some(shift) = StatShift::of(effect) => {
                blow + self.gain_by(shift) * u32::from(!fells)
            }
            _ => blow,
        };
        let expected = on_a_hit * u32::from(used.hit_pct(own.innate)) / 100;
        // A move that makes the foe faint always has some worth, whatever its energy costs.
        let least = u32::from(fells && used.effect != Some(MoveEffect::Charge));
        expected.saturating_sub(u32::from(used.energy) * ENERGY_WORTH).max(least)
    }

    /// The damage of the move that the foe is winding up, or 0 if there is none.
    fn wound_up_damage(&self) -> u32 {
        let wound_up = self.foe.modifiers.winding_up;
        let used =
            wound_up.and_then(|choice| self.foe.usable_move(choice, self.rules.content).ok());
        used.map_or(0, |used| odds::damage(used, self.foe, self.own, false, self.rules).into())
    }

    /// The worth of a stat change, summed over the turns that both monsters are likely to last
    /// after this one.
    fn gain_by(&self, shift: StatShift) -> u32 {
        let blows = |own: &Fighter, foe: &Fighter| {
            [best_instant_damage(own, foe, self.rules), best_instant_damage(foe, own, self.rules)]
        };
        let [dealt, taken] = blows(self.own, self.foe);
        let turns = (u32::from(self.foe.hp()) / dealt).min(u32::from(self.own.hp()) / taken);
        let mut own = self.own.clone();
        let mut foe = self.foe.clone();
        let shifted = if shift.is_up { &mut own } else { &mut foe };
        shifted.modifiers.shift(shift, self.rules.tuning.combat.max_stages);
        let [now_dealt, now_taken] = blows(&own, &foe);
        let gain = now_dealt.saturating_sub(dealt) + taken.saturating_sub(now_taken);
        gain * turns.saturating_sub(1).min(MOST_TURNS_FORESEEN) * 100
    }
}

impl Fighter {
    /// The worth of any move in this monster's hands against a foe, outside a fight. It is 0 if the
    /// monster could not use the move.
    pub(in crate::taming) fn worth_against(&self, foe: &Self, used: &Move, rules: Rules) -> u32 {
        let could_overtake = foe.stats.speed > self.stats.speed;
        let matchup = Matchup { own: self, foe, could_overtake, rules };
        if self.energy < used.energy.into() { 0 } else { matchup.worth(used) }
    }

    /// The mean damage of this monster's best move that lands in one turn, with critical hits, in
    /// hundredths of a point.
    pub(in crate::taming) fn mean_blow(&self, foe: &Self, rules: Rules) -> u32 {
        let combat = &rules.tuning.combat;
        let critical = u32::from(odds::critical(self.stats.luck, combat).0);
        let extra_pct = u32::from(combat.critical_damage_pct - 100) * critical / 10_000;
        best_instant_damage(self, foe, rules) * (100 + extra_pct)
    }
}

/// The damage of the attacker's best move that lands in one turn. It is at least 1.
fn best_instant_damage(attacker: &Fighter, target: &Fighter, rules: Rules) -> u32 {
    let moves = attacker.moves(rules.content).into_iter();
    let prompt = moves.filter(|(_, known)| known.effect != Some(MoveEffect::Charge));
    let blows = prompt.map(|(_, known)| odds::damage(known, attacker, target, false, rules));
    blows.fold(1, u16::max).into()
}
