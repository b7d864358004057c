//! A server's key, by whose fingerprint players know the server.

use std::fs;
use std::path::{Path, PathBuf};

use gloam_quic::Credentials;

use crate::key_file::KeyFile;
use crate::private_files::{read_if_present, read_or_create};
use crate::trust_error::TrustError;

pub(crate) const FILE_NAME: &str = "server.pem";
/// The first line of a server's key file, which tells it from a player's. PEM readers skip it.
pub(crate) const HEADING: &str = "The private key of a Gloamrun server";
/// This file holds a random id of the data folder, from the first time that a server runs there.
const INSTANCE_FILE: &str = "instance";
/// A host creates this file to let the next start replace a key that is missing.
const NEW_KEY_REQUEST_FILE: &str = "new-key";

/// Returns the server's credentials. The first call creates them.
///
/// Players would refuse a new key, so a missing key is an error once a server has run in the
/// folder, unless the host has asked for a new one.
pub fn load_or_create(data_dir: &Path) -> Result<Credentials, TrustError> {
    let key = path(data_dir);
    let request = data_dir.join(NEW_KEY_REQUEST_FILE);
    let has_served = data_dir.join(INSTANCE_FILE).exists();
    let wants_new_key = request.exists();
    if has_served && !wants_new_key && !key.try_exists().map_err(TrustError::file(&key))? {
        return Err(TrustError::LostKey { key, request });
    }
    let key_file = KeyFile::load_or_create(&key, Some(HEADING))?;
    if wants_new_key {
        fs::remove_file(&request).map_err(TrustError::file(&request))?;
    }
    Ok(key_file.credentials)
}

/// Like [`load_or_create`], for a server that is about to run on `port`.
///
/// The credentials derive secrets that no other server with the same key has, and that are the same
/// after a restart in this folder and on this port. A server that shared the stateless-reset key
/// could be tricked into ending this server's connections (RFC 9000, section 21.11).
pub fn load_for_serving(data_dir: &Path, port: u16) -> Result<Credentials, TrustError> {
    let credentials = load_or_create(data_dir)?;
    let new_id = || hex::encode(rand::random::<[u8; 16]>()) + "\n";
    let id = read_or_create(&data_dir.join(INSTANCE_FILE), new_id)?;
    Ok(credentials.with_secrets_for(&format!("instance {} on port {port}", id.trim())))
}

pub(crate) fn path(data_dir: &Path) -> PathBuf {
    data_dir.join("certs").join(FILE_NAME)
}

/// Returns the id of a data folder, which is empty if no server has run there.
pub(crate) fn instance_id(data_dir: &Path) -> Result<String, TrustError> {
    let id = read_if_present(&data_dir.join(INSTANCE_FILE))?;
    Ok(id.unwrap_or_default().trim().to_owned())
}
