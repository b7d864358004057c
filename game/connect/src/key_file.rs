//! A PEM file that holds a private key and its self-signed certificate.

use std::path::{Path, PathBuf};

use gloam_quic::{Credentials, Fingerprint};
use ring::digest::{SHA256, digest};

use crate::application::GLOAMRUN;
use crate::private_files::{read_if_present, read_or_create, replace};
use crate::trust_error::TrustError;

/// The text of a key file, with the credentials that were parsed from it.
pub(crate) struct KeyFile {
    pub pem: String,
    pub credentials: Credentials,
}

impl KeyFile {
    /// Parses a file's text. An error says what is wrong with the text.
    pub fn parse(pem: String) -> Result<Self, String> {
        let credentials = Credentials::from_pem(&GLOAMRUN, &pem)?;
        Ok(Self { pem, credentials })
    }

    /// Reads the file at `path`. If it is missing, it is first created with `heading` and a new key.
    pub fn load_or_create(path: &Path, heading: Option<&str>) -> Result<Self, TrustError> {
        let pem = read_or_create(path, || {
            let pem = Credentials::generate_pem(&GLOAMRUN, rand::random());
            match heading {
                Some(heading) => format!("{heading}\n{pem}"),
                None => pem,
            }
        })?;
        Self::parse(pem).map_err(|cause| TrustError::DamagedKey { path: path.into(), cause })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.credentials.fingerprint()
    }

    /// Whether `pem` holds this key, however that text is formatted.
    pub fn has_same_key_as(&self, pem: &str) -> bool {
        Credentials::from_pem(&GLOAMRUN, pem)
            .is_ok_and(|other| other.fingerprint() == self.fingerprint())
    }

    /// Writes the key to `path`. If another key was there, returns the file that now keeps it.
    pub fn install(&self, path: &Path) -> Result<Option<PathBuf>, TrustError> {
        let kept_at = match read_if_present(path)? {
            Some(old_pem) if !self.has_same_key_as(&old_pem) => Some(keep_beside(path, old_pem)?),
            _ => None,
        };
        replace(path, &self.pem).map_err(TrustError::file(path))?;
        Ok(kept_at)
    }
}

/// Writes `pem` beside the key file at `path`, under a name such as `identity-replaced-….pem`, so
/// that no key is ever lost. Returns the new file's path.
pub(crate) fn keep_beside(path: &Path, pem: String) -> Result<PathBuf, TrustError> {
    let stem = path.file_stem().unwrap_or_default().display();
    let hash = hex::encode(&digest(&SHA256, pem.as_bytes()).as_ref()[..8]);
    let kept_at = path.with_file_name(format!("{stem}-replaced-{hash}.pem"));
    read_or_create(&kept_at, || pem)?;
    Ok(kept_at)
}
