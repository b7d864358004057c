//! What has passed through a proxy.

use std::fmt;

use gloam_link::{Link, PathStats};

use crate::report::{aligned, rounded};
use crate::tally::{in_ms, pct};

/// The proxy's counters, which `Display` prints as a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProxyTotals {
    pub senders: u64,
    pub up: PathStats,
    pub down: PathStats,
}

impl ProxyTotals {
    pub(super) fn add(&mut self, link: &Link) {
        self.senders += 1;
        self.up.add(link.up.stats());
        self.down.add(link.down.stats());
    }

    /// One line on what has passed since `before`, if anything has.
    pub(super) fn summary_since(&self, before: &Self) -> Option<String> {
        let describe = |now: PathStats, before: PathStats| {
            let packets = now.sent_packets - before.sent_packets;
            let dropped = now.dropped_packets - before.dropped_packets;
            let delay = mean_delay_ms(&PathStats {
                delivered_packets: now.delivered_packets - before.delivered_packets,
                total_delay: now.total_delay - before.total_delay,
                ..now
            });
            let delay = delay.map_or("-".to_owned(), |ms| format!("{ms:.0} ms"));
            format!("{packets} packets, {:.1}% loss, delay {delay}", pct(dropped, packets))
        };
        (self != before).then(|| {
            format!(
                "up: {}; down: {}",
                describe(self.up, before.up),
                describe(self.down, before.down)
            )
        })
    }
}

fn mean_delay_ms(stats: &PathStats) -> Option<f64> {
    (stats.delivered_packets > 0).then(|| in_ms(stats.total_delay) / stats.delivered_packets as f64)
}

impl fmt::Display for ProxyTotals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |name: &str, figure: fn(&PathStats) -> Option<f64>| {
            let cell =
                |stats| figure(stats).map_or("-".to_owned(), |value| rounded(value).to_string());
            vec![name.to_owned(), cell(&self.up), cell(&self.down)]
        };
        let rows = [
            vec![format!("senders: {}", self.senders), "up".to_owned(), "down".to_owned()],
            row("packets", |path| Some(path.sent_packets as f64)),
            row("bytes", |path| Some(path.sent_bytes as f64)),
            row("dropped", |path| Some(path.dropped_packets as f64)),
            row("loss_pct", |path| {
                (path.sent_packets > 0).then(|| pct(path.dropped_packets, path.sent_packets))
            }),
            row("delay_ms.mean", mean_delay_ms),
            row("delay_ms.max", |path| mean_delay_ms(path).map(|_| in_ms(path.longest_delay))),
        ];
        formatter.write_str(&aligned(&rows))
    }
}
