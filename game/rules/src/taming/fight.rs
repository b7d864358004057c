//! A turn-based fight, against wild monsters or another player. A friend may [`join`](Fight::join)
//! a fight against wild monsters.
//!
//! Players [`choose`](Fight::choose), and [`tick`](Fight::tick) does the rest: it runs the timer,
//! asks a [`Resolver`] about each turn and applies the answer.

mod action;
mod attack;
mod corner;
mod ending;
mod event;
mod lineup;
mod matchup;
mod odds;
mod resolver;
mod rewards;
mod rolled_attack;
mod side;
mod timeout;
mod turn;
mod upkeep;
mod view;
mod wild;

use std::collections::VecDeque;

use rand::RngExt;
use serde::{Deserialize, Serialize};

pub use action::{FightAction, FightRefusal};
pub use corner::Corner;
pub use event::{FightEvent, Happening, Who};
pub use odds::Odds;
pub use resolver::{
    Attack, BuiltIn, Combatant, HitBounds, InvalidRuling, Question, Resolver, Ruling,
};
pub use rolled_attack::Blow;
pub use view::{AllyChoice, CatchOption, FightView, MonsterView, MoveOption};
pub use wild::{Birth, Wild};

use self::rolled_attack::RolledAttack;
use self::side::{Lineup, Side};
use super::{CombatModifiers, Expedition, Fighter, MoveChoice, Rules, StatShift};
use crate::{SeededRng, seeded};

/// The most wild monsters in one fight.
pub const MAX_WILDS: usize = 3;
/// A view holds this many of the newest events, which is more than a turn can make.
const LOG_LENGTH: usize = 40;

/// How a wild fight began, which decides who acts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Thrown,
    WalkedInto,
}

/// How a fight ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FightOutcome {
    /// Every foe was beaten or caught, or the rival forfeited.
    Won,
    Wiped,
    Fled,
    FoeFled,
    /// The turn limit was reached.
    Stalemate,
    /// The player's run ended during the fight.
    Forfeited,
}

/// The attack that each corner has rolled for this turn.
type RolledAttacks = [Option<RolledAttack>; Corner::ALL.len()];

#[derive(Clone, Debug)]
enum Phase {
    Choosing { deadline_tick: u32 },
    Resolving { strikes: Box<RolledAttacks>, question: Box<Question>, deadline_tick: u32 },
    Over,
}

#[derive(Clone, Debug)]
pub struct Fight {
    id: u64,
    rng: SeededRng,
    /// Indexed by corner.
    sides: Vec<Side>,
    /// The wild monsters as they entered the fight. It is empty in a duel.
    wilds: Vec<Wild>,
    /// The current turn, counted from 1.
    turn: u16,
    /// The order in which the corners act in this turn.
    order: Vec<Corner>,
    /// The corner that the second corner attacks in this turn.
    target: Corner,
    /// The corner whose action is being carried out.
    actor: Corner,
    phase: Phase,
    /// The newest events, from the first corner's point of view.
    log: VecDeque<FightEvent>,
    /// Rises with each change that both sides can see.
    revision: u32,
}

impl Fight {
    /// A fight against up to [`MAX_WILDS`] monsters, which come one after another.
    pub fn wild(
        player: Expedition,
        wilds: &[Wild],
        opening: Opening,
        seed: u64,
        now_tick: u32,
        rules: Rules,
    ) -> Self {
        let wilds = &wilds[..wilds.len().min(MAX_WILDS)];
        let pack = Lineup::Wild(wilds.iter().map(|wild| wild.fighter(rules)).collect());
        let order = match opening {
            Opening::Thrown => Corner::BOTH,
            Opening::WalkedInto => [Corner::Second, Corner::First],
        };
        let fight = Self::new([Lineup::Tamer(player.into()), pack], order, seed, now_tick, rules);
        Self { wilds: wilds.to_vec(), ..fight }
    }

    pub fn duel(
        thrower: Expedition,
        target: Expedition,
        seed: u64,
        now_tick: u32,
        rules: Rules,
    ) -> Self {
        let lineups = [Lineup::Tamer(thrower.into()), Lineup::Tamer(target.into())];
        Self::new(lineups, Corner::BOTH, seed, now_tick, rules)
    }

