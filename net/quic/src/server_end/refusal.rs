//! The reasons for which a server drops a packet, refuses a handshake or ends a connection.

/// Why a server turned a packet or a client away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// The server is at its limit of connections.
    Full,
    /// The client's address is at its limit of connections.
    AddressFull,
    /// The server or the client's address is at its limit of handshakes.
    Busy,
    /// The server is shutting down.
    Stopping,
    /// The packet belongs to no connection and begins none, or the game blocks its sender.
    Junk,
    /// The connection ended before the client was admitted.
    HandshakeFailed,
    /// The client announced a message that is over the limit.
    TooLong,
    /// The client left too many of the server's messages unread.
    NotReading,
    /// The client ended one of the two streams of messages.
    BrokenStream,
}

impl Refusal {
    /// The label of each variant in metrics, in the order of the variants.
    pub const LABELS: [&str; 9] = [
        "full",
        "address_full",
        "busy",
        "stopping",
        "junk",
        "handshake_failed",
        "too_long",
        "not_reading",
        "broken_stream",
    ];
}
