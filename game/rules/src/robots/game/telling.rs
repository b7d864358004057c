//! Makes deeds public, each once it can give no Shade away.
//!
//! A deed waits if a hidden Shade did it unseen, or if it names someone whose name a Shade wears in
//! an enemy's sight: "Ada fell" would expose the Ada who walks beside them. Those whom a deed
//! names learn of it at once.

use super::Match;
use crate::input::Seat;
use crate::robots::{Deed, DeedCounts, Feat, Stance};

#[derive(Default)]
pub(super) struct Chronicle {
    /// Oldest first.
    untold: Vec<Deed>,
    /// This and the next are of the last tick.
    done: Vec<Deed>,
    told: Vec<Deed>,
}

impl Chronicle {
    pub fn begin_tick(&mut self) {
        self.done.clear();
        self.told.clear();
    }

    pub fn note(&mut self, by: Seat, feat: Feat) {
        self.done.push(Deed { by, feat });
        self.untold.push(Deed { by, feat });
    }
}

impl Match {
    /// What the last tick adds to this player's feed.
    pub fn news(&self, viewer: Seat) -> impl Iterator<Item = Deed> {
        let own = self.chronicle.done.iter().filter(move |deed| deed.names(viewer));
        let others = self.chronicle.told.iter().filter(move |deed| !deed.names(viewer));
        own.chain(others).copied().filter(|deed| deed.is_news())
    }

    /// A player's line on the scoreboard, as `viewer` may know it.
    pub fn deed_counts(&self, seat: Seat, viewer: Seat) -> DeedCounts {
        let mut counts = self.member(seat).map(|member| member.counts).unwrap_or_default();
        let known = self.chronicle.untold.iter().filter(|deed| deed.names(viewer));
        known.for_each(|&deed| counts.count(seat, deed));
        counts
    }

    pub(super) fn tell_deeds(&mut self) {
        let mut untold = std::mem::take(&mut self.chronicle.untold);
        untold.retain(|&deed| {
            let is_secret = self.is_secret(deed);
            if !is_secret {
                for member in self.seats.iter_mut().flatten() {
                    member.counts.count(member.seat, deed);
                }
                self.chronicle.told.push(deed);
            }
            is_secret
        });
        self.chronicle.untold = untold;
    }

    /// Before a seat is freed, whose next player must not inherit them.
    pub(super) fn close_deeds_of(&mut self, seat: Seat) {
        for deed in self.chronicle.untold.extract_if(.., |deed| deed.names(seat)) {
            self.seats.iter_mut().flatten().for_each(|it| it.counts.count(it.seat, deed));
        }
    }

    fn is_secret(&self, deed: Deed) -> bool {
        let is_hidden = |stance| matches!(stance, Stance::Cloaked | Stance::Disguised);
        let was_unseen = deed.feat == Feat::Collected
            && self
                .member(deed.by)
                .is_some_and(|it| it.raider.alive && is_hidden(it.raider.stance));
        let mut worn = self.members().flat_map(|shade| self.names_worn_by(shade));
        self.winner.is_none() && (was_unseen || worn.any(|seat| deed.names(seat)))
    }
}
