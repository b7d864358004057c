//! Chooses the sibling to which players are handed over.
//!
//! Players who already wait in a queue go only to a server older than their own, so that two
//! servers never pass them back and forth. A player is not sent to a sibling that has lately failed
//! to let them in, unless their seat is there.

use std::time::Duration;

use gloam_protocol::{Mode, PartyCode, PlayerId, SiblingAddress};
use gloam_rules::MAX_SEATS;

use super::hand_over_group::{Destination, HandOverGroup};
use super::{Fleet, Sibling};
use crate::fleet_protocol::{Heartbeat, ModeStatus};

/// The most fallback servers that a client is told of at once.
const MAX_FALLBACKS: usize = 3;

/// A live sibling that has places for a whole group. A *place* is the capacity for one more player
/// on a server, whereas a seat is in a room.
struct Candidate<'a> {
    to: Destination,
    heartbeat: &'a Heartbeat,
    /// How many players were redirected there, and may not be counted in its heartbeat yet.
    in_transit: usize,
    /// Whether some other player has lately failed to get into the sibling.
    has_recent_failure: bool,
}

impl Fleet {
    /// Reserves places for a group on a sibling, until its heartbeat can be expected to count them.
    /// Returns the sibling's address, and the fallbacks to try if that fails.
    pub fn reserve_places(
        &mut self,
        to: Destination,
        group: &HandOverGroup,
    ) -> Option<(SiblingAddress, Vec<SiblingAddress>)> {
        let arrivals = &mut self.siblings.get_mut(&to.0)?.arrivals;
        arrivals.extend(std::iter::repeat_n(group.now, group.count));
        let mut fallbacks = self.fallbacks(group);
        fallbacks.retain(|fallback| fallback.number != to.0);
        Some((self.address_of(to)?, fallbacks))
    }

    /// The siblings that a game should try if it can no longer reach its server, best first.
    pub fn fallbacks(&self, group: &HandOverGroup) -> Vec<SiblingAddress> {
        let best = self.ranked_fallbacks(group).into_iter().take(MAX_FALLBACKS);
        best.filter_map(|sibling| self.address_of(sibling)).collect()
    }

    /// Finds a sibling that has `seats` free in a running room, or else in the room that its queue
    /// is filling. With `only_older`, it considers only siblings that started before this server.
    pub fn filling_room(
        &self,
        group: &HandOverGroup,
        mode: Mode,
        seats: usize,
        only_older: bool,
    ) -> Option<Destination> {
        let filling = self.candidates_for_mode(group, mode).filter_map(|(candidate, status)| {
            let Candidate { to, heartbeat, in_transit, .. } = candidate;
            // The queue fills whole rooms first, so only the remainder shares a room with this
            // group.
            let wanted = status.seats_wanted as usize % MAX_SEATS;
            let is_queueing =
                heartbeat.may_open_rooms && wanted > 0 && wanted + seats + in_transit <= MAX_SEATS;
            // `free_seats` is for one team, and half of the players in transit are expected to join
            // it.
            let is_running = status.free_seats as usize >= seats + in_transit / 2;
            ((is_running || is_queueing) && (!only_older || self.is_older(to)))
                .then_some((!is_running, to))
        });
        filling.min().map(|(_, to)| to)
    }

    /// Finds a sibling that can open a room of the mode.
    pub fn able_to_open(&self, group: &HandOverGroup, mode: Mode) -> Option<Destination> {
        let offering = self.candidates_for_mode(group, mode).map(|(candidate, _)| candidate);
        let able = offering.filter(|candidate| candidate.heartbeat.may_open_rooms);
        Some(able.min_by_key(|candidate| candidate.has_recent_failure)?.to)
    }

    /// Returns the best sibling for players who cannot stay on this server.
    pub fn best_fallback(&self, group: &HandOverGroup) -> Option<Destination> {
        self.ranked_fallbacks(group).first().copied()
    }

    /// Whether the sibling `to` has places for the group, and the group's players are expected to
    /// be able to connect to it.
    pub fn takes(&self, to: Destination, group: &HandOverGroup) -> bool {
        self.candidates(group).any(|candidate| candidate.to == to)
    }

    /// Finds the sibling that has the party with this code, even if that sibling is full.
    pub fn home_of_party(&self, now: Duration, code: &PartyCode) -> Option<Destination> {
        Some(self.best_claim(now, code)?.server)
    }

