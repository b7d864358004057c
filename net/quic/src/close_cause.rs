//! Why a connection ended when this end's game did not ask for that, and how a close is coded.

use gloam_netcode::transport::CloseKind;
use quinn_proto::{ConnectionError, VarInt};

use crate::framing::TooLong;
use crate::transport_config::IDLE_TIMEOUT;

/// A longer close reason is truncated, so that it fits in one packet.
const MAX_REASON_BYTES: usize = 600;

/// The application error code of a close after which the client should not dial again.
const FINAL_CODE: VarInt = VarInt::from_u32(0);
/// The application error code of a close after which the client may return.
const TEMPORARY_CODE: VarInt = VarInt::from_u32(1);

pub(crate) fn close_code(may_return: bool) -> VarInt {
    if may_return { TEMPORARY_CODE } else { FINAL_CODE }
}

/// Why a connection ended.
pub(crate) enum CloseCause {
    /// The peer closed the connection, it timed out, or QUIC failed.
    Quic(ConnectionError),
    /// This end's transport closed the connection.
    LocalFault(LocalFault),
}

/// A fault that this end's transport detected, and for which it closes the connection.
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
    /// Whether another connection might not have the fault. Messages can pile up merely because the
    /// link is slow, while the other faults mean that the peer is broken.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::NotReading)
    }
}

impl CloseCause {
    /// Says whether connecting again may succeed.
    ///
    /// A close is final only if the peer's game says so, or if the peer is broken. A refusal by QUIC
    /// itself is temporary: it comes from a server that is full or stopping, or from another program
    /// that has the server's port for a while.
    pub fn kind(&self) -> CloseKind {
        match self {
            Self::Quic(ConnectionError::TimedOut | ConnectionError::Reset) => CloseKind::Lost,
            Self::Quic(ConnectionError::ApplicationClosed(close))
                if close.error_code != TEMPORARY_CODE =>
            {
                CloseKind::Final
            }
            Self::LocalFault(fault) if !fault.is_temporary() => CloseKind::Final,
            Self::Quic(_) | Self::LocalFault(_) => CloseKind::Temporary,
        }
    }

    /// Describes the end of an established connection. `peer` is "the server" or "the client".
    pub fn describe(&self, peer: &str) -> String {
        match self {
            Self::LocalFault(fault) => fault.to_string(),
            Self::Quic(ConnectionError::ApplicationClosed(close)) if close.reason.is_empty() => {
                format!("{peer} closed the connection")
            }
            Self::Quic(ConnectionError::ApplicationClosed(close)) => sanitize_reason(&close.reason),
            Self::Quic(ConnectionError::TimedOut) => {
                format!("nothing was heard from {peer} for {} s", IDLE_TIMEOUT.as_secs())
            }
            Self::Quic(ConnectionError::Reset) => {
                format!("{peer} has restarted, or has ended this connection")
            }
            Self::Quic(error) => {
                format!("the connection failed: {}", sanitize_reason(error.to_string().as_bytes()))
            }
        }
    }
}

/// Truncates a close reason and replaces its control characters, since it reaches logs and terminals.
pub(crate) fn sanitize_reason(reason: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(reason).replace(char::is_control, " ");
    text.truncate(text.floor_char_boundary(MAX_REASON_BYTES));
    text
}
