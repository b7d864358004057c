//! The server's side of the transport interface.

use std::net::IpAddr;
use std::time::Duration;

use bytes::Bytes;

use super::{CloseKind, Identity, PathState};

slotmap::new_key_type! {
    /// Names one connection to a server.
    ///
    /// It is an array index with a generation, so a [`slotmap::SecondaryMap`] finds a connection's
    /// state in one step, and the id of a closed connection never names a later one.
    pub struct PeerId;
}

/// Something that happened on one of a server's connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerEvent<'a> {
    /// The handshake has finished. It is the first event of every connection.
    Connected {
        /// The identity of the private key that the client proved it holds.
        identity: Identity,
        /// The address at which the client proved that it receives packets. An IPv4-mapped address
        /// is given as IPv4.
        address: IpAddr,
        /// Whether the client came by a hub. Its address may then rest on the hub's word, so it must
        /// not count as one of the server's own networks.
        is_by_hub: bool,
    },
    /// The client has moved to this address, and has proved that it receives packets there.
    Moved(IpAddr),
    /// A reliable message. Each one arrives whole, once and in order.
    Message(&'a [u8]),
    /// An unreliable datagram. Datagrams may be lost, late or out of order.
    Datagram(&'a [u8]),
    /// New measurements of the network path. For each packet, this event comes before the packet's
    /// messages and datagrams.
    Path(PathState),
    /// The connection has ended. A server that asked for the close is not told.
    Closed {
        /// The cause, in words for the log.
        reason: &'a str,
        /// Whether the client may come back.
        kind: CloseKind,
    },
}

/// Something that a server asks the transport to do on one connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ServerAction {
    /// Sends a reliable message.
    Message(Vec<u8>),
    /// Sends an unreliable datagram. Many datagrams can share one allocation as [`Bytes`].
    Datagram(Bytes),
    /// Closes the connection at once, and tells the client why.
    Close {
        /// The cause, in words for the player.
        reason: String,
        /// Whether the client hears [`CloseKind::Temporary`] instead of [`CloseKind::Final`].
        may_return: bool,
    },
}

/// The server of a game, as the transport sees it.
pub trait ServerApp {
    /// Takes one event from the transport.
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>);

    /// Does the work that is due. Calling it early or often is harmless.
    fn update(&mut self, now: Duration);

    /// Returns the next action. The transport takes them all after each update.
    fn poll(&mut self) -> Option<(PeerId, ServerAction)>;

    /// Returns the time at which [`update`](Self::update) next has work, if no event comes first.
    fn next_wake(&self) -> Option<Duration>;

    /// Says whether to read packets from this address. If not, they are dropped without an answer.
    fn hears(&self, _from: IpAddr) -> bool {
        true
    }

    /// Returns the answer to a status query, or `None` to ignore the query.
    ///
    /// A query needs no handshake, so `from` may be forged. `max_peers` is the transport's limit on
    /// connections.
    fn answer_query(
        &mut self,
        _now: Duration,
        _from: IpAddr,
        _max_peers: usize,
    ) -> Option<Vec<u8>> {
        None
    }

    /// Returns the status under which a hub is to list the server, or `None` to stay unlisted.
    fn listing(&self, _max_peers: usize) -> Option<Vec<u8>> {
        None
    }
}
