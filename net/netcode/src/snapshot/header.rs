//! The start of a snapshot, which names its tick and its baseline.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::tick::Tick;

/// The oldest baseline that a delta may use. At 30 ticks a second it covers a round trip of two
/// seconds. When the server has no younger baseline, it sends a full snapshot.
pub(super) const MAX_BASELINE_AGE_TICKS: i32 = 64;
/// The baseline's tick travels as its low bits, and the client takes the tick with those bits that
/// is nearest to its newest snapshot. That is wrong only for a packet that 512 later ticks have
/// overtaken, and QUIC discards a packet long before that.
const BASELINE_TICK_BITS: u32 = 10;
const TICKS_BETWEEN: Code = Code { order: 2 };

pub(crate) struct Header {
    /// The tick that the snapshot shows.
    pub tick: Tick,
    /// The tick of the baseline, or `None` for a full snapshot.
    pub baseline: Option<Tick>,
}

impl Header {
    pub fn write(&self, writer: &mut Writer) {
        writer.flag(self.baseline.is_some());
        match self.baseline {
            Some(baseline) => {
                writer.fixed(BASELINE_TICK_BITS, baseline.low_bits(BASELINE_TICK_BITS));
                writer.unsigned(TICKS_BETWEEN, (self.tick - baseline - 1).cast_unsigned());
            }
            None => writer.fixed(u32::BITS, self.tick.0),
        }
    }

    /// `newest` is the tick of the newest snapshot that the reader already has.
    pub fn read(reader: &mut Reader, newest: Tick) -> Result<Self, Malformed> {
        let has_baseline = reader.flag()?;
        if !has_baseline {
            return Ok(Self { tick: Tick(reader.fixed(u32::BITS)?), baseline: None });
        }
        let baseline = newest.nearest_with(BASELINE_TICK_BITS, reader.fixed(BASELINE_TICK_BITS)?);
        let max_ticks_between = MAX_BASELINE_AGE_TICKS as u32 - 1;
        let ticks_between = reader.at_most(TICKS_BETWEEN, max_ticks_between, "baseline's age")?;
        Ok(Self { tick: baseline + 1 + ticks_between.cast_signed(), baseline: Some(baseline) })
    }
}
