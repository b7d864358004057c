//! `gloamrun serve`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::BoolishValueParser;
use gloam_host::settings::{
    Count, Fill, MapTiles, Motd, Password, PublicAddress, RoundSeconds, Seconds, Socket, Text,
    check_variable,
};
use gloam_host::{Host, Settings, Signals};
use gloam_model::ApiKey;
use gloam_rules::taming::Name;
use gloam_store::DatabaseUrl;
use signal_hook::consts::SIGTERM;

use crate::logging::{self, LogFormat};
use crate::shared::{RECORD_HELP, Unquoted, announce, data_dir, stop_on_ctrl_c, wrong_call};

/// Run a dedicated server
///
/// A flag overrides its variable, which overrides the config file. SIGTERM lets the rounds in
/// progress end first. Ctrl-C stops at once, and their runs are void. SIGHUP reads the config,
/// the packs and the certificate again.
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun serve
  gloamrun serve --name 'Friday cave' --lan --open-port --fill 16
  gloamrun serve --config gloamrun.toml --metrics 127.0.0.1:7734
  gloamrun serve --listen 127.0.0.1:0 --data-dir test-server --fill 16 --round-seconds 120")]
pub struct ServeArgs {
    /// A TOML file of settings, limits and tuning
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// The UDP address to listen on. Port 0 picks a free one [default: [::]:7733, both IP versions]
    #[arg(long, env = "GLOAMRUN_LISTEN", value_name = "SOCKET")]
    listen: Option<Text<Socket>>,
    /// What the server is called in lists of games [default: Gloamrun]
    #[arg(long, env = "GLOAMRUN_NAME", value_name = "TEXT")]
    name: Option<Text<Name>>,
    /// What it tells each player who joins
    #[arg(long, env = "GLOAMRUN_MOTD", value_name = "TEXT")]
    motd: Option<Text<Motd>>,
    /// Announce the server on the local network
    #[arg(long, env = "GLOAMRUN_LAN", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    lan: Option<bool>,
    /// Ask the router to forward the port, by PCP, NAT-PMP or UPnP
    #[arg(long, env = "GLOAMRUN_OPEN_PORT", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    open_port: Option<bool>,
    /// The host[:port] by which players reach this server [default port: the one it listens on]
    #[arg(long, env = "GLOAMRUN_PUBLIC_ADDRESS", value_name = "ADDR")]
    public_address: Option<Text<PublicAddress>>,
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
    /// Act as one with the servers of this name on the same PostgreSQL database
    #[arg(long, env = "GLOAMRUN_FLEET", value_name = "NAME")]
    fleet: Option<Text<Name>>,
    /// How many may be here at once [default: as many as its core can carry]
    #[arg(long, env = "GLOAMRUN_MAX_PLAYERS", value_name = "N")]
    max_players: Option<Count>,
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
    /// Turn typed chat off. Pings and set phrases still work
    #[arg(long, env = "GLOAMRUN_NO_CHAT", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    no_chat: Option<bool>,
    /// Add the species of a content pack. Repeat it for several
    #[arg(long = "pack", env = "GLOAMRUN_PACK", value_name = "FILE")]
    packs: Vec<PathBuf>,
    #[arg(long, env = "GLOAMRUN_RECORD", value_name = "DIR", help = RECORD_HELP)]
    record: Option<PathBuf>,
    /// Agones sets this in each of its game servers
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", hide = true)]
    agones_port: Option<u16>,
}

impl ServeArgs {
    pub fn run(self) -> Result<()> {
        check_variables().unwrap_or_else(|cause| wrong_call(cause));
        let signals = listen_for_signals()?;
        let settings = self.settings()?;
        let host = Host::open(&settings, &data_dir(settings.data_dir.clone())?)?;
        let metrics = host.metrics_socket().map(|at| format!("\nmetrics at http://{at}/metrics"));
        let socket = host.socket();
        let address = host.address();
        let metrics = metrics.unwrap_or_default();
        announce(format!("listening on {socket}\nplayers join at {address}{metrics}"))?;
        if host.socket().ip().is_unspecified() && settings.public_address.is_none() {
            tracing::info!("on other machines, replace localhost with this one's name or address");
        }
        Ok(host.run(&signals)?)
    }

    fn settings(self) -> Result<Settings> {
        let flags = Settings {
            name: self.name,
            motd: self.motd,
            lan: self.lan,
            open_port: self.open_port,
            chat: self.no_chat.map(|no_chat| !no_chat),
            listen: self.listen,
            public_address: self.public_address,
            cert: self.cert,
            key: self.key,
            password: self.password,
            data_dir: self.data_dir,
            database: self.database,
            metrics: self.metrics,
            seed: self.seed,
            round_seconds: self.round_seconds,
            map_tiles: self.map_tiles,
            countdown: self.countdown,
            fill: self.fill,
            fleet: self.fleet,
            max_players: self.max_players,
            duels: self.no_duels.map(|no_duels| !no_duels),
            packs: self.packs,
            record: self.record,
            agones_port: self.agones_port,
            ..Settings::default()
        };
        match self.config {
            Some(file) => Ok(flags.over_file(&file)?),
            None => Ok(flags),
        }
    }
}

fn check_variables() -> Result<(), String> {
    let command = ServeArgs::augment_args(clap::Command::new("serve"));
    let of_flags = command.get_arguments().filter_map(|flag| flag.get_env()?.to_str());
    let known = Vec::from_iter(of_flags.chain([logging::FILTER_VARIABLE, ApiKey::VARIABLE]));
    std::env::vars_os().try_for_each(|(name, value)| {
        check_variable(&name.to_string_lossy(), &value.to_string_lossy(), &known)
    })
}

fn listen_for_signals() -> Result<Signals> {
    let signals = Signals::default();
    stop_on_ctrl_c(&signals.stop)?;
    signal_hook::flag::register(SIGTERM, signals.drain.clone())?;
    #[cfg(unix)]
    {
        use std::sync::Arc;
        use std::sync::atomic::AtomicBool;

        use signal_hook::consts::{SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
        crate::shared::stop_on(SIGQUIT, &signals.stop)?;
        signal_hook::flag::register(SIGHUP, signals.reload.clone())?;
        // Tools that rotate logs send these, and they would end the process.
        for ignored in [SIGUSR1, SIGUSR2] {
            signal_hook::flag::register(ignored, Arc::new(AtomicBool::new(false)))?;
        }
    }
    Ok(signals)
}
