//! Finds a guest's routes to a host, and chooses between them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{Identity, RouteKind};
use gloam_udp::{Addresses, canonical};

use crate::address_proof::{Cookie, MAX_PROOFS};
use crate::hub_contact::{HubContact, LOOKUP_POLL_INTERVAL, MAX_ADDRESSES, Outbox};
use crate::hub_refusal::HubRefusal;
use crate::invite_token::InviteToken;
use crate::message::Message;
use crate::relayed;

/// The time between a search's first two rounds. It doubles after each round.
const FIRST_INTERVAL: Duration = Duration::from_millis(100);
/// The longest time between two rounds while no route works.
const URGENT_INTERVAL: Duration = Duration::from_millis(500);
/// The longest time between two rounds while the relay works.
const RELAXED_INTERVAL: Duration = Duration::from_secs(10);
/// A route is in doubt after this much silence. The host sends something at least once a second.
const MAX_SILENCE: Duration = Duration::from_millis(1500);
/// The most addresses of the host that are probed. A new one replaces the oldest.
const MAX_CANDIDATES: usize = 12;

/// The host that a guest asks a hub for.
#[derive(Clone)]
pub struct HubTarget {
    /// The hub's addresses.
    pub hub: Arc<dyn Addresses>,
    /// The fingerprint of the host's key.
    pub key: Identity,
    /// The invite's token. Without one, only a listed host is found.
    pub token: Option<InviteToken>,
}

/// Why a hub gives no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RouteProblem {
    /// The hub is down or out of reach, which says nothing about the host.
    #[error("does not answer: it may be down, so check its address or try again later")]
    HubSilent,
    /// The hub answered with a refusal.
    #[error(transparent)]
    Refused(HubRefusal),
}

/// An address at which the host may be reachable, with the last cookie that came from there.
struct Candidate {
    address: SocketAddr,
    cookie: Cookie,
}

/// Tries the host's own address, a punched path and the relay together, and uses whichever opens
/// first. On the relay it keeps looking for a direct path, and if that path falls silent it returns.
///
/// A driver passes each packet to [`receive`](Self::receive), calls [`update`](Self::update), sends
/// what [`poll_transmit`](Self::poll_transmit) returns, and sends its own packets through
/// [`route`](Self::route). All of these use one socket that is not connected.
pub struct GuestRouter {
    /// A random number, by which the hub and the host know this guest on every route.
    session: u64,
    target: HubTarget,
    own_addresses_of_host: Arc<dyn Addresses>,
    contact: HubContact,
    candidates: Vec<Candidate>,
    /// The sibling that answered first. Routes to any other are ignored.
    instance: Option<u64>,
    direct: Option<SocketAddr>,
    is_relay_open: bool,
    /// When the route in use was opened, or last brought a payload.
    heard_at: Duration,
    is_in_doubt: bool,
    refusal: Option<HubRefusal>,
    next_round: Duration,
    round_interval: Duration,
    outbox: Outbox,
}

impl GuestRouter {
    /// Returns a router that searches from its first update. `session` must be random.
    pub fn new(target: HubTarget, host: Arc<dyn Addresses>, session: u64) -> Self {
        Self {
            session,
            contact: HubContact::new(target.hub.clone(), session),
            target,
            own_addresses_of_host: host,
            candidates: Vec::new(),
            instance: None,
            direct: None,
            is_relay_open: false,
            heard_at: Duration::ZERO,
            is_in_doubt: false,
            refusal: None,
            next_round: Duration::ZERO,
            round_interval: FIRST_INTERVAL,
            outbox: Outbox::default(),
        }
    }

    /// Forgets the routes and searches again, for a new connection. The session stays, so that
    /// reconnecting takes no further place at the hub or the host.
    pub fn restart(&mut self) {
        *self = Self::new(self.target.clone(), self.own_addresses_of_host.clone(), self.session);
    }

    /// Returns the kind of the route in use, or `None` if none has opened yet.
    pub fn kind(&self) -> Option<RouteKind> {
        match self.direct {
            Some(_) => Some(RouteKind::Direct),
            None => self.instance.map(|_| RouteKind::Relayed),
        }
    }

    /// Returns what keeps the hub from helping, unless a route is working.
    pub fn problem(&self, now: Duration) -> Option<RouteProblem> {
        if self.kind().is_some() && !self.is_in_doubt {
            None
        } else if self.contact.is_silent(now) {
            Some(RouteProblem::HubSilent)
        } else {
            self.refusal.map(RouteProblem::Refused)
        }
    }

    /// Returns where to send a payload for the host, and the packet to send there.
    pub fn route(&self, payload: Vec<u8>) -> Option<(SocketAddr, Vec<u8>)> {
        if let Some(direct) = self.direct {
            return Some((direct, payload));
        }
        let hub = self.instance.and(self.contact.chosen())?;
        let mut packet = Vec::with_capacity(relayed::RELAY_HEADER_BYTES + payload.len());
        relayed::wrap(self.session, &payload, &mut packet);
        Some((hub, packet))
    }

