//! The report of `bots` and `nettest`. Scripts rely on its JSON, so fields may only be added.

use std::fmt::Write;

use gloam_protocol::robots::MatchResult;
use gloam_rules::taming::RunEnd;
use serde::Serialize;

use crate::histogram::Histogram;
use crate::links::Links;
use crate::player::Player;
use crate::tally::{Tally, in_ms, pct};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// What was run. Only the report of a whole run has this.
    #[serde(flatten)]
    pub run: Option<RunLabel>,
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
    pub jumps_per_min: f64,
    pub jump_px: Sizes,
    pub held_pct: f64,
    pub others_error_px: Percentiles,
    pub hits_unseen_pct: f64,
    pub hits_taken: u32,
    pub hits_taken_confirmed_pct: f64,
    pub hit_behind_px: Sizes,
    pub kills: u32,
    pub deaths: u32,
    pub world_age_ms: Percentiles,
    pub warning_ms: Median,
    pub hits_dodged_pct: f64,
    pub hits_phantom_pct: f64,
    pub hits_phantom_blocked_pct: f64,
    pub hits_phantom_guessed_pct: f64,
    pub hits_harmful_pct: f64,
    pub others_stutter_pct: f64,
    pub monsters_dodged_pct: f64,
    pub monsters_phantom_pct: f64,
    pub chains_dodged_pct: f64,
    pub chains_phantom_pct: f64,
    pub far_hits_taken: u32,
    pub sidesteps: u32,
    /// Each client's report, in order of their numbers. Those reports have no `per_client` of their
    /// own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub per_client: Vec<Report>,
    /// The fields that had no samples. They are 0 in the JSON, and a dash in a table.
    #[serde(skip)]
    pub unmeasured: Vec<&'static str>,
}

/// What was run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunLabel {
    pub scenario: &'static str,
    pub lag: String,
    pub seed: u64,
    pub seconds: u32,
    pub version: &'static str,
}

