//! One connection: how far its login has come, and the limits on what it may send.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::Stamps;
use gloam_netcode::transport::{Identity, PathState};
use gloam_protocol::{ConnectionObserver, Greeting, MESSAGE_LIMIT, Rate, TokenBucket};

use crate::seat_address::SeatAddress;

/// The limit on inputs. A client sends 30 a second, but a link that recovers from a stall may
/// deliver many seconds of them at once.
const DATAGRAMS: Rate = Rate::new(600, Duration::from_secs(5));

/// How far a connection's login has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Login {
    AwaitingHello {
        deadline: Duration,
    },
    AwaitingPassword {
        deadline: Duration,
    },
    Welcomed,
    /// The player has been sent a ticket to a sibling. The connection stays open only so that QUIC
    /// can retransmit the ticket.
    Redirected {
        deadline: Duration,
    },
}

pub(super) struct Connection {
    pub identity: Identity,
    pub address: IpAddr,
    /// Whether the client came by a hub, and so never counts as local.
    pub is_by_hub: bool,
    pub login: Login,
    /// Whether the client has given the password or an invite's secret.
    pub gave_password: bool,
    pub path: PathState,
    /// Where inputs go, once the player has been in a room.
    pub seat: Option<SeatAddress>,
    pub greeting: Greeting,
    /// While the client records a replay, the packet timestamps that it has yet to be sent.
    pub stamps: Option<Stamps>,
    /// Set if the host records.
    pub observer: Option<Box<dyn ConnectionObserver>>,
    messages: TokenBucket,
    datagrams: TokenBucket,
}

impl Connection {
    pub fn new(identity: Identity, address: IpAddr, is_by_hub: bool, login: Login) -> Self {
        Self {
            identity,
            address,
            is_by_hub,
            login,
            gave_password: false,
            path: PathState::default(),
            seat: None,
            greeting: Greeting::default(),
            stamps: None,
            observer: None,
            messages: TokenBucket::default(),
            datagrams: TokenBucket::default(),
        }
    }

    pub fn allows_message(&mut self, now: Duration) -> bool {
        self.messages.take(MESSAGE_LIMIT, now)
    }

    pub fn allows_datagram(&mut self, now: Duration) -> bool {
        self.datagrams.take(DATAGRAMS, now)
    }
}
