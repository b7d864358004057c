//! Which sibling players are sent to.
//!
//! Those who are already waiting only ever go to an older server than their own, so no two servers
//! can pass anyone back and forth. Nobody is sent to a sibling that has lately failed to let them
//! in, unless their seat is there.

use std::time::Duration;

use gloam_protocol::{Mode, PartyCode, PlayerId, SiblingAddress};
use gloam_rules::MAX_SEATS;

use super::{Fleet, Sibling};
use crate::fleet_protocol::{Heartbeat, ModeOpening};

/// How many siblings a game is told of at once.
const FALLBACKS: usize = 3;

/// Players who are to be sent to one sibling together.
pub(crate) struct Travellers {
    pub now: Duration,
    pub count: usize,
    /// Whether all are on this machine, and so can reach a sibling on its loopback.
    pub are_on_loopback: bool,
    /// The siblings that any of them has lately failed to get into.
    pub avoided: Vec<Destination>,
}

impl Travellers {
    /// For a player who must go to one sibling, so that it is worth another try.
    pub fn avoiding_none(self) -> Self {
        Self { avoided: Vec::new(), ..self }
    }

    fn can_reach(&self, sibling: &Sibling, heartbeat: &Heartbeat) -> bool {
        let is_routable = self.are_on_loopback || !heartbeat.is_on_loopback;
        is_routable && !self.avoided.contains(&Destination(sibling.posting.number))
    }
}

/// A sibling's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Destination(pub u64);

/// A live sibling that has places for some travellers.
struct Candidate<'a> {
    to: Destination,
    heartbeat: &'a Heartbeat,
    /// Players who were sent there, and may not be in its heartbeat yet.
    on_their_way: usize,
    /// Whether some other player has lately failed to get into it.
    is_suspect: bool,
}

impl Fleet {
    /// Counts the travellers against a sibling's places. Gives its address, and the next choices.
    pub fn depart(
        &mut self,
        to: Destination,
        travellers: &Travellers,
    ) -> Option<(SiblingAddress, Vec<SiblingAddress>)> {
        let arrivals = &mut self.siblings.get_mut(&to.0)?.arrivals;
        arrivals.extend(std::iter::repeat_n(travellers.now, travellers.count));
        let mut fallbacks = self.fallbacks(travellers);
        fallbacks.retain(|fallback| fallback.number != to.0);
        Some((self.address_of(to)?, fallbacks))
    }

    /// The siblings that a game should try if it can no longer reach its server, best first.
    pub fn fallbacks(&self, travellers: &Travellers) -> Vec<SiblingAddress> {
        let best = self.refuges(travellers).into_iter().take(FALLBACKS);
        best.filter_map(|sibling| self.address_of(sibling)).collect()
    }

    /// Where a room is filling that has these `seats` left: one that runs, or else a queue.
    pub fn filling(
        &self,
        travellers: &Travellers,
        mode: Mode,
        seats: usize,
        only_older: bool,
    ) -> Option<Destination> {
        let filling = self.openings(travellers, mode).filter_map(|(candidate, opening)| {
            let Candidate { to, heartbeat, on_their_way, .. } = candidate;
            let wanted = opening.seats_wanted as usize % MAX_SEATS;
            let is_queueing = heartbeat.may_open_rooms
                && wanted > 0
                && wanted + seats + on_their_way <= MAX_SEATS;
            let is_running = opening.free_seats as usize >= seats + on_their_way / 2;
            ((is_running || is_queueing) && (!only_older || self.is_older(to)))
                .then_some((!is_running, to))
        });
        filling.min().map(|(_, to)| to)
    }

    /// Where a room can open, which here it cannot.
    pub fn able_to_open(&self, travellers: &Travellers, mode: Mode) -> Option<Destination> {
        let offering = self.openings(travellers, mode).map(|(candidate, _)| candidate);
        let able = offering.filter(|candidate| candidate.heartbeat.may_open_rooms);
        Some(able.min_by_key(|candidate| candidate.is_suspect)?.to)
    }

    /// The best sibling for those who cannot stay.
    pub fn refuge(&self, travellers: &Travellers) -> Option<Destination> {
        self.refuges(travellers).first().copied()
    }

    pub fn takes(&self, to: Destination, travellers: &Travellers) -> bool {
        self.candidates(travellers).any(|candidate| candidate.to == to)
    }

    /// The sibling that keeps a party with this code, whether or not it [takes](Self::takes) more.
    pub fn home_of_party(&self, now: Duration, code: &PartyCode) -> Option<Destination> {
        Some(self.best_claim(now, code)?.server)
    }

