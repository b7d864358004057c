//! Why a connection ended, when the game did not ask for it.

use gloam_netcode::transport::CloseKind;
use quinn_proto::{ConnectionError, VarInt};

use crate::framing::TooLong;
use crate::transport_config::TIMEOUT;

/// Longer close reasons are cut, so that they fit one packet.
const MAX_REASON_BYTES: usize = 600;

/// The application's error codes, which tell the peer whether to dial again.
const FINAL: VarInt = VarInt::from_u32(0);
const TEMPORARY: VarInt = VarInt::from_u32(1);

pub(crate) fn close_code(may_return: bool) -> VarInt {
    if may_return { TEMPORARY } else { FINAL }
}

pub(crate) enum CloseCause {
    Quic(ConnectionError),
    LocalFault(LocalFault),
}

/// Why this end closed a connection.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LocalFault {
    #[error(transparent)]
    TooLong(#[from] TooLong),
    #[error("too many messages are waiting to be read")]
    NotReading,
    #[error("the stream of messages was ended early")]
    BrokenStream,
    #[error("{0}")]
    Other(String),
}

impl LocalFault {
    /// A slow link can leave messages waiting. The rest take a broken peer.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::NotReading)
    }
}

impl CloseCause {
    /// Only a game's own word, or a broken peer, is final. QUIC's refusals are not: a server that
    /// is stopping or full gives them, and so may another program that has its port for a while.
    pub fn kind(&self) -> CloseKind {
        match self {
            Self::Quic(ConnectionError::TimedOut | ConnectionError::Reset) => CloseKind::Lost,
            Self::Quic(ConnectionError::ApplicationClosed(close))
                if close.error_code != TEMPORARY =>
            {
                CloseKind::Final
            }
            Self::LocalFault(fault) if !fault.may_pass() => CloseKind::Final,
            Self::Quic(_) | Self::LocalFault(_) => CloseKind::Temporary,
        }
    }

    /// In words, for an established connection. `peer` is "the server" or "the client".
    pub fn describe(&self, peer: &str) -> String {
        match self {
            Self::LocalFault(fault) => fault.to_string(),
            Self::Quic(ConnectionError::ApplicationClosed(close)) if close.reason.is_empty() => {
                format!("{peer} closed the connection")
            }
            Self::Quic(ConnectionError::ApplicationClosed(close)) => readable(&close.reason),
            Self::Quic(ConnectionError::TimedOut) => {
                format!("nothing was heard from {peer} for {} s", TIMEOUT.as_secs())
            }
            Self::Quic(ConnectionError::Reset) => {
                format!("{peer} has restarted, or has ended this connection")
            }
            Self::Quic(error) => {
                format!("the connection failed: {}", readable(error.to_string().as_bytes()))
            }
        }
    }
}

/// A peer's words go to logs and terminals, so they are cut short and lose control characters.
pub(crate) fn readable(reason: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(reason).replace(char::is_control, " ");
    text.truncate(text.floor_char_boundary(MAX_REASON_BYTES));
    text
}
