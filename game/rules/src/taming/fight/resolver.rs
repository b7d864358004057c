//! Resolvers, which may adjust the result of a turn. The built-in result is always worked out
//! first, so any other resolver can be late, absent or wrong without harm.

use std::ops::RangeInclusive;

use super::{Blow, Corner, Fight, FightEvent, Happening, MoveChoice, RolledAttack, RolledAttacks};
use crate::taming::name::disturbs_text;
use crate::taming::{Element, Move, Rules, Status, Trait, percent_of};

pub trait Resolver {
    /// Is called with the same question on every tick until it answers or its time is up, and must
    /// not block. An answer that the question does not allow is ignored.
    fn rule(&mut self, question: &Question) -> Option<Ruling>;

    /// Returning false saves the work of building a question for each turn.
    fn takes_questions(&self) -> bool {
        true
    }
}

/// The resolver that accepts the built-in result at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltIn;

impl Resolver for BuiltIn {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        Some(Ruling::default())
    }

    fn takes_questions(&self) -> bool {
        false
    }
}

/// One turn, after all sides have chosen. It holds nothing that a player typed. In a duel it holds
/// only what both players are about to see, so no answer can reveal a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The fight's id. Together with `turn`, it identifies the question.
    pub fight: u64,
    pub turn: u16,
    pub duel: bool,
    /// The monsters that are out as the turn begins.
    pub monsters: Vec<(Corner, Combatant)>,
    /// The events of the built-in result, from the first corner's point of view, with monsters
    /// named by their species.
    pub story: Vec<FightEvent>,
    /// Each corner's attack, or `None` for a side that does not get to attack.
    pub attacks: [Option<Attack>; Corner::ALL.len()],
    /// The moves that the wild monster can use in the next turn. It is empty in a duel, and if this
    /// turn ends the fight.
    pub wild_moves: Vec<(MoveChoice, Move)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combatant {
    pub species_name: String,
    pub element: Element,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub status: Option<Status>,
    pub innate: Option<Trait>,
    /// The name of the monster's temperament. This and the next two are left out in a duel.
    pub temperament: Option<String>,
    /// The name of the charm that the monster holds.
    pub charm: Option<String>,
    /// The names of the moves that the monster fights with.
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    pub used: Move,
    /// What a ruling may change. It is `None` for a miss, and for a hit on a monster that faints in
    /// this turn.
    pub bounds: Option<HitBounds>,
}

/// The results that a ruling may give a hit. None of them changes who gets to act, or who faints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HitBounds {
    pub damage: RangeInclusive<u16>,
    /// The statuses that the hit may inflict, with the built-in result first.
    pub inflicts: Vec<Option<Status>>,
}

/// A resolver's answer. The default leaves the built-in result as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ruling {
    /// The changed hits, indexed by the attacker's corner.
    pub blows: [Option<Blow>; Corner::ALL.len()],
    pub wild_next_move: Option<MoveChoice>,
    /// One line of plain text for the log.
    pub narration: Option<String>,
}

impl Ruling {
    pub const MAX_NARRATION_CHARS: usize = 200;
}

/// Why a ruling is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidRuling {
    #[error("it rules on a hit that is not open to a ruling")]
    NoSuchHit,
    #[error("its damage is outside the band")]
    Damage,
    #[error("its status is not one that the hit may cause")]
    Status,
    #[error("its next move is not one that the wild monster can make")]
    Move,
    #[error("its narration is not one short line of plain text")]
    Narration,
}

impl Question {
    pub fn bounds(&self, corner: Corner) -> Option<&HitBounds> {
        self.attacks[corner.index()].as_ref()?.bounds.as_ref()
    }

    pub fn check(&self, ruling: &Ruling) -> Result<(), InvalidRuling> {
        let require =
            |holds: bool, violation: InvalidRuling| if holds { Ok(()) } else { Err(violation) };
        for corner in Corner::ALL {
            let Some(blow) = ruling.blows[corner.index()] else { continue };
            let bounds = self.bounds(corner).ok_or(InvalidRuling::NoSuchHit)?;
            require(bounds.damage.contains(&blow.damage), InvalidRuling::Damage)?;
            require(bounds.inflicts.contains(&blow.inflicts), InvalidRuling::Status)?;
        }
        let is_offered = |choice| self.wild_moves.iter().any(|(offered, _)| *offered == choice);
        require(ruling.wild_next_move.is_none_or(is_offered), InvalidRuling::Move)?;
        let is_one_line = |text: &String| {
            let short = text.chars().count() <= Ruling::MAX_NARRATION_CHARS;
            short && !text.trim().is_empty() && !text.chars().any(disturbs_text)
        };
        require(ruling.narration.iter().all(is_one_line), InvalidRuling::Narration)
    }
}

