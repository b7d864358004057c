//! A key pair with its self-signed certificate.

use std::sync::Arc;

use gloam_hub::HostKey;
use rcgen::{CertificateParams, DistinguishedName, DnType, KeyPair};
use ring::hmac;
use rustls::SignatureScheme;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::crypto_provider::PROVIDER;
use super::x509;
use crate::application::Application;
use crate::fingerprint::Fingerprint;

/// An Ed25519 private key in PKCS #8 is these bytes and then its 32-byte seed (RFC 8410).
const ED25519_PKCS8_PREFIX: &[u8] =
    b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

/// The private key and certificate with which a client or a server of one [`Application`] proves
/// who it is.
#[derive(Clone)]
pub struct Credentials {
    pub(crate) application: &'static Application,
    pub(super) certified_key: Arc<CertifiedKey>,
    fingerprint: Fingerprint,
    /// The key from which [`Self::derive_secret`] derives.
    root_secret: hmac::Key,
}

impl Credentials {
    /// Returns credentials with a new random key.
    pub fn random(application: &'static Application) -> Self {
        Self::from_seed(application, rand::random())
    }

    /// Returns the credentials whose private key is `seed`.
    pub fn from_seed(application: &'static Application, seed: [u8; 32]) -> Self {
        Self::from_pem(application, &Self::generate_pem(application, seed))
            .expect("generated credentials are well formed")
    }

    /// Returns the private key `seed` and a self-signed certificate for it, as PEM text to store.
    ///
    /// The key is Ed25519, whose signatures have a fixed length, so every handshake has the same size.
    pub fn generate_pem(application: &Application, seed: [u8; 32]) -> String {
        let key = KeyPair::try_from([ED25519_PKCS8_PREFIX, &seed].concat())
            .expect("any 32 bytes are an Ed25519 seed");
        let mut params = CertificateParams::new([application.self_signed_name.into()])
            .expect("the application's name is valid");
        params.serial_number = Some(1.into());
        params.distinguished_name = DistinguishedName::new();
        params.distinguished_name.push(DnType::CommonName, application.alpn);
        let certificate = params.self_signed(&key).expect("the parameters are fixed and valid");
        key.serialize_pem() + &certificate.pem()
    }

    /// Parses PEM text that holds a private key and its certificate. An error says in words what is
    /// wrong with the text.
    pub fn from_pem(application: &'static Application, pem: &str) -> Result<Self, String> {
        let key = PrivateKeyDer::from_pem_slice(pem.as_bytes())
            .map_err(|error| format!("it holds no private key ({error})"))?;
        let certificate = CertificateDer::from_pem_slice(pem.as_bytes())
            .map_err(|error| format!("it holds no certificate ({error})"))?;
        let fingerprint = Fingerprint::of(&certificate).map_err(|error| error.to_string())?;
        let root_secret = hmac::Key::new(hmac::HMAC_SHA256, key.secret_der());
        let certified_key = CertifiedKey::from_der(vec![certificate], key, &PROVIDER)
            .map_err(|error| error.to_string())?;
        Ok(Self { application, certified_key: Arc::new(certified_key), fingerprint, root_secret })
    }

    /// Returns the fingerprint of the public key, by which peers know this end.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Whether the certificate is for the application's `self_signed_name`, and not for a real host.
    pub fn has_self_signed_name(&self) -> bool {
        let certificate = self.certified_key.end_entity_cert();
        certificate.is_ok_and(|leaf| x509::has_self_signed_name(leaf, self.application))
    }

    /// Derives a secret from the private key. The same `purpose` always gives the same secret.
    pub fn derive_secret(&self, purpose: &str) -> [u8; 32] {
        let tag = hmac::sign(&self.root_secret, purpose.as_bytes());
        tag.as_ref().try_into().expect("HMAC-SHA256 gives 32 bytes")
    }

    /// Returns the same key, whose derived secrets now also depend on `instance`.
    ///
    /// Servers that share a key must each use another `instance`, so that they do not share the key
    /// of their stateless resets (RFC 9000, section 21.11).
    pub fn with_secrets_for(self, instance: &str) -> Self {
        let root_secret = hmac::Key::new(hmac::HMAC_SHA256, &self.derive_secret(instance));
        Self { root_secret, ..self }
    }

    /// Returns credentials that show the certificate of `victim` without holding its private key.
    #[cfg(test)]
    pub(crate) fn posing_as(mut self, victim: &Self) -> Self {
        Arc::make_mut(&mut self.certified_key).cert = victim.certified_key.cert.clone();
        self
    }
}

/// A key of another type gives an empty signature, which a hub refuses with that explanation.
impl HostKey for Credentials {
    fn public_key(&self) -> Vec<u8> {
        self.certified_key.key.public_key().map(|key| key.to_vec()).unwrap_or_default()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let schemes = [SignatureScheme::ED25519, SignatureScheme::ECDSA_NISTP256_SHA256];
        let signer = self.certified_key.key.choose_scheme(&schemes);
        signer.and_then(|signer| signer.sign(message).ok()).unwrap_or_default()
    }
}
