//! Takes keys out of a data folder and into one. A key that gives way is always kept.

use std::io;
use std::path::{Path, PathBuf};

use gloam_system::AtomicFile;
use ring::digest::{SHA256, digest};
use rustls::pki_types::ServerName;
use rustls::server::ParsedCertificate;

use super::credentials::{
    IDENTITY_FILE, INSTANCE_FILE, SERVER_KEY_FILE, SERVER_KEY_HEADING, server_key_path,
};
use super::files::{MAX_PEM_BYTES, read_or_create, read_text, replace};
use super::{Credentials, OWN_KEY_NAME, TrustError};
use crate::fingerprint::Fingerprint;

impl Credentials {
    /// The identity that a data folder already holds. Nothing is made.
    pub fn stored_player(data_dir: &Path) -> Result<Fingerprint, TrustError> {
        Ok(KeyFile::of_player(data_dir)?.fingerprint())
    }

    /// Copies a player's key to a new file that only its owner can read.
    pub fn export_player(data_dir: &Path, file: &Path) -> Result<Fingerprint, TrustError> {
        let key = KeyFile::of_player(data_dir)?;
        match AtomicFile::of_new_file(file).and_then(|draft| draft.commit_text(&key.pem)) {
            Ok(()) => Ok(key.fingerprint()),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                Err(TrustError::Exists(file.into()))
            }
            Err(cause) => Err(TrustError::Transfer { path: file.into(), cause }),
        }
    }

    /// Makes the key in `file` the player's. Also gives where the one that it replaces is kept.
    pub fn import_player(
        data_dir: &Path,
        file: &Path,
    ) -> Result<(Fingerprint, Option<PathBuf>), TrustError> {
        let pem = read_text(file, MAX_PEM_BYTES)
            .and_then(|pem| pem.ok_or(io::ErrorKind::NotFound.into()))
            .map_err(|cause| TrustError::Transfer { path: file.into(), cause })?;
        let key = KeyFile::parse(pem)
            .map_err(|cause| TrustError::NoIdentity { path: file.into(), cause })?;
        if key.belongs_to_a_server(file, data_dir) {
            return Err(TrustError::ServerKey(file.into()));
        }
        let kept = key.install(&data_dir.join(IDENTITY_FILE))?;
        Ok((key.fingerprint(), kept))
    }
}

/// What a backup holds so that a restored server is the one that players know.
pub struct ServerKeyBackup {
    pub pem: String,
    /// The id of the data folder that the key came from.
    pub instance: String,
}

/// What becomes of a key that the host has given the backup's own folder since the backup, as they
/// would after a theft.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChangedKey {
    Stays,
    GivesWay,
}

/// What a restore did with a backup's key.
pub enum RestoredKey {
    /// The server had it already.
    Unchanged,
    /// The server has it again, at `path`. Any other key that was there is `kept` beside it.
    Installed { path: PathBuf, kept: Option<PathBuf> },
    /// The server goes on with a newer key, and the backup's is in this file.
    SetAside(PathBuf),
}

impl ServerKeyBackup {
    /// `None` if the folder holds no server's key.
    pub fn of_folder(data_dir: &Path) -> Result<Option<Self>, TrustError> {
        let pem = read_if_there(&server_key_path(data_dir))?;
        let instance = instance_of(data_dir)?;
        Ok(pem.map(|pem| Self { pem, instance }))
    }

    /// Makes this the server's key.
    pub fn restore(self, data_dir: &Path, changed: ChangedKey) -> Result<RestoredKey, TrustError> {
        let path = server_key_path(data_dir);
        let key = KeyFile::parse(self.pem)
            .map_err(|cause| TrustError::DamagedKey { path: "the backup's key".into(), cause })?;
        match read_if_there(&path)?.and_then(|pem| KeyFile::parse(pem).ok()) {
            Some(current) if current.fingerprint() == key.fingerprint() => {
                Ok(RestoredKey::Unchanged)
            }
            Some(_) if changed == ChangedKey::Stays && instance_of(data_dir)? == self.instance => {
                keep_beside(&path, key.pem).map(RestoredKey::SetAside)
            }
            _ => key.install(&path).map(|kept| RestoredKey::Installed { path, kept }),
        }
    }
}

/// The text of a key file, which is known to hold a key.
struct KeyFile {
    pem: String,
    credentials: Credentials,
}

impl KeyFile {
    fn parse(pem: String) -> Result<Self, String> {
        let credentials = Credentials::from_pem(&pem)?;
        Ok(Self { pem, credentials })
    }

    fn of_player(data_dir: &Path) -> Result<Self, TrustError> {
        let path = data_dir.join(IDENTITY_FILE);
        let pem = read_if_there(&path)?.ok_or(TrustError::MissingIdentity(data_dir.into()))?;
        Self::parse(pem).map_err(|cause| TrustError::DamagedKey { path, cause })
    }

    fn fingerprint(&self) -> Fingerprint {
        self.credentials.fingerprint()
    }

    fn is_in(&self, pem: &str) -> bool {
        Credentials::from_pem(pem).is_ok_and(|other| other.fingerprint() == self.fingerprint())
    }

    /// A server's key from before 0.3 has no heading. It is known by its file's name, or by being
    /// the key of the server in `data_dir`.
    fn belongs_to_a_server(&self, file: &Path, data_dir: &Path) -> bool {
        let real_file = gloam_system::follow_links(file).unwrap_or_default();
        let has_server_name = [file, &real_file].iter().any(|path| path.ends_with(SERVER_KEY_FILE));
        let server_pem = read_if_there(&server_key_path(data_dir)).unwrap_or_default();
        self.pem.contains(SERVER_KEY_HEADING)
            || has_server_name
            || server_pem.is_some_and(|pem| self.is_in(&pem))
            || !self.is_self_made()
    }

    /// False for a certificate that names a real host, such as one from an authority.
    fn is_self_made(&self) -> bool {
        let name = ServerName::try_from(OWN_KEY_NAME).expect("the name is valid");
        let certificate = self.credentials.certified_key.end_entity_cert();
        certificate
            .and_then(ParsedCertificate::try_from)
            .and_then(|certificate| rustls::client::verify_server_name(&certificate, &name))
            .is_ok()
    }

    /// Writes the key to `path`, and gives where any other key that was there is kept.
    fn install(&self, path: &Path) -> Result<Option<PathBuf>, TrustError> {
        let other = read_if_there(path)?.filter(|pem| !self.is_in(pem));
        let kept = other.map(|pem| keep_beside(path, pem)).transpose()?;
        replace(path, &self.pem).map_err(TrustError::file(path))?;
        Ok(kept)
    }
}

/// Writes `pem` beside the key file at `path`, under a name such as `identity-replaced-….pem`.
fn keep_beside(path: &Path, pem: String) -> Result<PathBuf, TrustError> {
    let stem = path.file_stem().unwrap_or_default().display();
    let hash = hex::encode(&digest(&SHA256, pem.as_bytes()).as_ref()[..8]);
    let kept = path.with_file_name(format!("{stem}-replaced-{hash}.pem"));
    read_or_create(&kept, || pem)?;
    Ok(kept)
}

fn instance_of(data_dir: &Path) -> Result<String, TrustError> {
    let id = read_if_there(&data_dir.join(INSTANCE_FILE))?;
    Ok(id.unwrap_or_default().trim().to_owned())
}

fn read_if_there(path: &Path) -> Result<Option<String>, TrustError> {
    read_text(path, MAX_PEM_BYTES).map_err(TrustError::file(path))
}
