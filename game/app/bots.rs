//! `gloamrun bots`, which runs headless clients against a real server.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use gloam_connect::ServerAddress;
use gloam_lab::{LinkChange, LinkFor, Links, PartyPlan, Swarm, table};
use gloam_link::LinkSpec;
use gloam_protocol::{MAX_PARTY, Mode, PartyCode};

use crate::flags::{
    LAG_FOR_HELP, LAG_HELP, RECORD_HELP, THEN_HELP, required_address, usage_error, within,
};
use crate::lab_run::{columns_of, recorder_in, warn_of_late_change};
use crate::output::print;
use crate::signals::stop_signal;

/// Run headless clients against a server, and report what they measured
#[derive(Args)]
#[command(after_help = "Example:
  gloamrun bots localhost --count 15 --seconds 60 --lag rough --json")]
pub struct BotsArgs {
    /// The server, as host[:port][#fingerprint] or an invite [env: GLOAMRUN_INVITE]
    #[arg(value_name = "ADDR")]
    address: Option<ServerAddress>,
    /// How many bots. Each needs a socket, so thousands need a higher `ulimit -n`
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(1..=4096))]
    count: u32,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "N", value_parser = within(1..=u32::MAX))]
    seconds: Option<u32>,
    /// Have them join one by one over this many seconds
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = within(0..=86_400))]
    ramp_seconds: u32,
    /// The mode to queue for
    #[arg(long, default_value_t)]
    mode: Mode,
    /// Join this party, and make it if needed
    #[arg(long, value_name = "CODE")]
    party: Option<PartyCode>,
    /// Be ready once the party has this many members [default: the count]
    #[arg(long, value_name = "N", requires = "party", value_parser = within(1..=MAX_PARTY as u32))]
    party_size: Option<u32>,
    /// The server's password, if it has one
    #[arg(long, env = "GLOAMRUN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    password: Option<String>,
    #[arg(long, value_name = "SPEC", help = LAG_HELP, value_parser = gloam_lab::parse_link)]
    lag: Option<LinkSpec>,
    #[arg(long, value_name = "N=SPEC", help = LAG_FOR_HELP)]
    lag_for: Vec<LinkFor>,
    #[arg(long, value_name = "TIME=SPEC", help = THEN_HELP)]
    then: Vec<LinkChange>,
    #[arg(long, value_name = "DIR", help = RECORD_HELP)]
    record: Option<PathBuf>,
    /// Seed the bots' choices and the simulated link
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep the bots' identities and the server's fingerprint here, between runs
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

impl BotsArgs {
    pub fn run(self) -> Result<()> {
        if self.party.is_some() && self.count as usize > MAX_PARTY {
            usage_error(format!("a party has at most {MAX_PARTY} members; give a smaller --count"));
        }
        let size = self.party_size.unwrap_or(self.count) as usize;
        let links =
            Links::new(self.lag.unwrap_or_default(), self.lag_for, self.then, self.count as usize);
        let links = links.unwrap_or_else(|cause| usage_error(cause));
        let swarm = Swarm {
            party: self.party.map(|code| PartyPlan { code, size }),
            address: required_address(self.address),
            count: self.count as usize,
            length: self.seconds.map(|seconds| Duration::from_secs(seconds.into())),
            spacing: Duration::from_secs(self.ramp_seconds.into()) / self.count,
            mode: self.mode,
            password: self.password,
            links,
            seed: self.seed.unwrap_or_else(rand::random),
            data_dir: self.data_dir,
        };
        match swarm.length {
            Some(length) => warn_of_late_change(&swarm.links, length),
            None => tracing::info!("playing until Ctrl-C, which prints the report"),
        }
        let recorder = recorder_in(self.record.as_deref())?;
        let result = swarm.run(&*stop_signal()?, recorder.as_ref())?;
        if self.json {
            print(serde_json::to_string(&result.report)?)?;
        } else {
            print(table(&columns_of("value".to_owned(), &result.report, &swarm.links.own)))?;
        }

        for loss in summary(&result.losses, self.count, "lost the connection") {
            tracing::warn!("{loss}");
        }
        let failures = summary(&result.failures, self.count, "never connected");
        ensure!(failures.is_empty(), failures.join("\n"));
        if let Some(recorder) = recorder {
            recorder.finish()?;
        }
        Ok(())
    }
}

/// Returns a line for each distinct reason, which says how many of the bots gave it.
fn summary(reasons: &[String], bots: u32, what_happened: &str) -> Vec<String> {
    let mut counts = BTreeMap::<_, u32>::new();
    for reason in reasons {
        *counts.entry(reason).or_default() += 1;
    }
    let line = |(reason, count)| format!("{count} of {bots} bots {what_happened}: {reason}");
    counts.into_iter().map(line).collect()
}
