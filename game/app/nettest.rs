//! `gloamrun nettest`, which measures the netcode in virtual time.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use gloam_lab::{
    Condition, Dodging, LinkChange, LinkFor, Links, Nettest, Scenario, Sweep, SweepGrid, Trial,
    html_page, table,
};
use gloam_link::LinkSpec;
use indicatif::{ProgressFinish, ProgressIterator};

use crate::flags::{LAG_FOR_HELP, LAG_HELP, RECORD_HELP, THEN_HELP, usage_error, within};
use crate::lab_run::{columns_of, recorder_in, warn_of_late_change};
use crate::output::print;
use crate::report_page::ReportPage;

/// Measure the netcode: a server and its clients over real QUIC, in virtual time
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun nettest --scenario crowd --lag rough --fail-if 'corrections_per_min>1'
  gloamrun nettest --lag rtt=100ms --sweep loss=0%,5%,10% --html loss.html
  gloamrun nettest --scenario robots --lag replay=hotspot.gloam --then 60s=lan")]
pub struct NettestArgs {
    /// Who plays: roam (one player), crowd (16 in sight of each other), round (16 bots, a whole
    /// round) or robots (16 bots in Robot Destruction)
    #[arg(long, default_value = "crowd")]
    scenario: Scenario,
    #[arg(long, value_name = "SPEC", help = LAG_HELP, value_parser = gloam_lab::parse_link, default_value = "none")]
    lag: LinkSpec,
    #[arg(long, value_name = "N=SPEC", help = LAG_FOR_HELP)]
    lag_for: Vec<LinkFor>,
    #[arg(long, value_name = "TIME=SPEC", help = THEN_HELP)]
    then: Vec<LinkChange>,
    /// Virtual seconds to play [default: 60, or the whole of a round or a replay]
    #[arg(long, value_name = "N", value_parser = within(1..=86_400))]
    seconds: Option<u32>,
    /// The same seed gives the same play, losses and report
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Judge hits by where things are on the server, not by what the attacker saw
    #[arg(long)]
    no_lag_compensation: bool,
    /// How the bots of robots dodge: seen (each bolt on course to hit, 200 ms after it shows) or
    /// random (as often, for comparison) [default: they only strafe]
    #[arg(long, value_name = "HOW")]
    dodge: Option<Dodging>,
    /// Run once for each value of one link setting, such as loss=0%,5%,10%. Two make a grid
    #[arg(long, value_name = "SETTING=VALUES")]
    sweep: Vec<Sweep>,
    /// Exit with status 1 if a figure meets a condition, such as 'rtt_ms.p99>260'. Repeatable
    #[arg(long, value_name = "CONDITION", value_delimiter = ',')]
    fail_if: Vec<Condition>,
    /// Print the report as one JSON object, or a sweep as an array
    #[arg(long)]
    json: bool,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[arg(long, value_name = "DIR", help = RECORD_HELP)]
    record: Option<PathBuf>,
}

impl NettestArgs {
    pub fn run(self) -> Result<()> {
        let grid = SweepGrid::new(self.sweep.clone()).unwrap_or_else(|cause| usage_error(cause));
        let tests = self.tests(&grid)?;
        let (_, first_test) = &tests[0];
        warn_of_late_change(&first_test.links, Duration::from_secs(first_test.length_s().into()));
        let page = self.html.as_deref().map(ReportPage::at).transpose()?;
        let recorder = recorder_in(self.record.as_deref())?;

        let mut trials = Vec::new();
        for (title, test) in tests.into_iter().progress().with_finish(ProgressFinish::AndClear) {
            trials.push((title, test.run_recorded(recorder.as_ref())));
        }

        print(self.render(&trials)?)?;
        if let Some(page) = page {
            page.write(&html_page(&trials, &grid))?;
        }
        if let Some(recorder) = recorder {
            recorder.finish()?;
        }
        let failures: Vec<_> = trials.iter().flat_map(|(_, trial)| self.failures(trial)).collect();
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }

    /// Returns a titled test for each link of the sweep, or a single test if there is no sweep.
    fn tests(&self, grid: &SweepGrid) -> Result<Vec<(String, Nettest)>> {
        let Self { scenario, seconds, seed, dodge: dodging, .. } = *self;
        if dodging.is_some() && scenario != Scenario::Robots {
            usage_error("--dodge is for bolts, so it needs --scenario robots");
        }
        let compensates_lag = !self.no_lag_compensation;
        let mut tests = Vec::new();
        for (title, link) in grid.links(&self.lag)? {
            let links =
                Links::new(link, self.lag_for.clone(), self.then.clone(), scenario.clients());
            let links = links.unwrap_or_else(|cause| usage_error(cause));
            tests.push((
                title,
                Nettest { scenario, links, seconds, seed, compensates_lag, dodging },
            ));
        }
        Ok(tests)
    }

    /// Formats the reports as a table, or as JSON.
    fn render(&self, trials: &[(String, Trial)]) -> serde_json::Result<String> {
        if !self.json {
            let columns = trials
                .iter()
                .flat_map(|(title, trial)| columns_of(title.clone(), &trial.report, &self.lag_for));
            return Ok(table(&columns.collect::<Vec<_>>()));
        }
        if self.sweep.is_empty() {
            let (_, only_trial) = &trials[0];
            return serde_json::to_string(&only_trial.report);
        }
        serde_json::to_string(&Vec::from_iter(trials.iter().map(|(_, trial)| &trial.report)))
    }

    /// Returns a line for each reason why a trial has failed, with the command that repeats it.
    fn failures(&self, trial: &Trial) -> Vec<String> {
        let mut failures: Vec<_> = trial.failure.iter().cloned().collect();
        failures
            .extend(self.fail_if.iter().filter_map(|condition| condition.met_by(&trial.report)));
        // Every figure of an empty run is zero, which would pass any upper limit.
        if !self.fail_if.is_empty() && trial.total.snapshots == 0 {
            failures.push("nothing was measured, since the first 3 s do not count".to_owned());
        }
        failures.iter().map(|failure| format!("{failure}, in: {}", trial.test)).collect()
    }
}
