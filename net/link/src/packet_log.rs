//! A record of what happened to each packet of a real session, so that a link can repeat it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A packet is lost if no logged packet was sent within this time of it. Neither end of a live
/// connection is silent for twice as long, so a wider gap in the log was an outage.
const MAX_DISTANCE_MS: u32 = 300;

/// What happened to one packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PacketFate {
    /// When the packet was sent, counted from the start of the log.
    pub sent_ms: u32,
    /// How long the packet took to arrive, or `None` if it was lost.
    pub delay_ms: Option<u32>,
}

/// The packets that were sent in one direction. A link that reaches the end of the log starts
/// again.
#[derive(Clone, PartialEq, Eq)]
pub struct PacketLog {
    file: Arc<str>,
    length_ms: u32,
    /// The packets, in the order in which they were sent.
    packets: Arc<[PacketFate]>,
}

impl PacketLog {
    /// Makes a log of packets in any order. `file` is the name that a spec prints for the log.
    pub fn new(file: &str, length_ms: u32, mut packets: Vec<PacketFate>) -> Self {
        packets.sort_by_key(|packet| packet.sent_ms);
        Self { file: file.into(), length_ms: length_ms.max(1), packets: packets.into() }
    }

    /// Returns the name of the file that the log came from.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the time after which the log repeats.
    pub fn length(&self) -> Duration {
        Duration::from_millis(self.length_ms.into())
    }

    /// Returns the delay of the logged packet that was sent nearest to `now`, or `None` for a loss.
    /// The link's time zero lies `start_fraction` of the way through the log.
    pub(crate) fn delay_at(&self, now: Duration, start_fraction: f64) -> Option<Duration> {
        let start_ms = (start_fraction * f64::from(self.length_ms)) as u128;
        let at_ms = ((start_ms + now.as_millis()) % u128::from(self.length_ms)) as u32;
        let first_later = self.packets.partition_point(|packet| packet.sent_ms < at_ms);
        let neighbours = self.packets[first_later.saturating_sub(1)..].iter().take(2);
        let nearest = neighbours.min_by_key(|packet| packet.sent_ms.abs_diff(at_ms))?;
        if nearest.sent_ms.abs_diff(at_ms) > MAX_DISTANCE_MS {
            return None;
        }
        Some(Duration::from_millis(nearest.delay_ms?.into()))
    }
}

impl fmt::Debug for PacketLog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PacketLog({:?})", self.file)
    }
}
