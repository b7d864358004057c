//! `gloamrun query`, which asks servers for their status.

use anyhow::Result;
use clap::Args;
use gloam_connect::ServerAddress;
use gloam_discovery::{ServerStatus, StatusAnswer, query, search_lan};
use serde::Serialize;

use crate::output::print;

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
struct LanServer {
    address: String,
    #[serde(flatten)]
    answer: StatusAnswer,
}

impl QueryArgs {
    pub fn run(self) -> Result<()> {
        match &self.address {
            Some(address) => self.print_server(address),
            None => self.print_lan_servers(),
        }
    }

    fn print_server(&self, address: &ServerAddress) -> Result<()> {
        let answer = query(address)?;
        if self.json { print(serde_json::to_string(&answer)?) } else { print(describe(&answer)) }
    }

    fn print_lan_servers(&self) -> Result<()> {
        let mut servers = Vec::new();
        for (address, answer) in search_lan()? {
            servers.push(LanServer { address: address.to_string(), answer });
        }
        if self.json {
            return print(serde_json::to_string(&servers)?);
        }
        if servers.is_empty() {
            tracing::info!(
                "no server answered; only those with --lan, or hosted in the game, are found"
            );
        }
        for LanServer { address, answer } in &servers {
            print(format!("address     {address}\n{}\n", describe(answer)))?;
        }
        Ok(())
    }
}

/// Formats a status as lines of a label and a value.
fn describe(StatusAnswer { status, rtt_ms }: &StatusAnswer) -> String {
    let ServerStatus { name, motd, version, players, max_players, modes, password, .. } = status;
    let version_note = if status.is_compatible() { "" } else { ", which this release cannot join" };
    let state = if status.draining { "draining: it starts no rounds" } else { "open" };
    let lines = [
        ("name", name.clone()),
        ("motd", motd.clone()),
        ("version", format!("{version}{version_note}")),
        ("players", format!("{players} of {max_players}")),
        ("modes", modes.join(", ")),
        ("password", if *password { "needed" } else { "none" }.to_owned()),
        ("state", state.to_owned()),
        ("round trip", format!("{rtt_ms:.1} ms")),
    ];
    lines.map(|(label, value)| format!("{label:12}{value}")).join("\n")
}
