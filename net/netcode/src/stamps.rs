//! Timestamps of when each datagram left one end and reached the other, for diagnosing a link
//! afterwards.
//!
//! Each end stamps by its own clock. An end sends at most one datagram for each tick, so the tick
//! identifies the datagram and nothing has to be added to it. Stamps travel in batches, and only to
//! an end that is recording.

use std::time::Duration;

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::input::InputPacket;
use crate::snapshot::Header;
use crate::tick::Tick;

/// A batch is complete after this many sent datagrams, which is two seconds at 30 ticks a second.
const SENT_PER_BATCH: usize = 60;
/// The most stamps in either list of a batch.
const MAX_STAMPS: usize = 64;
const COUNT: Code = Code { order: 6 };
const TICKS_SKIPPED: Code = Code { order: 0 };
const GAP_CHANGE: Code = Code { order: 2 };

/// The time at which one end sent or received one datagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// The tick of the datagram.
    pub tick: Tick,
    /// The time on that end's clock. It wraps.
    pub at_ms: u32,
}

impl Stamp {
    /// Stamps the datagram of `tick` with the time `now`.
    pub fn new(tick: Tick, now: Duration) -> Self {
        Self { tick, at_ms: now.as_millis() as u32 }
    }

    /// Stamps a snapshot, whose tick must be within 511 ticks of `near`. Returns `None` if the
    /// snapshot's header cannot be read.
    pub fn of_snapshot(datagram: &[u8], near: Tick, now: Duration) -> Option<Self> {
        let header = Header::read(&mut Reader::new(datagram), near).ok()?;
        Some(Self::new(header.tick, now))
    }

    /// Stamps an input packet, whose tick must be within 2,047 ticks of `near`. Returns `None` if
    /// the packet's header cannot be read.
    pub fn of_input(datagram: &[u8], near: Tick, now: Duration) -> Option<Self> {
        let mut packet = InputPacket::default();
        packet.read_header(&mut Reader::new(datagram), near, 0).ok()?;
        Some(Self::new(packet.tick, now))
    }
}

/// A batch of one end's stamps. Each list is in the order in which the stamps were made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamps {
    /// The datagrams that this end sent.
    pub sent: Vec<Stamp>,
    /// The datagrams that this end received.
    pub arrived: Vec<Stamp>,
}

impl Stamps {
    /// Adds the stamp of a sent datagram. If that completes the batch, returns it and starts the
    /// next.
    pub fn note_sent(&mut self, stamp: Stamp) -> Option<Self> {
        self.sent.push(stamp);
        if self.sent.len() < SENT_PER_BATCH {
            return None;
        }
        Some(std::mem::take(self))
    }

    /// Adds the stamp of a received datagram. If that completes the batch, returns it and starts
    /// the next. Arrivals complete a batch only when they come in a burst.
    pub fn note_arrived(&mut self, stamp: Stamp) -> Option<Self> {
        self.arrived.push(stamp);
        if self.arrived.len() < MAX_STAMPS {
            return None;
        }
        Some(std::mem::take(self))
    }

    /// Encodes the batch. On a steady link, each stamp takes less than a byte.
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        write_list(&mut writer, &self.sent);
        write_list(&mut writer, &self.arrived);
        writer.into_bytes()
    }

    /// Decodes a batch from the other end.
    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        let sent = read_list(&mut reader)?;
        let arrived = read_list(&mut reader)?;
        reader.finish()?;
        Ok(Self { sent, arrived })
    }
}

/// Each stamp is expected one tick after the previous stamp, and after the same gap in time as
/// before. Only the differences from that are written.
fn write_list(writer: &mut Writer, stamps: &[Stamp]) {
    writer.unsigned(COUNT, stamps.len() as u32);
    let mut previous = Stamp::default();
    let mut previous_gap_ms = 0;
    for (index, &stamp) in stamps.iter().enumerate() {
        let gap_ms = stamp.at_ms.wrapping_sub(previous.at_ms).cast_signed();
        writer.signed(TICKS_SKIPPED, stamp.tick - (previous.tick + 1));
        writer.signed(GAP_CHANGE, gap_ms.wrapping_sub(previous_gap_ms));
        previous = stamp;
        // The first gap is the time since zero, which says nothing about the next gap.
        previous_gap_ms = if index > 0 { gap_ms } else { 0 };
    }
}

fn read_list(reader: &mut Reader) -> Result<Vec<Stamp>, Malformed> {
    let mut stamps = Vec::new();
    let mut previous = Stamp::default();
    let mut previous_gap_ms = 0i32;
    for index in 0..reader.at_most(COUNT, MAX_STAMPS as u32, "count of stamps")? {
        let tick = previous.tick + 1 + reader.signed(TICKS_SKIPPED)?;
        let gap_ms = previous_gap_ms.wrapping_add(reader.signed(GAP_CHANGE)?);
        let stamp = Stamp { tick, at_ms: previous.at_ms.wrapping_add_signed(gap_ms) };
        stamps.push(stamp);
        previous = stamp;
        previous_gap_ms = if index > 0 { gap_ms } else { 0 };
    }
    Ok(stamps)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_list() -> impl Strategy<Value = Vec<Stamp>> {
        let stamp = any::<(u32, u32)>().prop_map(|(tick, at_ms)| Stamp { tick: Tick(tick), at_ms });
        prop::collection::vec(stamp, 0..=MAX_STAMPS)
    }

    proptest! {
        #![proptest_config(crate::tests::seeded_cases(256))]

        #[test]
        fn any_batch_survives_the_wire(sent in any_list(), arrived in any_list()) {
            let stamps = Stamps { sent, arrived };
            prop_assert_eq!(Stamps::decode(&stamps.encode()), Ok(stamps));
        }
    }

    #[test]
    fn a_steady_link_costs_under_a_byte_a_packet() {
        let mut log = Stamps::default();
        let batch = (1000..).find_map(|tick: u32| {
            let stamp = Stamp::new(Tick(tick), Duration::from_secs(tick.into()) / 30);
            log.note_arrived(stamp).or(log.note_sent(stamp))
        });
        assert!(batch.unwrap().encode().len() < 2 * SENT_PER_BATCH);
        assert_eq!(log, Stamps::default());
    }
}
