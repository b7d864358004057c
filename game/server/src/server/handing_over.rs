//! Decides who goes on to a sibling, and tells the siblings how this server stands.
//!
//! Only a player with nothing left to save is sent, so the other side finds all of it in the store.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    FAILED_HAND_OVER_MEMORY, Mode, PartyCode, PlayerId, Purpose, Reply, Reunion, Ticket,
    Whereabouts,
};

use super::{Server, social};
use crate::bulletin::{FleetMessage, Heartbeat, ModeOpening};
use crate::fleet::{Destination, Travellers};
use crate::matchmaker::Group;

/// Two queues that began at once hear of each other within this time.
const GATHERING_TIME: Duration = Duration::from_millis(1500);
/// How long a sibling takes to hear of a change.
const NEWS_TIME: Duration = Duration::from_millis(500);
/// How long a hand-over is remembered.
const SETTLING_TIME: Duration = Duration::from_secs(5);

/// What keeps hand-overs from repeating or scattering.
#[derive(Default)]
pub(super) struct RecentHandOvers {
    /// Those who have queued since the queues were last looked over.
    newly_queued: BTreeSet<Identity>,
    /// When each was last sent on from here. One who is back so soon stays.
    departures: BTreeMap<Identity, Duration>,
    /// When each left a room. A sibling that still thought them seated would send them back.
    exits: BTreeMap<Identity, Duration>,
    /// Where each party went, for its members who go later.
    parties: BTreeMap<PartyCode, (Duration, Destination)>,
    /// The siblings that each connected player has failed to get into, and when they said so.
    avoided: BTreeMap<Identity, (Duration, Vec<Destination>)>,
}

impl RecentHandOvers {
    pub fn forget_avoided(&mut self, player: Identity) {
        self.avoided.remove(&player);
    }

    fn forget_old(&mut self, now: Duration) {
        self.departures.retain(|_, at| now < *at + SETTLING_TIME);
        self.parties.retain(|_, (at, _)| now < *at + SETTLING_TIME);
        self.exits.retain(|_, at| now < *at + NEWS_TIME);
        self.avoided.retain(|_, (at, _)| now < *at + FAILED_HAND_OVER_MEMORY);
    }

    /// Whether a party has a member who may be unable to go to a sibling.
    fn is_anchored(&self, party: &[Identity]) -> bool {
        party.iter().any(|member| self.avoided.contains_key(member))
    }
}

impl Server {
    /// Says whether a player who has just connected stays.
    pub(super) fn find_place(&mut self, now: Duration, player: Identity) -> bool {
        self.note_failed_hand_overs(now, player);
        if !self.accounts.is_settled(player) {
            return true;
        }
        let travellers = self.travellers(now, &[player]);
        let is_back = self.hand_overs.departures.contains_key(&player);
        let seat = self.fleet.last_known_seat_of(&travellers, player.into()).filter(|_| !is_back);
        let is_privileged =
            self.config.moderators.contains(&player) || self.lobby.code_of(player).is_some();
        let is_full = !is_privileged && self.free_places(self.connections.player_count() - 1) == 0;
        match seat.or_else(|| self.fleet.refuge(&travellers).filter(|_| is_full)) {
            Some(to) => self.send_on(now, &[player], to, None, None),
            None if is_full => self.connections.refuse_as_full(player),
            None => return true,
        }
        false
    }

    fn note_failed_hand_overs(&mut self, now: Duration, player: Identity) {
        let failures = self.connections.take_failed_hand_overs(player);
        for &failure in &failures {
            self.fleet.note_failure(now, failure);
        }
        if !failures.is_empty() {
            let siblings = failures.iter().map(|failure| Destination(failure.sibling));
            self.hand_overs.avoided.insert(player, (now, siblings.collect()));
        }
    }

    /// Tells a player's game where else to go, should this server die.
    pub(super) fn name_siblings(&mut self, now: Duration, player: Identity) {
        let siblings = self.fleet.fallbacks(&self.travellers(now, &[player]));
        if !siblings.is_empty() {
            self.connections.send(player, &Reply::Siblings(siblings));
        }
    }

    pub(super) fn note_exit(&mut self, now: Duration, player: Identity) {
        if self.fleet.has_siblings(now) {
            self.hand_overs.exits.insert(player, now);
        }
    }

    pub(super) fn note_queued(&mut self, now: Duration, player: Identity, mode: Mode) {
        if self.fleet.has_siblings(now) {
            self.hand_overs.newly_queued.insert(player);
            if self.matchmaker.waiting(mode) == 1 {
                self.matchmaker.hold(mode, now + GATHERING_TIME);
            }
        }
    }