impl RunLabel {
    pub(crate) fn new(scenario: &'static str, links: &Links, seed: u64, seconds: u32) -> Self {
        let lag = links.common.to_string();
        Self { scenario, lag, seed, seconds, version: env!("CARGO_PKG_VERSION") }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Median {
    pub p50: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sizes {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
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
    /// This field and `lost` count matches of Robot Destruction.
    pub won: u32,
    pub lost: u32,
}

impl Outcomes {
    pub(crate) fn count_match(&mut self, result: &MatchResult) {
        match result.winner {
            None => {}
            Some(_) if result.is_victory() => self.won += 1,
            Some(_) => self.lost += 1,
        }
    }

    pub(crate) fn count(&mut self, end: RunEnd) {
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

impl From<&Histogram> for Sizes {
    fn from(histogram: &Histogram) -> Self {
        let Percentiles { p50, p99 } = histogram.into();
        Self { p50, p99, max: histogram.percentile(100) }
    }
}

impl Report {
    /// The report of all the clients together, with one for each client inside it.
    pub fn of_clients(clients: &[(&Tally, &Player)]) -> Self {
        let total = Tally::sum(clients.iter().map(|client| client.0));
        Self {
            per_client: clients.iter().map(|&(tally, player)| Self::new(tally, [player])).collect(),
            ..Self::new(&total, clients.iter().map(|client| client.1))
        }
    }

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
            hits_confirmed_pct: rounded(pct(tally.confirmed_hits, tally.screen_hits)),
            hits_too_late_pct: rounded(pct(tally.too_late_hits, tally.screen_hits)),
            jumps_per_min: rounded(60.0 * tally.per_second(tally.jumps)),
            jump_px: (&tally.jump_px).into(),
            held_pct: rounded(tally.held_pct()),
            others_error_px: (&tally.others_error_px).into(),
            hits_unseen_pct: rounded(pct(tally.unseen_hits, tally.server_hits)),
            hits_taken: tally.hits_taken as u32,
            hits_taken_confirmed_pct: rounded(pct(tally.confirmed_hits_taken, tally.hits_taken)),
            hit_behind_px: (&tally.hit_behind_px).into(),
            kills: tally.kills as u32,
            deaths: tally.deaths as u32,
            world_age_ms: (&tally.world_age_ms).into(),
            warning_ms: Median { p50: tally.warning_ms.percentile(50) },
            hits_dodged_pct: rounded(tally.bolts.dodged_pct()),
            hits_phantom_pct: rounded(tally.bolts.phantom_pct()),
            hits_phantom_blocked_pct: rounded(pct(tally.bolts.blocked, tally.bolts.touches)),
            hits_phantom_guessed_pct: rounded(pct(tally.bolts.guessed, tally.bolts.touches)),
            hits_harmful_pct: rounded(pct(tally.harmful_hits, tally.screen_hits)),
            others_stutter_pct: rounded(pct(tally.stutters, tally.strides)),
            monsters_dodged_pct: rounded(tally.monsters.dodged_pct()),
            monsters_phantom_pct: rounded(tally.monsters.phantom_pct()),
            chains_dodged_pct: rounded(tally.chains.dodged_pct()),
            chains_phantom_pct: rounded(tally.chains.phantom_pct()),
            far_hits_taken: tally.far_hits_taken as u32,
            sidesteps: tally.sidesteps as u32,
            unmeasured: unmeasured(tally),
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
            player.match_results().iter().for_each(|result| report.outcomes.count_match(result));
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
            ("jumps_per_min", self.jumps_per_min),
            ("jump_px.p50", self.jump_px.p50),
            ("jump_px.p99", self.jump_px.p99),
            ("jump_px.max", self.jump_px.max),
            ("held_pct", self.held_pct),
            ("others_error_px.p50", self.others_error_px.p50),
            ("others_error_px.p99", self.others_error_px.p99),
            ("others_stutter_pct", self.others_stutter_pct),
            ("world_age_ms.p50", self.world_age_ms.p50),
            ("world_age_ms.p99", self.world_age_ms.p99),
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
            ("hits_unseen_pct", self.hits_unseen_pct),
            ("hits_taken", self.hits_taken.into()),
            ("hits_taken_confirmed_pct", self.hits_taken_confirmed_pct),
            ("hit_behind_px.p50", self.hit_behind_px.p50),
            ("hit_behind_px.p99", self.hit_behind_px.p99),
            ("hit_behind_px.max", self.hit_behind_px.max),
            ("hits_dodged_pct", self.hits_dodged_pct),
            ("hits_phantom_pct", self.hits_phantom_pct),
            ("hits_phantom_blocked_pct", self.hits_phantom_blocked_pct),
            ("hits_phantom_guessed_pct", self.hits_phantom_guessed_pct),
            ("hits_harmful_pct", self.hits_harmful_pct),
            ("monsters_dodged_pct", self.monsters_dodged_pct),
            ("monsters_phantom_pct", self.monsters_phantom_pct),
            ("chains_dodged_pct", self.chains_dodged_pct),
            ("chains_phantom_pct", self.chains_phantom_pct),
            ("warning_ms.p50", self.warning_ms.p50),
            ("far_hits_taken", self.far_hits_taken.into()),
            ("sidesteps", self.sidesteps.into()),
            ("kills", self.kills.into()),
            ("deaths", self.deaths.into()),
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

fn unmeasured(tally: &Tally) -> Vec<&'static str> {
    let of_time = [
        "snapshots_per_s",
        "down_bytes_per_s",
        "up_bytes_per_s",
        "jumps_per_min",
        "held_pct",
        "corrections_per_min",
        "interruptions_per_min",
        "starved_frames_pct",
        "longest_gap_ms",
    ];
    let fields: [(bool, &[&str]); _] = [
        (tally.time.is_zero(), &of_time),
        (tally.snapshots == 0, &["snapshot_bytes", "rtt_ms", "view_delay_ms"]),
        (tally.ticks == 0, &["late_inputs_pct"]),
        (tally.jump_px.is_empty(), &["jump_px"]),
        (tally.correction_px.is_empty(), &["correction_px"]),
        (tally.others_error_px.is_empty(), &["others_error_px"]),
        (!tally.counts_shots, &["screen_hits", "kills", "deaths"]),
        (!tally.has_verdicts, &["hits_taken", "far_hits_taken", "sidesteps"]),
        (
            !tally.has_verdicts || tally.screen_hits == 0,
            &["hits_confirmed_pct", "hits_too_late_pct"],
        ),
        (tally.server_hits == 0, &["hits_unseen_pct"]),
        (tally.hits_taken == 0, &["hits_taken_confirmed_pct"]),
        (tally.hit_behind_px.is_empty(), &["hit_behind_px"]),
        (tally.world_age_ms.is_empty(), &["world_age_ms"]),
        (tally.strides == 0, &["others_stutter_pct"]),
        (!tally.counts_harm || tally.screen_hits == 0, &["hits_harmful_pct"]),
        (tally.bolts.harms == 0, &["hits_dodged_pct", "warning_ms"]),
        (tally.bolts.touches == 0, &["hits_phantom_pct"]),
        (
            !tally.has_verdicts || tally.bolts.touches == 0,
            &["hits_phantom_blocked_pct", "hits_phantom_guessed_pct"],
        ),
        (tally.monsters.harms == 0, &["monsters_dodged_pct"]),
        (tally.monsters.touches == 0, &["monsters_phantom_pct"]),
        (tally.chains.harms == 0, &["chains_dodged_pct"]),
        (tally.chains.touches == 0, &["chains_phantom_pct"]),
    ];
    fields
        .into_iter()
        .filter(|(is_unmeasured, _)| *is_unmeasured)
        .flat_map(|(_, fields)| fields)
        .copied()
        .collect()
}

/// Rounds to hundredths, but never down to zero, since a script may be checking that nothing
/// happened.
pub(crate) fn rounded(value: f64) -> f64 {
    if value > 0.0 { (value * 100.0).round().max(1.0) / 100.0 } else { 0.0 }
}

/// The cells of a table with a row for each figure and a column for each named report.
pub(crate) fn rows(columns: &[(String, &Report)]) -> Vec<Vec<String>> {
    let names = Report::default().figures().into_iter().map(|(name, _)| name);
    let mut rows: Vec<_> =
        ["figure"].into_iter().chain(names).map(|name| vec![name.into()]).collect();
    for (title, report) in columns {
        let values = report.figures().into_iter().map(|(name, value)| {
            let field = name.split('.').next().unwrap_or(name);
            if report.unmeasured.contains(&field) { "-".to_owned() } else { value.to_string() }
        });
        for (row, cell) in rows.iter_mut().zip([title.clone()].into_iter().chain(values)) {
            row.push(cell);
        }
    }
    rows
}

/// Named reports side by side, for a terminal.
pub fn table(columns: &[(String, &Report)]) -> String {
    aligned(&rows(columns))
}

/// Rows of equal length, as lines of text.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let mut line = format!("{:<1$}", row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            _ = write!(line, "  {cell:>width$}");
        }
        line
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
