//! Decides when a player is handed over to a sibling.
//!
//! Only a player with nothing left to save is sent, so the sibling finds all of it in the store.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    FAILED_HAND_OVER_MEMORY, FailedHandOver, Mode, ModeratorOrder, PartyCode, Purpose, Reply,
    Reunion, Ticket, Whereabouts,
};

use super::hand_over_group::{Destination, HandOverGroup};
use super::{Fleet, FleetEvent};
use crate::fleet_protocol::FleetMessage;
use crate::matchmaker::Group;
use crate::population::Population;

/// Two queues or parties that began at once on different servers hear of each other within this time.
const GATHERING_TIME: Duration = Duration::from_millis(1500);
/// How long a sibling takes to hear of a change.
const PROPAGATION_TIME: Duration = Duration::from_millis(500);
/// How long a hand-over is remembered.
const SETTLING_TIME: Duration = Duration::from_secs(5);
/// How long a player takes to connect to a sibling, log in and queue again, on a poor link.
const TRAVEL_TIME: Duration = Duration::from_secs(3);

/// Where a player who has just logged in will play.
pub(crate) enum LoginDecision {
    Here,
    /// The player has been redirected.
    OnSibling,
    /// This server is full, and no sibling has a place.
    Nowhere,
}

/// Recent history, which keeps players from bouncing between servers and parties from scattering.
#[derive(Default)]
pub(super) struct RecentHandOvers {
    /// The players who have queued since the last heartbeat.
    newly_queued: BTreeSet<Identity>,
    /// When each player was last sent away. A player who comes back this soon stays.
    departures: BTreeMap<Identity, Duration>,
    /// When each player left a room. A sibling that still thought them seated would send them back.
    exits: BTreeMap<Identity, Duration>,
    /// When and where each party went, so that members who go later can join it.
    parties: BTreeMap<PartyCode, (Duration, Destination)>,
    /// The siblings that each connected player has failed to get into, and when the player said so.
    avoided: BTreeMap<Identity, (Duration, Vec<Destination>)>,
}

impl RecentHandOvers {
    fn forget_old(&mut self, now: Duration) {
        self.departures.retain(|_, at| now < *at + SETTLING_TIME);
        self.parties.retain(|_, (at, _)| now < *at + SETTLING_TIME);
        self.exits.retain(|_, at| now < *at + PROPAGATION_TIME);
        self.avoided.retain(|_, (at, _)| now < *at + FAILED_HAND_OVER_MEMORY);
    }

    /// Whether a party is anchored to this server, because a member may be unable to reach a
    /// sibling.
    pub fn is_anchored(&self, party: &[Identity]) -> bool {
        party.iter().any(|member| self.avoided.contains_key(member))
    }
}

impl Fleet {
    /// Decides where a player who has just logged in will play. `failures` are the hand-overs that
    /// their game reports as failed.
    pub fn place(
        &mut self,
        now: Duration,
        player: Identity,
        failures: &[FailedHandOver],
        population: &Population,
    ) -> LoginDecision {
        self.note_failures(now, player, failures);
        if !population.accounts.is_settled(player) {
            return LoginDecision::Here;
        }
        let group = self.hand_over_group(now, &[player], population);
        let has_come_back = self.recent.departures.contains_key(&player);
        let seat = self.last_known_seat_of(&group, player.into()).filter(|_| !has_come_back);
        let has_reserved_place =
            population.is_moderator(player) || population.lobby.code_of(player).is_some();
        let others = population.connections.player_count() - 1;
        let is_full = !has_reserved_place && population.free_places(others) == 0;
        match seat.or_else(|| self.best_fallback(&group).filter(|_| is_full)) {
            Some(to) => {
                self.redirect(now, &[player], to, None, None, population);
                LoginDecision::OnSibling
            }
            None if is_full => LoginDecision::Nowhere,
            None => LoginDecision::Here,
        }
    }

    /// Tells a player's game which siblings to try if this server dies.
    pub fn send_fallbacks(&mut self, now: Duration, player: Identity, population: &Population) {
        let fallbacks = self.fallbacks(&self.hand_over_group(now, &[player], population));
        if !fallbacks.is_empty() {
            self.events.push_back(FleetEvent::Send(player, Reply::Siblings(fallbacks)));
        }
    }

    pub fn note_disconnect(&mut self, player: Identity) {
        self.recent.avoided.remove(&player);
    }

    pub fn note_room_exit(&mut self, now: Duration, player: Identity) {
        if self.has_siblings(now) {
            self.recent.exits.insert(player, now);
        }
    }

