//! The seam between a game and whatever carries its bytes.
//!
//! A game is a state machine: `handle` feeds it, `poll` drains it. Every `now` is the time since
//! an arbitrary start and never goes back, so the same game runs on a socket or in virtual time.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The largest datagram that a game may send.
pub const MAX_DATAGRAM_BYTES: usize = 1100;
/// The largest message from a client. The transport refuses a longer one before it allocates.
pub const MAX_REQUEST_BYTES: usize = 1024;
/// The largest message from a server, sized for the welcome and its content.
pub const MAX_REPLY_BYTES: usize = 1024 * 1024;

/// One connection to a server. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

/// SHA-256 of the public key that the other end proved in the handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity(pub [u8; 32]);

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// What limits and bans count by: an IPv4 address, or the /64 that an IPv6 subscriber is given.
/// Loopback has none, and is exempt.
pub fn address_bucket(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(address) => Some(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        address => Some(address),
    }
}

/// How a connection or a dial ended, which says whether another is worth trying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseKind {
    /// Nobody chose it: the other end fell silent, restarted or never answered.
    Lost,
    /// It cannot go on for now: the server is stopping or full, or a limit was passed.
    Temporary,
    /// A goodbye, a kick or a refused certificate.
    Final,
}

/// What the transport has measured of a connection's path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathState {
    /// Smoothed.
    pub round_trip: Duration,
    pub least_round_trip: Duration,
    /// Of those that this end has sent.
    pub lost_packets: u64,
    pub sent_packets: u64,
    /// This and the next count UDP payload.
    pub sent_bytes: u64,
    pub received_bytes: u64,
}

/// What happened on a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incoming<'a> {
    /// Where a client has proved that it is, with mapped IPv4 as IPv4. A server hears it just
    /// before `Connected`, and again once a move has been validated.
    Address(IpAddr),
    /// The handshake ended. Comes before any message or datagram.
    Connected(Identity),
    /// Arrives whole, once and in order.
    Message(&'a [u8]),
    /// May be lost or late.
    Datagram(&'a [u8]),
    /// Comes before `Connected`, then about once a packet. A client also hears it as it wakes.
    Path(PathState),
    /// A client's system reports that nothing listens on the server's port. Anyone can forge such a
    /// report, so it ends no connection.
    PortRefused,
    /// The last event of a connection or a dial, unless this end asked for its end.
    Closed {
        /// For people to read.
        reason: &'a str,
        kind: CloseKind,
    },
}

/// What a game wants done on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    Message(Vec<u8>),
    Datagram(Vec<u8>),
    /// Ends the connection at once, and tells the other end why.
    Close {
        reason: String,
        /// The other end hears [`CloseKind::Temporary`], and not [`CloseKind::Final`].
        may_return: bool,
    },
    /// From a client: drops the connection, if there is one, without a word, and dials the server
    /// that it began with. Later messages wait for the new connection.
    Redial,
    /// The same, for another server: `host:port#fingerprint`.
    DialElsewhere(String),
}

/// The game's end of a connection to a server. It is also run while it has none.
pub trait ClientApp {
    fn handle(&mut self, now: Duration, event: Incoming<'_>);
    /// Does the work that is due. Harmless to call early or often.
    fn update(&mut self, now: Duration);
    fn poll(&mut self) -> Option<Outgoing>;
    /// When `update` next has work, if nothing arrives before.
    fn next_wake(&self) -> Option<Duration>;
}

/// The game's end of every connection to a server.
pub trait ServerApp {
    fn handle(&mut self, now: Duration, peer: PeerId, event: Incoming<'_>);
    /// Does the work that is due. Harmless to call early or often.
    fn update(&mut self, now: Duration);
    fn poll(&mut self) -> Option<(PeerId, Outgoing)>;
    /// When `update` next has work, if nothing arrives before.
    fn next_wake(&self) -> Option<Duration>;

    /// Whether packets from this address are read at all. The others are dropped without an answer.
    fn hears(&self, _from: IpAddr) -> bool {
        true
    }

    /// What a stranger at this unproved address may know of a server that takes `most_peers`.
    fn answer_query(
        &mut self,
        _now: Duration,
        _from: IpAddr,
        _most_peers: usize,
    ) -> Option<Vec<u8>> {
        None
    }
}
