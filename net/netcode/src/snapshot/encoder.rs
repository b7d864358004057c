//! The server's end of one client's snapshots.

use std::collections::VecDeque;

use super::MAX_BASELINE_AGE_TICKS;
use super::budget::{self, Backlog};
use super::delta::Baseline;
use super::header::{Ticks, write_receipt};
use crate::bits::Writer;
use crate::input::Receipt;
use crate::tick::Tick;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::view::View;

struct Sent {
    tick: Tick,
    /// As the client will decode it.
    view: View,
    late_inputs: u32,
    backlog: Backlog,
}

#[derive(Default)]
pub(crate) struct Encoder {
    /// Oldest first. Nothing older than the acknowledged snapshot is kept.
    sent: VecDeque<Sent>,
    acked: Option<Tick>,
}

impl Encoder {
    /// Takes the client's word on the newest snapshot that it has. `None` asks for whole states.
    pub fn acknowledge(&mut self, tick: Option<Tick>) {
        let Some(tick) = tick else {
            self.acked = None;
            return;
        };
        if let Some(index) = self.sent.iter().position(|sent| sent.tick == tick) {
            self.sent.drain(..index);
            self.acked = Some(tick);
        }
    }

    /// Codes the view of a tick later than any before. `focus` is the viewer's position in the
    /// entities' units.
    pub fn encode(
        &mut self,
        tick: Tick,
        receipt: Receipt,
        mut view: View,
        focus: [i32; 2],
    ) -> Vec<u8> {
        debug_assert!(view.entities.is_sorted_by(|a, b| a.id < b.id));
        while self.sent.pop_front_if(|sent| tick - sent.tick > MAX_BASELINE_AGE_TICKS).is_some() {}
        budget::keep_nearest(&mut view, focus);

        let acked = self.sent.front().filter(|sent| Some(sent.tick) == self.acked);
        let baseline = acked.map_or(Baseline::NONE, |sent| Baseline {
            view: &sent.view,
            age_ticks: tick - sent.tick,
        });
        let write = |view: &View| {
            let mut writer = Writer::new();
            Ticks { tick, baseline: acked.map(|sent| sent.tick) }.write(&mut writer);
            write_receipt(&mut writer, receipt, tick, acked.map_or(0, |sent| sent.late_inputs));
            baseline.write(&mut writer, view);
            writer.finish()
        };

        let mut bytes = write(&view);
        let (mut trimmed, mut backlog) = (None, Backlog::new());
        let mut budget_bits = MAX_DATAGRAM_BYTES as u32 * u8::BITS;
        // Costs are estimates, so shrink until it fits. With no budget at all, only the header,
        // the values and the departures remain, and at their worst those take 800 bytes.
        while bytes.len() > MAX_DATAGRAM_BYTES && budget_bits > 0 {
            budget_bits = budget_bits * 3 / 4;
            let waiting = acked.map(|sent| &sent.backlog);
            let (part, put_off) = budget::trim(&view, focus, baseline, waiting, budget_bits);
            bytes = write(&part);
            (trimmed, backlog) = (Some(part), put_off);
        }
        let view = trimmed.unwrap_or(view);
        self.sent.push_back(Sent { tick, view, late_inputs: receipt.late_inputs, backlog });
        bytes
    }

    /// The last view coded, as the client will decode it.
    pub fn last_sent(&self) -> Option<(Tick, &View)> {
        self.sent.back().map(|sent| (sent.tick, &sent.view))
    }
}