    /// Notes that a player has joined a queue, which now has `waiting` players. A new queue waits
    /// long enough to hear of one that began at the same time on a sibling.
    pub fn note_queued(&mut self, now: Duration, player: Identity, mode: Mode, waiting: usize) {
        if !self.has_siblings(now) {
            return;
        }
        self.recent.newly_queued.insert(player);
        if waiting == 1 {
            self.events.push_back(FleetEvent::HoldQueue(mode, now + GATHERING_TIME));
        }
    }

    /// Takes a sibling's word that it has sent players to the queue of the server with this number.
    pub fn expect_players(&mut self, now: Duration, server: u64, mode: Mode) {
        if self.membership().is_some_and(|own| own.number == server) {
            self.events.push_back(FleetEvent::HoldQueue(mode, now + TRAVEL_TIME));
        }
    }

    /// Sends a player to the sibling `to`, to join the party that has `code`. An error is the refusal.
    pub fn send_to_party(
        &mut self,
        now: Duration,
        player: Identity,
        code: &PartyCode,
        to: Destination,
        population: &Population,
    ) -> Result<(), String> {
        if !population.accounts.is_settled(player) {
            return Err("A party is formed in camp.".to_owned());
        }
        if !self.takes(to, &self.hand_over_group(now, &[player], population).avoiding_none()) {
            return Err("That party’s server is full. Let them join a party of yours.".to_owned());
        }
        let reunion = Reunion { code: code.clone(), members: vec![player.into()], bots: 0 };
        self.redirect(now, &[player], to, Some(reunion), None, population);
        Ok(())
    }

    /// Sends a moderator to the sibling where the player whom they want to follow has a seat.
    pub fn send_to_follow(
        &mut self,
        now: Duration,
        moderator: Identity,
        order: ModeratorOrder,
        population: &Population,
    ) -> Result<(), String> {
        let group = self.hand_over_group(now, &[moderator], population);
        let to = self.seat_of(&group, order.target).ok_or("They are not playing in a round.")?;
        self.redirect(now, &[moderator], to, None, Some(Purpose::Order(order)), population);
        Ok(())
    }

    /// Sends each player in camp to a sibling that has a place, and keeps parties together. A
    /// server does this while it drains.
    pub fn evacuate_camp(&mut self, now: Duration, population: &Population) {
        let Population { connections, lobby, rooms, .. } = population;
        for player in population.in_camp() {
            let mut players = lobby.members_with(player);
            players.retain(|&member| !rooms.is_in_room(member) && connections.is_connected(member));
            if players.is_empty() {
                players.push(player);
            }
            let group = self.hand_over_group(now, &players, population);
            let reunion = lobby.reunion(&players);
            let party_home = reunion.as_ref().and_then(|Reunion { code, .. }| {
                let last_destination = self.recent.parties.get(code).map(|&(_, to)| to);
                self.home_of_party(now, code).or(last_destination)
            });
            let party_home = party_home.filter(|&to| self.takes(to, &group));
            if let Some(to) = party_home.or_else(|| self.best_fallback(&group))
                && self.may_leave(now, &players, population)
            {
                self.redirect(now, &players, to, reunion, None, population);
            }
        }
    }

    /// Makes the hand-overs that are due before a heartbeat. `queued` gives the groups in a mode's queue.
    pub fn rebalance(
        &mut self,
        now: Duration,
        population: &Population,
        mut queued: impl FnMut(Mode) -> Vec<Group>,
    ) {
        self.recent.forget_old(now);
        if self.has_siblings(now) {
            self.return_to_seats(now, population);
            if population.is_draining() {
                self.evacuate_camp(now, population);
            } else {
                self.merge_parties(now, population);
                for mode in Mode::ALL {
                    self.merge_queues(now, mode, queued(mode), population);
                }
            }
        }
        self.recent.newly_queued.clear();
    }

    /// Sends back each player in camp whose seat a sibling is keeping. Such a player was let in here
    /// because that sibling, or the database, was not answering at the time.
    fn return_to_seats(&mut self, now: Duration, population: &Population) {
        for player in population.in_camp() {
            if !self.is_seated_on_a_sibling(player.into()) {
                continue;
            }
            let group = self.hand_over_group(now, &[player], population).avoiding_none();
            if let Some(to) = self.seat_of(&group, player.into())
                && self.may_leave(now, &[player], population)
                && !self.recent.departures.contains_key(&player)
            {
                self.redirect(now, &[player], to, None, None, population);
            }
        }
    }

