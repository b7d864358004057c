//! The choices that are made for wild monsters, and for players who have run out of time.

use super::view::best_move;
use super::{Corner, Fight, FightAction, FightView, MoveOption};
use crate::taming::{Rules, percent_of};

impl Fight {
    /// Gives a choice to each corner that has no legal one.
    pub(super) fn choose_for_the_undecided(&mut self, rules: Rules) {
        // All are decided before any is stored, so that none is taken for a friend's own choice.
        let choices = Corner::ALL.map(|corner| {
            let own = self.sides.get(corner.index()).filter(|_| self.is_in(corner))?.choice;
            // The move that a resolver chose for the wild monster last turn may no longer be legal.
            own.filter(|&action| self.check(corner, action, rules).is_ok())
                .or_else(|| self.default_choice(corner, rules))
        });
        for (side, choice) in self.sides.iter_mut().zip(choices) {
            side.choice = choice;
        }
    }

    /// The move with the highest expected worth, unless it could fell a monster that can be caught.
    /// `None` means that the player's monster holds back for this turn.
    fn default_choice(&self, corner: Corner, rules: Rules) -> Option<FightAction> {
        let moves = self.move_options(corner, rules);
        let strongest = Some(FightAction::Attack(best_move(&moves)));
        let Some(own) = self.view(corner, rules) else { return strongest };
        let friend = self.friend_of(corner).and_then(|friend| self.view(friend, rules));
        let can_be_caught = cheapest_catch(&own).or(friend.as_ref().and_then(cheapest_catch));
        if can_be_caught.is_none() || own.is_losing() {
            return strongest;
        }

        let critical_pct = rules.tuning.combat.critical_damage_pct.into();
        let worst_damage = |option: &MoveOption| percent_of(option.damage.into(), critical_pct);
        let spare_hp = u32::from(own.foe.hp.saturating_sub(1));
        let friends_choice = friend.as_ref().and_then(|friend| friend.chosen);
        let allowed_damage = match (&friend, friends_choice) {
            (_, Some(FightAction::Catch(_))) => return None,
            (Some(friend), Some(FightAction::Attack(choice))) => {
                let used = friend.moves.iter().find(|option| option.choice == choice);
                spare_hp.saturating_sub(used.map_or(0, worst_damage))
            }
            (Some(_), None) => spare_hp / 2,
            _ => spare_hp,
        };
        let mut sparing = moves;
        sparing.retain(|option| option.affordable && worst_damage(option) <= allowed_damage);
        if sparing.iter().any(|option| option.damage > 0) {
            return Some(FightAction::Attack(best_move(&sparing)));
        }
        // The catch is left to a friend who is there to choose.
        cheapest_catch(&own).filter(|_| friends_choice.is_none())
    }
}

/// A catch with the weakest chain that can hold the foe, so that no better chain is spent unasked.
fn cheapest_catch(view: &FightView) -> Option<FightAction> {
    let catches = view.catches.iter();
    let (_, chain) =
        catches.filter_map(|option| Some((option.odds.ok()?, option.chain.id))).min()?;
    Some(FightAction::Catch(chain))
}
