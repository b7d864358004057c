//! The start of a snapshot: its tick, its baseline and the receipt for inputs.

use super::MAX_BASELINE_AGE_TICKS;
use crate::bits::{Code, Malformed, Reader, Writer};
use crate::input::{Arrival, Receipt};
use crate::tick::Tick;

const BASELINE_AGE: Code = Code { order: 3 };
const BUFFER_DEPTH: Code = Code { order: 1 };
const USUALLY_ZERO: Code = Code { order: 0 };
const ARRIVAL_AGE: Code = Code { order: 2 };
const ARRIVAL_STEPS_PER_TICK: f32 = 4.0;

/// Which tick a snapshot shows, and what it is coded against.
pub(super) struct Ticks {
    pub tick: Tick,
    pub baseline: Option<Tick>,
}

impl Ticks {
    pub fn write(&self, writer: &mut Writer) {
        writer.flag(self.baseline.is_some());
        match self.baseline {
            Some(baseline) => {
                writer.fixed(Tick::WIRE_BITS, baseline.wire_bits());
                writer.unsigned(BASELINE_AGE, (self.tick - baseline - 1).cast_unsigned());
            }
            None => writer.fixed(u32::BITS, self.tick.0),
        }
    }

    /// A baseline is a snapshot that the client has, so it lies near the `newest` of those.
    pub fn read(reader: &mut Reader, newest: Tick) -> Result<Self, Malformed> {
        if !reader.flag()? {
            return Ok(Self { tick: Tick(reader.fixed(u32::BITS)?), baseline: None });
        }
        let baseline = newest.nearest_with(reader.fixed(Tick::WIRE_BITS)?);
        let max_gap = MAX_BASELINE_AGE_TICKS as u32 - 1;
        let gap = reader.at_most(BASELINE_AGE, max_gap, "baseline's age")?;
        Ok(Self { tick: baseline + 1 + gap.cast_signed(), baseline: Some(baseline) })
    }
}

pub(super) fn write_receipt(writer: &mut Writer, receipt: Receipt, tick: Tick, late_before: u32) {
    writer.signed(BUFFER_DEPTH, receipt.newest - tick);
    writer.unsigned(USUALLY_ZERO, receipt.late_inputs.wrapping_sub(late_before));
    writer.flag(receipt.closest_call.is_some());
    if let Some(arrival) = receipt.closest_call {
        writer.unsigned(USUALLY_ZERO, (receipt.newest - arrival.input).cast_unsigned());
        // Rounds down, so the client errs toward sending early.
        writer.unsigned(ARRIVAL_AGE, (arrival.ticks_ago * ARRIVAL_STEPS_PER_TICK) as u32);
    }
}

pub(super) fn read_receipt(
    reader: &mut Reader,
    tick: Tick,
    late_before: u32,
) -> Result<Receipt, Malformed> {
    let newest = tick + reader.signed(BUFFER_DEPTH)?;
    let late_inputs = late_before.wrapping_add(reader.unsigned(USUALLY_ZERO)?);
    let mut closest_call = None;
    if reader.flag()? {
        closest_call = Some(Arrival {
            input: newest - reader.unsigned(USUALLY_ZERO)?.cast_signed(),
            ticks_ago: reader.unsigned(ARRIVAL_AGE)? as f32 / ARRIVAL_STEPS_PER_TICK,
        });
    }
    Ok(Receipt { newest, closest_call, late_inputs })
}
