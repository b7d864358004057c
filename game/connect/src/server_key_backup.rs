//! Copies a server's key into a backup, and restores it. A key that is replaced is always kept.

use std::path::{Path, PathBuf};

use crate::key_file::{KeyFile, keep_beside};
use crate::private_files::read_if_present;
use crate::server_key;
use crate::trust_error::TrustError;

/// What a backup holds so that players recognise the restored server.
pub struct ServerKeyBackup {
    /// The text of the key file.
    pub pem: String,
    /// The id of the data folder that the key came from.
    pub instance: String,
}

/// What a restore does if the backup's own data folder has been given another key since the backup,
/// as it would be after a theft.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChangedKey {
    /// The server keeps its newer key.
    Stays,
    /// The backup's key replaces the newer key.
    GivesWay,
}

/// What a restore did with a backup's key.
pub enum RestoredKey {
    /// The server already had the key.
    Unchanged,
    /// The key was written to `path`. If another key was there, it is now in the file `kept`.
    Installed { path: PathBuf, kept: Option<PathBuf> },
    /// The server keeps its newer key, and the backup's key was written to this file.
    SetAside(PathBuf),
}

impl ServerKeyBackup {
    /// Reads the server's key from a data folder, or returns `None` if the folder has none.
    pub fn of_folder(data_dir: &Path) -> Result<Option<Self>, TrustError> {
        let pem = read_if_present(&server_key::path(data_dir))?;
        let instance = server_key::instance_id(data_dir)?;
        Ok(pem.map(|pem| Self { pem, instance }))
    }

    /// Makes the backup's key the key of the server in `data_dir`.
    pub fn restore(self, data_dir: &Path, changed: ChangedKey) -> Result<RestoredKey, TrustError> {
        let path = server_key::path(data_dir);
        let key = KeyFile::parse(self.pem)
            .map_err(|cause| TrustError::DamagedKey { path: "the backup's key".into(), cause })?;
        if let Some(pem) = read_if_present(&path)?
            && let Ok(current) = KeyFile::parse(pem)
        {
            if current.fingerprint() == key.fingerprint() {
                return Ok(RestoredKey::Unchanged);
            }
            if changed == ChangedKey::Stays && server_key::instance_id(data_dir)? == self.instance {
                return Ok(RestoredKey::SetAside(keep_beside(&path, key.pem)?));
            }
        }
        let kept = key.install(&path)?;
        Ok(RestoredKey::Installed { path, kept })
    }
}
