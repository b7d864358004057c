//! What a player may do on a turn, and why they may not.

use serde::{Deserialize, Serialize};

use super::{Corner, Fight, Odds, odds};
use crate::taming::{ChainId, Content, Fighter, Move, MoveChoice, MoveEffect, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FightAction {
    Attack(MoveChoice),
    Catch(ChainId),
    /// Sends out the monster at this place in the team.
    Swap(u8),
    Flee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum FightRefusal {
    #[error("The fight is over.")]
    Over,
    #[error("That choice was for another turn.")]
    WrongTurn,
    #[error("You have already chosen for this turn.")]
    AlreadyChosen,
    #[error("Your monster does not have that move now.")]
    NoSuchMove,
    #[error("Your monster has too little energy for that move.")]
    NotEnoughEnergy,
    #[error("That monster is already out, or cannot fight.")]
    CannotSwap,
    #[error("You do not carry that chain.")]
    NoSuchChain,
    #[error("This monster is too rare for that chain.")]
    TooRare,
    #[error("Your team and vault are both full. Release a monster in camp to make room.")]
    NoRoom,
    #[error("Another tamer's monster cannot be caught.")]
    NotWild,
    #[error("A guardian cannot be caught.")]
    Guardian,
    #[error("A monster must step up first.")]
    NobodyOut,
    #[error("Your monster is winding up another move.")]
    WindingUp,
    #[error("A guard cannot follow a guard.")]
    JustGuarded,
    #[error("A monster heals itself once in a fight.")]
    AlreadyHealed,
    #[error("Your satchel is full. Let a catch go after this fight to make room.")]
    SatchelFull,
    #[error("This monster is too strong to tame until you win another badge.")]
    TooStrong,
}

impl Fighter {
    /// The moves that the monster is offered, whether or not it can afford each.
    pub(super) fn moves<'a>(&self, content: &'a Content) -> Vec<(MoveChoice, &'a Move)> {
        let known = self.monster.moves(content).iter();
        let mut moves: Vec<_> =
            (0..).map(MoveChoice::Known).zip(known.map(|key| content.move_of(key))).collect();
        if !moves.iter().any(|(choice, known)| self.may_use(*choice, known).is_ok()) {
            moves.push((MoveChoice::LastResort, &content.last_resort));
        }
        moves
    }

    pub(super) fn may_use(&self, choice: MoveChoice, known: &Move) -> Result<(), FightRefusal> {
        match self.modifiers.winding_up {
            Some(wound_up) if wound_up == choice => Ok(()),
            Some(_) => Err(FightRefusal::WindingUp),
            None if self.energy < known.energy.into() => Err(FightRefusal::NotEnoughEnergy),
            None if known.effect == Some(MoveEffect::Guard) && self.modifiers.has_just_guarded => {
                Err(FightRefusal::JustGuarded)
            }
            None if known.effect == Some(MoveEffect::Heal) && self.modifiers.has_healed => {
                Err(FightRefusal::AlreadyHealed)
            }
            None => Ok(()),
        }
    }

    pub(super) fn usable_move<'a>(
        &self,
        choice: MoveChoice,
        content: &'a Content,
    ) -> Result<&'a Move, FightRefusal> {
        match self.moves(content).into_iter().find(|(offered, _)| *offered == choice) {
            Some((_, known)) => self.may_use(choice, known).map(|()| known),
            None => Err(FightRefusal::NoSuchMove),
        }
    }
}

impl Fight {
    pub(super) fn check(
        &self,
        corner: Corner,
        action: FightAction,
        rules: Rules,
    ) -> Result<(), FightRefusal> {
        let side = self.side(corner);
        match action {
            FightAction::Attack(_) | FightAction::Catch(_) | FightAction::Flee
                if self.is_vacant(corner) =>
            {
                Err(FightRefusal::NobodyOut)
            }
            FightAction::Attack(choice) => {
                side.fighter().usable_move(choice, rules.content).map(drop)
            }
            FightAction::Catch(chain) => self.catch_odds(corner, chain, rules).map(drop),
            FightAction::Swap(place) => {
                let place = usize::from(place);
                let ready = side.team().get(place).is_some_and(Fighter::can_fight);
                if ready && place != side.active { Ok(()) } else { Err(FightRefusal::CannotSwap) }
            }
            FightAction::Flee => Ok(()),
        }
    }

    pub(super) fn catch_odds(
        &self,
        corner: Corner,
        chain: ChainId,
        rules: Rules,
    ) -> Result<Odds, FightRefusal> {
        let expedition = self.expedition(corner).filter(|_| !self.is_duel());
        let expedition = expedition.ok_or(FightRefusal::NotWild)?;
        let carried = expedition.chains.iter().find(|carried| carried.chain.id == chain);
        let kind = rules.content.chain_of(&carried.ok_or(FightRefusal::NoSuchChain)?.chain.kind);
        let wild = self.side(self.foe_of(corner)).fighter();
        if self.is_against_guardian() {
            return Err(FightRefusal::Guardian);
        }
        if wild.monster.level > expedition.journal.highest_catch_level(rules) {
            return Err(FightRefusal::TooStrong);
        }
        if rules.content.species_of(&wild.monster.species).rarity > kind.max_rarity {
            return Err(FightRefusal::TooRare);
        }
        if expedition.shelter_for_catch(rules).is_none() {
            let is_only_satchel_full = expedition.has_room_in_vault(rules);
            return Err(if is_only_satchel_full {
                FightRefusal::SatchelFull
            } else {
                FightRefusal::NoRoom
            });
        }
        Ok(odds::catch(wild, kind, &rules.tuning.catch))
    }

    pub(super) fn flee_odds(&self, corner: Corner, rules: Rules) -> Odds {
        let side = self.side(corner);
        let foe = self.side(self.foe_of(corner));
        let speed = side.fighter().stats.speed;
        let foe_speed = foe.fighter().stats.speed;
        odds::flee(speed, foe_speed, side.flee_tries, &rules.tuning.combat)
    }
}
