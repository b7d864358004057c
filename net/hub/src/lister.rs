//! Fetches a hub's list of servers.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_udp::{Addresses, canonical};

use crate::guest_router::RouteProblem;
use crate::hub_contact::{HubContact, Outbox};
use crate::listed_server::ListedServer;
use crate::message::Message;

/// The most pages that are asked for at once. A socket's default buffer holds that many.
const MAX_RANGES: u64 = 128;
/// About how many servers one page holds.
const SERVERS_PER_PAGE: u64 = 4;
/// A longer list is cut off, so that a hub cannot use up a player's memory.
const MAX_SERVERS: usize = 20_000;
/// A hub whose list takes longer than this counts as down.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// How soon an unanswered request is repeated, on top of twice the round trip.
const RETRY_MARGIN: Duration = Duration::from_millis(200);

/// A range of keys whose servers have not arrived yet.
struct KeyRange {
    last: u64,
    asked_at: Duration,
}

/// Asks for the first page, which says how long the list is. It then splits the remaining keys into
/// ranges, and pages through all of them at once. Keys are hashes, so the ranges are equally full.
pub struct Lister {
    nonce: u64,
    contact: HubContact,
    /// The ranges by their first key.
    ranges: BTreeMap<u64, KeyRange>,
    servers: BTreeMap<Identity, ListedServer>,
    round_trip: Option<Duration>,
    problem: Option<RouteProblem>,
    next_round: Duration,
    outbox: Outbox,
}

impl Lister {
    /// Returns a lister whose clock starts at zero. `nonce` must be random.
    pub fn new(hub: Arc<dyn Addresses>, nonce: u64) -> Self {
        Self {
            nonce,
            contact: HubContact::new(hub, nonce),
            ranges: BTreeMap::from([(0, KeyRange { last: u64::MAX, asked_at: Duration::ZERO })]),
            servers: BTreeMap::new(),
            round_trip: None,
            problem: None,
            next_round: Duration::ZERO,
            outbox: Outbox::default(),
        }
    }

    /// Whether the whole list has arrived, or the hub has failed.
    pub fn is_done(&self) -> bool {
        self.ranges.is_empty() || self.problem.is_some() || self.servers.len() >= MAX_SERVERS
    }

    /// Returns the round trip to the hub, as the first page measured it.
    pub fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or_default()
    }

    /// Returns the list, in the order of the keys.
    pub fn finish(self) -> Result<Vec<ListedServer>, RouteProblem> {
        match self.problem {
            Some(problem) => Err(problem),
            None => Ok(self.servers.into_values().collect()),
        }
    }

    /// Takes a packet from the socket.
    pub fn receive(&mut self, now: Duration, from: SocketAddr, packet: &[u8]) {
        let from = canonical(from);
        match Message::decode(packet).filter(|_| self.contact.is_hub(from)) {
            Some(Message::Challenge { nonce, proof }) if nonce == self.nonce => {
                let is_new = self.contact.on_challenge(from, proof);
                if is_new && self.contact.chosen() == Some(from) {
                    self.ask_again(now, now);
                }
            }
            Some(Message::Refused { nonce, refusal }) if nonce == self.nonce => {
                self.problem = Some(RouteProblem::Refused(refusal));
            }
            Some(Message::Page { nonce, first, next, total, servers }) if nonce == self.nonce => {
                self.servers.extend(servers.into_iter().map(|server| (server.key, server)));
                self.on_page(now, first, next, total);
            }
            _ => {}
        }
    }

    /// Repeats the requests that have had no answer, or gives up.
    pub fn update(&mut self, now: Duration) {
        if self.contact.is_silent(now) || now >= TIME_LIMIT {
            self.problem = Some(RouteProblem::HubSilent);
        } else if now >= self.next_round {
            self.next_round = now + RETRY_MARGIN;
            self.contact.greet(now, &mut self.outbox);
            if let Some(overdue) = now.checked_sub(RETRY_MARGIN + 2 * self.round_trip()) {
                self.ask_again(now, overdue);
            }
        }
    }

    /// Returns the next packet to send, with its destination.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.outbox.pop()
    }

    /// Returns when [`update`](Self::update) next has work.
    pub fn next_wake(&self) -> Duration {
        self.next_round
    }

    fn on_page(&mut self, now: Duration, first: u64, next: Option<u64>, total: u32) {
        let Some(KeyRange { last, asked_at }) = self.ranges.remove(&first) else { return };
        self.contact.stop_waiting();
        let is_first_page = self.round_trip.is_none();
        self.round_trip.get_or_insert(now.saturating_sub(asked_at));
        let Some(next) = next.filter(|next| first < *next && *next <= last) else { return };
        let parts = if is_first_page { u64::from(total) / SERVERS_PER_PAGE } else { 1 };
        let width = (last - next) / parts.clamp(1, MAX_RANGES);
        let mut part_first = Some(next);
        while let Some(first) = part_first.filter(|first| *first <= last) {
            let part_last = first.saturating_add(width).min(last);
            self.ask(now, first, part_last);
            part_first = part_last.checked_add(1);
        }
    }

    /// Repeats each request that was last sent no later than `asked_by`.
    fn ask_again(&mut self, now: Duration, asked_by: Duration) {
        let overdue = self.ranges.iter().filter(|(_, range)| range.asked_at <= asked_by);
        for (first, last) in Vec::from_iter(overdue.map(|(first, range)| (*first, range.last))) {
            self.ask(now, first, last);
        }
    }

    fn ask(&mut self, now: Duration, first: u64, last: u64) {
        let Some((hub, proofs)) = self.contact.chosen().zip(self.contact.proofs()) else { return };
        // The first request keeps its time, or a late answer would measure too short a round trip.
        let first_asked_at = self.ranges.get(&first).map(|range| range.asked_at);
        let asked_at = first_asked_at.filter(|at| self.round_trip.is_none() && !at.is_zero());
        self.ranges.insert(first, KeyRange { last, asked_at: asked_at.unwrap_or(now) });
        self.outbox.push(hub, &Message::List { nonce: self.nonce, proofs, first, last });
    }
}
