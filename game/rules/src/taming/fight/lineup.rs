//! Which monster each side has out, and which comes next after a faint.

use super::{Corner, Fight, FightAction, FightOutcome, Happening};
use crate::taming::{Fighter, Rules};

impl Fight {
    pub(super) fn swap(&mut self, corner: Corner, place: usize, rules: Rules) {
        // The monster may be out already, in place of one that fainted earlier in this turn.
        if self.side(corner).active != place {
            self.send_out(corner, place, rules);
        }
    }

    /// Replaces a monster that has fainted. A player with more than one monster left chooses the
    /// next once the turn is over.
    pub(super) fn replace_fallen(&mut self, corner: Corner, rules: Rules) {
        let side = self.side_mut(corner);
        side.choice.take_if(|choice| matches!(choice, FightAction::Attack(_)));
        if side.expedition().is_none()
            || side.team().iter().filter(|fighter| fighter.can_fight()).count() < 2
        {
            self.send_out_next(corner, rules);
        }
    }

    /// Whether this side has yet to choose its next monster. The fight waits meanwhile.
    pub(super) fn is_vacant(&self, corner: Corner) -> bool {
        self.is_in(corner) && !self.side(corner).fighter().can_fight()
    }

    pub(super) fn has_vacancy(&self) -> bool {
        Corner::ALL.into_iter().any(|corner| self.is_vacant(corner))
    }

    /// Sends out each player's chosen monster. A player who has not chosen sends the first that can
    /// fight.
    pub(super) fn fill_vacancies(&mut self, rules: Rules) {
        for corner in Corner::ALL {
            if self.is_vacant(corner) {
                match self.side_mut(corner).choice.take() {
                    Some(FightAction::Swap(place)) => self.send_out(corner, place.into(), rules),
                    _ => self.send_out_next(corner, rules),
                }
            }
        }
    }

    /// Sends out the first monster that can fight. The side loses if it has none.
    pub(super) fn send_out_next(&mut self, corner: Corner, rules: Rules) {
        if self.expedition(corner).is_none() {
            // An attack or catch that a friend aimed at the previous wild monster is not applied to
            // the next.
            let is_aimed =
                |choice: &mut _| matches!(choice, FightAction::Attack(_) | FightAction::Catch(_));
            if let Some(friend) = self.friend_of(self.actor) {
                self.side_mut(friend).choice.take_if(is_aimed);
            }
        }
        let side = self.side_mut(corner);
        side.choice.take_if(|choice| matches!(choice, FightAction::Attack(_)));
        match side.team().iter().position(Fighter::can_fight) {
            Some(place) => self.send_out(corner, place, rules),
            None => self.lose(corner, FightOutcome::Wiped, rules),
        }
    }

    fn send_out(&mut self, corner: Corner, place: usize, rules: Rules) {
        let side = self.side_mut(corner);
        side.fighter_mut().modifiers = side.fighter().modifiers.benched();
        side.monsters_sent_out = side.monsters_sent_out.saturating_add(1);
        side.active = place;
        side.fighter_mut().note_health();
        let monster = &side.fighter().monster;
        let species = monster.species.clone();
        let level = monster.level;
        let has_rare_colouring = monster.individual.has_rare_colouring;
        self.note_seen(corner);
        self.record(corner, Happening::Entered { species, level, has_rare_colouring }, rules);
    }

    /// Records this corner's species as seen by the players who face it.
    pub(super) fn note_seen(&mut self, corner: Corner) {
        let species = self.side(corner).fighter().monster.species.clone();
        for watcher in self.corners().filter(|other| other.opposes(corner)) {
            if let Some(expedition) = self.side_mut(watcher).expedition_mut() {
                expedition.seen.insert(species.clone());
            }
        }
    }
}
