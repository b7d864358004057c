//! Counts of what a path did to its packets.

use std::time::Duration;

/// A path's totals since it was made. The counts of bytes cover only the UDP payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathStats {
    /// The packets that were given to the path.
    pub sent_packets: u64,
    /// The bytes in the sent packets.
    pub sent_bytes: u64,
    /// The packets that were dropped by random loss, an outage or a full queue.
    pub dropped_packets: u64,
    /// The packets that came out of the path. A duplicated packet counts twice.
    pub delivered_packets: u64,
    /// The bytes in the delivered packets.
    pub delivered_bytes: u64,
    /// The sum of the delays of the delivered packets.
    pub total_delay: Duration,
    /// The longest delay of a delivered packet.
    pub longest_delay: Duration,
}

impl PathStats {
    /// Adds the packets of `other` to these totals.
    pub fn add(&mut self, other: Self) {
        self.sent_packets += other.sent_packets;
        self.sent_bytes += other.sent_bytes;
        self.dropped_packets += other.dropped_packets;
        self.delivered_packets += other.delivered_packets;
        self.delivered_bytes += other.delivered_bytes;
        self.total_delay = self.total_delay.saturating_add(other.total_delay);
        self.longest_delay = self.longest_delay.max(other.longest_delay);
    }
}
