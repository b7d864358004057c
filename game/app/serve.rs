//! `gloamrun serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::BoolishValueParser;
use gloam_host::Host;
use gloam_rules::{MAX_SEATS, Tuning};
use gloam_server::Config;

use crate::shared::{data_dir, print, socket, stop_signal, within};

/// Run a dedicated server
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun serve
  gloamrun serve --listen 127.0.0.1:0 --data-dir test-server --fill 16 --round-seconds 120")]
pub struct Serve {
    /// The UDP address to listen on. [::] takes both IP versions, and port 0 picks a free one
    #[arg(long, env = "GLOAMRUN_LISTEN", value_name = "SOCKET", value_parser = socket)]
    #[arg(default_value = "[::]:7733")]
    listen: SocketAddr,
    /// Where the certificate and the database are kept
    #[arg(long, env = "GLOAMRUN_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Make rounds repeatable. Whoever knows the seed knows where the monsters hide
    #[arg(long, env = "GLOAMRUN_SEED", value_name = "N", hide_env_values = true)]
    seed: Option<u64>,
    /// Scale the times of the round, zone, danger and portals together [default: 600]
    #[arg(long, env = "GLOAMRUN_ROUND_SECONDS", value_name = "N")]
    #[arg(value_parser = within(Tuning::ROUND_SECONDS))]
    round_seconds: Option<u32>,
    /// The map's side. Monsters and the space between spawns scale with it [default: 256]
    #[arg(long, env = "GLOAMRUN_MAP_TILES", value_name = "N")]
    #[arg(value_parser = within(Tuning::MAP_TILES))]
    map_tiles: Option<u32>,
    /// Seconds that the queue waits for more players [default: 5]
    #[arg(long, env = "GLOAMRUN_COUNTDOWN", value_name = "N", value_parser = within(0..=3600))]
    countdown: Option<u32>,
    /// Fill each room to this many players with bots
    #[arg(long, env = "GLOAMRUN_FILL", value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=MAX_SEATS as i64))]
    fill: u8,
    /// Let chains pass through players
    #[arg(long, env = "GLOAMRUN_NO_DUELS", value_parser = BoolishValueParser::new())]
    no_duels: bool,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let (config, stop) = (self.config()?, stop_signal()?);
        let host = Host::open(self.listen, &data_dir(self.data_dir)?, config)?;
        print(format_args!("listening on {}", host.socket()))?;
        print(format_args!("players join at {}", host.address()))?;
        if host.socket().ip().is_unspecified() {
            tracing::info!("on other machines, replace localhost with this one's name or address");
        }
        Ok(host.run(&stop)?)
    }

    fn config(&self) -> Result<Config> {
        let mut tuning = Tuning::default();
        if let Some(seconds) = self.round_seconds {
            tuning = tuning.with_round_seconds(seconds)?;
        }
        if let Some(tiles) = self.map_tiles {
            tuning = tuning.with_map_tiles(tiles)?;
        }
        tuning.throw.duels = !self.no_duels;

        let defaults = Config::new(self.seed.unwrap_or_else(rand::random));
        let countdown = self.countdown.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Config {
            tuning: Arc::new(tuning),
            countdown: countdown.unwrap_or(defaults.countdown),
            fill: self.fill,
            ..defaults
        })
    }
}
