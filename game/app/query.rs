//! `gloamrun query`.

use anyhow::Result;
use clap::Args;
use gloam_connect::ServerAddress;
use gloam_discovery::{ServerStatus, StatusAnswer, query, search_lan};
use serde::Serialize;

use crate::shared::print;

/// Ask a server for its name, players and modes, or list the servers on the local network
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun query cave.example.org --json
  gloamrun query --lan")]
pub struct QueryArgs {
    /// The server, as host[:port]
    #[arg(value_name = "ADDR", required_unless_present = "lan", conflicts_with = "lan")]
    address: Option<ServerAddress>,
    /// Search the local network for two seconds
    #[arg(long)]
    lan: bool,
    /// Print one JSON object, or with --lan an array of them
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Found {
    address: String,
    #[serde(flatten)]
    answer: StatusAnswer,
}

impl QueryArgs {
    pub fn run(self) -> Result<()> {
        if let Some(address) = self.address {
            let answer = query(&address)?;
            return print(if self.json {
                serde_json::to_string(&answer)?
            } else {
                describe(&answer)
            });
        }
        let found =
            |(address, answer): (ServerAddress, _)| Found { address: address.to_string(), answer };
        let all = Vec::from_iter(search_lan()?.into_iter().map(found));
        if self.json {
            return print(serde_json::to_string(&all)?);
        }
        if all.is_empty() {
            tracing::info!(
                "no server answered; only those with --lan, or hosted in the game, are found"
            );
        }
        all.iter().try_for_each(|it| {
            print(format!("address     {}\n{}\n", it.address, describe(&it.answer)))
        })
    }
}

fn describe(StatusAnswer { status, rtt_ms }: &StatusAnswer) -> String {
    let ServerStatus { name, motd, version, players, max_players, modes, password, .. } = status;
    let fit = if status.is_compatible() { "" } else { ", which this release cannot join" };
    let lines = [
        ("name", name.clone()),
        ("motd", motd.clone()),
        ("version", format!("{version}{fit}")),
        ("players", format!("{players} of {max_players}")),
        ("modes", modes.join(", ")),
        ("password", if *password { "needed" } else { "none" }.to_owned()),
        (
            "state",
            if status.draining { "draining: it starts no rounds" } else { "open" }.to_owned(),
        ),
        ("round trip", format!("{rtt_ms:.1} ms")),
    ];
    lines.map(|(label, value)| format!("{label:12}{value}")).join("\n")
}
