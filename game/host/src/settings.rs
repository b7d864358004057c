//! Every setting of a server, each declared once.
//!
//! A flag overrides its environment variable, which overrides the config file. To add a setting,
//! declare it below and use it, usually in `server_config.rs`. A test then asks for its place in
//! the docs' tables.

mod declaration;
#[cfg(test)]
mod docs_tests;
mod error;
mod file;
mod layers;
mod server_config;
#[cfg(test)]
mod tests;
mod unquoted;
mod values;
mod variables;

use std::path::PathBuf;

use clap::builder::{BoolishValueParser, TypedValueParser};
use gloam_connect::HubAddress;
use gloam_model::JudgeConfig;
use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_rules::{MAX_SEATS, Tuning};
use gloam_server::MAX_GRACE;
use gloam_store::{DatabaseUrl, Target};
use serde::Deserialize;

use self::declaration::declare_settings;
pub use self::error::SettingsError;
pub(crate) use self::file::{load_plain, read as read_settings_file};
pub use self::layers::Sources;
pub(crate) use self::server_config::CertificatePaths;
pub use self::unquoted::Unquoted;
pub use self::values::{LogFormat, Modes, Motd, Password, PublicAddress, Socket, Text, Within};
pub use self::variables::check_variable;

pub type RoundSeconds =
    Within<{ *Tuning::ROUND_SECONDS.start() }, { *Tuning::ROUND_SECONDS.end() }>;
pub type MapTiles = Within<{ *Tuning::MAP_TILES.start() }, { *Tuning::MAP_TILES.end() }>;
pub type Seconds = Within<0, 3600>;
pub type Count = Within<1, 1_000_000>;

