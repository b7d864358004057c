//! The interface between a game and the transport that carries its bytes.
//!
//! Each end of a game is a state machine with no I/O. The transport gives it events through
//! `handle`, and takes its actions through `poll`. Every `now` is the time since an arbitrary start
//! and never goes back, so the same game runs on a socket or in virtual time.

mod client;
mod server;

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::client::{ClientAction, ClientApp, ClientEvent};
pub use self::server::{PeerId, ServerAction, ServerApp, ServerEvent};

/// The largest datagram that a game may send.
pub const MAX_DATAGRAM_BYTES: usize = 1100;
/// The largest message from a client. The transport refuses a longer one before it allocates.
pub const MAX_REQUEST_BYTES: usize = 1024;
/// The largest message from a server, which is enough for a download of the game's content.
pub const MAX_REPLY_BYTES: usize = 1024 * 1024;
/// The longest time that the transport takes to report a silent connection as lost.
pub const MAX_SILENCE: Duration = Duration::from_secs(30);

/// The SHA-256 hash of the public key that the other end proved in the handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity(pub [u8; 32]);

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// Returns the address that rate limits and bans count `address` under.
///
/// That is an IPv4 address itself, or the /64 prefix of an IPv6 address, because one subscriber is
/// given a whole prefix. Loopback addresses are exempt from limits, and return `None`.
pub fn address_bucket(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(address) => Some(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        address => Some(address),
    }
}

/// How a connection or an attempt to connect ended, which says whether to try again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseKind {
    /// Neither end chose to close: the other end fell silent, restarted or never answered.
    Lost,
    /// The connection cannot go on for now: the server is stopping or full, or a limit was passed.
    Temporary,
    /// The connection ended for good, by a goodbye, a kick or a refused certificate.
    Final,
}

/// How a connection's packets travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RouteKind {
    /// Straight between the two ends, which may be through a hole punched in a NAT.
    #[default]
    Direct,
    /// Through a hub's relay.
    Relayed,
}

impl fmt::Display for RouteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Direct { "direct" } else { "relayed" })
    }
}

/// What the transport has measured of a connection's network path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathState {
    /// The smoothed round-trip time (RFC 9002, section 5.3).
    pub round_trip: Duration,
    /// The shortest round-trip time that has been measured.
    pub least_round_trip: Duration,
    /// How many of the packets that this end sent were lost.
    pub lost_packets: u64,
    /// How many UDP packets this end has sent.
    pub sent_packets: u64,
    /// How many bytes of UDP payload this end has sent.
    pub sent_bytes: u64,
    /// How many bytes of UDP payload this end has received.
    pub received_bytes: u64,
    /// How the packets travel now.
    pub route: RouteKind,
}
