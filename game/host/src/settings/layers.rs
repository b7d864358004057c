//! Flags over the config file, at the start and again at each reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Settings, SettingsError};

/// What a server's settings were made from.
pub struct Origin {
    flags: Settings,
    file: PathBuf,
}

impl Settings {
    /// Takes these for the flags, and fills in from the file what they leave out.
    pub fn over_file(self, file: &Path) -> Result<Self, SettingsError> {
        Ok(Self::read(&Arc::new(Origin { flags: self, file: file.to_owned() }))?.0)
    }

    /// With the file as it is now. Also gives those of its keys that the flags override.
    pub(crate) fn read_again(&self) -> Result<(Self, Vec<&'static str>), SettingsError> {
        let Some(origin) = &self.origin else { return Ok((self.clone(), Vec::new())) };
        // A pipe would now read as an empty config, with no password, or never end.
        if origin.file.metadata().is_ok_and(|found| !found.is_file()) {
            let cause = "only a regular file can be read again, so restart the server".to_owned();
            return Err(SettingsError::Unreadable { path: origin.file.clone(), cause });
        }
        Self::read(origin)
    }

    fn read(origin: &Arc<Origin>) -> Result<(Self, Vec<&'static str>), SettingsError> {
        let file = Self::load(&origin.file)?;
        let whole =
            Self { origin: Some(origin.clone()), ..origin.flags.clone().over(file.clone()) };
        let mut overridden = file.differences(&whole);
        let written = file.differences(&Self::default());
        overridden.retain(|key| written.contains(key));
        Ok((whole, overridden))
    }

    /// The keys whose values differ.
    pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
        macro_rules! compare {
            ($($key:ident)*) => {{
                // A key that is missing from the list fails to compile here.
                let Self { $($key,)* agones_port: _, origin: _ } = self;
                [$((*$key != other.$key).then_some(stringify!($key))),*]
            }};
        }
        let keys = compare! {
            listen public_address cert key password data_dir database metrics drain_seconds seed
            round_seconds map_tiles countdown min_players fill duels modes arena packs judge limits
            tuning name motd lan open_port chat record record_megabytes queue_seconds max_players
            idle_seconds moderators allow forbidden_words fleet
        };
        keys.into_iter().flatten().collect()
    }

    fn over(self, file: Self) -> Self {
        Self {
            name: self.name.or(file.name),
            motd: self.motd.or(file.motd),
            lan: self.lan.or(file.lan),
            open_port: self.open_port.or(file.open_port),
            chat: self.chat.or(file.chat),
            listen: self.listen.or(file.listen),
            public_address: self.public_address.or(file.public_address),
            cert: self.cert.or(file.cert),
            key: self.key.or(file.key),
            password: self.password.or(file.password),
            data_dir: self.data_dir.or(file.data_dir),
            database: self.database.or(file.database),
            metrics: self.metrics.or(file.metrics),
            record: self.record.or(file.record),
            seed: self.seed.or(file.seed),
            round_seconds: self.round_seconds.or(file.round_seconds),
            map_tiles: self.map_tiles.or(file.map_tiles),
            countdown: self.countdown.or(file.countdown),
            max_players: self.max_players.or(file.max_players),
            fleet: self.fleet.or(file.fleet),
            fill: self.fill.or(file.fill),
            duels: self.duels.or(file.duels),
            packs: if self.packs.is_empty() { file.packs } else { self.packs },
            agones_port: self.agones_port,
            ..file
        }
    }
}
