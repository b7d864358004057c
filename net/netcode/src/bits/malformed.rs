//! The error for bytes that cannot be decoded.

/// Why a datagram cannot be decoded. A correct peer never sends such a datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// The datagram ends in the middle of a field.
    #[error("it ends too early")]
    Truncated,
    /// Whole bytes follow the datagram's last field.
    #[error("it has bytes after its end")]
    TrailingBytes,
    /// The named field holds a value that the format does not allow.
    #[error("its {0} is out of range")]
    OutOfRange(&'static str),
}
