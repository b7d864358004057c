//! The client's side of the transport interface.

use std::time::Duration;

use super::{CloseKind, Identity, PathState};

/// Something that happened on a client's connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientEvent<'a> {
    /// The handshake with this server has finished. It comes before any message or datagram.
    Connected(Identity),
    /// A reliable message. Each one arrives whole, once and in order.
    Message(&'a [u8]),
    /// An unreliable datagram. Datagrams may be lost, late or out of order.
    Datagram(&'a [u8]),
    /// New measurements of the path. They come before `Connected`, before the contents of each
    /// packet, and before each update.
    Path(PathState),
    /// The operating system reports that nothing listens on the server's port. Anyone can forge
    /// such a report, so the transport keeps the connection open.
    PortRefused,
    /// The connection, or the attempt to connect, has ended. A client that asked for the close is
    /// not told.
    Closed {
        /// The cause, in words for the player.
        reason: &'a str,
        /// Whether connecting again may succeed.
        kind: CloseKind,
    },
}

/// Something that a client asks the transport to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientAction {
    /// Sends a reliable message. During a handshake the message waits for the connection.
    Message(Vec<u8>),
    /// Sends an unreliable datagram. It is dropped if no connection is open.
    Datagram(Vec<u8>),
    /// Closes the connection at once, and tells the server why.
    Close {
        /// The cause, in words for the server's log.
        reason: String,
        /// Whether the server hears [`CloseKind::Temporary`] instead of [`CloseKind::Final`].
        may_return: bool,
    },
    /// Drops the current connection without telling the server, and connects again to the server
    /// that the client began with.
    Redial,
    /// Drops the current connection without telling the server, and connects to the server at this
    /// address, which has the form `host:port#fingerprint`.
    DialElsewhere(String),
}

/// The client of a game, as the transport sees it. It is also updated while it has no connection.
pub trait ClientApp {
    /// Takes one event from the transport.
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>);

    /// Does the work that is due. Calling it early or often is harmless.
    fn update(&mut self, now: Duration);

    /// Returns the next action. The transport takes them all after each update.
    fn poll(&mut self) -> Option<ClientAction>;

    /// Returns the time at which [`update`](Self::update) next has work, if no event comes first.
    fn next_wake(&self) -> Option<Duration>;
}