    /// `None` unless the party is on a sibling alone.
    pub(super) fn go_to_party(
        &mut self,
        now: Duration,
        player: Identity,
        code: &PartyCode,
    ) -> Option<Result<(), String>> {
        let to = self.fleet.home_of_party(now, code).filter(|_| !self.lobby.has_party(code))?;
        let reunion = Reunion { code: code.clone(), members: vec![player.into()], bots: 0 };
        Some(self.lobby.count_approach(now, player).and_then(|()| {
            if !self.accounts.is_settled(player) {
                return Err("A party is formed in camp.".to_owned());
            }
            if !self.fleet.takes(to, &self.travellers(now, &[player]).avoiding_none()) {
                return Err(
                    "That party’s server is full. Let them join a party of yours.".to_owned()
                );
            }
            self.send_on(now, &[player], to, Some(reunion), None);
            Ok(())
        }))
    }

    pub(super) fn tend_fleet(&mut self, now: Duration) {
        self.hand_overs.forget_old(now);
        self.return_to_seats(now);
        let newly_queued = std::mem::take(&mut self.hand_overs.newly_queued);
        match self.is_draining() {
            _ if !self.fleet.has_siblings(now) => {}
            true => self.hand_over_camp(now),
            false => {
                self.merge_parties(now);
                Mode::ALL.into_iter().for_each(|mode| self.gather(now, mode, &newly_queued));
            }
        }
        let bulletin = self.bulletin(now);
        let roll = self.fleet.wants_roll().then(|| self.players());
        self.fleet.post(now, bulletin, roll);
    }

    /// Sends back each player who has come here while a sibling keeps their seat. They were let in
    /// because that sibling, or the database, was not answering at the time.
    fn return_to_seats(&mut self, now: Duration) {
        if !self.fleet.has_siblings(now) {
            return;
        }
        for player in self.those_in_camp() {
            let travellers = self.travellers(now, &[player]).avoiding_none();
            if let Some(to) = self.fleet.seat_of(&travellers, player.into())
                && self.may_leave(player)
                && !self.hand_overs.departures.contains_key(&player)
            {
                self.send_on(now, &[player], to, None, None);
            }
        }
    }

    /// Sends those who queue to where a room is filling.
    fn gather(&mut self, now: Duration, mode: Mode, newly_queued: &BTreeSet<Identity>) {
        let groups = self.groups_in_line(now, mode);
        let may_open = self.may_open_rooms();
        // Until a queue has been posted, no sibling can be sending anyone to it.
        let is_unposted = groups.iter().all(|it| it.0.iter().any(|it| newly_queued.contains(it)));
        for (players, seats) in groups {
            let travellers = self.travellers(now, &players);
            let is_new = is_unposted
                && !players.iter().any(|it| self.hand_overs.departures.contains_key(it));
            let filling = self.fleet.filling(&travellers, mode, seats, may_open && !is_new);
            let to = filling
                .or_else(|| self.fleet.able_to_open(&travellers, mode).filter(|_| !may_open));
            if let Some(to) = to.filter(|_| players.iter().all(|&it| self.may_leave(it))) {
                self.fleet.write(now, FleetMessage::Expect { server: to.0, mode });
                self.send_on(
                    now,
                    &players,
                    to,
                    self.lobby.reunion(&players),
                    Some(Purpose::Queue(mode)),
                );
            }
        }
    }

    pub(super) fn hand_over_camp(&mut self, now: Duration) {
        for player in self.those_in_camp() {
            let mut players = self.lobby.members_with(player);
            players.retain(|&member| {
                !self.rooms.is_inside(member) && self.connections.path(member).is_some()
            });
            if players.is_empty() {
                players.push(player);
            }
            let travellers = self.travellers(now, &players);
            let reunion = self.lobby.reunion(&players);
            let known = reunion.as_ref().and_then(|Reunion { code, .. }| {
                self.fleet.home_of_party(now, code).or(self
                    .hand_overs
                    .parties
                    .get(code)
                    .map(|it| it.1))
            });
            let to = known
                .filter(|&to| self.fleet.takes(to, &travellers))
                .or_else(|| self.fleet.refuge(&travellers));
            if let Some(to) = to.filter(|_| players.iter().all(|&it| self.may_leave(it))) {
                self.send_on(now, &players, to, reunion, None);
            }
        }
    }

