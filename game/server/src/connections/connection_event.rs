//! What [`Connections`](super::Connections) reports to the rest of the server.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::Request;

use crate::counters::Refusal;

#[derive(Debug, PartialEq)]
pub(crate) enum ConnectionEvent {
    /// The player has logged in. They must now be [welcomed](super::Connections::welcome),
    /// redirected or refused.
    Joined {
        player: Identity,
        address: IpAddr,
    },
    /// The player gave the right password. This comes after `Joined`, so that the answer to the
    /// password is sent after the welcome.
    PasswordAccepted(Identity),
    /// A guest has logged in with the invite of the player who hosts.
    Invited {
        guest: Identity,
        host: Identity,
    },
    Request {
        player: Identity,
        address: IpAddr,
        request: Request,
    },
    /// The player's connection has ended. If they have a seat, it is to be kept for `grace`.
    Left {
        player: Identity,
        address: IpAddr,
        grace: Duration,
        reason: String,
    },
    Refused(Refusal),
}
