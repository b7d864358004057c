//! One end's stamps: for each list its length, its steps in ticks, and how late each step was.

use gloam_netcode::{Stamp, Stamps};

use super::ReplayError;
use super::record::{ByteReader, ByteWriter};

const USUAL_MS_PER_TICK: i32 = 33;
const MAX_STAMPS_A_LIST: u128 = 1024;

/// The last stamp of each list, which the next record goes on from.
#[derive(Clone, Copy, Default)]
pub struct StampCoder([Stamp; 2]);

impl StampCoder {
    pub fn write(&mut self, stamps: &Stamps, out: &mut ByteWriter) {
        for (last, list) in self.0.iter_mut().zip([&stamps.sent, &stamps.arrived]) {
            let step = |&stamp: &Stamp| {
                let before = *last;
                let ticks = stamp.tick - last.tick;
                *last = stamp;
                let gap_ms = stamp.at_ms.wrapping_sub(before.at_ms).cast_signed();
                (ticks, gap_ms.wrapping_sub(ticks.wrapping_mul(USUAL_MS_PER_TICK)))
            };
            let (ticks, late_ms): (Vec<_>, Vec<_>) = list.iter().map(step).unzip();
            out.unsigned(list.len() as u128);
            ticks.into_iter().chain(late_ms).for_each(|number| out.signed(number.into()));
        }
    }

    /// Adds them to `stamps`.
    pub fn read(&mut self, mut bytes: ByteReader, stamps: &mut Stamps) -> Result<(), ReplayError> {
        for (last, list) in self.0.iter_mut().zip([&mut stamps.sent, &mut stamps.arrived]) {
            let count = bytes.unsigned()?;
            if count > MAX_STAMPS_A_LIST {
                return Err(ReplayError::damaged("a record has too many stamps"));
            }
            let steps: Vec<_> = (0..count).map(|_| bytes.signed()).collect::<Result<_, _>>()?;
            for ticks in steps.into_iter().map(|ticks| ticks as i32) {
                let gap_ms =
                    ticks.wrapping_mul(USUAL_MS_PER_TICK).wrapping_add(bytes.signed()? as i32);
                *last = Stamp {
                    tick: last.tick + ticks,
                    at_ms: last.at_ms.wrapping_add_signed(gap_ms),
                };
                list.push(*last);
            }
        }
        Ok(())
    }
}
