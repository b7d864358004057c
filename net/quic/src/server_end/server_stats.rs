//! A server's traffic counters.

use super::refusal::Refusal;

/// A server's counters. All but the first two are totals since the server started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServerStats {
    /// The admitted clients whose connection is open or still closing.
    pub connections: usize,
    /// The handshakes in progress.
    pub handshakes: usize,
    /// The UDP packets received, including those that were refused.
    pub received_packets: u64,
    /// The bytes of UDP payload received.
    pub received_bytes: u64,
    /// The UDP packets sent.
    pub sent_packets: u64,
    /// The bytes of UDP payload sent.
    pub sent_bytes: u64,
    /// The sent packets that QUIC declared lost.
    pub lost_packets: u64,
    /// The handshakes that the server began.
    pub handshakes_started: u64,
    /// The handshakes that finished, whether or not the client was then admitted.
    pub handshakes_completed: u64,
    /// The Retry packets sent, each of which asks a client to validate its address.
    pub retries: u64,
    /// The changes of a connected client's address or port.
    pub migrations: u64,
    /// The total for each [`Refusal`], indexed by its variant.
    pub(super) refusals: [u64; Refusal::LABELS.len()],
}

impl ServerStats {
    /// Returns each reason for refusing a packet or a client, as a metric's label, with its total.
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        Refusal::LABELS.into_iter().zip(self.refusals)
    }

    pub(super) fn count_refusal(&mut self, refusal: Refusal) {
        self.refusals[refusal as usize] += 1;
    }

    pub(super) fn count_sent(&mut self, packet: &[u8]) {
        self.sent_packets += 1;
        self.sent_bytes += packet.len() as u64;
    }
}
