//! What a server's transport has done, and what it has turned away.

/// Why a packet, a handshake or a connection was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Full,
    AddressFull,
    Busy,
    Stopping,
    Junk,
    HandshakeFailed,
    TooLong,
    NotReading,
    BrokenStream,
}

/// In the order of [`Refusal`].
const LABELS: [&str; 9] = [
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

/// Totals since the server started, but for the first two. Bytes are UDP payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServerStats {
    /// Clients that were admitted, and whose connection is open or still closing.
    pub connections: usize,
    /// Handshakes in progress.
    pub handshakes: usize,
    pub received_packets: u64,
    pub received_bytes: u64,
    pub sent_packets: u64,
    pub sent_bytes: u64,
    /// Sent packets that QUIC found to be lost.
    pub lost_packets: u64,
    pub handshakes_started: u64,
    pub handshakes_completed: u64,
    pub retries: u64,
    /// Changes of a client's address or port.
    pub migrations: u64,
    pub(super) refusals: [u64; LABELS.len()],
}

impl ServerStats {
    /// Every cause, by a label that suits a metric, with its total.
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        LABELS.into_iter().zip(self.refusals)
    }

    pub(super) fn count_refusal(&mut self, cause: Refusal) {
        self.refusals[cause as usize] += 1;
    }

    pub(super) fn count_sent(&mut self, packet: &[u8]) {
        self.sent_packets += 1;
        self.sent_bytes += packet.len() as u64;
    }
}
