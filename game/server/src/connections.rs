//! Turns the transport's peers into players, and holds each to its limits.

mod admission;
mod connection;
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

use gloam_netcode::transport::{CloseKind, Identity, PathState, PeerId, ServerAction};
use gloam_netcode::{Stamp, Tick};
use gloam_protocol::{
    FailedHandOver, HOST_ENDED, Message, Reply, Request, SentSnapshot, ServerObserver, Ticket,
};
use slotmap::SecondaryMap;

use self::admission::Admission;
use self::connection::{Connection, Login};
use self::outbox::Outbox;
use self::refusal_log::RefusalLog;
use self::violation::Violation;
use crate::Config;
use crate::access_list::AccessList;
use crate::counters::Refusal;
use crate::guest_policy::GuestPolicy;
use crate::rooms::SnapshotSource;
use crate::seat_address::SeatAddress;
use crate::welcome::Welcome;

const FULL: &str = "The server is full. Try again later.";
const TICKET_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq)]
pub(crate) enum ConnectionEvent {
    /// The player is owed a [welcome](Connections::welcome), or is to be turned away.
    Joined {
        player: Identity,
        address: IpAddr,
    },
    /// Follows `Joined`, so that the answer can follow the welcome.
    PasswordAccepted(Identity),
    Request {
        player: Identity,
        address: IpAddr,
        request: Request,
    },
    /// Their seat, if they have one, is to be kept for `grace`.
    Left {
        player: Identity,
        address: IpAddr,
        grace: Duration,
        reason: String,
    },
    Refused(Refusal),
}

/// Every connection, from its handshake to its end.
///
/// Pass each of the transport's events to the `on_` method of its name, and call
/// [`update`](Self::update) for the timeouts. After any call drain [`poll_event`](Self::poll_event)
/// and [`poll_transmit`](Self::poll_transmit).
///
/// An identity has at most one welcomed connection, the newest. So its events are always `Joined`,
/// requests, `Left`, in that order. What is sent to a player who has none is dropped.
pub(crate) struct Connections {
    config: Arc<Config>,
    admission: Admission,
    refusal_log: RefusalLog,
    by_peer: SecondaryMap<PeerId, Connection>,
    welcomed: BTreeMap<Identity, PeerId>,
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

    pub fn on_path(&mut self, peer: PeerId, path: PathState) {
        if let Some(connection) = self.by_peer.get_mut(peer) {
            connection.path = path;
        }
    }

    /// Returns the seat that an input is for, and the path that it came by.
    ///
    /// An input from a player who has not been in a room returns `Ok(None)`, and one that is over
    /// the rate limit returns an error. `tick` is the server's current tick.
    pub fn on_datagram(
        &mut self,
        now: Duration,
        peer: PeerId,
        datagram: &[u8],
        tick: Tick,
    ) -> Result<Option<(SeatAddress, PathState)>, Refusal> {
        let Some(connection) = self.by_peer.get_mut(peer) else { return Ok(None) };
        if !connection.allows_datagram(now) {
            return Err(Refusal::DatagramRate);
        }
        if connection.login != Login::Welcomed {
            return Ok(None);
        }
        let is_recorded = connection.stamps.is_some() || connection.observer.is_some();
        if is_recorded && let Some(stamp) = Stamp::of_input(datagram, tick, now) {
            if let Some(observer) = &mut connection.observer {
                observer.on_input(stamp);
            }
            if let Some(stamps) = &mut connection.stamps
                && let Some(batch) = stamps.note_arrived(stamp)
            {
                self.outbox.push_reply(peer, &Reply::Stamps(batch.encode()));
            }
        }
        Ok(connection.seat.map(|seat| (seat, connection.path)))
    }

    /// A player who said goodbye gives up their seat at once. Any other keeps it for the grace.
    pub fn on_closed(&mut self, peer: PeerId, reason: &str, kind: CloseKind) {
        let grace = if kind == CloseKind::Final { Duration::ZERO } else { self.config.grace };
        self.forget(peer, grace, reason);
    }

