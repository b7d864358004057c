//! The formulas of a fight: damage, and the chances of a critical hit, an escape and a catch.

use std::fmt;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::SeededRng;
use crate::taming::{
    CatchTuning, ChainKind, CombatTuning, Element, Fighter, Move, MoveKind, Rules, Special,
    TamingTuning, Trait, percent_of,
};

/// A chance, in hundredths of a percent. It prints as a percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Odds(pub u16);

impl Odds {
    pub const CERTAIN: Self = Self(10_000);

    pub fn from_pct(pct: impl Into<u32>) -> Self {
        Self(pct.into().min(100) as u16 * 100)
    }

    pub(super) fn roll(self, rng: &mut SeededRng) -> bool {
        rng.random_range(0..Self::CERTAIN.0) < self.0
    }
}

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = format!("{}.{:02}", self.0 / 100, self.0 % 100);
        write!(f, "{}%", decimal.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Element {
    /// The damage of a move of this element against a monster of another.
    pub fn damage_pct(self, target: Self, combat: &CombatTuning) -> u16 {
        use Element::{Dark, Fire, Light, Nature, Water};
        match (self, target) {
            (Fire, Nature) | (Nature, Water) | (Water, Fire) => combat.advantage_pct,
            (Nature, Fire) | (Water, Nature) | (Fire, Water) => combat.disadvantage_pct,
            (Dark, Light) | (Light, Dark) => combat.opposites_pct,
            _ => 100,
        }
    }
}

pub(super) fn element_pct(used: &Move, target: &Fighter, rules: Rules) -> u16 {
    let element = rules.content.species_of(&target.monster.species).element;
    let pct = used.element.damage_pct(element, &rules.tuning.combat);
    if target.modifiers.resists != Some(used.element) {
        return pct;
    }
    percent_of(pct.into(), (100 - rules.tuning.traits.shifting_pct).into()) as u16
}

/// The damage of a move: `max(1, floor(force / 100 × A × 2A / (A + D) × element × critical))`,
/// scaled by traits, by charms and by a guard, and rounded only once.
pub(super) fn damage(
    used: &Move,
    attacker: &Fighter,
    target: &Fighter,
    critical: bool,
    rules: Rules,
) -> u16 {
    if !used.strikes() {
        return 0;
    }
    let TamingTuning { combat, traits, .. } = rules.tuning;
    let attack = match used.kind {
        MoveKind::Strength => attacker.stats.strength,
        MoveKind::Power => attacker.stats.power,
    };
    let attack = attacker.modifiers.attack(attack, combat);
    let defence = target.modifiers.defence(target.stats.defence, combat);
    let is_fierce = attacker.innate == Some(Trait::Fierce) && attacker.modifiers.is_cornered;
    let attack_charm = attacker.monster.charm_effect(rules.content);
    let bonus_pct = attack_charm.map_or(0, |charm| charm.damage_bonus_pct(used.element));
    let target_charm = target.monster.charm_effect(rules.content);
    let ward_pct = target_charm.map_or(0, |charm| charm.ward_pct(used.element));
    let percentages = [
        (true, used.force.into()),
        (true, element_pct(used, target, rules)),
        (critical, combat.critical_damage_pct),
        (is_fierce, 100 + traits.fierce_pct),
        (target.innate == Some(Trait::Armoured), 100 - traits.armoured_pct),
        (target.modifiers.is_guarding, 100 - combat.guard_blocks_pct),
        (bonus_pct > 0, 100 + u16::from(bonus_pct)),
        (ward_pct > 0, 100 - u16::from(ward_pct)),
    ];
    let mut numerator = 2 * attack * attack;
    let mut denominator = attack + defence;
    for (_, pct) in percentages.into_iter().filter(|(applies, _)| *applies) {
        numerator *= u128::from(pct);
        denominator *= 100;
    }
    (numerator / denominator).clamp(1, u16::MAX.into()) as u16
}

pub(super) fn critical(luck: u16, combat: &CombatTuning) -> Odds {
    Odds::from_pct((luck / combat.critical_luck_points).min(combat.max_critical_pct))
}

pub(super) fn flee(speed: u16, foe_speed: u16, earlier_tries: u16, combat: &CombatTuning) -> Odds {
    let by_speed = u32::from(combat.flee_even_pct) * u32::from(speed) / u32::from(foe_speed);
    let by_tries = u32::from(combat.flee_retry_pct) * u32::from(earlier_tries);
    let pct = by_speed.max(combat.flee_lowest_pct.into()) + by_tries;
    Odds::from_pct(pct.min(combat.flee_highest_pct.into()))
}

pub(super) fn catch(wild: &Fighter, chain: &ChainKind, catch: &CatchTuning) -> Odds {
    let quarters_left = u32::from(wild.hp()) * 4 / u32::from(wild.stats.health);
    let by_health = match quarters_left {
        0 if chain.special == Some(Special::Sure) => return Odds::CERTAIN,
        0 => catch.under_quarter_pct,
        1 => catch.under_half_pct,
        2 => catch.under_three_quarters_pct,
        _ => catch.healthy_pct,
    };
    let by_status = if wild.status.is_some() { catch.status_bonus_pct } else { 0 };
    let odds = u32::from(by_health + by_status) * u32::from(chain.catch_pct);
    Odds(odds.min(Odds::from_pct(catch.highest_pct).0.into()) as u16)
}
