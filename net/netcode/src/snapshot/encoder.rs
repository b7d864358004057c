//! Encodes the snapshots for one client: chooses each baseline, and keeps within a datagram.

use std::sync::Arc;

use super::baseline::Baseline;
use super::budget;
use super::delta::DeltaWriter;
use super::header::{Header, MAX_BASELINE_AGE_TICKS};
use super::sent_history::{SentHistory, SentSnapshot};
use super::workspace::SnapshotWorkspace;
use crate::input::{Receipt, SentView};
use crate::tick::Tick;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::view::View;

const MAX_DATAGRAM_BITS: u32 = MAX_DATAGRAM_BYTES as u32 * u8::BITS;
/// The most snapshots in a row that are each coded against an unacknowledged predecessor.
const MAX_CHAIN_LENGTH: i32 = 3;
/// A delta against an acknowledged baseline of up to this age is small enough without a chain.
const CHAIN_ABOVE_AGE_TICKS: i32 = 3;
/// On a lossy path, a chain is worth its risk only if the acknowledged baseline is older than this.
const LOSSY_CHAIN_ABOVE_AGE_TICKS: i32 = 12;

#[derive(Default)]
pub(crate) struct Encoder {
    history: SentHistory,
    /// The newest snapshot that the client has acknowledged.
    acked_tick: Option<Tick>,
    /// The client has turned delta compression off.
    wants_full_snapshots: bool,
}

impl Encoder {
    /// Notes that the client has decoded the snapshot of `tick`. Returns whether that snapshot was
    /// really sent, and is newer than any that the client acknowledged before.
    pub fn acknowledge(&mut self, tick: Tick, wants_full_snapshots: bool) -> bool {
        self.wants_full_snapshots = wants_full_snapshots;
        let is_newer = self.acked_tick.is_none_or(|acked_tick| tick.is_after(acked_tick));
        let is_accepted = is_newer && self.history.find(tick).is_some();
        if is_accepted {
            self.acked_tick = Some(tick);
        }
        is_accepted
    }

    /// Drops the snapshots that are older than `tick` and can no longer be a baseline.
    pub fn forget_before(&mut self, tick: Tick) {
        let Some(acked_tick) = self.acked_tick else { return };
        self.history.drop_oldest_while(|sent| tick.is_after(sent) && acked_tick.is_after(sent));
    }

    pub fn prefetch_views(&self) {
        self.history.prefetch_views();
    }

    /// Lists the views that were sent and are still kept, oldest first.
    pub fn sent_views(&self) -> impl Iterator<Item = SentView<'_>> {
        self.history.iter().map(|sent| SentView {
            tick: sent.tick,
            confirmed_step: sent.receipt.confirmed_step(sent.tick),
            view: &sent.view,
        })
    }

    /// Encodes the view of `tick`, which must be later than every tick encoded before.
    pub fn encode<'a>(
        &mut self,
        tick: Tick,
        receipt: Receipt,
        view: &View,
        path_is_lossy: bool,
        workspace: &'a mut SnapshotWorkspace,
    ) -> &'a [u8] {
        debug_assert!(view.entities.is_sorted_by(|first, second| first.id < second.id));
        let SnapshotWorkspace { bits, polar_cache, speed_counter, changes, update_queue } =
            workspace;

        let SentSnapshot { view: mut shared_view, mut deferred, .. } = self.history.take_spare();
        let sent_view = Arc::make_mut(&mut shared_view);
        sent_view.copy_from(view);
        budget::keep_nearest(sent_view);
        deferred.clear();

        let base = self.choose_baseline(tick, path_is_lossy);
        let header = Header { tick, baseline: base.map(|base| base.tick) };
        let base_receipt = base.map(|base| base.receipt).unwrap_or_default();
        let baseline = base.map_or_else(Baseline::empty, |base| Baseline {
            view: &base.view,
            velocity_code: base.velocity_code,
            age_ticks: tick - base.tick,
        });
        let mut write_datagram = |delta: &mut DeltaWriter, view: &View| {
            delta.bits.clear();
            header.write(delta.bits);
            receipt.write(delta.bits, tick, &base_receipt);
            delta.write_view(view, changes);
        };
        let mut delta = DeltaWriter { bits, polar_cache, baseline };
        write_datagram(&mut delta, sent_view);

        if delta.bits.bits_written() > MAX_DATAGRAM_BITS {
            update_queue.rank(sent_view, &delta, base.map_or(&[], |base| &base.deferred));
            // The queue only estimates its costs, so the budget shrinks until the datagram fits.
            // With no budget, only the header, the values and the removed entities remain, and
            // those take at most 900 bytes.
            let mut budget_bits = MAX_DATAGRAM_BITS;
            while delta.bits.bits_written() > MAX_DATAGRAM_BITS && budget_bits > 0 {
                budget_bits = budget_bits * 3 / 4;
                update_queue.select(
                    budget_bits,
                    &mut delta,
                    &mut sent_view.entities,
                    &mut deferred,
                );
                write_datagram(&mut delta, sent_view);
            }
        }

        let chain_length = match base {
            Some(base) if Some(base.tick) != self.acked_tick => base.chain_length + 1,
            _ => 0,
        };
        let velocity_code = speed_counter.code_for(sent_view, polar_cache);
        let view = shared_view;
        self.history.push(SentSnapshot {
            tick,
            view,
            velocity_code,
            receipt,
            deferred,
            chain_length,
        });
        bits.finish()
    }

    /// Returns the snapshot to code against, or `None` to send a full snapshot.
    ///
    /// The safe baseline is the newest acknowledged snapshot. But a delta grows with the age of its
    /// baseline, and so with the round trip. To keep the traffic level, some snapshots are
    /// *chained*: they are coded against the previous snapshot, which may yet be lost. One loss
    /// then also wastes the rest of its chain.
    fn choose_baseline(&self, tick: Tick, path_is_lossy: bool) -> Option<&SentSnapshot> {
        if self.wants_full_snapshots {
            return None;
        }
        let max_chain_length = match self.acked_tick.map(|acked_tick| tick - acked_tick) {
            // A full snapshot on every tick of the first round trip would flood a narrow link.
            None => MAX_CHAIN_LENGTH,
            Some(age_ticks) if path_is_lossy => i32::from(age_ticks > LOSSY_CHAIN_ABOVE_AGE_TICKS),
            Some(age_ticks) => (age_ticks - CHAIN_ABOVE_AGE_TICKS).min(MAX_CHAIN_LENGTH),
        };
        let baseline = match self.history.newest() {
            Some(previous) if previous.chain_length < max_chain_length => previous,
            _ => self.history.find(self.acked_tick?)?,
        };
        (tick - baseline.tick <= MAX_BASELINE_AGE_TICKS).then_some(baseline)
    }
}
