//! All that a host can set. The config file has this shape, and flags are laid over it.

mod file;
mod layers;
#[cfg(test)]
mod tests;
mod values;
mod variables;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gloam_connect::ServerAddress;
use gloam_model::JudgeConfig;
use gloam_packs::{PackError, load_packs};
use gloam_quic::{Fingerprint, ServerLimits};
use gloam_rules::robots::{Arena, ArenaError};
use gloam_rules::taming::{Likeness, Name};
use gloam_rules::{MAX_SEATS, Tuning, TuningError};
use gloam_server::{Config, MAX_GRACE};
use serde::Deserialize;

pub use self::layers::Origin;
pub use self::values::{Modes, Motd, Password, PublicAddress, Socket, Text, Within};
pub use self::variables::check_variable;
use gloam_store::DatabaseUrl;
use gloam_store::Target;

const IDLE_LIMIT: Duration = Duration::from_secs(1800);

pub type RoundSeconds =
    Within<{ *Tuning::ROUND_SECONDS.start() }, { *Tuning::ROUND_SECONDS.end() }>;
pub type MapTiles = Within<{ *Tuning::MAP_TILES.start() }, { *Tuning::MAP_TILES.end() }>;
pub type Seconds = Within<0, 3600>;
pub type Fill = Within<0, { MAX_SEATS as u32 }>;
pub type Count = Within<1, 1_000_000>;

/// What is left out has its default.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub name: Option<Text<Name>>,
    pub motd: Option<Text<Motd>>,
    pub listen: Option<Text<Socket>>,
    pub lan: Option<bool>,
    pub open_port: Option<bool>,
    pub public_address: Option<Text<PublicAddress>>,
    pub cert: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub password: Option<Text<Password>>,
    pub data_dir: Option<PathBuf>,
    pub database: Option<Text<DatabaseUrl>>,
    pub metrics: Option<Text<Socket>>,
    pub record: Option<PathBuf>,
    pub record_megabytes: Option<Within<1, 100_000_000>>,
    pub drain_seconds: Option<Seconds>,
    pub seed: Option<u64>,
    pub round_seconds: Option<RoundSeconds>,
    pub map_tiles: Option<MapTiles>,
    pub countdown: Option<Seconds>,
    pub min_players: Option<Within<1, { MAX_SEATS as u32 }>>,
    pub queue_seconds: Option<Seconds>,
    pub max_players: Option<Count>,
    pub idle_seconds: Option<Within<0, 86_400>>,
    pub moderators: Vec<Text<Fingerprint>>,
    pub allow: Option<Vec<Text<Target>>>,
    pub forbidden_words: Vec<Text<Name>>,
    pub fleet: Option<Text<Name>>,
    pub fill: Option<Fill>,
    pub duels: Option<bool>,
    pub chat: Option<bool>,
    pub modes: Option<Modes>,
    pub arena: Option<PathBuf>,
    pub packs: Vec<PathBuf>,
    pub judge: Option<JudgeConfig>,
    pub limits: Limits,
    pub tuning: Tuning,
    /// Of Agones's sidecar, which names it in a variable.
    #[serde(skip)]
    pub agones_port: Option<u16>,
    /// Lets a reload read them again.
    #[serde(skip)]
    pub origin: Option<Arc<Origin>>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub connections: Option<Count>,
    pub connections_per_address: Option<Count>,
    pub rooms: Option<Count>,
    pub new_identities_per_hour: Option<Count>,
    pub grace_seconds: Option<Within<0, { MAX_GRACE.as_secs() as u32 }>>,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: String },
    #[error("{path}, line {line}: {problem}")]
    Line { path: PathBuf, line: usize, problem: String },
    #[error("{path}, {cause}")]
    Arena { path: PathBuf, cause: ArenaError },
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error("the tuning does not fit the round's length or the map's size: {0}")]
    Scaled(#[from] TuningError),
    #[error("a certificate needs both --cert and --key, which may be one file")]
    HalfACertificate,
    #[error("a fleet needs a database that its servers share: give --database a postgres:// URL")]
    FleetOnSqlite,
}

