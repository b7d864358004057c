//! Logs the transport's connections in as players, and enforces each connection's limits.

mod admission;
mod closing;
mod connection;
mod connection_event;
mod datagrams;
mod login;
mod outbox;
mod refusal_log;
#[cfg(test)]
mod tests;
mod violation;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{Identity, PathState, PeerId, ServerAction};
use gloam_protocol::{FailedHandOver, Message, Reply, ServerObserver};
use slotmap::SecondaryMap;

use self::admission::Admission;
use self::connection::Connection;
pub(crate) use self::connection_event::ConnectionEvent;
use self::outbox::Outbox;
use self::refusal_log::RefusalLog;
use crate::Config;
use crate::guest_policy::GuestPolicy;
use crate::welcome::Welcome;

/// Every connection, from its handshake to its end.
///
/// Pass each of the transport's events to the `on_` method of its name, and call
/// [`update`](Self::update) for the timeouts. After any call drain [`poll_event`](Self::poll_event)
/// and [`poll_transmit`](Self::poll_transmit).
///
/// An identity has at most one logged-in connection, which is its newest. So a player's events
/// always come in the order `Joined`, requests, `Left`. A reply to a player who is not logged in is
/// dropped.
pub(crate) struct Connections {
    config: Arc<Config>,
    admission: Admission,
    refusal_log: RefusalLog,
    by_peer: SecondaryMap<PeerId, Connection>,
    /// The connection of each player who is logged in.
    welcomed: BTreeMap<Identity, PeerId>,
    /// When each step of a login times out, earliest first. The entry of a step that has been
    /// completed stays, and is skipped when its time comes.
    login_deadlines: BTreeSet<(Duration, PeerId)>,
    events: VecDeque<ConnectionEvent>,
    outbox: Outbox,
    /// This comes after `by_peer`, so that it is dropped after the observers that it has made.
    observer: Option<Box<dyn ServerObserver>>,
}

impl Connections {
    pub fn new(config: Arc<Config>) -> Self {
        Self {
            config,
            admission: Admission::new(),
            refusal_log: RefusalLog::new(),
            by_peer: SecondaryMap::new(),
            welcomed: BTreeMap::new(),
            login_deadlines: BTreeSet::new(),
            events: VecDeque::new(),
            outbox: Outbox::default(),
            observer: None,
        }
    }

    pub fn poll_event(&mut self) -> Option<ConnectionEvent> {
        self.events.pop_front()
    }

    pub fn poll_transmit(&mut self) -> Option<(PeerId, ServerAction)> {
        self.outbox.pop()
    }

    pub fn send(&mut self, player: Identity, reply: &Reply) {
        let Some(&peer) = self.welcomed.get(&player) else { return };
        self.outbox.push_reply(peer, reply);
        if let Some(Connection { observer: Some(observer), .. }) = self.by_peer.get_mut(peer) {
            observer.on_reply(reply);
        }
    }

    pub fn set_observer(&mut self, observer: Box<dyn ServerObserver>) {
        self.observer = Some(observer);
    }

    /// If the host records, starts to observe a player's connection and asks for their timestamps.
    pub fn observe(&mut self, player: Identity) {
        if let Some(observer) = &mut self.observer
            && let Some(&peer) = self.welcomed.get(&player)
            && let Some(connection) = self.by_peer.get_mut(peer)
        {
            connection.observer = Some(observer.observe_connection(&self.config.content));
            self.outbox.push_reply(peer, &Reply::WantStamps);
        }
    }

    pub fn broadcast(&mut self, reply: &Reply) {
        let message = ServerAction::Message(reply.encode());
        for &peer in self.welcomed.values() {
            self.outbox.push(peer, message.clone());
        }
    }

    pub fn welcome(&mut self, player: Identity, welcome: &Welcome) {
        if let Some(&peer) = self.welcomed.get(&player)
            && let Some(connection) = self.by_peer.get_mut(peer)
        {
            let message = welcome.message_for(&mut connection.greeting.kept_content);
            self.outbox.push(peer, ServerAction::Message(message));
        }
    }

    /// Takes the failed hand-overs that the player's game reported when it connected.
    pub fn take_failed_hand_overs(&mut self, player: Identity) -> Vec<FailedHandOver> {
        let connection = self.welcomed.get(&player).and_then(|&peer| self.by_peer.get_mut(peer));
        let reported = connection.map(|connection| &mut connection.greeting.failed_hand_overs);
        reported.map(std::mem::take).unwrap_or_default()
    }

    pub fn allows_query(&mut self, now: Duration, address: IpAddr) -> bool {
        self.admission.allows_query(now, address)
    }

    pub fn set_guest_policy(&mut self, policy: GuestPolicy) {
        self.admission.guests = Some(policy);
    }

    pub fn set_invite_secret(&mut self, secret: String) {
        self.admission.invite_secret = Some(secret);
    }

    /// Whether packets from this address are read at all.
    pub fn hears(&self, address: IpAddr) -> bool {
        self.admission.guests.as_ref().is_none_or(|guests| guests.hears(address))
    }

    pub fn needs_password(&self, address: IpAddr) -> bool {
        self.admission.needs_password(address, self.config.password.as_deref())
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
    }

    /// Returns a player's connection, and the latest measurements of its path.
    pub fn connection_of(&self, player: Identity) -> Option<(PeerId, PathState)> {
        let peer = *self.welcomed.get(&player)?;
        Some((peer, self.by_peer.get(peer)?.path))
    }

    pub fn is_connected(&self, player: Identity) -> bool {
        self.welcomed.contains_key(&player)
    }

    pub fn address(&self, player: Identity) -> Option<IpAddr> {
        Some(self.by_peer.get(*self.welcomed.get(&player)?)?.address)
    }

    pub fn players(&self) -> impl Iterator<Item = (Identity, IpAddr, PathState)> {
        let connections = self.welcomed.values().filter_map(|&peer| self.by_peer.get(peer));
        connections.map(|connection| (connection.identity, connection.address, connection.path))
    }

    pub fn player_count(&self) -> usize {
        self.welcomed.len()
    }

    pub fn is_idle(&self) -> bool {
        self.by_peer.is_empty()
    }
}
