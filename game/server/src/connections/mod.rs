//! Turns the transport's peers into players, and holds each to its limits.

mod admission;
mod connection;
mod refusal_log;
#[cfg(test)]
mod tests;
mod violation;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::{CloseKind, Identity, Incoming, Outgoing, PathState, PeerId};
use gloam_netcode::{Stamp, Stamps, Tick};
use gloam_protocol::{FailedHandOver, HOST_ENDED, Message, Reply, Request, Ticket, check_hello};

use self::admission::Admission;
use self::connection::{Connection, Login};
use self::refusal_log::RefusalLog;
use self::violation::Violation;
use crate::Config;
use crate::access::AccessList;
use crate::counters::Refusal;
use crate::guests::GuestPolicy;
use crate::welcome::Welcome;

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// Long enough to ask a friend for it.
const PASSWORD_TIMEOUT: Duration = Duration::from_secs(120);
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

/// Every connection, from its handshake to its end. No other part knows a [`PeerId`].
///
/// Feed it with [`handle`](Self::handle), and call [`update`](Self::update) for the timeouts. After
/// any call drain [`poll_event`](Self::poll_event) and [`poll_transmit`](Self::poll_transmit).
///
/// An identity has at most one welcomed connection, the newest. So its events are always `Joined`,
/// requests, `Left`, in that order. What is sent to a player who has none is dropped.
pub(crate) struct Connections {
    config: Arc<Config>,
    admission: Admission,
    refusal_log: RefusalLog,
    by_peer: BTreeMap<PeerId, Connection>,
    welcomed: BTreeMap<Identity, PeerId>,
    /// Of the connection that the transport is about to announce.
    next_address: IpAddr,
    login_deadlines: BTreeSet<(Duration, PeerId)>,
    events: VecDeque<ConnectionEvent>,
    /// The transport empties it after every call, and bounds what it holds for each peer.
    outbox: VecDeque<(PeerId, Outgoing)>,
}

impl Connections {
    pub fn new(config: Arc<Config>) -> Self {
        let (by_peer, welcomed, login_deadlines, events, outbox) = Default::default();
        let admission = Admission::new();
        let next_address = Ipv4Addr::UNSPECIFIED.into();
        Self {
            config,
            admission,
            refusal_log: RefusalLog::new(),
            by_peer,
            welcomed,
            next_address,
            login_deadlines,
            events,
            outbox,
        }
    }

