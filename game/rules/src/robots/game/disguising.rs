//! Chooses which enemy a disguised Shade impersonates.

use std::cmp::Reverse;

use super::Match;
use crate::input::Seat;
use crate::robots::Stance;
use crate::robots::disguise::{ApparentIdentity, Disguise};
use crate::robots::member::Member;

impl Match {
    pub(super) fn update_disguise(&mut self, seat: Seat) {
        let Some(shade) = self.member(seat) else { return };
        // The feed shows who is dead, so a Shade that impersonates a dead player switches to
        // another while no enemy sees it.
        let is_watched = || self.names_worn_by(shade).next().is_some();
        let fits = |identity: ApparentIdentity| {
            let enemy =
                self.member(identity.seat).filter(|other| other.raider.team != shade.raider.team);
            enemy.is_some_and(|enemy| enemy.raider.alive || is_watched())
        };
        let disguise = match shade.disguise {
            _ if shade.raider.stance != Stance::Disguised => None,
            Some(worn) if fits(worn.identity) && fits(worn.spare) => Some(worn),
            _ => self.choose_disguise(shade),
        };
        if let Some(shade) = self.member_mut(seat) {
            shade.disguise = disguise;
        }
    }

    /// For each enemy who can see this Shade, the seat that the Shade appears to be.
    pub(super) fn names_worn_by(&self, shade: &Member) -> impl Iterator<Item = Seat> {
        let disguise = shade.disguise.filter(|_| shade.raider.alive);
        disguise.into_iter().flat_map(move |disguise| {
            let enemies = self.members().filter(|other| other.raider.team != shade.raider.team);
            let watchers =
                enemies.filter(|enemy| self.is_in_view(enemy, shade.shown().body.position));
            watchers.map(move |watcher| disguise.shown_to(watcher.seat).seat)
        })
    }

    /// Picks the farthest living enemies, who are the least likely to be seen beside the Shade.
    fn choose_disguise(&self, shade: &Member) -> Option<Disguise> {
        let mut enemies: Vec<&Member> =
            self.members().filter(|other| other.raider.team != shade.raider.team).collect();
        enemies.sort_by_key(|enemy| {
            Reverse((enemy.raider.alive, enemy.position().distance_squared(shade.position())))
        });
        let identity = enemies.first()?.identity();
        Some(Disguise {
            identity,
            spare: enemies.get(1).map_or(identity, |enemy| enemy.identity()),
        })
    }
}
