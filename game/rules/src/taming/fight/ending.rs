//! How a side leaves a fight, and how the fight ends.

use super::{Corner, Fight, FightOutcome, Happening, Phase};
use crate::taming::Rules;

impl Fight {
    pub(super) fn lose(&mut self, loser: Corner, outcome: FightOutcome, rules: Rules) {
        if outcome == FightOutcome::Forfeited {
            self.record(loser, Happening::Forfeited, rules);
        }
        let winner = self.foe_of(loser);
        if let Ok([losing, winning]) = self.sides.get_disjoint_mut([loser.index(), winner.index()])
            && let (Some(losing), Some(winning)) =
                (losing.expedition_mut(), winning.expedition_mut())
        {
            let chains = winning.take_finds(losing, rules);
            let catches = winning.take_satchel(losing, rules);
            winning.feats.duels_won = winning.feats.duels_won.saturating_add(1);
            if chains > 0 {
                self.record(winner, Happening::TookChains(chains as u16), rules);
            }
            if catches > 0 {
                self.record(winner, Happening::TookCatches(catches as u16), rules);
            }
        }
        self.withdraw(loser, outcome, FightOutcome::Won);
    }

    /// Takes one side out of the fight. Unless a friend fights on, the other sides end with
    /// `others_outcome`.
    pub(super) fn withdraw(
        &mut self,
        corner: Corner,
        outcome: FightOutcome,
        others_outcome: FightOutcome,
    ) {
        self.dismiss(corner, outcome);
        match self.friend_of(corner) {
            None => self.end(others_outcome),
            Some(friend) if self.target == corner => {
                self.target = friend;
                // The wild monster's attack was rolled against the player who has left.
                self.side_mut(Corner::Second).choice = None;
            }
            Some(_) => {}
        }
    }

    pub(super) fn end(&mut self, outcome: FightOutcome) {
        self.corners().for_each(|corner| self.dismiss(corner, outcome));
        self.phase = Phase::Over;
    }

    fn dismiss(&mut self, corner: Corner, outcome: FightOutcome) {
        self.revision += 1;
        let side = self.side_mut(corner);
        side.outcome = Some(outcome);
        side.choice = None;
        for fighter in side.team_mut() {
            fighter.status = None;
            fighter.modifiers = Default::default();
        }
    }
}
