//! Stores the times at which one end of a link sent and received its datagrams. A *stamp* is one
//! datagram's tick, with such a time in milliseconds.
//!
//! A record holds two lists, of sent and of arrived datagrams. A list has three parts. The first is
//! its length. The second gives each stamp's ticks since the previous stamp. The third gives each
//! stamp's milliseconds since the previous stamp, minus 33 for each of those ticks. On a steady
//! link those numbers repeat, so they compress well.

use gloam_netcode::{Stamp, Stamps};

use super::ReplayError;
use super::record::{ByteReader, ByteWriter};

const USUAL_MS_PER_TICK: i32 = 33;
const MAX_STAMPS_PER_LIST: u128 = 1024;

/// Codes the records of one end. Each record continues from the last stamps of the one before.
#[derive(Clone, Copy, Default)]
pub struct StampCoder {
    last_sent: Stamp,
    last_arrived: Stamp,
}

impl StampCoder {
    pub fn write(&mut self, stamps: &Stamps, out: &mut ByteWriter) {
        write_list(&mut self.last_sent, &stamps.sent, out);
        write_list(&mut self.last_arrived, &stamps.arrived, out);
    }

    /// Appends the stamps of one record to `stamps`.
    pub fn read(&mut self, mut record: ByteReader, stamps: &mut Stamps) -> Result<(), ReplayError> {
        read_list(&mut self.last_sent, &mut stamps.sent, &mut record)?;
        read_list(&mut self.last_arrived, &mut stamps.arrived, &mut record)
    }
}

fn write_list(last: &mut Stamp, list: &[Stamp], out: &mut ByteWriter) {
    out.unsigned(list.len() as u128);
    let mut last_tick = last.tick;
    for stamp in list {
        out.signed((stamp.tick - last_tick).into());
        last_tick = stamp.tick;
    }
    for &stamp in list {
        let usual_gap_ms = (stamp.tick - last.tick).wrapping_mul(USUAL_MS_PER_TICK);
        let gap_ms = stamp.at_ms.wrapping_sub(last.at_ms).cast_signed();
        out.signed(gap_ms.wrapping_sub(usual_gap_ms).into());
        *last = stamp;
    }
}

fn read_list(
    last: &mut Stamp,
    list: &mut Vec<Stamp>,
    record: &mut ByteReader,
) -> Result<(), ReplayError> {
    let count = record.unsigned()?;
    if count > MAX_STAMPS_PER_LIST {
        return Err(ReplayError::damaged("a record has too many stamps"));
    }
    let tick_gaps: Vec<i64> = (0..count).map(|_| record.signed()).collect::<Result<_, _>>()?;
    for gap_ticks in tick_gaps {
        let gap_ticks = gap_ticks as i32;
        let late_ms = record.signed()? as i32;
        let gap_ms = gap_ticks.wrapping_mul(USUAL_MS_PER_TICK).wrapping_add(late_ms);
        *last =
            Stamp { tick: last.tick + gap_ticks, at_ms: last.at_ms.wrapping_add_signed(gap_ms) };
        list.push(*last);
    }
    Ok(())
}
