//! When each datagram left one end and reached the other, by that end's own clock.
//!
//! An end sends at most one datagram for a tick, so the tick names it and nothing is added to it.
//! Stamps travel in batches, and only to an end that records.

use std::time::Duration;

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::input::InputPacket;
use crate::snapshot::Header;
use crate::tick::Tick;

/// Two seconds' worth.
const SENT_A_BATCH: usize = 60;
/// The most in either list.
const MAX_STAMPS: usize = 64;
const COUNT: Code = Code { order: 6 };
const TICKS_SKIPPED: Code = Code { order: 0 };
const CHANGE_OF_PACE: Code = Code { order: 2 };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub tick: Tick,
    /// It wraps.
    pub at_ms: u32,
}

impl Stamp {
    pub fn new(tick: Tick, now: Duration) -> Self {
        Self { tick, at_ms: now.as_millis() as u32 }
    }

    /// Of a snapshot whose tick lies within 17 s of `near`.
    pub fn of_snapshot(datagram: &[u8], near: Tick, now: Duration) -> Option<Self> {
        Some(Self::new(Header::read(&mut Reader::new(datagram), near).ok()?.tick, now))
    }

    /// Of an input whose tick lies within a minute of `near`, with the snapshot that it acknowledges.
    pub fn of_input(datagram: &[u8], near: Tick, now: Duration) -> Option<(Self, Tick)> {
        let mut packet = InputPacket::default();
        packet.read_header(&mut Reader::new(datagram), near, 0).ok()?;
        Some((Self::new(packet.tick, now), packet.acked_snapshot))
    }
}

/// One end's stamps, in the order in which it made them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamps {
    pub sent: Vec<Stamp>,
    pub arrived: Vec<Stamp>,
}

impl Stamps {
    /// Gives the batch, if this one completes it.
    pub fn note_sent(&mut self, stamp: Stamp) -> Option<Self> {
        self.sent.push(stamp);
        (self.sent.len() >= SENT_A_BATCH).then(|| std::mem::take(self))
    }

    /// The same. Arrivals complete a batch only when they come in a burst.
    pub fn note_arrived(&mut self, stamp: Stamp) -> Option<Self> {
        self.arrived.push(stamp);
        (self.arrived.len() >= MAX_STAMPS).then(|| std::mem::take(self))
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        for stamps in [&self.sent, &self.arrived] {
            writer.unsigned(COUNT, stamps.len() as u32);
            let mut last = Stamp::default();
            let mut last_gap_ms = 0;
            for (index, &stamp) in stamps.iter().enumerate() {
                let gap_ms = stamp.at_ms.wrapping_sub(last.at_ms).cast_signed();
                writer.signed(TICKS_SKIPPED, stamp.tick - (last.tick + 1));
                writer.signed(CHANGE_OF_PACE, gap_ms.wrapping_sub(last_gap_ms));
                last = stamp;
                last_gap_ms = if index > 0 { gap_ms } else { 0 };
            }
        }
        writer.into_bytes()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        let mut read_list = || {
            let mut stamps = Vec::new();
            let mut last = Stamp::default();
            let mut last_gap_ms = 0i32;
            for index in 0..reader.at_most(COUNT, MAX_STAMPS as u32, "count of stamps")? {
                let tick = last.tick + 1 + reader.signed(TICKS_SKIPPED)?;
                let gap_ms = last_gap_ms.wrapping_add(reader.signed(CHANGE_OF_PACE)?);
                let stamp = Stamp { tick, at_ms: last.at_ms.wrapping_add_signed(gap_ms) };
                last = stamp;
                last_gap_ms = if index > 0 { gap_ms } else { 0 };
                stamps.push(stamp);
            }
            Ok(stamps)
        };
        let stamps = Self { sent: read_list()?, arrived: read_list()? };
        reader.finish().map(|()| stamps)
    }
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
        assert!(batch.unwrap().encode().len() < 2 * SENT_A_BATCH);
        assert_eq!(log, Stamps::default());
    }
}