    /// Closes the connections that are too slow to log in.
    pub fn update(&mut self, now: Duration) {
        while let Some(&(due, peer)) = self.login_deadlines.first().filter(|it| it.0 <= now) {
            self.login_deadlines.pop_first();
            let violation = match self.by_peer.get(peer).map(|connection| connection.login) {
                Some(Login::AwaitingHello { deadline }) if deadline == due => {
                    let reason = "Your game did not greet the server in time.";
                    Violation::temporary(Refusal::LoginTime, reason)
                }
                Some(Login::AwaitingPassword { deadline }) if deadline == due => {
                    Violation::fatal(Refusal::LoginTime, "The password was not given in time.")
                }
                Some(Login::SentOn { deadline }) if deadline == due => {
                    self.close(peer, "You were sent on to another server.".to_owned(), true);
                    continue;
                }
                _ => continue,
            };
            self.refuse(peer, violation);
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

    /// Sends a snapshot, and notes it for a client or a host that records.
    pub fn send_snapshot(
        &mut self,
        peer: PeerId,
        datagram: &[u8],
        stamp: Stamp,
        source: &SnapshotSource,
    ) {
        let Some(connection) = self.by_peer.get_mut(peer) else { return };
        self.outbox.push_datagram(peer, datagram);
        if let Some(observer) = &mut connection.observer {
            let (sight, inputs) = source();
            let path = connection.path;
            let datagram_bytes = datagram.len();
            observer.on_snapshot(&SentSnapshot { stamp, datagram_bytes, path, inputs, sight });
        }
        if let Some(stamps) = &mut connection.stamps
            && let Some(batch) = stamps.note_sent(stamp)
        {
            self.outbox.push_reply(peer, &Reply::Stamps(batch.encode()));
        }
    }

    /// Makes a connection's inputs go to `seat` from now on.
    pub fn set_seat(&mut self, peer: PeerId, seat: Option<SeatAddress>) {
        if let Some(connection) = self.by_peer.get_mut(peer) {
            connection.seat = seat;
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

    /// Closes a player's connection, which counts as leaving on purpose. Says if they had one.
    pub fn kick(&mut self, player: Identity, reason: String) -> bool {
        let Some(&peer) = self.welcomed.get(&player) else { return false };
        self.close(peer, reason, false);
        true
    }

    /// Closes a player's connection in such a way that their game dials again.
    pub fn reconnect(&mut self, player: Identity, reason: String) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.close(peer, reason, true);
        }
    }

    /// Takes the failed hand-overs that the player's game reported when it connected.
    pub fn take_failed_hand_overs(&mut self, player: Identity) -> Vec<FailedHandOver> {
        let connection = self.welcomed.get(&player).and_then(|&peer| self.by_peer.get_mut(peer));
        let reported = connection.map(|connection| &mut connection.greeting.failed_hand_overs);
        reported.map(std::mem::take).unwrap_or_default()
    }

    /// Closes a connection that has sent an input which cannot be read.
    pub fn refuse_input(&mut self, peer: PeerId, error: &str) {
        let reason = format!("Your game sent an input that cannot be read: {error}.");
        self.refuse(peer, Violation::fatal(Refusal::Unreadable, reason));
    }

    /// Redirects a player to another server, and ignores their further requests.
    pub fn send_on(&mut self, now: Duration, player: Identity, ticket: Ticket) {
        let Some(peer) = self.welcomed.remove(&player) else { return };
        let Some(connection) = self.by_peer.get_mut(peer) else { return };
        let deadline = now + TICKET_TIMEOUT;
        let address = connection.address;
        connection.login = Login::SentOn { deadline };
        self.login_deadlines.insert((deadline, peer));
        let reason = format!("sent on to {}", ticket.to.address);
        self.events.push_back(ConnectionEvent::Left {
            player,
            address,
            grace: Duration::ZERO,
            reason,
        });
        self.outbox.push_reply(peer, &Reply::SentOn(ticket));
    }

    /// Their game may try again.
    pub fn refuse_as_full(&mut self, player: Identity) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.refuse(peer, Violation::temporary(Refusal::NoPlace, FULL));
        }
    }

    /// Changes the bans, and closes the connections that they cover.
    pub fn change_bans(&mut self, change: impl FnOnce(&mut AccessList)) {
        change(&mut self.admission.banned);
        let covered = self.by_peer.iter().filter_map(|(peer, connection)| {
            Some((peer, self.admission.check_bans(connection.identity, connection.address).err()?))
        });
        for (peer, violation) in Vec::from_iter(covered) {
            self.close(peer, violation.reason, false);
        }
    }

    pub fn allows_query(&mut self, now: Duration, address: IpAddr) -> bool {
        self.admission.allows_query(now, address)
    }

    pub fn set_guest_policy(&mut self, policy: GuestPolicy) {
        self.admission.guests = Some(policy);
    }

    pub fn hears(&self, address: IpAddr) -> bool {
        self.admission.guests.as_ref().is_none_or(|guests| guests.hears(address))
    }

    pub fn needs_password(&self, address: IpAddr) -> bool {
        self.admission.needs_password(address, self.config.password.as_deref())
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        self.config = config;
    }

    /// Closes every connection, with no events. A game that a player hosts does not come back, so
    /// its guests are told that in place of `reason`.
    pub fn shut_down(&mut self, reason: &str) {
        self.welcomed.clear();
        let close = match self.admission.guests {
            Some(_) => ServerAction::Close { reason: HOST_ENDED.to_owned(), may_return: false },
            None => ServerAction::Close { reason: reason.to_owned(), may_return: true },
        };
        for (peer, _) in self.by_peer.drain() {
            self.outbox.push(peer, close.clone());
        }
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
        connections.map(|it| (it.identity, it.address, it.path))
    }

    pub fn player_count(&self) -> usize {
        self.welcomed.len()
    }

    pub fn is_idle(&self) -> bool {
        self.by_peer.is_empty()
    }

    fn refuse(&mut self, peer: PeerId, violation: Violation) {
        self.events.push_back(ConnectionEvent::Refused(violation.cause));
        self.close(peer, violation.reason, violation.may_return);
    }

    fn close(&mut self, peer: PeerId, reason: String, may_return: bool) {
        tracing::debug!(?peer, reason, "closing a connection");
        self.forget(peer, if may_return { self.config.grace } else { Duration::ZERO }, &reason);
        self.outbox.push(peer, ServerAction::Close { reason, may_return });
    }

    fn forget(&mut self, peer: PeerId, grace: Duration, reason: &str) {
        if let Some(Connection { identity: player, address, login: Login::Welcomed, .. }) =
            self.by_peer.remove(peer)
        {
            self.welcomed.remove(&player);
            let reason = reason.to_owned();
            self.events.push_back(ConnectionEvent::Left { player, address, grace, reason });
        }
    }
}
