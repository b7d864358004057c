//! Lays the flags and variables over the config file, at the start and again at each reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declaration::TakesEffect;
use super::{Settings, SettingsError};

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
