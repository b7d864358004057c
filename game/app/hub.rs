//! `gloamrun hub`, which runs a hub. Its settings are declared in `gloam_host`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloam_host::settings::LogFormat;
use gloam_host::{HubProcess, HubSettings};

use crate::flags::data_dir;
use crate::output::announce;
use crate::signals::stop_signal;

/// Run a hub, which lists servers and lets players reach hosts behind NATs
///
/// A hub needs a public address and one UDP port. It holds no characters and cannot read the games
/// that it relays. A flag overrides its variable, which overrides the config file.
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun hub --public-address hub.example.org
  gloamrun hub --config gloamrun-hub.toml --metrics 127.0.0.1:7736
  gloamrun hub --listen 127.0.0.1:0 --data-dir test-hub")]
pub struct HubArgs {
    /// A TOML file of settings and limits
    #[arg(long, env = "GLOAMRUN_HUB_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: HubSettings,
    /// How logs are written
    #[arg(long, env = "GLOAMRUN_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    #[arg(ignore_case = true)]
    pub log_format: LogFormat,
}

impl HubArgs {
    pub fn run(self) -> Result<()> {
        let stop = stop_signal()?;
        // A hub has nothing to reload, and by default this signal would end it.
        #[cfg(unix)]
        crate::signals::ignore(signal_hook::consts::SIGHUP)?;
        let settings = match &self.config {
            Some(file) => self.flags.over_file(file)?,
            None => self.flags,
        };
        let hub = HubProcess::open(&settings, &data_dir(settings.data_dir.clone())?)?;

        let mut lines = format!("listening on {}\nhub at {}", hub.socket(), hub.address());
        if let Some(socket) = hub.metrics_socket() {
            lines += &format!("\nmetrics at http://{socket}/metrics");
        }
        announce(lines)?;
        if hub.socket().ip().is_unspecified() && settings.public_address.is_none() {
            tracing::info!("on other machines, replace localhost with this one's name or address");
        }
        Ok(hub.run(&stop)?)
    }
}
