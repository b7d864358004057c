//! The server's end of one client's snapshots.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::{self, Backlog};
use super::delta::Baseline;
use super::header::{Header, MAX_BASELINE_AGE_TICKS};
use crate::bits::Writer;
use crate::input::{Receipt, SentView};
use crate::tick::Tick;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::view::{Polar, View};

/// The most snapshots in a row that are each coded against the one before.
const MAX_CHAIN: i32 = 3;
/// A delta no older than this is small enough as it is.
const CHAIN_ABOVE_TICKS: i32 = 3;
/// On a lossy path, only a delta this old is worth the risk of a chain.
const LOSSY_CHAIN_ABOVE_TICKS: i32 = 12;
/// This many of the newest snapshots are kept as baselines, and as many of the oldest for the
/// commands that a stall is holding.
const KEPT_AT_EACH_END: usize = MAX_BASELINE_AGE_TICKS as usize;

struct Sent {
    tick: Tick,
    /// As the client will decode it.
    view: Arc<View>,
    receipt: Receipt,
    backlog: Backlog,
    /// How many snapshots back the nearest acknowledged baseline is, less one.
    chain: i32,
}

pub(crate) struct Encoder {
    polar: Polar,
    /// Oldest first.
    sent: VecDeque<Sent>,
    acked: Option<Tick>,
    wants_whole_states: bool,
}

impl Encoder {
    pub fn new(polar: Polar) -> Self {
        Self { polar, sent: VecDeque::new(), acked: None, wants_whole_states: false }
    }

    /// Takes the client's word on the newest snapshot that it has. Says whether that is news.
    pub fn acknowledge(&mut self, tick: Tick, wants_whole_states: bool) -> bool {
        self.wants_whole_states = wants_whole_states;
        let is_news = self.acked.is_none_or(|acked| tick.is_after(acked))
            && self.sent.iter().any(|sent| sent.tick == tick);
        if is_news {
            self.acked = Some(tick);
        }
        is_news
    }

    /// Drops the snapshots before `tick` that can no longer be a baseline.
    pub fn forget_before(&mut self, tick: Tick) {
        let Some(acked) = self.acked else { return };
        while self
            .sent
            .pop_front_if(|it| tick.is_after(it.tick) && acked.is_after(it.tick))
            .is_some()
        {}
    }

    /// Oldest first.
    pub fn sent(&self) -> impl Iterator<Item = SentView<'_>> {
        self.sent.iter().map(|Sent { tick, view, receipt, .. }| SentView {
            tick: *tick,
            confirmed_step: receipt.confirmed_step(*tick),
            view,
        })
    }

    /// Codes the view of a tick later than any before.
    pub fn encode(
        &mut self,
        tick: Tick,
        receipt: Receipt,
        mut view: View,
        is_lossy: bool,
    ) -> Vec<u8> {
        debug_assert!(view.entities.is_sorted_by(|a, b| a.id < b.id));
        budget::keep_nearest(&mut view);
        let base = self.baseline_for(tick, is_lossy);
        let baseline = Baseline::new(self.polar, base.map(|it| (&*it.view, tick - it.tick)));
        let write = |view: &View| {
            let mut writer = Writer::new();
            Header { tick, baseline: base.map(|sent| sent.tick) }.write(&mut writer);
            receipt.write(&mut writer, tick, &base.map(|sent| sent.receipt).unwrap_or_default());
            baseline.write(&mut writer, view);
            writer.finish()
        };

        let mut bytes = write(&view);
        let mut trimmed = None;
        let mut backlog = Backlog::new();
        let mut budget_bits = MAX_DATAGRAM_BYTES as u32 * u8::BITS;
        // Costs are estimates, so shrink until it fits. With no budget at all, only the header,
        // the values and the departures remain, and at their worst those take 900 bytes.
        while bytes.len() > MAX_DATAGRAM_BYTES && budget_bits > 0 {
            budget_bits = budget_bits * 3 / 4;
            let waiting = base.map(|sent| &sent.backlog);
            let (part, put_off) = budget::trim(&view, baseline, waiting, budget_bits);
            bytes = write(&part);
            trimmed = Some(part);
            backlog = put_off;
        }
        let chain = base.filter(|it| Some(it.tick) != self.acked).map_or(0, |it| it.chain + 1);
        if self.sent.len() == 2 * KEPT_AT_EACH_END {
            self.sent.remove(KEPT_AT_EACH_END);
        }
        let view = Arc::new(trimmed.unwrap_or(view));
        self.sent.push_back(Sent { tick, view, receipt, backlog, chain });
        bytes
    }

    /// A delta grows with its baseline's age, and so with the round trip. To keep the traffic
    /// level, some snapshots are coded against the one before, which may yet be lost. That makes a
    /// gap longer by at most the length of the chain.
    fn baseline_for(&self, tick: Tick, is_lossy: bool) -> Option<&Sent> {
        let longest_chain = match self.acked.map(|acked| tick - acked) {
            _ if self.wants_whole_states => return None,
            // A whole state on every tick of the first round trip would flood a narrow link.
            None => MAX_CHAIN,
            Some(age_ticks) if is_lossy => i32::from(age_ticks > LOSSY_CHAIN_ABOVE_TICKS),
            Some(age_ticks) => (age_ticks - CHAIN_ABOVE_TICKS).min(MAX_CHAIN),
        };
        let last = self.sent.back().filter(|last| last.chain < longest_chain);
        let baseline = last.or_else(|| self.sent.iter().find(|it| Some(it.tick) == self.acked));
        baseline.filter(|baseline| tick - baseline.tick <= MAX_BASELINE_AGE_TICKS)
    }
}