    fn new(
        lineups: [Lineup; 2],
        order: [Corner; 2],
        seed: u64,
        now_tick: u32,
        rules: Rules,
    ) -> Self {
        let mut rng = seeded(seed);
        let mut fight = Self {
            id: rng.random(),
            rng,
            sides: lineups.map(|lineup| Side::new(lineup, rules)).into(),
            wilds: Vec::new(),
            turn: 1,
            order: order.into(),
            target: Corner::First,
            actor: Corner::First,
            phase: Phase::Choosing { deadline_tick: now_tick + rules.tuning.combat.turn_ticks },
            log: VecDeque::new(),
            revision: 0,
        };
        for corner in [Corner::Second, Corner::First] {
            if !fight.is_over() {
                fight.send_out_next(corner, rules);
            }
        }
        fight
    }

    /// Whether a friend can join now. A fight against wild monsters takes one friend, once, while a
    /// turn is being chosen.
    pub fn may_be_joined(&self) -> bool {
        let has_room = self.sides.len() < Corner::ALL.len();
        let is_choosing = matches!(self.phase, Phase::Choosing { .. }) && !self.has_vacancy();
        has_room && !self.is_duel() && is_choosing
    }

    /// Puts a friend in the third corner. The friend acts last in this turn, and the turn's timer
    /// restarts.
    pub fn join(&mut self, friend: Expedition, now_tick: u32, rules: Rules) {
        debug_assert!(self.may_be_joined());
        self.sides.push(Side::new(Lineup::Tamer(friend.into()), rules));
        self.order.push(Corner::Third);
        self.phase = Phase::Choosing { deadline_tick: now_tick + rules.tuning.combat.turn_ticks };
        self.revision += 1;
        self.send_out_next(Corner::Third, rules);
        self.note_seen(Corner::Second);
    }

    /// Takes a player's choice for `turn`. Only the first legal choice of a turn counts.
    pub fn choose(
        &mut self,
        corner: Corner,
        turn: u16,
        action: FightAction,
        rules: Rules,
    ) -> Result<(), FightRefusal> {
        if !self.is_in(corner) {
            return Err(FightRefusal::Over);
        }
        if turn != self.turn {
            return Err(FightRefusal::WrongTurn);
        }
        if !self.is_vacant(corner) && self.has_vacancy() {
            return Err(FightRefusal::NobodyOut);
        }
        if !self.awaits(corner) {
            return Err(FightRefusal::AlreadyChosen);
        }
        self.check(corner, action, rules)?;
        self.side_mut(corner).commit(action);
        Ok(())
    }

    /// Advances the fight. Call it once a tick. A turn is played out in the tick in which the
    /// resolver answers.
    pub fn tick(&mut self, now_tick: u32, rules: Rules, resolver: &mut dyn Resolver) {
        if matches!(self.phase, Phase::Choosing { .. }) {
            if self.waits_until_tick().is_some_and(|deadline_tick| now_tick < deadline_tick) {
                return;
            }
            if self.has_vacancy() {
                self.fill_vacancies(rules);
                self.order_by_speed();
                self.revision += 1;
                let deadline_tick = now_tick + rules.tuning.combat.turn_ticks;
                self.phase = Phase::Choosing { deadline_tick };
                return;
            }
            self.choose_for_the_undecided(rules);
            self.put_quick_moves_first(rules);
            let strikes = Corner::ALL.map(|corner| self.roll_attack(corner, rules));
            if !resolver.takes_questions() {
                self.play_turn(strikes, Ruling::default(), now_tick, rules);
                return;
            }
            self.phase = Phase::Resolving {
                question: Box::new(self.build_question(&strikes, rules)),
                strikes: Box::new(strikes),
                deadline_tick: now_tick + rules.tuning.combat.resolver_wait_ticks,
            };
            self.revision += 1;
        }
        let Phase::Resolving { strikes, question, deadline_tick } = &self.phase else { return };
        let answer = resolver.rule(question);
        if answer.is_some() || now_tick >= *deadline_tick {
            let ruling = answer.filter(|ruling| question.check(ruling).is_ok());
            self.play_turn(*strikes.clone(), ruling.unwrap_or_default(), now_tick, rules);
        }
    }

