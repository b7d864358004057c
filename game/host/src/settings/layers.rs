//! Lays the flags and variables over the config file, at the start and again at each reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declaration::TakesEffect;
use super::{Settings, SettingsError};

/// The keys that shape rounds and matches, and leave a player's saves and network alone.
const HOUSE_RULE_KEYS: [&str; 6] =
    ["round_seconds", "map_tiles", "countdown", "duels", "arena", "tuning"];

/// The two layers that a server's settings were made from.
pub struct Sources {
    /// What the flags and the variables set. clap has already chosen between those two.
    flags: Settings,
    file: PathBuf,
}

impl Settings {
    /// Treats `self` as the flags, and takes whatever they leave unset from `file`.
    pub fn over_file(self, file: &Path) -> Result<Self, SettingsError> {
        let sources = Arc::new(Sources { flags: self, file: file.to_owned() });
        Ok(Self::merge(&sources, Self::load(file)?))
    }

    /// Reads a config file for a game that a player hosts, and refuses any key that is not for one.
    pub fn load_house_rules(file: &Path) -> Result<Self, SettingsError> {
        let rules = Self::load(file)?;
        let mut keys = rules.differences(&Self::default()).into_iter();
        let Some(key) = keys.find(|key| !HOUSE_RULE_KEYS.contains(key)) else { return Ok(rules) };
        let allowed = HOUSE_RULE_KEYS.join(", ");
        let cause = format!("{key} is only for `serve`, and a hosted game takes {allowed}");
        Err(SettingsError::Unreadable { path: file.to_owned(), cause })
    }

    /// Reads the config file again. Returns the new settings, and the keys that the file sets but
    /// that a flag or an environment variable overrides.
    pub(crate) fn read_again(&self) -> Result<(Self, Vec<&'static str>), SettingsError> {
        let Some(sources) = &self.sources else { return Ok((self.clone(), Vec::new())) };
        // Reading a pipe again would block for ever, or give an empty config with no password.
        if sources.file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let cause = "only a regular file can be read again, so restart the server".to_owned();
            return Err(SettingsError::Unreadable { path: sources.file.clone(), cause });
        }
        let from_file = Self::load(&sources.file)?;
        let merged = Self::merge(sources, from_file.clone());
        let set_in_file = from_file.differences(&Self::default());
        let mut overridden = from_file.differences(&merged);
        overridden.retain(|key| set_in_file.contains(key));
        Ok((merged, overridden))
    }

    /// Whether a running server cannot apply a change to this key.
    pub(crate) fn needs_restart(key: &str) -> bool {
        let declaration = Self::DECLARATIONS.iter().find(|declaration| declaration.key == key);
        declaration.is_some_and(|found| found.takes_effect == TakesEffect::AfterRestart)
    }

    fn merge(sources: &Arc<Sources>, from_file: Self) -> Self {
        Self { sources: Some(sources.clone()), ..sources.flags.clone().over(from_file) }
    }
}
