//! What each snapshot tells a client about its commands.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::tick::Tick;

/// The most steps that a player can be owed: 1.2 s, which rides out a stall of a second with
/// the jitter around it. Further ticks are forfeited.
pub const MAX_LATE_TICKS: u32 = 36;

const DEPTH: Code = Code { order: 1 };
const USUALLY_ZERO: Code = Code { order: 0 };
const ARRIVAL_AGE: Code = Code { order: 2 };
const ARRIVAL_STEPS_PER_TICK: f32 = 4.0;

/// When the server first heard from one of the client's ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrival {
    pub tick: Tick,
    /// How long before the tick of the snapshot that reports it.
    pub ticks_ago: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Receipt {
    /// Commands that wait for their ticks or, below zero, ticks that wait for their commands.
    pub depth: i32,
    /// Ticks so far that passed without a step.
    pub forfeited: i32,
    /// Ticks so far that ran before the player's command had come. It wraps.
    pub late_inputs: u32,
    /// Of the ticks heard from since the last snapshot, the one with the least time to spare.
    pub closest_call: Option<Arrival>,
    /// The most that the client may send, on a congested link.
    pub cap_bytes_per_tick: Option<u8>,
}

impl Receipt {
    /// The newest step that had come by `tick`.
    pub fn received_step(&self, tick: Tick) -> Tick {
        tick + self.depth - self.forfeited
    }

    /// The newest step that had been run by `tick`.
    pub fn confirmed_step(&self, tick: Tick) -> Tick {
        tick + self.depth.min(0) - self.forfeited
    }

    /// The counts are coded against those of the `baseline`.
    pub fn write(&self, writer: &mut Writer, tick: Tick, baseline: &Self) {
        writer.signed(DEPTH, self.depth);
        let late = self.late_inputs.wrapping_sub(baseline.late_inputs);
        let forfeited = self.forfeited.wrapping_sub(baseline.forfeited);
        let arrival_shift = self.closest_call.map(|arrival| arrival.tick - (tick + self.depth));
        let is_plain = (late, forfeited, arrival_shift) == (0, 0, Some(0))
            && self.cap_bytes_per_tick == baseline.cap_bytes_per_tick;
        writer.flag(is_plain);
        if !is_plain {
            writer.unsigned(USUALLY_ZERO, late);
            writer.unsigned(USUALLY_ZERO, forfeited.cast_unsigned());
            writer.flag(arrival_shift.is_some());
            arrival_shift.into_iter().for_each(|shift| writer.signed(USUALLY_ZERO, shift));
            writer.flag(self.cap_bytes_per_tick.is_some());
            self.cap_bytes_per_tick.into_iter().for_each(|cap| writer.fixed(u8::BITS, cap.into()));
        }
        if let Some(arrival) = self.closest_call {
            // Rounds down, so the client errs toward sending early.
            writer.unsigned(ARRIVAL_AGE, (arrival.ticks_ago * ARRIVAL_STEPS_PER_TICK) as u32);
        }
    }

    pub fn read(reader: &mut Reader, tick: Tick, baseline: &Self) -> Result<Self, Malformed> {
        let mut receipt = Self { depth: reader.signed(DEPTH)?, closest_call: None, ..*baseline };
        let mut arrival_shift = Some(0);
        if !reader.flag()? {
            receipt.late_inputs = receipt.late_inputs.wrapping_add(reader.unsigned(USUALLY_ZERO)?);
            let forfeited = reader.unsigned(USUALLY_ZERO)?;
            receipt.forfeited = receipt.forfeited.wrapping_add_unsigned(forfeited);
            arrival_shift = reader.flag()?.then(|| reader.signed(USUALLY_ZERO)).transpose()?;
            let cap = reader.flag()?.then(|| reader.fixed(u8::BITS)).transpose()?;
            receipt.cap_bytes_per_tick = cap.map(|cap| cap as u8);
        }
        if let Some(shift) = arrival_shift {
            let ticks_ago = reader.unsigned(ARRIVAL_AGE)? as f32 / ARRIVAL_STEPS_PER_TICK;
            receipt.closest_call = Some(Arrival { tick: tick + receipt.depth + shift, ticks_ago });
        }
        Ok(receipt)
    }
}