impl Settings {
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let mut settings = Self::parse(path, &file::read(path)?)?;
        settings.anchor_paths(path.parent().unwrap_or(Path::new("")));
        Ok(settings)
    }

    /// Does no I/O. `path` is only for errors.
    pub fn parse(path: &Path, text: &str) -> Result<Self, SettingsError> {
        file::parse(path, text)
    }

    /// A path in the file is relative to the file.
    fn anchor_paths(&mut self, folder: &Path) {
        let database = match &mut self.database {
            Some(Text(DatabaseUrl::Sqlite(path))) => Some(path),
            _ => None,
        };
        let paths =
            [&mut self.data_dir, &mut self.cert, &mut self.key, &mut self.arena, &mut self.record];
        for path in paths.into_iter().flatten().chain(&mut self.packs).chain(database) {
            *path = folder.join(&path);
        }
    }

    pub fn server_config(&self) -> Result<Config, SettingsError> {
        let mut tuning = self.tuning.clone();
        if let Some(seconds) = self.round_seconds {
            tuning = tuning.with_round_seconds(seconds.get())?;
        }
        if let Some(tiles) = self.map_tiles {
            tuning = tuning.with_map_tiles(tiles.get())?;
        }
        tuning.throw.duels = self.duels.unwrap_or(tuning.throw.duels);

        let defaults = Config::new(self.seed.unwrap_or_else(rand::random));
        Ok(Config {
            nonce: rand::random(),
            tuning: Arc::new(tuning),
            content: Arc::new(load_packs(&self.packs)?),
            countdown: self.countdown.map_or(defaults.countdown, Within::seconds),
            min_players: self.min_players.map_or(defaults.min_players, |it| it.get() as u8),
            queue_patience: self.queue_seconds.map_or(defaults.queue_patience, Within::unless_zero),
            max_players: Some(self.max_players()),
            idle_limit: self.idle_seconds.map_or(Some(IDLE_LIMIT), Within::unless_zero),
            moderators: self.moderators.iter().map(|it| it.0.0).collect(),
            allowed: self.allow.as_ref().map(|list| list.iter().map(|it| it.0.0).collect()),
            forbidden_words: self
                .forbidden_words
                .iter()
                .map(|it| Likeness::of(it.0.as_str()).letters_only())
                .collect(),
            fill: self.fill.map_or(defaults.fill, |it| it.get() as u8),
            modes: self.modes.clone().map_or(defaults.modes, |it| it.0),
            arena: self.arena.as_deref().map_or(Ok(defaults.arena), load_arena)?,
            password: self.password.clone().map(|it| it.0.0),
            name: self.name.as_ref().map_or(defaults.name, |it| it.0.to_string()),
            motd: self.motd.clone().map_or(defaults.motd, |it| it.0.0),
            chat: self.chat.unwrap_or(defaults.chat),
            max_rooms: self.limits.rooms.map_or(defaults.max_rooms, Within::count),
            new_identities_per_hour: (self.limits.new_identities_per_hour)
                .map_or(defaults.new_identities_per_hour, Within::get),
            grace: self.limits.grace_seconds.map_or(defaults.grace, Within::seconds),
            ..defaults
        })
    }

    fn max_players(&self) -> usize {
        self.max_players.map_or(usize::MAX, Within::count).min(self.transport_limits().connections)
    }

    pub(crate) fn transport_limits(&self) -> ServerLimits {
        let limits = &self.limits;
        let defaults = ServerLimits::default();
        ServerLimits {
            connections: limits.connections.map_or(defaults.connections, Within::count),
            connections_per_address: (limits.connections_per_address)
                .map_or(defaults.connections_per_address, Within::count),
            ..defaults
        }
    }

    pub(crate) fn drain_limit(&self) -> Option<Duration> {
        self.drain_seconds.map(Within::seconds)
    }

    /// Where players reach a server that listens on `socket`.
    pub(crate) fn address(&self, socket: SocketAddr) -> ServerAddress {
        match &self.public_address {
            Some(Text(public)) => public.or_port(socket.port()),
            None => ServerAddress::new(socket, None),
        }
    }

    /// The files of a CA's chain and key.
    pub(crate) fn certificate(&self) -> Result<Option<(&Path, &Path)>, SettingsError> {
        match (&self.cert, &self.key) {
            (Some(chain), Some(key)) => Ok(Some((chain, key))),
            (None, None) => Ok(None),
            _ => Err(SettingsError::HalfACertificate),
        }
    }
}

fn load_arena(path: &Path) -> Result<Arc<Arena>, SettingsError> {
    let arena = Arena::parse(&file::read(path)?);
    arena.map(Arc::new).map_err(|cause| SettingsError::Arena { path: path.to_owned(), cause })
}
