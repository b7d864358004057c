//! What one player may know of a fight, and the default choices that follow from that.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::matchup::Matchup;
use super::{
    CombatModifiers, Corner, Fight, FightAction, FightEvent, FightOutcome, FightRefusal,
    MoveChoice, Odds, Phase, Who, odds,
};
use crate::Seat;
use crate::taming::{Chain, Fighter, Key, Move, Rules, Status, Trait};

/// Below these odds, it is better to weaken a monster further than to try a catch.
const WORTHWHILE_CATCH: Odds = Odds(3000);
/// A careful player flees from a monster that is more than this many levels above every member of
/// the team.
const DAUNTING_LEVELS: u8 = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FightView {
    pub duel: bool,
    /// The seat of the rival or the friend. The round fills this in.
    pub other_tamer: Option<Seat>,
    /// A choice must name this turn.
    pub turn: u16,
    /// The round's tick at which a choice is made for a player who has not chosen. It is `None`
    /// while the resolver is being asked, and once the fight is over.
    pub deadline_tick: Option<u32>,
    /// This player's own choice, while the turn waits for the rival or the resolver.
    pub chosen: Option<FightAction>,
    pub you_act_first: bool,
    pub team: Vec<Fighter>,
    /// The index in `team` of the monster that is out.
    pub active: u8,
    pub foe: MonsterView,
    /// A friend's monster, while the friend is in the fight.
    pub ally: Option<MonsterView>,
    /// What the friend has chosen for this turn.
    pub ally_choice: Option<AllyChoice>,
    /// The four moves, and after them the last resort when none of them is affordable.
    pub moves: Vec<MoveOption>,
    /// One for each chain carried. Empty in a duel.
    pub catches: Vec<CatchOption>,
    pub flee_odds: Odds,
    /// The newest events, oldest first.
    pub log: Vec<FightEvent>,
    pub outcome: Option<FightOutcome>,
    /// The side whose monster has fainted and who is choosing the next one. That choice costs no
    /// turn.
    pub steps_up: Option<Who>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AllyChoice {
    /// Holds the move's key.
    Attack(Key),
    Catch,
    Swap,
    Flee,
}

/// The monster that another side has out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MonsterView {
    pub name: String,
    pub species: Key,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub status: Option<Status>,
    /// How many more of the side's monsters can fight. Their species stay secret.
    pub reserves: u8,
    pub modifiers: CombatModifiers,
    pub innate: Option<Trait>,
    pub is_guardian: bool,
    pub has_rare_colouring: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveOption {
    pub choice: MoveChoice,
    /// The move's key, for [`Content::move_of`](crate::taming::Content::move_of).
    pub key: Key,
    pub energy: u8,
    /// Whether the move can be used in this turn. Lack of energy is only one of the reasons why
    /// not.
    pub affordable: bool,
    /// Above 100 when the foe is weak to it, and below when the foe resists it.
    pub element_pct: u16,
    /// The damage of a hit that is not critical.
    pub damage: u16,
    /// The move's expected value, in hundredths of a point of damage.
    pub worth: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatchOption {
    pub chain: Chain,
    pub odds: Result<Odds, FightRefusal>,
}

impl Fight {
    /// What a player sees of the fight, or `None` for the wild monsters' corner.
    pub fn view(&self, corner: Corner, rules: Rules) -> Option<FightView> {
        let side = self.sides.get(corner.index())?;
        let expedition = side.expedition().filter(|carried| !carried.team.is_empty())?;
        let chains = expedition.chains.iter().filter(|_| !self.is_duel());
        let catches = chains.map(|carried| CatchOption {
            chain: carried.chain.clone(),
            odds: self.catch_odds(corner, carried.chain.id, rules),
        });
        let seen = |who: Who| Corner::from(who).seen_from(corner);
        let log = self.log.iter().map(|event| FightEvent {
            who: seen(event.who),
            other: seen(event.other),
            ..event.clone()
        });
        Some(FightView {
            duel: self.is_duel(),
            other_tamer: None,
            turn: self.turn,
            deadline_tick: match self.phase {
                Phase::Choosing { deadline_tick } if self.is_in(corner) => Some(deadline_tick),
                _ => None,
            },
            chosen: side.choice,
            you_act_first: self.acts_before(corner, self.foe_of(corner)),
            team: expedition.team.clone(),
            active: side.active as u8,
            foe: self.monster_view(self.foe_of(corner), rules)?,
            ally: self.ally_view(corner, rules),
            ally_choice: self.ally_choice(corner, rules),
            moves: self.move_options(corner, rules),
            catches: catches.collect(),
            flee_odds: match expedition.smoke_slot(rules) {
                Some(_) => Odds::CERTAIN,
                None => self.flee_odds(corner, rules),
            },
            log: log.collect(),
            outcome: self.outcome(corner),
            steps_up: ([corner].into_iter().chain(Corner::ALL))
                .find(|&other| self.is_vacant(other) && self.is_in(corner))
                .map(|other| other.seen_from(corner)),
        })
    }

    /// The friend's monster. A friend who stayed to the end of the fight is still shown after it.
    fn ally_view(&self, corner: Corner, rules: Rules) -> Option<MonsterView> {
        let ally = Corner::ALL.into_iter().find(|other| other.seen_from(corner) == Who::Ally)?;
        let outcome = self.sides.get(ally.index())?.outcome;
        let has_stayed =
            matches!(outcome, None | Some(FightOutcome::Won | FightOutcome::Stalemate));
        self.monster_view(ally, rules).filter(|_| has_stayed)
    }

    fn ally_choice(&self, corner: Corner, rules: Rules) -> Option<AllyChoice> {
        let ally = self.side(self.friend_of(corner)?);
        Some(match ally.choice? {
            FightAction::Attack(choice) => {
                let used = ally.fighter().usable_move(choice, rules.content).ok()?;
                AllyChoice::Attack(used.key.clone())
            }
            FightAction::Catch(_) => AllyChoice::Catch,
            FightAction::Swap(_) => AllyChoice::Swap,
            FightAction::Flee => AllyChoice::Flee,
        })
    }

    fn monster_view(&self, corner: Corner, rules: Rules) -> Option<MonsterView> {
        let side = self.side(corner);
        let fighter = side.team().get(side.active)?;
        let able = side.team().iter().filter(|fighter| fighter.can_fight()).count();
        Some(MonsterView {
            name: fighter.monster.name(rules.content).to_owned(),
            species: fighter.monster.species.clone(),
            level: fighter.monster.level,
            hp: fighter.hp(),
            max_hp: fighter.stats.health,
            status: fighter.status,
            reserves: (able - usize::from(fighter.can_fight())) as u8,
            modifiers: fighter.modifiers,
            innate: fighter.innate,
            is_guardian: corner == Corner::Second && self.is_against_guardian(),
            has_rare_colouring: fighter.monster.individual.has_rare_colouring,
        })
    }

    pub(super) fn move_options(&self, corner: Corner, rules: Rules) -> Vec<MoveOption> {
        let matchup = Matchup::new(self, corner, rules);
        let Matchup { own, foe, .. } = matchup;
        let option = |(choice, known): (MoveChoice, &Move)| MoveOption {
            choice,
            key: known.key.clone(),
            energy: known.energy,
            affordable: own.may_use(choice, known).is_ok(),
            element_pct: if known.strikes() { odds::element_pct(known, foe, rules) } else { 100 },
            damage: odds::damage(known, own, foe, false, rules),
            worth: matchup.worth(known),
        };
        own.moves(rules.content).into_iter().map(option).collect()
    }
}

pub(super) fn best_move(options: &[MoveOption]) -> MoveChoice {
    let affordable = options.iter().filter(|option| option.affordable);
    let best = affordable.max_by_key(|option| (option.worth, Reverse(option.energy)));
    best.map_or(MoveChoice::LastResort, |option| option.choice)
}

impl FightView {
    /// Whether the fight is waiting for this player.
    pub fn awaits_choice(&self) -> bool {
        self.deadline_tick.is_some()
            && self.chosen.is_none()
            && self.steps_up.is_none_or(|who| who == Who::You)
    }

    pub fn fighter(&self) -> Option<&Fighter> {
        self.team.get(usize::from(self.active))
    }

    /// The best attack, or the next monster after a faint.
    pub fn sensible_attack(&self) -> FightAction {
        self.next_in_line().unwrap_or(FightAction::Attack(best_move(&self.moves)))
    }

    /// The choice of a player who only picks the move with the most damage.
    pub fn biggest_number(&self) -> FightAction {
        let usable = self.moves.iter().filter(|option| option.affordable);
        let biggest = usable.max_by_key(|option| option.damage);
        let attack =
            FightAction::Attack(biggest.map_or(MoveChoice::LastResort, |option| option.choice));
        self.next_in_line().unwrap_or(attack)
    }

    fn next_in_line(&self) -> Option<FightAction> {
        let place = self.team.iter().position(Fighter::can_fight)?;
        (self.steps_up == Some(Who::You)).then_some(FightAction::Swap(place as u8))
    }

    /// What a careful player would do: run from a losing fight, catch a weakened monster, and
    /// otherwise attack.
    pub fn sensible_action(&self) -> FightAction {
        if let Some(swap) = self.next_in_line() {
            return swap;
        }
        if self.is_losing() {
            return FightAction::Flee;
        }
        let options = self.catches.iter();
        let best = options.filter_map(|option| Some((option.odds.ok()?, option.chain.id))).max();
        match best {
            Some((odds, chain)) if odds >= WORTHWHILE_CATCH => FightAction::Catch(chain),
            _ => self.sensible_attack(),
        }
    }

    /// Whether now is the time to catch: the foe is as easy to catch as it gets, or one more hit
    /// could make it faint.
    pub fn is_ripe_for_a_catch(&self) -> bool {
        let would_faint =
            self.moves.iter().any(|option| option.affordable && option.damage >= self.foe.hp);
        self.foe.hp <= self.foe.max_hp / 4 || would_faint
    }

    pub fn is_catch_likely(&self) -> bool {
        self.catches.iter().any(|option| option.odds.is_ok_and(|odds| odds >= WORTHWHILE_CATCH))
    }

    pub fn is_losing(&self) -> bool {
        let able = || self.team.iter().filter(|fighter| fighter.can_fight());
        let best_level = able().map(|fighter| fighter.monster.level).max().unwrap_or(0);
        let team_hp: u32 = able().map(|fighter| u32::from(fighter.hp())).sum();
        let foe_hp =
            u32::from(self.foe.hp) + u32::from(self.foe.reserves) * u32::from(self.foe.max_hp);
        self.foe.level > best_level.saturating_add(DAUNTING_LEVELS)
            || team_hp * 2 < foe_hp * if self.duel { 1 } else { 3 }
    }
}