// Each declaration has this form:
//
//     /// The flag's help.
//     #[arg(the flag and its variable, or `skip` for a setting that only the file has)]
//     key: Type = the default, as the file would have it => when a reload's change takes effect;
declare_settings! {
    /// The UDP address to listen on. Port 0 picks a free one [default: [::]:7733, both IP versions]
    #[arg(long, env = "GLOAMRUN_LISTEN", value_name = "SOCKET")]
    listen: Option<Text<Socket>> = "[::]:7733" => AfterRestart;

    /// What the server is called in lists of games [default: Gloamrun]
    #[arg(long, env = "GLOAMRUN_NAME", value_name = "TEXT")]
    name: Option<Text<Name>> = "Gloamrun" => AtOnce;

    /// What it tells each player who joins
    #[arg(long, env = "GLOAMRUN_MOTD", value_name = "TEXT")]
    motd: Option<Text<Motd>> => AtOnce;

    /// Announce the server on the local network
    #[arg(long, env = "GLOAMRUN_LAN", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    lan: Option<bool> = false => AfterRestart;

    /// Ask the router to forward the port, by PCP, NAT-PMP or UPnP
    #[arg(long, env = "GLOAMRUN_OPEN_PORT", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    open_port: Option<bool> = false => AfterRestart;

    /// Register with the hub at this host[:port], so that an invite works from behind any NAT
    #[arg(long, env = "GLOAMRUN_HUB", value_name = "ADDR")]
    hub: Option<Text<HubAddress>> => AfterRestart;

    /// Also ask the hub to list the server, for anyone to find
    #[arg(long, env = "GLOAMRUN_LIST", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0, default_missing_value = "true")]
    list: Option<bool> = false => AfterRestart;

    /// The host[:port] by which players reach this server [default port: the one it listens on]
    #[arg(long, env = "GLOAMRUN_PUBLIC_ADDRESS", value_name = "ADDR")]
    public_address: Option<Text<PublicAddress>> => NextConnection;

    /// A certificate chain from a CA, in PEM. It is loaded again when it changes
    #[arg(long, env = "GLOAMRUN_CERT", value_name = "FILE")]
    cert: Option<PathBuf> => NextConnection;

    /// That certificate's private key, in PEM
    #[arg(long, env = "GLOAMRUN_KEY", value_name = "FILE")]
    key: Option<PathBuf> => NextConnection;

    /// What players must type to join. Other users of this machine can read a flag
    #[arg(long, env = "GLOAMRUN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<Text<Password>>::default())]
    password: Option<Text<Password>> => NextConnection;

    /// Where the certificate and the default database are kept
    #[arg(long, env = "GLOAMRUN_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf> => AfterRestart;

    /// sqlite:FILE or postgres://USER:PASSWORD@HOST/NAME [default: SQLite in the data folder]
    #[arg(long, env = "GLOAMRUN_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<Text<DatabaseUrl>>::default())]
    database: Option<Text<DatabaseUrl>> => AfterRestart;

    /// Act as one with the servers of this name on the same PostgreSQL database
    #[arg(long, env = "GLOAMRUN_FLEET", value_name = "NAME")]
    fleet: Option<Text<Name>> => AfterRestart;

    /// How many may be here at once [default: as many as its core can carry]
    #[arg(long, env = "GLOAMRUN_MAX_PLAYERS", value_name = "N")]
    max_players: Option<Count> => NextConnection;

    /// Serve /metrics and /healthz over HTTP at this address
    #[arg(long, env = "GLOAMRUN_METRICS", value_name = "SOCKET")]
    metrics: Option<Text<Socket>> => AfterRestart;

    /// How logs are written
    #[arg(long, env = "GLOAMRUN_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    #[arg(ignore_case = true)]
    // Logging starts before the file is read, so the file has no such key.
    #[serde(skip)]
    log_format: LogFormat => AfterRestart;

    /// Make rounds repeatable. Whoever knows the seed knows where the monsters hide
    #[arg(long, env = "GLOAMRUN_SEED", value_name = "N", hide_env_values = true)]
    seed: Option<u64> => AfterRestart;

    /// Scale the times of the round, zone, danger and portals together [default: 600]
    #[arg(long, env = "GLOAMRUN_ROUND_SECONDS", value_name = "N")]
    round_seconds: Option<RoundSeconds> => NextRound;

    /// The map's side. Monsters and the space between spawns scale with it [default: 256]
    #[arg(long, env = "GLOAMRUN_MAP_TILES", value_name = "N")]
    map_tiles: Option<MapTiles> => NextRound;

    /// Seconds that the queue waits for more players [default: 5]
    #[arg(long, env = "GLOAMRUN_COUNTDOWN", value_name = "N")]
    countdown: Option<Seconds> = 5 => AtOnce;

    /// Fill each room to this many players with bots [default: 0]
    #[arg(long, env = "GLOAMRUN_FILL", value_name = "N")]
    fill: Option<Within<0, { MAX_SEATS as u32 }>> = 0 => NextRound;

    /// Whether a chain that hits a player starts a duel. If unset, the tuning decides.
    #[arg(long = "no-duels", env = "GLOAMRUN_NO_DUELS", help = "Let chains pass through players")]
    #[arg(num_args = 0, default_missing_value = "true", value_parser = negated())]
    duels: Option<bool> => NextRound;

    /// Whether players may type to each other.
    #[arg(long = "no-chat", env = "GLOAMRUN_NO_CHAT")]
    #[arg(help = "Turn typed chat off. Pings and set phrases still work")]
    #[arg(num_args = 0, default_missing_value = "true", value_parser = negated())]
    chat: Option<bool> = true => AtOnce;

    /// Add the species of a content pack. Repeat it for several
    #[arg(long = "pack", env = "GLOAMRUN_PACK", value_name = "FILE")]
    packs: Vec<PathBuf> => NextRound;

    /// Write a replay of each player's round or match in this folder
    #[arg(long, env = "GLOAMRUN_RECORD", value_name = "DIR")]
    record: Option<PathBuf> => AfterRestart;

    /// The port of Agones's sidecar. Agones sets the variable in each of its game servers.
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", hide = true)]
    #[serde(skip)]
    agones_port: Option<u16> => AfterRestart;

    /// Recording stops when the folder of replays reaches this size.
    #[arg(skip)]
    record_megabytes: Option<Within<1, 100_000_000>> = 10_000 => AfterRestart;

    /// How long a drain waits for rounds to end. If unset, it waits for a whole round.
    #[arg(skip)]
    drain_seconds: Option<Seconds> => AtOnce;

    /// How many players must be in a queue before its countdown starts.
    #[arg(skip)]
    min_players: Option<Within<1, { MAX_SEATS as u32 }>> = 1 => AtOnce;

    /// How long a queue waits for `min_players` before bots make up the number. 0 waits for ever.
    #[arg(skip)]
    queue_seconds: Option<Seconds> = 60 => AtOnce;

    /// How long a player outside any room may be idle before being disconnected. 0 sets no limit.
    #[arg(skip)]
    idle_seconds: Option<Within<0, 86_400>> = 1800 => AtOnce;

    /// The identities of the players who may kick, ban and mute from inside the game.
    #[arg(skip)]
    moderators: Vec<Text<Fingerprint>> => AtOnce;

    /// If set, only these identities, addresses and networks may join, and moderators.
    #[arg(skip)]
    allow: Option<Vec<Text<Target>>> => NextConnection;

    /// No new name of a character or a monster may contain one of these.
    #[arg(skip)]
    forbidden_words: Vec<Text<Name>> => AtOnce;

    /// The modes that players may queue for.
    #[arg(skip)]
    modes: Option<Modes> = ["extraction", "robots"] => AtOnce;

    /// A file that replaces the built-in arena of Robot Destruction.
    #[arg(skip)]
    arena: Option<PathBuf> => NextRound;

    /// The language model that judges fights.
    #[arg(skip)]
    judge: Option<JudgeConfig> => AfterRestart;

    /// The limits on connections, rooms and new identities, and the grace for a lost connection.
    #[arg(skip)]
    limits: Limits => NextConnection;

    /// The numbers of the game's rules, which `round_seconds` and `map_tiles` then scale.
    #[arg(skip)]
    tuning: Tuning => NextRound;
}

/// The file's `[limits]` table. A key that is left out keeps the default of the transport's
/// `ServerLimits` or of the server's `Config`.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub connections: Option<Count>,
    pub connections_per_address: Option<Count>,
    pub rooms: Option<Count>,
    pub new_identities_per_hour: Option<Count>,
    pub grace_seconds: Option<Within<0, { MAX_GRACE.as_secs() as u32 }>>,
}

/// The parser for a flag such as `--no-chat`, which turns its setting off.
fn negated() -> impl TypedValueParser<Value = bool> {
    BoolishValueParser::new().map(|is_off| !is_off)
}
