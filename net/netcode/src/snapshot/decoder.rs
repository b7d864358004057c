//! The client's end of its snapshots.

use std::collections::VecDeque;

use super::delta::Baseline;
use super::header::{Ticks, read_receipt};
use super::{BitCounts, MAX_BASELINE_AGE_TICKS};
use crate::bits::{Malformed, Reader};
use crate::input::Receipt;
use crate::tick::Tick;
use crate::view::View;

pub(crate) struct Snapshot {
    pub tick: Tick,
    pub receipt: Receipt,
    pub view: View,
    pub bits: BitCounts,
}

pub(crate) struct Decoder {
    /// Snapshots up to this tick belong to an earlier round.
    start: Tick,
    /// Oldest first: every snapshot that the server may still use as a baseline.
    history: VecDeque<Snapshot>,
}

impl Decoder {
    pub fn new(start: Tick) -> Self {
        Self { start, history: VecDeque::new() }
    }

    pub fn history(&self) -> &VecDeque<Snapshot> {
        &self.history
    }

    /// Gives `None` for a snapshot that is of no use: a repeat, or one that a later one overtook.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Option<&Snapshot>, Malformed> {
        let newest = self.history.back().map_or(self.start, |snapshot| snapshot.tick);
        let mut reader = Reader::new(bytes);
        let Ticks { tick, baseline } = Ticks::read(&mut reader, newest)?;
        let known = self.history.iter().rev().find(|snapshot| Some(snapshot.tick) == baseline);
        if !tick.is_after(newest) || (baseline.is_some() && known.is_none()) {
            return Ok(None);
        }

        let late_before = known.map_or(0, |known| known.receipt.late_inputs);
        let receipt = read_receipt(&mut reader, tick, late_before)?;
        let mut bits = BitCounts { header: reader.take_bit_count(), ..BitCounts::default() };
        let baseline = known.map_or(Baseline::NONE, |known| Baseline {
            view: &known.view,
            age_ticks: tick - known.tick,
        });
        let view = baseline.read(&mut reader, &mut bits)?;
        reader.finish()?;

        while self.history.pop_front_if(|old| tick - old.tick > MAX_BASELINE_AGE_TICKS).is_some() {}
        self.history.push_back(Snapshot { tick, receipt, view, bits });
        Ok(self.history.back())
    }
}
