//! `gloamrun serve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::BoolishValueParser;
use gloam_host::settings::{Fill, MapTiles, Password, RoundSeconds, Seconds, Socket, Text};
use gloam_host::store::DatabaseUrl;
use gloam_host::{Host, Settings, Signals};
use gloam_quic::ServerAddress;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::logging::LogFormat;
use crate::shared::{Unquoted, data_dir, print, stop_on};

/// Run a dedicated server
///
/// A flag overrides its variable, which overrides the config file. SIGTERM lets the rounds in
/// progress end first. Ctrl-C stops at once, and their runs are void.
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun serve
  gloamrun serve --config gloamrun.toml --metrics 127.0.0.1:7734
  gloamrun serve --listen 127.0.0.1:0 --data-dir test-server --fill 16 --round-seconds 120")]
pub struct Serve {
    /// A TOML file of settings, limits and tuning
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// The UDP address to listen on. Port 0 picks a free one [default: [::]:7733, both IP versions]
    #[arg(long, env = "GLOAMRUN_LISTEN", value_name = "SOCKET")]
    listen: Option<Text<Socket>>,
    /// The host[:port] by which players reach this server, to be printed
    #[arg(long, env = "GLOAMRUN_PUBLIC_ADDRESS", value_name = "ADDR")]
    public_address: Option<Text<ServerAddress>>,
    /// A certificate chain from a CA, in PEM. It is loaded again when it changes
    #[arg(long, env = "GLOAMRUN_CERT", value_name = "FILE")]
    cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "GLOAMRUN_KEY", value_name = "FILE")]
    key: Option<PathBuf>,
    /// What players must type to join. Other users of this machine can read a flag
    #[arg(long, env = "GLOAMRUN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<Text<Password>>::default())]
    password: Option<Text<Password>>,
    /// Where the certificate and the default database are kept
    #[arg(long, env = "GLOAMRUN_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// sqlite:FILE or postgres://USER:PASSWORD@HOST/NAME [default: SQLite in the data folder]
    #[arg(long, env = "GLOAMRUN_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<Text<DatabaseUrl>>::default())]
    database: Option<Text<DatabaseUrl>>,
    /// Serve /metrics and /healthz over HTTP at this address
    #[arg(long, env = "GLOAMRUN_METRICS", value_name = "SOCKET")]
    metrics: Option<Text<Socket>>,
    /// How logs are written
    #[arg(long, env = "GLOAMRUN_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    #[arg(ignore_case = true)]
    pub log_format: LogFormat,
    /// Make rounds repeatable. Whoever knows the seed knows where the monsters hide
    #[arg(long, env = "GLOAMRUN_SEED", value_name = "N", hide_env_values = true)]
    seed: Option<u64>,
    /// Scale the times of the round, zone, danger and portals together [default: 600]
    #[arg(long, env = "GLOAMRUN_ROUND_SECONDS", value_name = "N")]
    round_seconds: Option<RoundSeconds>,
    /// The map's side. Monsters and the space between spawns scale with it [default: 256]
    #[arg(long, env = "GLOAMRUN_MAP_TILES", value_name = "N")]
    map_tiles: Option<MapTiles>,
    /// Seconds that the queue waits for more players [default: 5]
    #[arg(long, env = "GLOAMRUN_COUNTDOWN", value_name = "N")]
    countdown: Option<Seconds>,
    /// Fill each room to this many players with bots [default: 0]
    #[arg(long, env = "GLOAMRUN_FILL", value_name = "N")]
    fill: Option<Fill>,
    /// Let chains pass through players
    #[arg(long, env = "GLOAMRUN_NO_DUELS", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    no_duels: Option<bool>,
    /// Add the species of a content pack. Repeat it for several
    #[arg(long = "pack", env = "GLOAMRUN_PACK", value_name = "FILE")]
    packs: Vec<PathBuf>,
    /// Agones sets this in each of its game servers
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", hide = true)]
    agones_port: Option<u16>,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let (settings, signals) = (self.settings()?, Signals::default());
        stop_on(SIGINT, &signals.stop)?;
        signal_hook::flag::register(SIGTERM, signals.drain.clone())?;

        let host = Host::open(&settings, &data_dir(settings.data_dir.clone())?)?;
        print(format_args!("listening on {}", host.socket()))?;
        print(format_args!("players join at {}", host.address()))?;
        if let Some(socket) = host.metrics_socket() {
            print(format_args!("metrics at http://{socket}/metrics"))?;
        }
        if host.socket().ip().is_unspecified() && settings.public_address.is_none() {
            tracing::info!("on other machines, replace localhost with this one's name or address");
        }
        Ok(host.run(&signals)?)
    }

    fn settings(self) -> Result<Settings> {
        let file = self.config.as_deref().map(Settings::load).transpose()?.unwrap_or_default();
        Ok(Settings {
            listen: self.listen.or(file.listen),
            public_address: self.public_address.or(file.public_address),
            cert: self.cert.or(file.cert),
            key: self.key.or(file.key),
            password: self.password.or(file.password),
            data_dir: self.data_dir.or(file.data_dir),
            database: self.database.or(file.database),
            metrics: self.metrics.or(file.metrics),
            seed: self.seed.or(file.seed),
            round_seconds: self.round_seconds.or(file.round_seconds),
            map_tiles: self.map_tiles.or(file.map_tiles),
            countdown: self.countdown.or(file.countdown),
            fill: self.fill.or(file.fill),
            duels: self.no_duels.map(|no_duels| !no_duels).or(file.duels),
            packs: if self.packs.is_empty() { file.packs } else { self.packs },
            agones_port: self.agones_port,
            ..file
        })
    }
}
