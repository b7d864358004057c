//! The report of `bots` and `nettest`. Scripts rely on its JSON, so fields may only be added.

use std::fmt::Write;

use gloam_rules::taming::RunEnd;
use serde::Serialize;

use crate::histogram::Histogram;
use crate::player::Player;
use crate::tally::{Tally, in_ms};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub clients: u32,
    pub connected: u32,
    pub disconnects: u32,
    pub reconnects: u32,
    pub snapshots_per_s: f64,
    pub snapshot_bytes: f64,
    pub down_bytes_per_s: f64,
    pub up_bytes_per_s: f64,
    pub corrections_per_min: f64,
    pub interruptions_per_min: f64,
    pub late_inputs_pct: f64,
    pub starved_frames_pct: f64,
    pub rtt_ms: Percentiles,
    pub view_delay_ms: Percentiles,
    pub correction_px: Percentiles,
    pub longest_gap_ms: f64,
    pub screen_hits: u32,
    pub hits_confirmed_pct: f64,
    pub hits_too_late_pct: f64,
    pub outcomes: Outcomes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
}

/// How runs ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Outcomes {
    pub extracted: u32,
    pub zone: u32,
    pub timeout: u32,
    pub wipe: u32,
    pub disconnect: u32,
    /// This and the next count matches of Robot Destruction.
    pub won: u32,
    pub lost: u32,
}

impl Outcomes {
    fn count(&mut self, end: RunEnd) {
        *match end {
            RunEnd::Extracted => &mut self.extracted,
            RunEnd::Zone => &mut self.zone,
            RunEnd::Timeout => &mut self.timeout,
            RunEnd::Wipe => &mut self.wipe,
            RunEnd::Disconnect => &mut self.disconnect,
        } += 1;
    }
}

impl From<&Histogram> for Percentiles {
    fn from(histogram: &Histogram) -> Self {
        Self { p50: histogram.percentile(50), p99: histogram.percentile(99) }
    }
}

impl Report {
    pub fn new<'a>(tally: &Tally, players: impl IntoIterator<Item = &'a Player>) -> Self {
        let mut report = Self {
            snapshots_per_s: rounded(tally.per_second(tally.snapshots)),
            snapshot_bytes: rounded(tally.per_snapshot(tally.snapshot_bytes as f64)),
            down_bytes_per_s: rounded(tally.per_second(tally.down_bytes)),
            up_bytes_per_s: rounded(tally.per_second(tally.up_bytes)),
            corrections_per_min: rounded(60.0 * tally.per_second(tally.corrections)),
            interruptions_per_min: rounded(60.0 * tally.per_second(tally.interruptions)),
            late_inputs_pct: rounded(tally.late_inputs_pct()),
            starved_frames_pct: rounded(tally.starved_frames_pct()),
            rtt_ms: (&tally.rtt_ms).into(),
            view_delay_ms: (&tally.view_delay_ms).into(),
            correction_px: (&tally.correction_px).into(),
            longest_gap_ms: rounded(in_ms(tally.longest_gap)),
            screen_hits: tally.screen_hits as u32,
            hits_confirmed_pct: rounded(tally.pct_of_screen_hits(tally.confirmed_hits)),
            hits_too_late_pct: rounded(tally.pct_of_screen_hits(tally.too_late_hits)),
            ..Self::default()
        };
        for player in players {
            report.clients += 1;
            if player.was_welcomed() {
                let is_gone = player.close_reason().is_some() || player.client.is_cut_off();
                report.connected += u32::from(!is_gone);
                report.reconnects += player.client.reconnects();
                report.disconnects += player.client.reconnects() + u32::from(is_gone);
            }
            for end in player.run_ends() {
                report.outcomes.count(*end);
            }
            for result in player.match_results() {
                report.outcomes.won += u32::from(result.winner == result.own_team);
                report.outcomes.lost += u32::from(result.winner != result.own_team);
            }
        }
        report
    }

    /// Every number, under its path in the JSON.
    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        vec![
            ("clients", self.clients.into()),
            ("connected", self.connected.into()),
            ("disconnects", self.disconnects.into()),
            ("reconnects", self.reconnects.into()),
            ("snapshots_per_s", self.snapshots_per_s),
            ("snapshot_bytes", self.snapshot_bytes),
            ("down_bytes_per_s", self.down_bytes_per_s),
            ("up_bytes_per_s", self.up_bytes_per_s),
            ("corrections_per_min", self.corrections_per_min),
            ("interruptions_per_min", self.interruptions_per_min),
            ("late_inputs_pct", self.late_inputs_pct),
            ("starved_frames_pct", self.starved_frames_pct),
            ("rtt_ms.p50", self.rtt_ms.p50),
            ("rtt_ms.p99", self.rtt_ms.p99),
            ("view_delay_ms.p50", self.view_delay_ms.p50),
            ("view_delay_ms.p99", self.view_delay_ms.p99),
            ("correction_px.p50", self.correction_px.p50),
            ("correction_px.p99", self.correction_px.p99),
            ("longest_gap_ms", self.longest_gap_ms),
            ("screen_hits", self.screen_hits.into()),
            ("hits_confirmed_pct", self.hits_confirmed_pct),
            ("hits_too_late_pct", self.hits_too_late_pct),
            ("outcomes.extracted", self.outcomes.extracted.into()),
            ("outcomes.zone", self.outcomes.zone.into()),
            ("outcomes.timeout", self.outcomes.timeout.into()),
            ("outcomes.wipe", self.outcomes.wipe.into()),
            ("outcomes.disconnect", self.outcomes.disconnect.into()),
            ("outcomes.won", self.outcomes.won.into()),
            ("outcomes.lost", self.outcomes.lost.into()),
        ]
    }
}

/// To hundredths, but never down to zero: a script may be checking that nothing happened.
fn rounded(value: f64) -> f64 {
    if value > 0.0 { (value * 100.0).round().max(1.0) / 100.0 } else { 0.0 }
}

/// The cells of a table with a row for each figure and a column for each named report.
pub(crate) fn rows(columns: &[(String, &Report)]) -> Vec<Vec<String>> {
    let names = Report::default().figures().into_iter().map(|(name, _)| name);
    let mut rows: Vec<_> =
        ["figure"].into_iter().chain(names).map(|name| vec![name.into()]).collect();
    for (title, report) in columns {
        let values = report.figures().into_iter().map(|(_, value)| value.to_string());
        for (row, cell) in rows.iter_mut().zip([title.clone()].into_iter().chain(values)) {
            row.push(cell);
        }
    }
    rows
}

/// Named reports side by side, for a terminal.
pub fn table(columns: &[(String, &Report)]) -> String {
    let rows = rows(columns);
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..=columns.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let mut line = format!("{:<1$}", row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            _ = write!(line, "  {cell:>width$}");
        }
        line
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
