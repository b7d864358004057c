//! Turns the settings into what the server and the transport are configured with.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gloam_connect::ServerAddress;
use gloam_packs::load_packs;
use gloam_quic::{Fingerprint, ServerLimits};
use gloam_rules::Tuning;
use gloam_rules::robots::Arena;
use gloam_rules::taming::{Content, Likeness};
use gloam_server::{AccessList, Config};
use gloam_store::Target;

use super::{Modes, Motd, Password, Settings, SettingsError, Text, Within, file};

/// The files of a CA's certificate chain and of its private key, which may be one file.
#[derive(Clone, Copy)]
pub(crate) struct CertificatePaths<'a> {
    pub chain: &'a Path,
    pub key: &'a Path,
}

impl Settings {
    /// Builds the server's config, reading the packs and the arena that the settings name.
    pub fn server_config(&self) -> Result<Config, SettingsError> {
        let defaults = Config::new(self.seed.unwrap_or_else(rand::random));
        let Text(name) = self.name();
        let Modes(modes) = self.modes();
        let limits = &self.limits;
        let content = load_packs(&self.packs)?;
        self.check_caves(&content)?;
        Ok(Config {
            nonce: rand::random(),
            tuning: Arc::new(self.scaled_tuning()?),
            content: Arc::new(content),
            arena: self.arena.as_deref().map_or(Ok(defaults.arena), load_arena)?,
            modes,
            name: name.to_string(),
            motd: self.motd.clone().map_or(defaults.motd, |Text(Motd(line))| line),
            password: self.password.clone().map(|Text(Password(password))| password),
            countdown: self.countdown().seconds(),
            min_players: self.min_players().get() as u8,
            queue_patience: self.queue_seconds().seconds_unless_zero(),
            fill: self.fill().get() as u8,
            max_players: Some(self.player_limit()),
            idle_limit: self.idle_seconds().seconds_unless_zero(),
            chat: self.chat(),
            moderators: self.moderators.iter().map(|&Text(Fingerprint(id))| id).collect(),
            allowed: self.allow.as_deref().map(access_list),
            forbidden_words: self.forbidden_likenesses(),
            max_rooms: limits.rooms.map_or(defaults.max_rooms, Within::count),
            new_identities_per_hour: (limits.new_identities_per_hour)
                .map_or(defaults.new_identities_per_hour, Within::get),
            grace: limits.grace_seconds.map_or(defaults.grace, Within::seconds),
            ..defaults
        })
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

    /// Returns where players reach a server that listens on `socket`.
    pub(crate) fn address(&self, socket: SocketAddr) -> ServerAddress {
        match &self.public_address {
            Some(Text(public)) => public.with_default_port(socket.port()),
            None => ServerAddress::new(socket, None),
        }
    }

    pub(crate) fn certificate_paths(&self) -> Result<Option<CertificatePaths<'_>>, SettingsError> {
        match (&self.cert, &self.key) {
            (Some(chain), Some(key)) => Ok(Some(CertificatePaths { chain, key })),
            (None, None) => Ok(None),
            _ => Err(SettingsError::HalfACertificate),
        }
    }

    fn check_caves(&self, content: &Content) -> Result<(), SettingsError> {
        let is_unknown = |key: &&String| !content.caves.iter().any(|cave| cave.is_called(key));
        let Some(key) = self.tuning.caves.iter().find(is_unknown) else { return Ok(()) };
        let known = Vec::from_iter(content.caves.iter().map(|cave| cave.key.as_str()));
        Err(SettingsError::UnknownCave { key: key.clone(), known: known.join(", ") })
    }

    fn scaled_tuning(&self) -> Result<Tuning, SettingsError> {
        let mut tuning = self.tuning.clone();
        if let Some(seconds) = self.round_seconds {
            tuning = tuning.with_round_seconds(seconds.get())?;
        }
        if let Some(tiles) = self.map_tiles {
            tuning = tuning.with_map_tiles(tiles.get())?;
        }
        if let Some(duels) = self.duels {
            tuning.throw.duels = duels;
        }
        Ok(tuning)
    }

    /// Each player needs a connection, so the limit on connections also limits the players.
    fn player_limit(&self) -> usize {
        self.max_players.map_or(usize::MAX, Within::count).min(self.transport_limits().connections)
    }

    fn forbidden_likenesses(&self) -> Vec<Likeness> {
        let words = self.forbidden_words.iter();
        words.map(|Text(word)| Likeness::of(word.as_str()).letters_only()).collect()
    }
}

fn access_list(targets: &[Text<Target>]) -> AccessList {
    targets.iter().map(|&Text(Target(subject))| subject).collect()
}

fn load_arena(path: &Path) -> Result<Arc<Arena>, SettingsError> {
    let arena = Arena::parse(&file::read(path)?);
    arena.map(Arc::new).map_err(|cause| SettingsError::Arena { path: path.to_owned(), cause })
}