    /// Where a party that is on this server should go, if a sibling has one with the same code.
    pub fn better_home_of_party(
        &self,
        now: Duration,
        code: &PartyCode,
        is_anchored: bool,
    ) -> Option<Destination> {
        let server = Destination(self.membership.as_ref()?.number);
        let own_claim = PartyClaim { can_move: !is_anchored, server };
        Some(self.best_claim(now, code).filter(|claim| *claim < own_claim)?.server)
    }

    /// Whether the last heartbeat of any sibling lists the player as seated.
    pub fn is_seated_on_a_sibling(&self, player: PlayerId) -> bool {
        let mut heartbeats =
            self.siblings.values().filter_map(|sibling| sibling.posting.heartbeat.as_ref());
        heartbeats.any(|heartbeat| heartbeat.seated.binary_search(&player).is_ok())
    }

    /// The live sibling where a player has a seat. Even one that is full or draining has them back.
    pub fn seat_of(&self, travellers: &Travellers, player: PlayerId) -> Option<Destination> {
        find_seat(self.alive(travellers.now), travellers, player)
    }

    /// The same, by what each sibling last posted. One that has fallen silent may only be frozen,
    /// or be waiting for the database.
    pub fn last_known_seat_of(
        &self,
        travellers: &Travellers,
        player: PlayerId,
    ) -> Option<Destination> {
        let seat = self.seat_of(travellers, player);
        seat.or_else(|| find_seat(self.siblings.values(), travellers, player))
    }

    fn is_older(&self, Destination(number): Destination) -> bool {
        self.membership.as_ref().is_some_and(|own| number < own.number)
    }

    fn address_of(&self, Destination(number): Destination) -> Option<SiblingAddress> {
        Some(SiblingAddress {
            number,
            address: self.siblings.get(&number)?.posting.address.clone(),
        })
    }

    fn best_claim(&self, now: Duration, code: &PartyCode) -> Option<PartyClaim> {
        let homes = self.heartbeats(now).filter(|(_, heartbeat)| {
            !heartbeat.is_draining && heartbeat.parties.binary_search(code).is_ok()
        });
        let claims = homes.map(|(sibling, heartbeat)| PartyClaim {
            can_move: heartbeat.anchored_parties.binary_search(code).is_err(),
            server: Destination(sibling.posting.number),
        });
        claims.min()
    }

    /// The emptiest comes first. A suspect one, or one with other packs, will do if there is
    /// nothing else.
    fn refuges(&self, travellers: &Travellers) -> Vec<Destination> {
        let mut candidates = Vec::from_iter(self.candidates(travellers));
        candidates.sort_by_key(|candidate| {
            let has_other_packs = candidate.heartbeat.content_hash != self.content_hash;
            let players = candidate.heartbeat.online.count as usize + candidate.on_their_way;
            (candidate.is_suspect, has_other_packs, players)
        });
        candidates.into_iter().map(|candidate| candidate.to).collect()
    }

    /// Oldest first.
    fn candidates(&self, travellers: &Travellers) -> impl Iterator<Item = Candidate<'_>> {
        self.heartbeats(travellers.now).filter_map(|(sibling, heartbeat)| {
            let on_their_way = sibling.arrivals.len();
            let has_places = heartbeat.free_places as usize >= on_their_way + travellers.count;
            let takes_them =
                has_places && !heartbeat.is_draining && travellers.can_reach(sibling, heartbeat);
            takes_them.then(|| Candidate {
                to: Destination(sibling.posting.number),
                heartbeat,
                on_their_way,
                is_suspect: sibling.recent_failure(travellers.now).is_some(),
            })
        })
    }

    /// The candidates that have this server's packs and offer the mode.
    fn openings(
        &self,
        travellers: &Travellers,
        mode: Mode,
    ) -> impl Iterator<Item = (Candidate<'_>, &ModeOpening)> {
        let alike = (self.candidates(travellers))
            .filter(|candidate| candidate.heartbeat.content_hash == self.content_hash);
        alike.filter_map(move |candidate| {
            let opening =
                candidate.heartbeat.openings.iter().find(|opening| opening.mode == mode)?;
            Some((candidate, opening))
        })
    }
}

/// Of the servers that each have a party with one code, the one with the least claim keeps it: one
/// whose members cannot move, or else the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartyClaim {
    can_move: bool,
    server: Destination,
}

fn find_seat<'a>(
    mut siblings: impl Iterator<Item = &'a Sibling>,
    travellers: &Travellers,
    player: PlayerId,
) -> Option<Destination> {
    let holder = siblings.find(|sibling| {
        sibling.posting.heartbeat.as_ref().is_some_and(|heartbeat| {
            travellers.can_reach(sibling, heartbeat)
                && heartbeat.seated.binary_search(&player).is_ok()
        })
    })?;
    Some(Destination(holder.posting.number))
}
