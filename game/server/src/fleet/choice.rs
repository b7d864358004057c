//! Which sibling players are sent to.
//!
//! Those who are already waiting only ever go to an older server than their own, so no two servers
//! can pass anyone back and forth.

use std::time::Duration;

use gloam_protocol::{Mode, PartyCode, PlayerId};
use gloam_rules::MAX_SEATS;

use super::Fleet;
use crate::bulletin::{Bulletin, ModeOpening};

#[derive(Clone, Copy)]
pub(crate) struct Travellers {
    pub now: Duration,
    pub count: usize,
    /// Whether all are on this machine, and so can reach a sibling on its loopback.
    pub are_on_loopback: bool,
}

/// A sibling's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Destination(pub u64);

impl Fleet {
    /// Counts them against its places, and gives its address.
    pub fn depart(&mut self, Destination(number): Destination, travellers: Travellers) -> String {
        let Some(sibling) = self.siblings.get_mut(&number) else { return String::new() };
        sibling.arrivals.extend(std::iter::repeat_n(travellers.now, travellers.count));
        sibling.posting.address.clone()
    }

    pub fn is_older(&self, Destination(number): Destination) -> bool {
        self.membership.as_ref().is_some_and(|own| number < own.number)
    }

    /// Where a room is filling that has these `seats` left: one that runs, or else a queue.
    pub fn filling(
        &self,
        travellers: Travellers,
        mode: Mode,
        seats: usize,
        only_older: bool,
    ) -> Option<Destination> {
        let filling =
            self.openings(travellers, mode).filter_map(|(to, bulletin, opening, on_their_way)| {
                let (running, wanted) =
                    (opening.free_seats as usize, opening.seats_wanted as usize % MAX_SEATS);
                let is_queueing = bulletin.may_open_rooms
                    && wanted > 0
                    && wanted + seats + on_their_way <= MAX_SEATS;
                let is_running = running >= seats + on_their_way / 2;
                ((is_running || is_queueing) && (!only_older || self.is_older(to)))
                    .then_some((!is_running, to))
            });
        filling.min().map(|(_, to)| to)
    }

    /// Where a room can open, which here it cannot.
    pub fn able_to_open(&self, travellers: Travellers, mode: Mode) -> Option<Destination> {
        self.openings(travellers, mode).find(|it| it.1.may_open_rooms).map(|it| it.0)
    }

    /// The emptiest, for those who cannot stay. Other packs will do if there is nothing else.
    pub fn refuge(&self, travellers: Travellers) -> Option<Destination> {
        let crowding = |(_, bulletin, on_their_way): &(_, &Bulletin, usize)| {
            (
                bulletin.content_hash != self.content_hash,
                bulletin.online.count as usize + on_their_way,
            )
        };
        self.with_places(travellers).min_by_key(crowding).map(|it| it.0)
    }

    pub fn takes(&self, to: Destination, travellers: Travellers) -> bool {
        self.with_places(travellers).any(|it| it.0 == to)
    }

    /// The oldest that has a party with this code, whether or not it [takes](Self::takes) more.
    pub fn home_of_party(&self, now: Duration, code: &PartyCode) -> Option<Destination> {
        let mut staying = self.bulletins(now).filter(|(_, it)| !it.is_draining);
        let (home, _) = staying.find(|(_, it)| it.parties.binary_search(code).is_ok())?;
        Some(Destination(home.posting.number))
    }

    /// Where they have a seat. Even a server that is full or draining has them back.
    pub fn seat_of(&self, travellers: Travellers, player: PlayerId) -> Option<Destination> {
        let mut reachable = self.bulletins(travellers.now).filter(|it| can_reach(travellers, it.1));
        let (sibling, _) = reachable.find(|(_, it)| it.seated.binary_search(&player).is_ok())?;
        Some(Destination(sibling.posting.number))
    }

    /// Oldest first, each with how many are on their way to it.
    fn with_places(
        &self,
        travellers: Travellers,
    ) -> impl Iterator<Item = (Destination, &Bulletin, usize)> {
        let siblings = self.bulletins(travellers.now);
        let siblings = siblings
            .map(|(it, bulletin)| (Destination(it.posting.number), bulletin, it.arrivals.len()));
        siblings.filter(move |(_, it, on_their_way)| {
            !it.is_draining
                && can_reach(travellers, it)
                && it.free_places as usize >= on_their_way + travellers.count
        })
    }

    fn openings(
        &self,
        travellers: Travellers,
        mode: Mode,
    ) -> impl Iterator<Item = (Destination, &Bulletin, &ModeOpening, usize)> {
        let alike =
            self.with_places(travellers).filter(|it| it.1.content_hash == self.content_hash);
        alike.filter_map(move |(to, bulletin, on_their_way)| {
            Some((to, bulletin, bulletin.openings.iter().find(|it| it.mode == mode)?, on_their_way))
        })
    }
}

fn can_reach(travellers: Travellers, bulletin: &Bulletin) -> bool {
    travellers.are_on_loopback || !bulletin.is_on_loopback
}