    /// Takes a packet from the socket, and returns its payload if that is from the host.
    pub fn receive<'a>(
        &mut self,
        now: Duration,
        from: SocketAddr,
        packet: &'a [u8],
    ) -> Option<&'a [u8]> {
        let from = canonical(from);
        let is_from_hub = self.contact.is_hub(from);
        if let Some(message) = Message::decode(packet) {
            if is_from_hub {
                self.on_hub_message(now, from, message);
            } else {
                self.on_host_message(now, from, message);
            }
            return None;
        }
        if is_from_hub {
            let (_, payload) = relayed::unwrap(packet).filter(|(id, _)| *id == self.session)?;
            if self.direct.is_none() {
                self.note_heard(now);
            }
            return Some(payload);
        }
        if self.direct == Some(from) {
            self.note_heard(now);
            return Some(packet);
        }
        self.candidates.iter().any(|candidate| candidate.address == from).then_some(packet)
    }

    /// Notices a silent route, and runs the next round of the search if one is due.
    pub fn update(&mut self, now: Duration) {
        if self.doubt_begins_at().is_some_and(|time| time <= now) {
            self.is_in_doubt = true;
            self.search_again(now);
        }
        if self.is_searching() && self.next_round <= now {
            self.run_round(now);
        }
    }

    /// Returns the next of the router's own packets, with its destination.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.outbox.pop()
    }

    /// Returns when [`update`](Self::update) next has work.
    pub fn next_wake(&self) -> Option<Duration> {
        let round = self.is_searching().then_some(self.next_round);
        round.into_iter().chain(self.doubt_begins_at()).min()
    }

    fn is_searching(&self) -> bool {
        self.direct.is_none() || self.is_in_doubt
    }

    fn doubt_begins_at(&self) -> Option<Duration> {
        (self.kind().is_some() && !self.is_in_doubt).then_some(self.heard_at + MAX_SILENCE)
    }

    fn note_heard(&mut self, now: Duration) {
        self.heard_at = now;
        self.is_in_doubt = false;
    }

    fn search_again(&mut self, now: Duration) {
        self.is_relay_open = false;
        self.contact.stop_waiting();
        self.next_round = now;
        self.round_interval = FIRST_INTERVAL;
    }

    /// Asks the hub for the host, which makes the host punch, and probes each of the host's addresses.
    fn run_round(&mut self, now: Duration) {
        self.contact.greet(now, &mut self.outbox);
        self.send_join();
        for address in self.own_addresses_of_host.current().into_iter().take(MAX_ADDRESSES) {
            self.add_candidate(canonical(address));
        }
        for index in 0..self.candidates.len() {
            self.send_probe(index);
        }
        let has_no_address = self.contact.is_resolving() && self.candidates.is_empty();
        if has_no_address {
            self.next_round = now + LOOKUP_POLL_INTERVAL;
            return;
        }
        let longest = if self.is_relay_open { RELAXED_INTERVAL } else { URGENT_INTERVAL };
        self.round_interval = self.round_interval.min(longest);
        self.next_round = now + self.round_interval;
        self.round_interval *= 2;
    }

    fn send_join(&mut self) {
        let Some((hub, proofs)) = self.contact.chosen().zip(self.contact.proofs()) else { return };
        let HubTarget { key, token, .. } = self.target;
        let instance = self.instance;
        self.outbox
            .push(hub, &Message::Join { session: self.session, proofs, key, token, instance });
    }

    fn send_probe(&mut self, index: usize) {
        let Candidate { address, cookie } = self.candidates[index];
        let HubTarget { key, token, .. } = self.target;
        self.outbox.push(address, &Message::Probe { session: self.session, key, token, cookie });
    }

    /// Returns the index of the candidate with this address, which is added if it is new.
    fn add_candidate(&mut self, address: SocketAddr) -> usize {
        let known = self.candidates.iter().position(|candidate| candidate.address == address);
        known.unwrap_or_else(|| {
            if self.candidates.len() == MAX_CANDIDATES {
                self.candidates.remove(0);
            }
            self.candidates.push(Candidate { address, cookie: Cookie::default() });
            self.candidates.len() - 1
        })
    }

    /// Whether a route leads to the sibling that this guest plays on.
    fn accepts(&self, instance: u64) -> bool {
        self.instance.is_none_or(|own| own == instance)
    }

    fn on_hub_message(&mut self, now: Duration, from: SocketAddr, message: Message) {
        match message {
            Message::Challenge { nonce, proof } if nonce == self.session => {
                let is_new = self.contact.on_challenge(from, proof);
                if is_new && self.is_searching() {
                    self.send_join();
                }
            }
            Message::Refused { nonce, refusal } if nonce == self.session => {
                self.contact.stop_waiting();
                self.refusal = Some(refusal);
            }
            Message::Joined { session, instance, addresses }
                if session == self.session && self.accepts(instance) =>
            {
                self.on_joined(now, instance, &addresses);
            }
            // The hub has restarted, or this guest's address has changed.
            Message::Unknown { session } if session == self.session && self.is_relay_open => {
                self.search_again(now);
            }
            _ => {}
        }
    }

    fn on_joined(&mut self, now: Duration, instance: u64, addresses: &[SocketAddr]) {
        self.contact.stop_waiting();
        self.refusal = None;
        if !self.is_searching() {
            return;
        }
        if !self.is_relay_open {
            self.is_relay_open = true;
            self.instance = Some(instance);
            self.direct = None;
            self.note_heard(now);
        }
        for &address in addresses.iter().take(MAX_PROOFS) {
            let index = self.add_candidate(address);
            self.send_probe(index);
        }
    }

    /// A reply may come from an address that nobody named, if the host is behind a symmetric NAT.
    fn on_host_message(&mut self, now: Duration, from: SocketAddr, message: Message) {
        let Message::ProbeReply { session, instance, cookie, is_open } = message else { return };
        if session != self.session || !self.accepts(instance) || !self.is_searching() {
            return;
        }
        let index = self.add_candidate(from);
        if is_open {
            self.instance = Some(instance);
            self.direct = Some(from);
            self.note_heard(now);
        } else if self.candidates[index].cookie != cookie {
            self.candidates[index].cookie = cookie;
            self.send_probe(index);
        }
    }
}
