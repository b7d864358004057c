//! Who settles a turn's attacks. The built-in result is always worked out first, so that any
//! other resolver can be late, absent or wrong without harm.

use super::{Corner, Fight, FightAction, MoveChoice, Odds, odds};
use crate::taming::name::disturbs_text;
use crate::taming::{CombatTuning, Fighter, Key, Move, Rules, Status, percent_of};

pub trait Resolver {
    /// Is asked the same question on every tick until it answers or its time is up, and must not
    /// block. An answer that breaks the rules is ignored.
    fn rule(&mut self, question: &Question) -> Option<Ruling>;
}

/// Lets the built-in result stand, at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltIn;

impl Resolver for BuiltIn {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        Some(question.built_in.clone())
    }
}

/// One turn, after both sides have chosen. It holds nothing that a player typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// With `turn`, this tells one question from another.
    pub fight: u64,
    pub turn: u16,
    pub leader: Corner,
    /// By corner, and `None` for a side that does not attack.
    pub strikes: [Option<Strike>; 2],
    pub built_in: Ruling,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strike {
    pub attacker: Combatant,
    pub target: Combatant,
    pub used: Move,
    pub critical: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combatant {
    pub species: Key,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub energy: u16,
    pub status: Option<Status>,
}

impl From<&Fighter> for Combatant {
    fn from(fighter: &Fighter) -> Self {
        Self {
            species: fighter.monster.species.clone(),
            level: fighter.monster.level,
            hp: fighter.hp(),
            max_hp: fighter.stats.health,
            energy: fighter.energy,
            status: fighter.status,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ruling {
    /// By corner. `None` is a miss, or no attack.
    pub blows: [Option<Blow>; 2],
    /// Is passed over if the wild monster cannot use it by then.
    pub wild_next_move: Option<MoveChoice>,
    /// One line of plain text for the log.
    pub narration: Option<String>,
}

impl Ruling {
    pub const MAX_NARRATION_CHARS: usize = 200;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blow {
    pub damage: u16,
    pub inflicts: Option<Status>,
}

impl Question {
    /// A ruling keeps the built-in hits and misses, stays within the band of their damage, and
    /// inflicts only what each move can.
    pub fn allows(&self, ruling: &Ruling, combat: &CombatTuning) -> bool {
        let allows_blow = |index: usize| match (
            &self.strikes[index],
            self.built_in.blows[index],
            ruling.blows[index],
        ) {
            (Some(strike), Some(built_in), Some(blow)) => {
                let band = percent_of(built_in.damage.into(), combat.resolver_band_pct.into());
                let possible = strike.used.inflicts.map(|affliction| affliction.status);
                blow.damage > 0
                    && u32::from(blow.damage.abs_diff(built_in.damage)) <= band
                    && (blow.inflicts.is_none() || blow.inflicts == possible)
            }
            (_, built_in, blow) => built_in == blow,
        };
        let is_one_line = |text: &String| {
            text.chars().count() <= Ruling::MAX_NARRATION_CHARS && !text.chars().any(disturbs_text)
        };
        (0..2).all(allows_blow) && ruling.narration.iter().all(is_one_line)
    }
}

impl Fight {
    pub(super) fn pose_question(&mut self, rules: Rules) -> Question {
        let mut question = Question {
            fight: self.id,
            turn: self.turn,
            leader: self.leader,
            strikes: [None, None],
            built_in: Ruling::default(),
        };
        for corner in Corner::BOTH {
            if let Some((strike, blow)) = self.roll_strike(corner, rules) {
                question.strikes[corner.index()] = Some(strike);
                question.built_in.blows[corner.index()] = blow;
            }
        }
        question
    }

    fn roll_strike(&mut self, corner: Corner, rules: Rules) -> Option<(Strike, Option<Blow>)> {
        let (side, foe) = (&self.sides[corner.index()], &self.sides[corner.other().index()]);
        let Some(FightAction::Attack(choice)) = side.choice else { return None };
        let attacker = side.fighter();
        let used = attacker.usable_move(choice, rules.content).ok()?;
        let target = match foe.choice {
            Some(FightAction::Swap(place)) if self.leader != corner => {
                &foe.team()[usize::from(place)]
            }
            _ => foe.fighter(),
        };

        let rng = &mut self.rng;
        let hits = Odds::from_pct(used.accuracy_pct).roll(rng);
        let critical = hits && odds::critical(attacker.stats.luck, &rules.tuning.combat).roll(rng);
        let affliction = used.inflicts.filter(|it| Odds::from_pct(it.chance_pct).roll(rng));
        let blow = hits.then(|| Blow {
            damage: odds::damage(used, attacker, target, critical, rules),
            inflicts: affliction.map(|affliction| affliction.status),
        });
        let (attacker, target) = (attacker.into(), target.into());
        Some((Strike { attacker, target, used: used.clone(), critical }, blow))
    }
}