    /// Two servers may each have made a party of one code, before either heard of the other's.
    fn merge_parties(&mut self, now: Duration) {
        let twins = self.lobby.parties().filter_map(|(code, formed_at, players)| {
            let to = self.fleet.better_home_of_party(
                now,
                code,
                self.hand_overs.is_anchored(&players),
            )?;
            let may_go = players.iter().all(|&it| self.may_leave(it))
                && self.fleet.takes(to, &self.travellers(now, &players));
            (may_go && now >= formed_at + GATHERING_TIME).then_some((players, to))
        });
        for (players, to) in Vec::from_iter(twins) {
            self.send_on(now, &players, to, self.lobby.reunion(&players), None);
        }
    }

    /// One who was in a queue joins it again on the other side.
    pub(super) fn send_on(
        &mut self,
        now: Duration,
        players: &[Identity],
        to: Destination,
        party: Option<Reunion>,
        purpose: Option<Purpose>,
    ) {
        let travellers = self.travellers(now, players);
        let Some((address, fallbacks)) = self.fleet.depart(to, &travellers) else { return };
        self.hand_overs.parties.extend(party.iter().map(|it| (it.code.clone(), (now, to))));
        for &player in players {
            let queue = match self.accounts.name_and_whereabouts(player) {
                Some((_, Whereabouts::Ready(mode))) => Some(Purpose::Queue(mode)),
                _ => None,
            };
            let ticket = Ticket {
                to: address.clone(),
                fallbacks: fallbacks.clone(),
                party: party.clone(),
                purpose: purpose.clone().or(queue),
            };
            self.connections.send_on(now, player, ticket);
            self.hand_overs.departures.insert(player, now);
            self.counters.sent_on += 1;
        }
        self.route(now);
    }

    pub(super) fn travellers(&self, now: Duration, players: &[Identity]) -> Travellers {
        let mut addresses = players.iter().filter_map(|&player| self.connections.address(player));
        let avoided = players.iter().filter_map(|player| self.hand_overs.avoided.get(player));
        Travellers {
            avoided: avoided.flat_map(|(_, siblings)| siblings).copied().collect(),
            now,
            count: players.len(),
            are_on_loopback: addresses.all(|it| it.is_loopback()),
        }
    }

    fn may_leave(&self, player: Identity) -> bool {
        self.connections.path(player).is_some()
            && self.accounts.is_settled(player)
            && !self.hand_overs.exits.contains_key(&player)
    }

    fn may_open_rooms(&self) -> bool {
        self.rooms.may_open() && !self.load.is_at_capacity()
    }

    fn free_places(&self, players: usize) -> usize {
        match self.load.takes_newcomers() {
            false => 0,
            true => self.config.max_players.unwrap_or(usize::MAX).saturating_sub(players),
        }
    }

    /// Each with the seats that it needs.
    fn groups_in_line(&mut self, now: Duration, mode: Mode) -> Vec<(Vec<Identity>, usize)> {
        let musters = |player| social::muster(&self.lobby, &self.rooms, mode, player);
        let groups = self.matchmaker.groups(now, mode, &musters).iter();
        groups
            .filter(|it| !it.is_rejoining())
            .map(|it: &Group| (it.players.clone(), it.seats()))
            .collect()
    }

    fn bulletin(&mut self, now: Duration) -> Heartbeat {
        let opening = |mode| {
            let seats_wanted = self.groups_in_line(now, mode).iter().map(|it| it.1 as u32).sum();
            let sides = self.rooms.vacancies(mode).running.into_iter().flat_map(|it| it.1);
            ModeOpening {
                mode,
                seats_wanted,
                free_seats: sides.map(|it| it.free_seats as u32).max().unwrap_or(0),
            }
        };
        let openings =
            Mode::ALL.map(opening).into_iter().filter(|it| self.config.modes.contains(&it.mode));
        Heartbeat {
            is_draining: self.is_draining(),
            free_places: self
                .free_places(self.connections.player_count())
                .try_into()
                .unwrap_or(u32::MAX),
            may_open_rooms: self.may_open_rooms(),
            content_hash: self.accounts.content_hash().0,
            openings: openings.collect(),
            online: self.lobby.own_online().clone(),
            parties: self.lobby.parties().map(|it| it.0.clone()).collect(),
            anchored_parties: (self.lobby.parties())
                .filter(|(_, _, members)| self.hand_overs.is_anchored(members))
                .map(|(code, ..)| code.clone())
                .collect(),
            seated: self.rooms.seated().map(PlayerId::from).collect(),
            ..Heartbeat::default()
        }
    }
}
