//! The random rolls of an attack, which are made before anyone acts.

use super::{Corner, Fight, FightAction, MoveChoice, Odds, odds};
use crate::taming::{Fighter, Move, Rules, Status, Trait};

#[derive(Clone, Debug)]
pub(super) struct RolledAttack {
    pub choice: MoveChoice,
    pub used: Move,
    pub hits: bool,
    pub critical: bool,
    pub inflicts: Option<Status>,
    pub target_takes_status: bool,
    /// A resolver's result for this hit, which replaces the built-in result.
    pub ruled: Option<Blow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blow {
    pub damage: u16,
    pub inflicts: Option<Status>,
}

impl Move {
    /// The move's chance to hit, for a user with this trait.
    pub fn hit_pct(&self, innate: Option<Trait>) -> u8 {
        if innate == Some(Trait::Keen) || !self.strikes() { 100 } else { self.accuracy_pct }
    }
}

impl Fighter {
    pub(super) fn takes_status(&self) -> bool {
        self.status.is_none() && self.innate != Some(Trait::Hardy)
    }
}

impl Fight {
    /// Rolls a side's attack, or returns `None` if the side chose not to attack.
    pub(super) fn roll_attack(&mut self, corner: Corner, rules: Rules) -> Option<RolledAttack> {
        let foe_corner = self.foe_of(corner);
        let foe_is_first = self.acts_before(foe_corner, corner);
        let side = self.sides.get(corner.index())?;
        let foe = &self.sides[foe_corner.index()];
        let Some(FightAction::Attack(choice)) = side.choice else { return None };
        let attacker = side.fighter();
        let used = attacker.usable_move(choice, rules.content).ok()?;
        let target = match foe.choice {
            Some(FightAction::Swap(place)) if foe_is_first => &foe.team()[usize::from(place)],
            _ => foe.fighter(),
        };

        let rng = &mut self.rng;
        let hits = Odds::from_pct(used.hit_pct(attacker.innate)).roll(rng);
        let critical = hits && odds::critical(attacker.stats.luck, &rules.tuning.combat).roll(rng);
        let affliction = used.inflicts.filter(|chance| Odds::from_pct(chance.chance_pct).roll(rng));
        Some(RolledAttack {
            choice,
            used: used.clone(),
            hits,
            critical,
            inflicts: affliction.map(|affliction| affliction.status),
            target_takes_status: target.takes_status(),
            ruled: None,
        })
    }
}
