//! The file in which a dedicated server keeps its invite's secret, so that the invite outlives a
//! restart.

use std::io;
use std::path::Path;

use crate::invite_secret::InviteSecret;
use crate::private_files::{read_if_present, replace};
use crate::trust_error::TrustError;

const FILE_NAME: &str = "invite";

/// Returns the secret in a data folder, or `None` if no invite has been made there.
pub fn load(data_dir: &Path) -> Result<Option<InviteSecret>, TrustError> {
    let path = data_dir.join(FILE_NAME);
    let Some(text) = read_if_present(&path)? else { return Ok(None) };
    let damaged = || io::Error::other("it is damaged, so delete it and make a new invite");
    text.parse().map(Some).map_err(|_| TrustError::file(&path)(damaged()))
}

/// Stores a secret in place of the old one.
pub fn store(data_dir: &Path, secret: InviteSecret) -> Result<(), TrustError> {
    let path = data_dir.join(FILE_NAME);
    replace(&path, &(secret.reveal() + "\n")).map_err(TrustError::file(&path))
}
