//! `gloamrun serve`, which runs a dedicated server. Its settings are declared in `gloam_host`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloam_host::settings::{LogFormat, check_variable};
use gloam_host::{Host, Settings, Signals};
use gloam_model::ApiKey;
use signal_hook::consts::SIGTERM;

use crate::flags::{data_dir, usage_error};
use crate::logging;
use crate::output::announce;
use crate::signals::stop_on_ctrl_c;

/// Run a dedicated server
///
/// A flag overrides its variable, which overrides the config file. SIGTERM lets the rounds in
/// progress end first. Ctrl-C stops at once, and their runs are void. SIGHUP reads the config,
/// the packs and the certificate again.
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun serve
  gloamrun serve --name 'Friday cave' --lan --open-port --fill 16
  gloamrun serve --name 'Friday cave' --hub hub.example.org --list
  gloamrun serve --config gloamrun.toml --metrics 127.0.0.1:7734
  gloamrun serve --listen 127.0.0.1:0 --data-dir test-server --fill 16 --round-seconds 120")]
pub struct ServeArgs {
    /// A TOML file of settings, limits and tuning
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: Settings,
}

impl ServeArgs {
    pub fn log_format(&self) -> LogFormat {
        self.flags.log_format
    }

    pub fn run(self) -> Result<()> {
        if let Err(cause) = check_variables() {
            usage_error(cause);
        }
        let signals = listen_for_signals()?;
        let settings = match &self.config {
            Some(file) => self.flags.over_file(file)?,
            None => self.flags,
        };
        let host = Host::open(&settings, &data_dir(settings.data_dir.clone())?)?;

        let mut lines =
            format!("listening on {}\nplayers join at {}", host.socket(), host.address());
        if let Some(socket) = host.metrics_socket() {
            lines += &format!("\nmetrics at http://{socket}/metrics");
        }
        announce(lines)?;
        if host.socket().ip().is_unspecified() && settings.public_address.is_none() {
            tracing::info!("on other machines, replace localhost with this one's name or address");
        }
        Ok(host.run(&signals)?)
    }
}

/// Refuses any environment variable that looks like a misspelling of one that the server reads.
fn check_variables() -> Result<(), String> {
    let command = ServeArgs::augment_args(clap::Command::new("serve"));
    let mut known = vec![];
    known.extend(command.get_arguments().filter_map(|flag| flag.get_env()?.to_str()));
    known.extend([logging::FILTER_VARIABLE, ApiKey::VARIABLE]);
    for (name, value) in std::env::vars_os() {
        check_variable(&name.to_string_lossy(), &value.to_string_lossy(), &known)?;
    }
    Ok(())
}

fn listen_for_signals() -> Result<Signals> {
    let signals = Signals::default();
    stop_on_ctrl_c(&signals.stop)?;
    signal_hook::flag::register(SIGTERM, signals.drain.clone())?;
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
        crate::signals::stop_on(SIGQUIT, &signals.stop)?;
        signal_hook::flag::register(SIGHUP, signals.reload.clone())?;
        // Tools that rotate logs send these signals, which by default would end the process.
        for ignored in [SIGUSR1, SIGUSR2] {
            crate::signals::ignore(ignored)?;
        }
    }
    Ok(signals)
}
