//! `gloamrun query`, which asks servers for their status.

use anyhow::Result;
use clap::Args;
use gloam_connect::{HubAddress, ServerAddress};
use gloam_discovery::{ServerStatus, StatusAnswer, query, query_hub, search_lan};
use serde::Serialize;

use crate::flags::required_address;
use crate::output::print;

/// Ask a server for its name, players and modes, or list the servers on the local network or a hub
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun query cave.example.org --json
  gloamrun query --lan
  gloamrun query --hub hub.example.org")]
pub struct QueryArgs {
    /// The server, as host[:port] or an invite [env: GLOAMRUN_INVITE]
    #[arg(value_name = "ADDR", conflicts_with_all = ["lan", "hub"])]
    address: Option<ServerAddress>,
    /// Search the local network for two seconds
    #[arg(long, conflicts_with = "hub")]
    lan: bool,
    /// List the servers of the hub at this host[:port], nearest first
    #[arg(long, value_name = "ADDR")]
    hub: Option<HubAddress>,
    /// Print one JSON object, or with --lan or --hub an array of them
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FoundServer {
    address: String,
    #[serde(flatten)]
    answer: StatusAnswer,
}

impl QueryArgs {
    pub fn run(self) -> Result<()> {
        if let Some(hub) = &self.hub {
            let note = "the hub lists no server; only those with --list are shown";
            return self.print_servers(query_hub(hub)?, note);
        }
        if self.lan {
            let note =
                "no server answered; only those with --lan, or hosted in the game, are found";
            return self.print_servers(search_lan()?, note);
        }
        let answer = query(&required_address(self.address))?;
        if self.json { print(serde_json::to_string(&answer)?) } else { print(describe(&answer)) }
    }

    fn print_servers(
        &self,
        found: Vec<(ServerAddress, StatusAnswer)>,
        note_if_none: &str,
    ) -> Result<()> {
        let mut servers = Vec::new();
        for (address, answer) in found {
            servers.push(FoundServer { address: address.to_string(), answer });
        }
        if self.json {
            return print(serde_json::to_string(&servers)?);
        }
        if servers.is_empty() {
            tracing::info!("{note_if_none}");
        }
        for FoundServer { address, answer } in &servers {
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
