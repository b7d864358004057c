//! Decodes a client's snapshots, and keeps those that may become baselines.

use std::collections::VecDeque;
use std::sync::Arc;

use super::baseline::Baseline;
use super::bit_counts::BitCounts;
use super::delta::DeltaReader;
use super::header::{Header, MAX_BASELINE_AGE_TICKS};
use super::polar_cache::PolarCache;
use super::velocity_code::{SpeedCounter, VelocityCode};
use crate::bits::{Malformed, Reader};
use crate::input::Receipt;
use crate::motion::Polar;
use crate::tick::Tick;
use crate::view::View;

/// A snapshot that has been decoded.
pub(crate) struct Snapshot {
    pub tick: Tick,
    pub receipt: Receipt,
    pub view: Arc<View>,
    pub bits: BitCounts,
    /// The code for the deltas that have this snapshot as their baseline.
    velocity_code: VelocityCode,
}

pub(crate) struct Decoder {
    /// Snapshots up to and including this tick belong to an earlier round, and are ignored.
    start: Tick,
    /// Every snapshot that the server may still use as a baseline, oldest first.
    history: VecDeque<Snapshot>,
    polar_cache: PolarCache,
    speed_counter: SpeedCounter,
}

impl Decoder {
    pub fn new(start: Tick, polar: Polar) -> Self {
        Self {
            start,
            history: VecDeque::new(),
            polar_cache: PolarCache::new(polar),
            speed_counter: SpeedCounter::default(),
        }
    }

    pub fn history(&self) -> &VecDeque<Snapshot> {
        &self.history
    }

    /// Decodes a datagram. The caller must pass the snapshot to [`keep`](Self::keep).
    ///
    /// Returns `None` for a snapshot that is of no use: a duplicate, a snapshot that a later one
    /// has overtaken, or a snapshot whose baseline was lost.
    pub fn decode(&mut self, datagram: &[u8]) -> Result<Option<Snapshot>, Malformed> {
        let newest_tick = self.history.back().map_or(self.start, |snapshot| snapshot.tick);
        let mut reader = Reader::new(datagram);
        let Header { tick, baseline: baseline_tick } = Header::read(&mut reader, newest_tick)?;
        let base = self.history.iter().rfind(|snapshot| Some(snapshot.tick) == baseline_tick);
        let baseline_was_lost = baseline_tick.is_some() && base.is_none();
        if !tick.is_after(newest_tick) || baseline_was_lost {
            return Ok(None);
        }

        let base_receipt = base.map(|base| base.receipt).unwrap_or_default();
        let receipt = Receipt::read(&mut reader, tick, &base_receipt)?;
        let mut bits = BitCounts { header: reader.bits_read(), ..BitCounts::default() };
        let baseline = base.map_or_else(Baseline::empty, |base| Baseline {
            view: &base.view,
            velocity_code: base.velocity_code,
            age_ticks: tick - base.tick,
        });
        let delta = DeltaReader { bits: reader, polar: self.polar_cache.polar(), baseline };
        let view = Arc::new(delta.read_view(&mut bits)?);
        let velocity_code = self.speed_counter.code_for(&view, &mut self.polar_cache);
        Ok(Some(Snapshot { tick, receipt, view, bits, velocity_code }))
    }

    /// Adds a snapshot to the history, and drops those that are now too old to be baselines.
    pub fn keep(&mut self, snapshot: Snapshot) {
        let is_too_old = |old: &mut Snapshot| {
            !(0..=MAX_BASELINE_AGE_TICKS).contains(&(snapshot.tick - old.tick))
        };
        while self.history.pop_front_if(is_too_old).is_some() {}
        self.history.push_back(snapshot);
    }
}