    /// A player's datagram is given back with its sender, since an event would have to copy it.
    ///
    /// A player who `has_seat` was let in before, and needs no password and no place on the
    /// allow-list. A change of those would otherwise cost them their team when their link drops.
    pub fn handle<'a>(
        &mut self,
        now: Duration,
        peer: PeerId,
        event: Incoming<'a>,
        has_seat: impl Fn(Identity) -> bool,
    ) -> Option<(Identity, PathState, &'a [u8])> {
        let mut handled = Ok(());
        match event {
            Incoming::Datagram(datagram) => {
                return self.on_datagram(now, peer).map(|(player, path)| (player, path, datagram));
            }
            Incoming::Path(path) => self.by_peer.get_mut(&peer)?.path = path,
            Incoming::PortRefused => {}
            Incoming::Address(address) => handled = self.on_address(peer, address),
            Incoming::Connected(identity) => {
                handled = self.on_connected(now, peer, identity, has_seat(identity))
            }
            Incoming::Message(message) => handled = self.on_message(now, peer, message, has_seat),
            Incoming::Closed { kind: CloseKind::Final, reason } => {
                self.forget(peer, Duration::ZERO, reason)
            }
            Incoming::Closed { reason, .. } => self.forget(peer, self.config.grace, reason),
        }
        if let Err(violation) = handled {
            if let Some(connection) = self.by_peer.get(&peer) {
                self.refusal_log.note(now, connection, &violation);
            }
            self.refuse(peer, violation);
        }
        None
    }

    /// Closes the connections that are too slow to log in.
    pub fn update(&mut self, now: Duration) {
        while let Some(&(due, peer)) = self.login_deadlines.first().filter(|it| it.0 <= now) {
            self.login_deadlines.pop_first();
            let violation = match self.by_peer.get(&peer).map(|connection| connection.login) {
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

    pub fn poll_transmit(&mut self) -> Option<(PeerId, Outgoing)> {
        self.outbox.pop_front()
    }

    pub fn send(&mut self, player: Identity, reply: &Reply) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.reply(peer, reply);
        }
    }

    pub fn send_snapshot(&mut self, player: Identity, datagram: Vec<u8>, stamp: Stamp) {
        if let Some(&peer) = self.welcomed.get(&player) {
            self.outbox.push_back((peer, Outgoing::Datagram(datagram)));
            self.stamp(peer, |stamps| stamps.note_sent(stamp));
        }
    }

    /// Notes when an input came, for a client that records. `tick` is the server's.
    pub fn stamp_input(&mut self, now: Duration, peer: PeerId, datagram: &[u8], tick: Tick) {
        self.stamp(peer, |stamps| stamps.note_arrived(Stamp::of_input(datagram, tick, now)?.0));
    }

    fn stamp(&mut self, peer: PeerId, note: impl FnOnce(&mut Stamps) -> Option<Stamps>) {
        let stamps = self.by_peer.get_mut(&peer).and_then(|it| it.stamps.as_mut());
        if let Some(batch) = stamps.and_then(note) {
            self.reply(peer, &Reply::Stamps(batch.encode()));
        }
    }

    pub fn broadcast(&mut self, reply: &Reply) {
        let message = Outgoing::Message(reply.encode());
        self.outbox.extend(self.welcomed.values().map(|&peer| (peer, message.clone())));
    }

    pub fn welcome(&mut self, player: Identity, welcome: &Welcome) {
        if let Some(&peer) = self.welcomed.get(&player)
            && let Some(connection) = self.by_peer.get_mut(&peer)
        {
            let message = welcome.message_for(&mut connection.greeting.kept_content);
            self.outbox.push_back((peer, Outgoing::Message(message)));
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
        let connection = self.welcomed.get(&player).and_then(|peer| self.by_peer.get_mut(peer));
        let reported = connection.map(|connection| &mut connection.greeting.failed_hand_overs);
        reported.map(std::mem::take).unwrap_or_default()
    }

    pub fn refuse_input(&mut self, player: Identity, error: &str) {
        if let Some(&peer) = self.welcomed.get(&player) {
            let reason = format!("Your game sent an input that cannot be read: {error}.");
            self.refuse(peer, Violation::fatal(Refusal::Unreadable, reason));
        }
    }

    /// Redirects a player to another server, and ignores their further requests.
    pub fn send_on(&mut self, now: Duration, player: Identity, ticket: Ticket) {
        let Some(peer) = self.welcomed.remove(&player) else { return };
        let Some(connection) = self.by_peer.get_mut(&peer) else { return };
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
        self.reply(peer, &Reply::SentOn(ticket));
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
        let covered = self.by_peer.iter().filter_map(|(&peer, connection)| {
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
            Some(_) => Outgoing::Close { reason: HOST_ENDED.to_owned(), may_return: false },
            None => Outgoing::Close { reason: reason.to_owned(), may_return: true },
        };
        let peers = std::mem::take(&mut self.by_peer).into_keys();
        self.outbox.extend(peers.map(|peer| (peer, close.clone())));
    }

    pub fn path(&self, player: Identity) -> Option<PathState> {
        Some(self.by_peer.get(self.welcomed.get(&player)?)?.path)
    }

    pub fn address(&self, player: Identity) -> Option<IpAddr> {
        Some(self.by_peer.get(self.welcomed.get(&player)?)?.address)
    }

    pub fn players(&self) -> impl Iterator<Item = (Identity, IpAddr, PathState)> {
        let connections = self.welcomed.values().filter_map(|peer| self.by_peer.get(peer));
        connections.map(|it| (it.identity, it.address, it.path))
    }

    pub fn player_count(&self) -> usize {
        self.welcomed.len()
    }

    pub fn is_idle(&self) -> bool {
        self.by_peer.is_empty()
    }

    fn on_address(&mut self, peer: PeerId, address: IpAddr) -> Result<(), Violation> {
        let Some(connection) = self.by_peer.get_mut(&peer) else {
            self.next_address = address;
            return Ok(());
        };
        let previous = std::mem::replace(&mut connection.address, address);
        let came_as_neighbour = connection.login == Login::Welcomed
            && !connection.gave_password
            && !self.admission.is_stranger(previous);
        if came_as_neighbour && self.admission.is_stranger(address) {
            let reason = "You have left the host's network, so you must join again.";
            return Err(Violation::temporary(Refusal::Password, reason));
        }
        self.admission.check_bans(connection.identity, address)
    }

    fn on_connected(
        &mut self,
        now: Duration,
        peer: PeerId,
        identity: Identity,
        has_seat: bool,
    ) -> Result<(), Violation> {
        let deadline = now + HELLO_TIMEOUT;
        let login = Login::AwaitingHello { deadline };
        self.by_peer.insert(peer, Connection::new(identity, self.next_address, login));
        self.login_deadlines.insert((deadline, peer));
        if self.admission.guests.is_some() {
            self.reply(peer, &Reply::HostedByPlayer);
        }
        self.admission.check_bans(identity, self.next_address)?;
        if has_seat {
            return Ok(());
        }
        Admission::check_allowed(&self.config, identity, self.next_address)
    }

    fn on_datagram(&mut self, now: Duration, peer: PeerId) -> Option<(Identity, PathState)> {
        let connection = self.by_peer.get_mut(&peer)?;
        if !connection.allows_datagram(now) {
            self.events.push_back(ConnectionEvent::Refused(Refusal::DatagramRate));
            return None;
        }
        (connection.login == Login::Welcomed).then_some((connection.identity, connection.path))
    }

    fn on_message(
        &mut self,
        now: Duration,
        peer: PeerId,
        message: &[u8],
        has_seat: impl Fn(Identity) -> bool,
    ) -> Result<(), Violation> {
        let Some(connection) = self.by_peer.get_mut(&peer) else { return Ok(()) };
        if !connection.allows_message(now) {
            let reason = "Your game sent too many messages at once.";
            return Err(Violation::temporary(Refusal::MessageRate, reason));
        }
        let player = connection.identity;
        let address = connection.address;
        let request = || {
            Request::decode(message).map_err(|error| Violation::fatal(Refusal::Unreadable, error))
        };
        match connection.login {
            Login::AwaitingHello { .. } => {
                connection.greeting = check_hello(message)
                    .map_err(|error| Violation::fatal(Refusal::Greeting, error))?;
                let password = self.config.password.as_deref();
                if self.admission.needs_password(address, password) && !has_seat(player) {
                    let deadline = now + PASSWORD_TIMEOUT;
                    connection.login = Login::AwaitingPassword { deadline };
                    self.login_deadlines.insert((deadline, peer));
                    self.reply(peer, &Reply::PasswordNeeded { wrong: false });
                } else {
                    self.admit(peer);
                }
            }
            Login::AwaitingPassword { .. } => {
                let password = self.config.password.as_deref();
                if self.admission.check_password(now, address, &request()?, password)? {
                    connection.gave_password = true;
                    self.admit(peer);
                    self.events.push_back(ConnectionEvent::PasswordAccepted(player));
                } else {
                    self.events.push_back(ConnectionEvent::Refused(Refusal::Password));
                    self.reply(peer, &Reply::PasswordNeeded { wrong: true });
                    self.reply(peer, &Reply::Done);
                }
            }
            Login::SentOn { .. } => {}
            Login::Welcomed => match request()? {
                Request::WantStamps(is_wanted) => {
                    connection.stamps = is_wanted.then(Stamps::default)
                }
                // A host that records has already overheard them.
                Request::Stamps(_) => {}
                request => {
                    self.events.push_back(ConnectionEvent::Request { player, address, request })
                }
            },
        }
        Ok(())
    }

    /// The newest connection of an identity wins, and takes over its seat.
    fn admit(&mut self, peer: PeerId) {
        let Some(connection) = self.by_peer.get_mut(&peer) else { return };
        connection.login = Login::Welcomed;
        let player = connection.identity;
        let address = connection.address;
        if let Some(&older) = self.welcomed.get(&player) {
            let reason = "You connected again from another window or machine.".to_owned();
            self.forget(older, HELLO_TIMEOUT, &reason);
            self.outbox.push_back((older, Outgoing::Close { reason, may_return: false }));
        }
        self.welcomed.insert(player, peer);
        self.events.push_back(ConnectionEvent::Joined { player, address });
    }

    fn reply(&mut self, peer: PeerId, reply: &Reply) {
        self.outbox.push_back((peer, Outgoing::Message(reply.encode())));
    }

    fn refuse(&mut self, peer: PeerId, violation: Violation) {
        self.events.push_back(ConnectionEvent::Refused(violation.cause));
        self.close(peer, violation.reason, violation.may_return);
    }

    fn close(&mut self, peer: PeerId, reason: String, may_return: bool) {
        tracing::debug!(peer = peer.0, reason, "closing a connection");
        self.forget(peer, if may_return { self.config.grace } else { Duration::ZERO }, &reason);
        self.outbox.push_back((peer, Outgoing::Close { reason, may_return }));
    }

    fn forget(&mut self, peer: PeerId, grace: Duration, reason: &str) {
        if let Some(Connection { identity: player, address, login: Login::Welcomed, .. }) =
            self.by_peer.remove(&peer)
        {
            self.welcomed.remove(&player);
            let reason = reason.to_owned();
            self.events.push_back(ConnectionEvent::Left { player, address, grace, reason });
        }
    }
}
