//! Plays out one turn. Catches, rewards and defeats are decided here, never by a resolver.

use super::{
    Corner, Fight, FightAction, FightOutcome, Happening, Odds, Phase, RolledAttacks, Ruling,
};
use crate::taming::{ChainId, MoveEffect, Rules};

impl Fight {
    pub(super) fn play_turn(
        &mut self,
        mut strikes: RolledAttacks,
        ruling: Ruling,
        now_tick: u32,
        rules: Rules,
    ) {
        self.revision += 1;
        self.phase = Phase::Choosing { deadline_tick: now_tick + rules.tuning.combat.turn_ticks };
        for (strike, ruled) in strikes.iter_mut().zip(ruling.blows) {
            if let Some(strike) = strike {
                strike.ruled = ruled;
            }
        }
        self.play_choices(&strikes, rules);
        if let Some(narration) = ruling.narration {
            self.record(self.order[0], Happening::Narration(narration), rules);
        }
        // This is set before statuses do their damage, so that the choice is dropped if the monster
        // faints from them.
        self.side_mut(Corner::Second).choice = ruling.wild_next_move.map(FightAction::Attack);
        for corner in self.order.clone() {
            if self.is_in(corner) {
                self.suffer_status(corner, rules);
            }
        }
        if !self.is_over() {
            self.begin_next_turn(rules);
        }
    }

    pub(super) fn play_choices(&mut self, strikes: &RolledAttacks, rules: Rules) {
        // Catches and escapes are rolled before anyone acts, so that the chance is the one that the
        // player was shown.
        let succeeds =
            Corner::ALL.map(|corner| self.is_in(corner) && self.roll_attempt(corner, rules));
        for corner in self.order.clone() {
            let index = corner.index();
            self.actor = corner;
            let choice = self.sides[index].choice.take();
            if !matches!(choice, Some(FightAction::Attack(_))) && self.is_in(corner) {
                self.side_mut(corner).fighter_mut().modifiers.winding_up = None;
            }
            match (choice, &strikes[index]) {
                _ if !self.is_in(corner) => {}
                (Some(FightAction::Attack(_)), Some(strike)) => self.attack(corner, strike, rules),
                (Some(FightAction::Catch(chain)), _) => {
                    self.try_catch(corner, chain, succeeds[index], rules);
                }
                (Some(FightAction::Swap(place)), _) => self.swap(corner, place.into(), rules),
                (Some(FightAction::Flee), _) => self.try_flee(corner, succeeds[index], rules),
                _ => {}
            }
        }
    }

    fn roll_attempt(&mut self, corner: Corner, rules: Rules) -> bool {
        let odds = match self.side(corner).choice {
            Some(FightAction::Catch(chain)) => self.catch_odds(corner, chain, rules).ok(),
            Some(FightAction::Flee) => Some(self.flee_odds(corner, rules)),
            _ => None,
        };
        odds.is_some_and(|odds| odds.roll(&mut self.rng))
    }

    fn begin_next_turn(&mut self, rules: Rules) {
        if self.turn >= rules.tuning.combat.max_turns {
            self.record(Corner::First, Happening::Stalemate, rules);
            self.end(FightOutcome::Stalemate);
            return;
        }
        self.corners().for_each(|corner| self.prepare_for_next_turn(corner, rules));
        self.turn += 1;
        self.order_by_speed();
    }

    pub(super) fn order_by_speed(&mut self) {
        let tamers = self.tamers();
        self.target = tamers[usize::from(self.turn) % tamers.len()];
        let (ahead, behind): (Vec<_>, Vec<_>) = tamers.into_iter().partition(|&corner| {
            let [own, foes] =
                [corner, Corner::Second].map(|which| self.side(which).fighter().stats.speed);
            own > foes || (own == foes && Odds::from_pct(50u8).roll(&mut self.rng))
        });
        self.order = [ahead, vec![Corner::Second], behind].concat();
    }

    /// Moves the sides that chose a quick move or a guard to the front. The opening turn keeps its
    /// order.
    pub(super) fn put_quick_moves_first(&mut self, rules: Rules) {
        let is_quick = |corner: Corner| match self.sides[corner.index()].choice {
            Some(FightAction::Attack(choice)) if self.turn > 1 => {
                let used = self.sides[corner.index()].fighter().usable_move(choice, rules.content);
                used.is_ok_and(|used| used.effect.is_some_and(MoveEffect::goes_first))
            }
            _ => false,
        };
        self.order.sort_by_key(|&corner| !is_quick(corner));
    }

    pub(super) fn acts_before(&self, corner: Corner, other: Corner) -> bool {
        self.order.iter().find(|&&acting| acting == corner || acting == other) == Some(&corner)
    }

    fn try_catch(&mut self, corner: Corner, chain: ChainId, succeeds: bool, rules: Rules) {
        let foe = self.foe_of(corner);
        let wild = self.side(foe).fighter().clone();
        let Some(expedition) = self.side_mut(corner).expedition_mut() else { return };
        let Some(shelter) = expedition.shelter_for_catch(rules).filter(|_| succeeds) else {
            self.record(foe, Happening::BrokeFree, rules);
            return;
        };
        expedition.tame(&wild, chain, shelter);
        // With no health left, the caught monster is out of the fight and does not return to the
        // cave.
        self.side_mut(foe).fighter_mut().wound(u16::MAX);
        self.record(foe, Happening::Caught(shelter), rules);
        self.reward_catch(rules);
        self.send_out_next(foe, rules);
    }

    fn try_flee(&mut self, corner: Corner, succeeds: bool, rules: Rules) {
        self.side_mut(corner).flee_tries += 1;
        if succeeds || self.spend_smoke(corner, rules) {
            self.record(corner, Happening::Fled, rules);
            self.withdraw(corner, FightOutcome::Fled, FightOutcome::FoeFled);
        } else {
            self.record(corner, Happening::CouldNotFlee, rules);
        }
    }

    /// Spends an item that turns a failed escape into a success, and returns whether there was one.
    fn spend_smoke(&mut self, corner: Corner, rules: Rules) -> bool {
        let Some(expedition) = self.side_mut(corner).expedition_mut() else { return false };
        let Some(slot) = expedition.smoke_slot(rules) else { return false };
        let item = expedition.bag.remove(slot);
        let name = rules.content.item_of(&item).map(|kind| kind.name.clone());
        self.record(corner, Happening::SpentItem(name.unwrap_or_default()), rules);
        true
    }
}
