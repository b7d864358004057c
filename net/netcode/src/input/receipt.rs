//! The part of each snapshot that tells a client what became of its commands.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::tick::Tick;

/// The most ticks for which the server waits for a player's late commands. Ticks beyond these are
/// forfeited. At 30 ticks a second this is 1.2 s, which covers a stall of one second and the jitter
/// around it.
pub const MAX_LATE_TICKS: u32 = 36;

const BUFFER_DEPTH: Code = Code { order: 1 };
const USUALLY_ZERO: Code = Code { order: 0 };
const ARRIVAL_AGE: Code = Code { order: 2 };
/// The time of an arrival travels in quarter ticks.
const ARRIVAL_UNITS_PER_TICK: f32 = 4.0;

/// When the first packet to cover one of the client's ticks reached the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrival {
    /// The client's tick.
    pub tick: Tick,
    /// How long the packet arrived before the tick of the snapshot that reports it.
    pub ticks_ago: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Receipt {
    /// How many commands are waiting for their ticks. A negative depth counts the ticks that are
    /// waiting for their commands.
    pub buffer_depth_ticks: i32,
    /// How many ticks so far have passed without a step.
    pub forfeited_ticks: i32,
    /// How many ticks so far began before the player's command had arrived. The count wraps.
    pub late_inputs: u32,
    /// Of the arrivals since the previous snapshot, the arrival with the least time to spare. The
    /// client steers its input clock by it.
    pub tightest_arrival: Option<Arrival>,
    /// The most that the client may send, or `None` while the link is not congested.
    pub cap_bytes_per_tick: Option<u8>,
}

impl Receipt {
    /// Returns the newest step whose command the server had received. `tick` is the snapshot's.
    pub fn received_step(&self, tick: Tick) -> Tick {
        tick + self.buffer_depth_ticks - self.forfeited_ticks
    }

    /// Returns the newest step that the server had run. `tick` is the snapshot's.
    pub fn confirmed_step(&self, tick: Tick) -> Tick {
        tick + self.buffer_depth_ticks.min(0) - self.forfeited_ticks
    }

    /// Writes the receipt as its difference from the receipt of the snapshot's baseline.
    pub fn write(&self, writer: &mut Writer, tick: Tick, baseline: &Self) {
        writer.signed(BUFFER_DEPTH, self.buffer_depth_ticks);
        let new_late_inputs = self.late_inputs.wrapping_sub(baseline.late_inputs);
        let new_forfeited_ticks = self.forfeited_ticks.wrapping_sub(baseline.forfeited_ticks);
        // The tightest arrival is nearly always that of the newest command in the buffer.
        let newest_buffered_tick = tick + self.buffer_depth_ticks;
        let arrival_offset =
            self.tightest_arrival.map(|arrival| arrival.tick - newest_buffered_tick);
        let is_ordinary = new_late_inputs == 0
            && new_forfeited_ticks == 0
            && arrival_offset == Some(0)
            && self.cap_bytes_per_tick == baseline.cap_bytes_per_tick;
        writer.flag(is_ordinary);
        if !is_ordinary {
            writer.unsigned(USUALLY_ZERO, new_late_inputs);
            writer.unsigned(USUALLY_ZERO, new_forfeited_ticks.cast_unsigned());
            writer.flag(arrival_offset.is_some());
            if let Some(offset) = arrival_offset {
                writer.signed(USUALLY_ZERO, offset);
            }
            writer.flag(self.cap_bytes_per_tick.is_some());
            if let Some(cap) = self.cap_bytes_per_tick {
                writer.fixed(u8::BITS, cap.into());
            }
        }
        if let Some(arrival) = self.tightest_arrival {
            // Rounding down makes the arrival look later, so the client errs toward sending early.
            writer.unsigned(ARRIVAL_AGE, (arrival.ticks_ago * ARRIVAL_UNITS_PER_TICK) as u32);
        }
    }

    pub fn read(reader: &mut Reader, tick: Tick, baseline: &Self) -> Result<Self, Malformed> {
        let buffer_depth_ticks = reader.signed(BUFFER_DEPTH)?;
        let mut receipt = Self { buffer_depth_ticks, tightest_arrival: None, ..*baseline };
        let mut arrival_offset = Some(0);
        let is_ordinary = reader.flag()?;
        if !is_ordinary {
            let new_late_inputs = reader.unsigned(USUALLY_ZERO)?;
            receipt.late_inputs = baseline.late_inputs.wrapping_add(new_late_inputs);
            let new_forfeited_ticks = reader.unsigned(USUALLY_ZERO)?;
            receipt.forfeited_ticks =
                baseline.forfeited_ticks.wrapping_add_unsigned(new_forfeited_ticks);
            arrival_offset = if reader.flag()? { Some(reader.signed(USUALLY_ZERO)?) } else { None };
            receipt.cap_bytes_per_tick =
                if reader.flag()? { Some(reader.fixed(u8::BITS)? as u8) } else { None };
        }
        if let Some(offset) = arrival_offset {
            receipt.tightest_arrival = Some(Arrival {
                tick: tick + buffer_depth_ticks + offset,
                ticks_ago: reader.unsigned(ARRIVAL_AGE)? as f32 / ARRIVAL_UNITS_PER_TICK,
            });
        }
        Ok(receipt)
    }
}