impl Fight {
    /// Builds the resolver's question by playing the turn on a copy of the fight, which makes the
    /// same random rolls as the real turn will.
    pub(super) fn build_question(&self, strikes: &RolledAttacks, rules: Rules) -> Question {
        let mut simulation = self.clone();
        simulation.log.clear();
        for fighter in simulation.sides.iter_mut().flat_map(|side| side.team_mut()) {
            fighter.monster.nickname = None;
        }
        simulation.play_choices(strikes, rules);

        let mut wild_moves = Vec::new();
        if !self.is_duel() && !simulation.is_over() {
            let wild = simulation.side_mut(Corner::Second).fighter_mut();
            wild.lower_guard();
            let moves = wild.moves(rules.content).into_iter();
            let affordable = moves.filter(|(choice, known)| wild.may_use(*choice, known).is_ok());
            wild_moves.extend(affordable.map(|(choice, known)| (choice, known.clone())));
        }
        let story = Vec::from(simulation.log);
        let attack =
            |corner: Corner| attack_in(&story, corner, strikes[corner.index()].as_ref()?, rules);
        Question {
            fight: self.id,
            turn: self.turn,
            duel: self.is_duel(),
            monsters: self
                .corners()
                .map(|corner| (corner, self.combatant(corner, rules)))
                .collect(),
            attacks: Corner::ALL.map(attack),
            story,
            wild_moves,
        }
    }

    fn combatant(&self, corner: Corner, rules: Rules) -> Combatant {
        let content = rules.content;
        let fighter = self.side(corner).fighter();
        let species = content.species_of(&fighter.monster.species);
        let public = Combatant {
            species_name: species.name.clone(),
            element: species.element,
            level: fighter.monster.level,
            hp: fighter.hp(),
            max_hp: fighter.stats.health,
            status: fighter.status,
            innate: fighter.innate,
            temperament: None,
            charm: None,
            moves: Vec::new(),
        };
        // Both players of a duel read the narration, and neither may learn the other's build.
        if self.is_duel() {
            return public;
        }
        let monster = &fighter.monster;
        let charm = monster.charm.as_ref().and_then(|key| content.item_of(key));
        let moves = monster.moves(content).iter();
        Combatant {
            temperament: monster.temperament(content).map(|own| own.name.clone()),
            charm: charm.map(|kind| kind.name.clone()),
            moves: moves.map(|key| content.move_of(key).name.clone()).collect(),
            ..public
        }
    }
}

fn attack_in(
    story: &[FightEvent],
    attacker: Corner,
    strike: &RolledAttack,
    rules: Rules,
) -> Option<Attack> {
    let attacker = attacker.seen_from(Corner::First);
    let is_the_move = |event: &&FightEvent| {
        event.who == attacker && matches!(event.happening, Happening::Used { .. })
    };
    let victim = story.iter().find(is_the_move)?.other;
    let suffered = || story.iter().filter(|event| event.who == victim);
    let inflicted = suffered().find_map(|event| match event.happening {
        Happening::Afflicted(status) if event.other == attacker => Some(status),
        _ => None,
    });
    let hits = Vec::from_iter(suffered().filter_map(|event| match event.happening {
        Happening::Hit { damage, hp_left, .. } => Some((event.other, damage, hp_left)),
        _ => None,
    }));
    // Two hits on one monster share the health that it can lose without fainting.
    let slack = hits
        .last()
        .and_then(|last| last.2.checked_sub(1))
        .map(|spare_hp| spare_hp / hits.len() as u16);
    // A Stubborn monster that survives at 1 HP loses nothing, so there is nothing to rule on.
    let own = hits.iter().find(|hit| hit.0 == attacker && hit.1 > 0);
    let bounds = own.zip(slack).map(|(&(_, damage, _), slack)| {
        let band = percent_of(damage.into(), rules.tuning.combat.resolver_band_pct.into()) as u16;
        // With two hits, a status from the first could prevent the status from the second, so
        // neither may change.
        let inflicts =
            if hits.len() == 1 { statuses_open(strike, inflicted) } else { vec![inflicted] };
        HitBounds { damage: (damage - band).max(1)..=damage + band.min(slack), inflicts }
    });
    Some(Attack { used: strike.used.clone(), bounds })
}

/// The statuses that a ruling may give a hit. Stun and freeze cost turns, so only the random roll
/// decides them: a resolver could otherwise keep a monster from ever acting.
fn statuses_open(strike: &RolledAttack, inflicted: Option<Status>) -> Vec<Option<Status>> {
    match (strike.used.inflicts.map(|affliction| affliction.status), inflicted) {
        (_, Some(Status::Burn | Status::Poison)) => vec![inflicted, None],
        (open @ Some(Status::Burn | Status::Poison), None) if strike.target_takes_status => {
            vec![None, open]
        }
        _ => vec![inflicted],
    }
}
