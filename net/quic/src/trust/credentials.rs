//! A key pair with its self-signed certificate, kept together in one PEM file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rcgen::{CertificateParams, DistinguishedName, DnType, KeyPair};
use ring::hmac;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::files::read_or_create;
use super::{ALPN, OWN_KEY_NAME, PROVIDER, TrustError};
use crate::fingerprint::Fingerprint;

pub(super) const IDENTITY_FILE: &str = "identity.pem";
pub(super) const INSTANCE_FILE: &str = "instance";
pub(super) const SERVER_KEY_FILE: &str = "server.pem";
/// A host creates this file to let one start make a key in place of one that is gone.
const NEW_KEY_REQUEST_FILE: &str = "new-key";
/// The first line of a server's key file, which tells it from a player's. PEM readers skip it.
pub(super) const SERVER_KEY_HEADING: &str = "The private key of a Gloamrun server";

/// An Ed25519 private key in PKCS #8 is these bytes and then its 32-byte seed (RFC 8410).
const ED25519_PKCS8_PREFIX: &[u8] =
    b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

/// What one end proves itself with.
#[derive(Clone)]
pub struct Credentials {
    pub(super) certified_key: Arc<CertifiedKey>,
    fingerprint: Fingerprint,
    secrets: hmac::Key,
}

impl Credentials {
    /// A server's credentials, made on first use. Players know a folder that has served by its key,
    /// so that gets another only if its host asks for one.
    pub fn server(data_dir: &Path) -> Result<Self, TrustError> {
        let key = server_key_path(data_dir);
        let request = data_dir.join(NEW_KEY_REQUEST_FILE);
        let has_served = data_dir.join(INSTANCE_FILE).exists();
        let wants_new_key = request.exists();
        if has_served && !wants_new_key && !key.try_exists().map_err(TrustError::file(&key))? {
            return Err(TrustError::LostKey { key, request });
        }
        let new_pem = || format!("{SERVER_KEY_HEADING}\n{}", generate_pem(rand::random()));
        let credentials = Self::load_or_write(&key, new_pem)?;
        if wants_new_key {
            fs::remove_file(&request).map_err(TrustError::file(&request))?;
        }
        Ok(credentials)
    }

    /// Gives this server secrets that no other with its key has, and that it has again after a
    /// restart in the same folder and on the same port. Whoever shares a stateless-reset key can be
    /// made to end this server's connections (RFC 9000, section 21.11).
    pub fn for_instance(self, data_dir: &Path, port: u16) -> Result<Self, TrustError> {
        let path = data_dir.join(INSTANCE_FILE);
        let id = read_or_create(&path, || hex::encode(rand::random::<[u8; 16]>()) + "\n")?;
        let secret: [u8; 32] = self.secret(&format!("instance {} on port {port}", id.trim()));
        Ok(Self { secrets: hmac::Key::new(hmac::HMAC_SHA256, &secret), ..self })
    }

    /// A player's credentials, made on first use.
    pub fn player(data_dir: &Path) -> Result<Self, TrustError> {
        Self::load_or_create(&data_dir.join(IDENTITY_FILE))
    }

    /// New credentials that are stored nowhere.
    pub fn random() -> Self {
        Self::from_seed(rand::random())
    }

    pub fn from_seed(seed: [u8; 32]) -> Self {
        Self::from_pem(&generate_pem(seed)).expect("generated credentials are well formed")
    }

    pub fn load_or_create(path: &Path) -> Result<Self, TrustError> {
        Self::load_or_write(path, || generate_pem(rand::random()))
    }

    fn load_or_write(path: &Path, new_pem: impl FnOnce() -> String) -> Result<Self, TrustError> {
        let pem = read_or_create(path, new_pem)?;
        Self::from_pem(&pem).map_err(|cause| TrustError::DamagedKey { path: path.into(), cause })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Up to 32 secret bytes that last as long as the private key, and differ for each purpose.
    pub(crate) fn secret<const N: usize>(&self, purpose: &str) -> [u8; N] {
        let tag = hmac::sign(&self.secrets, purpose.as_bytes());
        std::array::from_fn(|index| tag.as_ref()[index])
    }

    pub(super) fn from_pem(pem: &str) -> Result<Self, String> {
        let key = PrivateKeyDer::from_pem_slice(pem.as_bytes())
            .map_err(|error| format!("it holds no private key ({error})"))?;
        let certificate = CertificateDer::from_pem_slice(pem.as_bytes())
            .map_err(|error| format!("it holds no certificate ({error})"))?;
        let fingerprint = Fingerprint::of(&certificate).map_err(|error| error.to_string())?;
        let secrets = hmac::Key::new(hmac::HMAC_SHA256, key.secret_der());
        let certified_key = CertifiedKey::from_der(vec![certificate], key, &PROVIDER)
            .map_err(|error| error.to_string())?;
        Ok(Self { certified_key: Arc::new(certified_key), fingerprint, secrets })
    }
}

pub(super) fn server_key_path(data_dir: &Path) -> PathBuf {
    data_dir.join("certs").join(SERVER_KEY_FILE)
}

/// Ed25519, whose signatures have one length, so that every handshake has the same size.
fn generate_pem(seed: [u8; 32]) -> String {
    let key = KeyPair::try_from([ED25519_PKCS8_PREFIX, &seed].concat())
        .expect("any 32 bytes are an Ed25519 seed");
    let mut params = CertificateParams::new([OWN_KEY_NAME.into()]).expect("the name is valid");
    params.serial_number = Some(1.into());
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, ALPN);
    let certificate = params.self_signed(&key).expect("the parameters are fixed and valid");
    key.serialize_pem() + &certificate.pem()
}
