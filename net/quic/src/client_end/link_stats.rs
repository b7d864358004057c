//! A client's traffic counters.

use std::time::Duration;

use gloam_link::PathStats;

/// A client's traffic since it started, over all its connections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkStats {
    /// The packets to the server, and what the emulated link did to them.
    pub up: PathStats,
    /// The packets from the server. They enter the emulated link on reaching this machine, so
    /// `sent_packets` leaves out those that the real network lost.
    pub down: PathStats,
    /// QUIC's smoothed round-trip time on the current connection.
    pub rtt: Duration,
    /// The packets to the server that QUIC declared lost, on the emulated link or the real network.
    pub lost_packets: u64,
}