    /// Removes a player whose run has ended. A rival then wins the duel, and a friend fights on.
    pub fn forfeit(&mut self, corner: Corner, rules: Rules) {
        if self.is_in(corner) {
            self.lose(corner, FightOutcome::Forfeited, rules);
        }
    }

    /// Returns the turn's deadline if a player has yet to choose. Until then [`Fight::tick`] does
    /// nothing, unless someone chooses, joins or forfeits.
    pub fn waits_until_tick(&self) -> Option<u32> {
        let Phase::Choosing { deadline_tick } = self.phase else { return None };
        self.corners().any(|corner| self.awaits(corner)).then_some(deadline_tick)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn is_duel(&self) -> bool {
        self.expedition(Corner::Second).is_some()
    }

    fn is_against_guardian(&self) -> bool {
        self.wilds.get(self.side(Corner::Second).active).is_some_and(|wild| wild.guardian.is_some())
    }

    /// A copy of the fight with other random rolls, for looking ahead without knowing the real
    /// ones.
    pub(super) fn with_new_seed(&self, seed: u64) -> Self {
        Self { rng: seeded(seed), log: VecDeque::new(), ..self.clone() }
    }

    pub fn turn(&self) -> u16 {
        self.turn
    }

    pub fn outcome(&self, corner: Corner) -> Option<FightOutcome> {
        self.sides.get(corner.index())?.outcome
    }

    /// What this player carries, with all that the fight has done to it so far.
    pub fn expedition(&self, corner: Corner) -> Option<&Expedition> {
        self.side(corner).expedition()
    }

    /// The wild monsters in the order given, with `None` for each that was beaten or caught.
    pub fn survivors(&self) -> Vec<Option<Wild>> {
        let survivor = |(wild, fighter): (&Wild, &Fighter)| wild.after(fighter);
        self.wilds.iter().zip(self.side(Corner::Second).team()).map(survivor).collect()
    }

    /// A counter that rises whenever this player's view changes. It does not rise when the rival
    /// makes a choice, which is secret.
    pub fn revision(&self, corner: Corner) -> u32 {
        let allies = self.sides.iter().zip(Corner::ALL).filter(|(_, other)| !other.opposes(corner));
        self.revision + allies.map(|(side, _)| side.choices_made).sum::<u32>()
    }

    fn is_in(&self, corner: Corner) -> bool {
        self.sides.get(corner.index()).is_some_and(|side| side.outcome.is_none())
    }

    /// The corners that are still in the fight.
    fn corners(&self) -> impl Iterator<Item = Corner> + use<> {
        Corner::ALL.map(|corner| self.is_in(corner).then_some(corner)).into_iter().flatten()
    }

    fn foe_of(&self, corner: Corner) -> Corner {
        if corner == Corner::Second { self.target } else { Corner::Second }
    }

    fn friend_of(&self, corner: Corner) -> Option<Corner> {
        self.corners().find(|other| other.seen_from(corner) == Who::Ally)
    }

    fn awaits(&self, corner: Corner) -> bool {
        let side = self.side(corner);
        let choosing = matches!(self.phase, Phase::Choosing { .. });
        let is_due = self.is_vacant(corner) || !self.has_vacancy();
        choosing && is_due && side.expedition().is_some() && side.choice.is_none()
    }

    fn side(&self, corner: Corner) -> &Side {
        &self.sides[corner.index()]
    }

    fn side_mut(&mut self, corner: Corner) -> &mut Side {
        &mut self.sides[corner.index()]
    }

    /// Logs what the monster or tamer in `corner` did or suffered.
    fn record(&mut self, corner: Corner, happening: Happening, rules: Rules) {
        let number = self.log.back().map_or(0, |last| last.number + 1);
        let side = self.side(corner);
        let monster = side.team().get(side.active).map(|active| active.monster.name(rules.content));
        let other = if corner.opposes(self.actor) { self.actor } else { self.foe_of(corner) };
        let event = FightEvent {
            number,
            turn: self.turn,
            who: corner.seen_from(Corner::First),
            other: other.seen_from(Corner::First),
            monster: monster.unwrap_or_default().to_owned(),
            happening,
        };
        if self.log.len() == LOG_LENGTH {
            self.log.pop_front();
        }
        self.log.push_back(event);
    }
}
