//! What became of each packet of a real game, for a link that does the same again.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Neither end of a live connection is silent for twice this long, so a wider gap was an outage.
const MAX_DISTANCE_MS: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PacketFate {
    pub sent_ms: u32,
    /// `None` if it was lost.
    pub delay_ms: Option<u32>,
}

/// One direction's packets. It loops at its length.
#[derive(Clone, PartialEq, Eq)]
pub struct PacketLog {
    file: Arc<str>,
    length_ms: u32,
    /// In the order in which they were sent.
    packets: Arc<[PacketFate]>,
}

impl PacketLog {
    pub fn new(file: &str, length_ms: u32, mut packets: Vec<PacketFate>) -> Self {
        packets.sort_by_key(|packet| packet.sent_ms);
        Self { file: file.into(), length_ms: length_ms.max(1), packets: packets.into() }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn length(&self) -> Duration {
        Duration::from_millis(self.length_ms.into())
    }

    /// The delay of the packet that was sent nearest to this moment, or `None` for a loss. Time
    /// zero falls `start_share` of the way through the log.
    pub(super) fn delay_at(&self, now: Duration, start_share: f64) -> Option<Duration> {
        let start_ms = (start_share * f64::from(self.length_ms)) as u128;
        let at_ms = ((start_ms + now.as_millis()) % u128::from(self.length_ms)) as u32;
        let later = self.packets.partition_point(|packet| packet.sent_ms < at_ms);
        let distance_ms = |packet: &&PacketFate| packet.sent_ms.abs_diff(at_ms);
        let neighbours = self.packets[later.saturating_sub(1)..].iter().take(2);
        let nearest =
            neighbours.min_by_key(distance_ms).filter(|it| distance_ms(it) <= MAX_DISTANCE_MS);
        Some(Duration::from_millis(nearest?.delay_ms?.into()))
    }
}

impl fmt::Debug for PacketLog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PacketLog({:?})", self.file)
    }
}
