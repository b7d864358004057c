//! A player's key, which is their identity on every server: its file, its export and its import.

use std::io;
use std::path::{Path, PathBuf};

use gloam_quic::{Credentials, Fingerprint};
use gloam_system::AtomicFile;

use crate::key_file::KeyFile;
use crate::private_files::{MAX_PEM_BYTES, read_if_present, read_text};
use crate::server_key;
use crate::trust_error::TrustError;

const FILE_NAME: &str = "identity.pem";

/// Returns the credentials of the player whose data folder this is. The first call creates them.
pub fn load_or_create(data_dir: &Path) -> Result<Credentials, TrustError> {
    load_or_create_file(&data_dir.join(FILE_NAME))
}

/// Returns the credentials in the key file at `path`, which is created if it is missing.
pub fn load_or_create_file(path: &Path) -> Result<Credentials, TrustError> {
    Ok(KeyFile::load_or_create(path, None)?.credentials)
}

/// Returns the fingerprint of the key that a data folder already holds. It creates no key.
pub fn stored_fingerprint(data_dir: &Path) -> Result<Fingerprint, TrustError> {
    Ok(load(data_dir)?.fingerprint())
}

/// Copies the player's key to a new file that only its owner can read.
pub fn export(data_dir: &Path, file: &Path) -> Result<Fingerprint, TrustError> {
    let key = load(data_dir)?;
    match AtomicFile::of_new_file(file).and_then(|new_file| new_file.commit_text(&key.pem)) {
        Ok(()) => Ok(key.fingerprint()),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            Err(TrustError::Exists(file.into()))
        }
        Err(cause) => Err(TrustError::Transfer { path: file.into(), cause }),
    }
}

/// Makes the key in `file` the player's key. Returns its fingerprint, and the file that keeps the
/// player's previous key if there was one.
pub fn import(data_dir: &Path, file: &Path) -> Result<(Fingerprint, Option<PathBuf>), TrustError> {
    let pem = read_text(file, MAX_PEM_BYTES)
        .and_then(|pem| pem.ok_or(io::ErrorKind::NotFound.into()))
        .map_err(|cause| TrustError::Transfer { path: file.into(), cause })?;
    let key =
        KeyFile::parse(pem).map_err(|cause| TrustError::NoIdentity { path: file.into(), cause })?;
    if belongs_to_a_server(&key, file, data_dir) {
        return Err(TrustError::ServerKey(file.into()));
    }
    let previous_key_file = key.install(&data_dir.join(FILE_NAME))?;
    Ok((key.fingerprint(), previous_key_file))
}

fn load(data_dir: &Path) -> Result<KeyFile, TrustError> {
    let path = data_dir.join(FILE_NAME);
    let pem = read_if_present(&path)?.ok_or(TrustError::MissingIdentity(data_dir.into()))?;
    KeyFile::parse(pem).map_err(|cause| TrustError::DamagedKey { path, cause })
}

/// Whether `key`, which was read from `file`, is a server's.
///
/// A server's key file from before 0.3 has no heading. It is recognised by its name, or by holding
/// the key of the server in `data_dir`. A certificate for a real host is always a server's.
fn belongs_to_a_server(key: &KeyFile, file: &Path, data_dir: &Path) -> bool {
    let link_target = gloam_system::follow_links(file).unwrap_or_default();
    let local_server_pem = read_if_present(&server_key::path(data_dir)).unwrap_or_default();
    key.pem.contains(server_key::HEADING)
        || file.ends_with(server_key::FILE_NAME)
        || link_target.ends_with(server_key::FILE_NAME)
        || local_server_pem.is_some_and(|pem| key.has_same_key_as(&pem))
        || !key.credentials.has_self_signed_name()
}
