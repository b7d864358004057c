//! Who is at the other end: key pairs, fingerprints and trust on first use.

mod credentials;
mod known_servers;
pub(crate) mod tls;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Once, OnceLock};

use gloam_netcode::transport::Identity;
use ring::digest;
use rustls::pki_types::CertificateDer;
use rustls::server::ParsedCertificate;

pub use credentials::Credentials;

use crate::address::{AddressError, ServerAddress};

/// A stored key or list that cannot be used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum TrustError {
    #[error(
        "cannot use {path}: {cause}. Check the folder and its permissions, or choose another with --data-dir"
    )]
    File { path: PathBuf, cause: std::io::Error },
    #[error(
        "{path} is damaged: {cause}. Restore it from a backup, or move it away to start again with a new key"
    )]
    DamagedKey { path: PathBuf, cause: String },
    #[error(
        "line {line} of {path} is damaged: correct it to \"host:port fingerprint\", or delete it"
    )]
    DamagedLine { path: PathBuf, line: usize },
}

impl TrustError {
    fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

/// An [`Identity`] as text: 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub Identity);

impl Fingerprint {
    /// Only the public key counts, so a certificate can be renewed without a new fingerprint.
    pub(crate) fn of(certificate: &CertificateDer<'_>) -> Result<Self, rustls::Error> {
        let public_key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let mut identity = [0; 32];
        identity.copy_from_slice(digest::digest(&digest::SHA256, &public_key).as_ref());
        Ok(Self(Identity(identity)))
    }
}

impl FromStr for Fingerprint {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let digits = text.replace(|letter: char| letter == ':' || letter.is_whitespace(), "");
        let mut identity = [0; 32];
        hex::decode_to_slice(digits, &mut identity)
            .map_err(|_| AddressError::BadFingerprint(text.to_owned()))?;
        Ok(Self(Identity(identity)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0.0))
    }
}

/// Which key one server must prove. Clients that share it hold each other to the first key seen.
#[derive(Debug)]
pub struct ServerTrust {
    address: ServerAddress,
    server_name: String,
    expected: OnceLock<Fingerprint>,
    /// The list of known servers, and what it held for this one.
    list: Option<(PathBuf, Option<Fingerprint>)>,
    remembered: Once,
}

impl ServerTrust {
    /// Expects the fingerprint in the address, or else the one remembered in `data_dir`.
    pub fn load(address: &ServerAddress, data_dir: &Path) -> Result<Self, TrustError> {
        let path = data_dir.join(known_servers::FILE_NAME);
        let known = known_servers::find(&path, &address.name())?;
        let trust = Self { list: Some((path, known)), ..Self::in_memory(address) };
        if let Some(known) = known {
            trust.expected.get_or_init(|| known);
        }
        Ok(trust)
    }

    /// Expects the fingerprint in the address, or else the first one proved. Stores nothing.
    pub fn in_memory(address: &ServerAddress) -> Self {
        Self {
            address: address.clone(),
            server_name: address.name(),
            expected: address.fingerprint.map_or_else(OnceLock::new, OnceLock::from),
            list: None,
            remembered: Once::new(),
        }
    }

    pub(crate) fn server_name(&self) -> &str {
        &self.server_name
    }

    /// Refuses, in words for the player, a key that is not the expected one.
    fn check(&self, shown: Fingerprint) -> Result<(), String> {
        let Some(expected) = self.expected.get().filter(|expected| **expected != shown) else {
            return Ok(());
        };
        let server = &self.server_name;
        if self.address.fingerprint.is_some() {
            return Err(format!(
                "the certificate of {server} does not match the fingerprint in the address: it \
                 shows {shown}. Ask its host for the right address"
            ));
        }
        let or_forget = self
            .list
            .as_ref()
            .map(|(path, _)| format!(", or delete the server from {}", path.display()));
        Err(format!(
            "the certificate of {server} has changed, so someone may be posing as it: its \
             fingerprint was {expected} and is now {shown}. If its host confirms the new one, add \
             it to the address after a #{}",
            or_forget.unwrap_or_default()
        ))
    }

    /// Remembers a key. Call it only once the handshake has proved that the server holds it.
    pub(crate) fn confirm(&self, proved: Fingerprint) -> Result<(), String> {
        self.expected.get_or_init(|| proved);
        self.check(proved)?;
        if let Some((path, known)) = &self.list
            && *known != Some(proved)
        {
            self.remembered.call_once(|| {
                match known_servers::append(path, &self.server_name, proved) {
                    Ok(()) => tracing::info!("remembered {} as {proved}", self.server_name),
                    Err(error) => tracing::warn!("cannot remember this server: {error}"),
                }
            });
        }
        Ok(())
    }
}