    /// Returns the sibling to which a party on this server should move, because a party with the
    /// same code has a better `PartyClaim` there. A party `is_anchored` if a member has lately
    /// failed a hand-over, and so may be unable to move.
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
            self.siblings.values().filter_map(|sibling| sibling.row.heartbeat.as_ref());
        heartbeats.any(|heartbeat| heartbeat.seated.binary_search(&player).is_ok())
    }

    /// Finds the live sibling where a player has a seat. A sibling takes its own players back even
    /// while it is full or draining.
    pub fn seat_of(&self, group: &HandOverGroup, player: PlayerId) -> Option<Destination> {
        find_seat(self.alive(group.now), group, player)
    }

    /// Does the same as [`seat_of`](Self::seat_of), but also considers siblings that have fallen
    /// silent. Such a sibling may only be frozen, or be waiting for the database.
    pub fn last_known_seat_of(
        &self,
        group: &HandOverGroup,
        player: PlayerId,
    ) -> Option<Destination> {
        let seat = self.seat_of(group, player);
        seat.or_else(|| find_seat(self.siblings.values(), group, player))
    }

    fn is_older(&self, Destination(number): Destination) -> bool {
        self.membership.as_ref().is_some_and(|own| number < own.number)
    }

    fn address_of(&self, Destination(number): Destination) -> Option<SiblingAddress> {
        Some(SiblingAddress { number, address: self.siblings.get(&number)?.row.address.clone() })
    }

    fn best_claim(&self, now: Duration, code: &PartyCode) -> Option<PartyClaim> {
        let homes = self.heartbeats(now).filter(|(_, heartbeat)| {
            !heartbeat.is_draining && heartbeat.parties.binary_search(code).is_ok()
        });
        let claims = homes.map(|(sibling, heartbeat)| PartyClaim {
            can_move: heartbeat.anchored_parties.binary_search(code).is_err(),
            server: Destination(sibling.row.number),
        });
        claims.min()
    }

    /// Returns the siblings that can take the group, emptiest first. Siblings with other packs come
    /// after the rest, and those with a failed hand-over come last.
    fn ranked_fallbacks(&self, group: &HandOverGroup) -> Vec<Destination> {
        let mut candidates = Vec::from_iter(self.candidates(group));
        candidates.sort_by_key(|candidate| {
            let has_other_packs = candidate.heartbeat.content_hash != self.content_hash;
            let players = candidate.heartbeat.online.count as usize + candidate.in_transit;
            (candidate.has_recent_failure, has_other_packs, players)
        });
        candidates.into_iter().map(|candidate| candidate.to).collect()
    }

    /// Returns the siblings that can take the group, oldest first.
    fn candidates(&self, group: &HandOverGroup) -> impl Iterator<Item = Candidate<'_>> {
        self.heartbeats(group.now).filter_map(|(sibling, heartbeat)| {
            let in_transit = sibling.arrivals.len();
            let has_places = heartbeat.free_places as usize >= in_transit + group.count;
            let takes_them =
                has_places && !heartbeat.is_draining && group.can_reach(sibling, heartbeat);
            takes_them.then(|| Candidate {
                to: Destination(sibling.row.number),
                heartbeat,
                in_transit,
                has_recent_failure: sibling.recent_failure(group.now).is_some(),
            })
        })
    }

    /// The candidates that have this server's packs and offer the mode.
    fn candidates_for_mode(
        &self,
        group: &HandOverGroup,
        mode: Mode,
    ) -> impl Iterator<Item = (Candidate<'_>, &ModeStatus)> {
        let alike = (self.candidates(group))
            .filter(|candidate| candidate.heartbeat.content_hash == self.content_hash);
        alike.filter_map(move |candidate| {
            let status = candidate.heartbeat.modes.iter().find(|status| status.mode == mode)?;
            Some((candidate, status))
        })
    }
}

/// A server's claim to a party's code. If several servers have a party with the same code, the
/// claim that sorts first wins: that of a party which cannot move, or else that of the oldest
/// server.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartyClaim {
    can_move: bool,
    server: Destination,
}

fn find_seat<'a>(
    mut siblings: impl Iterator<Item = &'a Sibling>,
    group: &HandOverGroup,
    player: PlayerId,
) -> Option<Destination> {
    let holder = siblings.find(|sibling| {
        sibling.row.heartbeat.as_ref().is_some_and(|heartbeat| {
            group.can_reach(sibling, heartbeat) && heartbeat.seated.binary_search(&player).is_ok()
        })
    })?;
    Some(Destination(holder.row.number))
}
