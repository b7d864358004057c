//! Publishes deeds to the feed and the scoreboard, each as soon as it cannot reveal a Shade.
//!
//! A deed is held back if a hidden Shade did it unseen, or if it involves a player whom a Shade is
//! impersonating in an enemy's sight: "Ada fell" would expose the Ada who walks beside them. The
//! players whom a deed involves learn of it at once.

use super::Match;
use crate::input::Seat;
use crate::robots::{Deed, DeedCounts, Feat, Stance};

#[derive(Default)]
pub(super) struct DeedLog {
    /// The deeds that are held back, oldest first.
    untold: Vec<Deed>,
    /// The deeds that happened in the last tick. `told` has those that were published in it.
    done: Vec<Deed>,
    told: Vec<Deed>,
}

impl DeedLog {
    pub fn begin_tick(&mut self) {
        self.done.clear();
        self.told.clear();
    }

    pub fn note(&mut self, by: Seat, feat: Feat) {
        let deed = Deed { by, feat, team: None };
        self.done.push(deed);
        self.untold.push(deed);
    }
}

impl Match {
    /// What the last tick adds to this player's feed.
    pub fn news(&self, viewer: Seat) -> impl Iterator<Item = Deed> {
        let own = self.deed_log.done.iter().filter(move |deed| deed.names(viewer));
        let others = self.deed_log.told.iter().filter(move |deed| !deed.names(viewer));
        let team_of = |seat| self.member(seat).map(|member| member.raider.team);
        let news = own.chain(others).filter(|deed| deed.is_news());
        news.map(move |&deed| Deed { team: team_of(deed.by), ..deed })
    }

    /// A player's line on the scoreboard, as `viewer` may know it.
    pub fn deed_counts(&self, seat: Seat, viewer: Seat) -> DeedCounts {
        let mut counts = self.member(seat).map(|member| member.counts).unwrap_or_default();
        let known = self.deed_log.untold.iter().filter(|deed| deed.names(viewer));
        known.for_each(|&deed| counts.count(seat, deed));
        counts
    }

    pub(super) fn tell_deeds(&mut self) {
        let mut untold = std::mem::take(&mut self.deed_log.untold);
        untold.retain(|&deed| {
            let is_secret = self.is_secret(deed);
            if !is_secret {
                for member in self.seats.iter_mut().flatten() {
                    member.counts.count(member.seat, deed);
                }
                self.deed_log.told.push(deed);
            }
            is_secret
        });
        self.deed_log.untold = untold;
    }

    /// Counts and removes a player's unpublished deeds. Call it before their seat is freed, so that
    /// the next player does not inherit them.
    pub(super) fn close_deeds_of(&mut self, seat: Seat) {
        for deed in self.deed_log.untold.extract_if(.., |deed| deed.names(seat)) {
            self.seats
                .iter_mut()
                .flatten()
                .for_each(|member| member.counts.count(member.seat, deed));
        }
    }

    fn is_secret(&self, deed: Deed) -> bool {
        let is_hidden = |stance| matches!(stance, Stance::Cloaked | Stance::Disguised);
        let was_unseen = deed.feat == Feat::Collected
            && self
                .member(deed.by)
                .is_some_and(|member| member.raider.alive && is_hidden(member.raider.stance));
        let mut worn = self.members().flat_map(|shade| self.names_worn_by(shade));
        self.winner.is_none() && (was_unseen || worn.any(|seat| deed.names(seat)))
    }
}