    /// Two servers may each have made a party with the same code, before either heard of the
    /// other's. This sends our party to the sibling's, if that one has the better claim.
    fn merge_parties(&mut self, now: Duration, population: &Population) {
        for (code, formed_at, players) in population.lobby.parties() {
            let is_anchored = self.recent.is_anchored(&players);
            if let Some(to) = self.better_home_of_party(now, code, is_anchored)
                && now >= formed_at + GATHERING_TIME
                && self.may_leave(now, &players, population)
                && self.takes(to, &self.hand_over_group(now, &players, population))
            {
                let reunion = population.lobby.reunion(&players);
                self.redirect(now, &players, to, reunion, None, population);
            }
        }
    }

    /// Sends queued groups to a sibling where a room is filling, or where one can open if none can here.
    fn merge_queues(
        &mut self,
        now: Duration,
        mode: Mode,
        groups: Vec<Group>,
        population: &Population,
    ) {
        let may_open = population.may_open_rooms();
        // No sibling can be sending anyone to a queue that no heartbeat has shown yet.
        let is_unannounced = groups.iter().all(|group| {
            group.players.iter().any(|player| self.recent.newly_queued.contains(player))
        });
        for queued in groups {
            let seats = queued.seats();
            let players = queued.players;
            let group = self.hand_over_group(now, &players, population);
            let has_come_back =
                players.iter().any(|player| self.recent.departures.contains_key(player));
            let only_older = may_open && (!is_unannounced || has_come_back);
            let filling = self.filling_room(&group, mode, seats, only_older);
            let to = filling.or_else(|| self.able_to_open(&group, mode).filter(|_| !may_open));
            if let Some(to) = to
                && self.may_leave(now, &players, population)
            {
                self.send_to_siblings(now, FleetMessage::Expect { server: to.0, mode });
                let reunion = population.lobby.reunion(&players);
                self.redirect(now, &players, to, reunion, Some(Purpose::Queue(mode)), population);
            }
        }
    }

    /// Gives each player a ticket to a sibling. A player who was in a queue joins it again there.
    fn redirect(
        &mut self,
        now: Duration,
        players: &[Identity],
        to: Destination,
        party: Option<Reunion>,
        purpose: Option<Purpose>,
        population: &Population,
    ) {
        let group = self.hand_over_group(now, players, population);
        let Some((address, fallbacks)) = self.reserve_places(to, &group) else { return };
        if let Some(party) = &party {
            self.recent.parties.insert(party.code.clone(), (now, to));
        }
        for &player in players {
            let queue = match population.accounts.name_and_whereabouts(player) {
                Some((_, Whereabouts::Ready(mode))) => Some(Purpose::Queue(mode)),
                _ => None,
            };
            let ticket = Ticket {
                to: address.clone(),
                fallbacks: fallbacks.clone(),
                party: party.clone(),
                purpose: purpose.clone().or(queue),
            };
            self.events.push_back(FleetEvent::Redirect(player, ticket.into()));
            self.recent.departures.insert(player, now);
        }
    }

    fn note_failures(&mut self, now: Duration, player: Identity, failures: &[FailedHandOver]) {
        for &failure in failures {
            self.note_failure(now, failure);
        }
        if !failures.is_empty() {
            let siblings = failures.iter().map(|failure| Destination(failure.sibling));
            self.recent.avoided.insert(player, (now, siblings.collect()));
        }
    }

    /// Describes players who are to go to a sibling together.
    fn hand_over_group(
        &self,
        now: Duration,
        players: &[Identity],
        population: &Population,
    ) -> HandOverGroup {
        let connections = &population.connections;
        let mut addresses = players.iter().filter_map(|&player| connections.address(player));
        let avoided = players.iter().filter_map(|player| self.recent.avoided.get(player));
        HandOverGroup {
            avoided: avoided.flat_map(|(_, siblings)| siblings).copied().collect(),
            now,
            count: players.len(),
            are_on_loopback: addresses.all(|address| address.is_loopback()),
        }
    }

    /// Whether all these players can be handed over now.
    fn may_leave(&self, now: Duration, players: &[Identity], population: &Population) -> bool {
        players.iter().all(|&player| {
            // A player who was redirected just now stays connected until that event is routed.
            let is_leaving = self.recent.departures.get(&player) == Some(&now);
            population.connections.is_connected(player)
                && population.accounts.is_settled(player)
                && !self.recent.exits.contains_key(&player)
                && !is_leaving
        })
    }
}
