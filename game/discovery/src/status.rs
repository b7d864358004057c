//! The status query, which any server answers without a connection or a password.

use std::io;
use std::time::Duration;

use gloam_connect::{GLOAMRUN, HubAddress, ServerAddress};
use gloam_hub::{GuestRouter, RouteProblem};
use gloam_protocol::{VERSION, plain_line};
use gloam_quic::udp::{QueryReply, send_query, send_query_by_hub};
use gloam_quic::{DnsResolver, HubDial, LookupError};
use gloam_udp::BlockingSocket;
use serde::{Deserialize, Serialize};

/// A server's status. It is sent as JSON, so that a game can list a server of a later release and
/// say that it needs an update. Scripts read these fields too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerStatus {
    pub name: String,
    pub motd: String,
    /// The server's release, such as `0.3.0`.
    pub version: String,
    /// The protocol's version. Only a game with the same version can join.
    pub protocol: u32,
    pub players: usize,
    pub max_players: usize,
    pub modes: Vec<String>,
    pub password: bool,
    /// Whether the server is about to stop, and so starts no rounds.
    pub draining: bool,
}

impl ServerStatus {
    /// A status with only the version and the protocol filled in.
    pub fn of_this_release() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), protocol: VERSION, ..Self::default() }
    }

    pub fn is_compatible(&self) -> bool {
        self.protocol == VERSION
    }

    /// Parses a status. It comes from an untrusted server, so every text is reduced to one plain
    /// line.
    pub fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let mut status: Self = serde_json::from_slice(json)?;
        let texts = [&mut status.name, &mut status.motd, &mut status.version];
        for text in texts.into_iter().chain(&mut status.modes) {
            *text = plain_line(text).unwrap_or_default();
        }
        Ok(status)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StatusAnswer {
    #[serde(flatten)]
    pub status: ServerStatus,
    pub rtt_ms: f64,
}

impl StatusAnswer {
    pub(crate) fn new(status: ServerStatus, round_trip: Duration) -> Self {
        Self { status, rtt_ms: round_trip.as_micros() as f64 / 1000.0 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("the hub at {0} {1}")]
    Hub(HubAddress, RouteProblem),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(
        "{0} did not answer ({kind}): check the address, and that the server runs and its UDP port \
         is open",
        kind = if .1.kind() == io::ErrorKind::WouldBlock { io::ErrorKind::TimedOut } else { .1.kind() }
    )]
    Unanswered(String, io::Error),
    #[error("the answer of {0} is not the status of a Gloamrun server")]
    Unreadable(String),
}

impl QueryError {
    /// Whether the server's hub is down, so that nothing is known about the server itself.
    pub fn is_hub_down(&self) -> bool {
        matches!(self, Self::Hub(_, RouteProblem::HubSilent))
    }
}

/// Asks a server for its status. This blocks for up to 4 s, plus the time to resolve the name.
pub fn query(address: &ServerAddress) -> Result<StatusAnswer, QueryError> {
    let QueryReply { body, round_trip } = match address.hub_dial() {
        Some(hub) => query_by_hub(address, hub)?,
        None => send_query(&GLOAMRUN, &address.host_port.resolve()?)
            .map_err(|cause| QueryError::Unanswered(address.name(), cause))?,
    };
    let status = ServerStatus::parse(&body).map_err(|_| QueryError::Unreadable(address.name()))?;
    Ok(StatusAnswer::new(status, round_trip))
}

fn query_by_hub(address: &ServerAddress, hub: HubDial) -> Result<QueryReply, QueryError> {
    let unanswered = |cause| QueryError::Unanswered(address.name(), cause);
    let mut socket = BlockingSocket::open().map_err(unanswered)?;
    let own_addresses = DnsResolver::in_background(&address.host_port);
    let router = GuestRouter::new(hub.target, own_addresses, rand::random());
    send_query_by_hub(&GLOAMRUN, router, &mut socket).map_err(|problem| match problem {
        Some(problem) => QueryError::Hub(HubAddress(hub.name), problem),
        None => unanswered(io::ErrorKind::TimedOut.into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_s_status_is_read_and_its_text_is_made_plain() {
        let json = br#"{"name": "a\u001b[2J\nb", "protocol": 999, "new": [1], "modes": ["race"]}"#;
        let status = ServerStatus::parse(json).unwrap();
        assert_eq!((&*status.name, status.is_compatible()), ("a [2J b", false));
        assert!(ServerStatus::of_this_release().is_compatible());
    }
}
