//! The seam between a game and whatever carries its bytes.
//!
//! A game is a state machine: `handle` feeds it, `poll` drains it. Every `now` is the time since
//! an arbitrary start and never goes back, so the same game runs on a socket or in virtual time.

use std::time::Duration;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(pub [u8; 32]);

/// What happened on a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incoming<'a> {
    /// The handshake ended. Comes before any message or datagram.
    Connected(Identity),
    /// Arrives whole, once and in order.
    Message(&'a [u8]),
    /// May be lost or late.
    Datagram(&'a [u8]),
    /// The transport's smoothed estimate. Comes before `Connected`, then about once a packet.
    RoundTrip(Duration),
    /// The last event, unless this end asked for the close. The reason is for people to read.
    Closed { reason: &'a str },
}

/// What a game wants done on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    Message(Vec<u8>),
    Datagram(Vec<u8>),
    /// Ends the connection at once, and tells the other end why.
    Close {
        reason: String,
    },
}

/// The game's end of one connection to a server.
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
}
