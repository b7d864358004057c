//! What a server tells anyone who asks.

use std::io;

use gloam_protocol::{VERSION, plain_line};
use gloam_quic::{AddressError, ServerAddress, udp};
use serde::{Deserialize, Serialize};

/// It travels as JSON, so that any release can read any other's. Scripts read these fields too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerStatus {
    pub name: String,
    pub motd: String,
    /// The release.
    pub version: String,
    /// Only a game with the same one can join.
    pub protocol: u32,
    pub players: usize,
    pub max_players: usize,
    pub modes: Vec<String>,
    pub password: bool,
    /// Whether the server is about to stop, and so starts no rounds.
    pub draining: bool,
}

impl ServerStatus {
    /// With nothing but its release filled in.
    pub fn of_this_release() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), protocol: VERSION, ..Self::default() }
    }

    pub fn is_compatible(&self) -> bool {
        self.protocol == VERSION
    }

    /// A stranger wrote it, so every text is made one plain line.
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

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(
        "{0} did not answer ({kind}): check the address, and that the server runs and its UDP port \
         is open",
        kind = if .1.kind() == io::ErrorKind::WouldBlock { io::ErrorKind::TimedOut } else { .1.kind() }
    )]
    Unanswered(String, io::Error),
    #[error("the answer of {0} is not the status of a Gloamrun server")]
    Unreadable(String),
}

/// Blocks for up to 4 s, besides looking the name up.
pub fn query(address: &ServerAddress) -> Result<StatusAnswer, QueryError> {
    let answer = udp::ask(&address.resolve()?);
    let (json, round_trip) =
        answer.map_err(|cause| QueryError::Unanswered(address.name(), cause))?;
    let status = ServerStatus::parse(&json).map_err(|_| QueryError::Unreadable(address.name()))?;
    Ok(StatusAnswer { status, rtt_ms: round_trip.as_micros() as f64 / 1000.0 })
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
