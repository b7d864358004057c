//! TLS in which each end is known by its public key, with no authority and no names.

use std::sync::{Arc, LazyLock, OnceLock};

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::SingleCertAndKey;
use rustls::version::TLS13;
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, KeyLogFile,
    PeerIncompatible, SignatureScheme,
};

use super::{Credentials, Fingerprint, ServerTrust};

/// The ALPN protocol. It has no version, so that two versions can meet and say that they differ.
pub(crate) const NAME: &str = "gloamrun";
const RING_SUITS_QUIC: &str = "ring has TLS 1.3 and QUIC's initial cipher";

#[allow(deprecated, reason = "ring has no post-quantum key exchange, which a game can do without")]
pub(super) static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(rustls::crypto::ring::default_provider()));
/// Writes to `SSLKEYLOGFILE`, if that is set.
static KEY_LOG: LazyLock<Arc<KeyLogFile>> = LazyLock::new(|| Arc::new(KeyLogFile::new()));

pub(crate) fn server_config(credentials: &Credentials) -> Arc<QuicServerConfig> {
    let mut config = rustls::ServerConfig::builder_with_provider(PROVIDER.clone())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_SUITS_QUIC)
        .with_client_cert_verifier(Arc::new(AnyProvenKey))
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(credentials.certified_key.clone())));
    config.alpn_protocols = vec![NAME.into()];
    config.send_tls13_tickets = 0;
    config.key_log = KEY_LOG.clone();
    Arc::new(config.try_into().expect(RING_SUITS_QUIC))
}

pub(crate) fn client_config(
    credentials: &Credentials,
    verifier: Arc<ServerVerifier>,
) -> Arc<QuicClientConfig> {
    let certificate = SingleCertAndKey::from(credentials.certified_key.clone());
    let mut config = rustls::ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_SUITS_QUIC)
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_client_cert_resolver(Arc::new(certificate));
    config.alpn_protocols = vec![NAME.into()];
    config.enable_sni = false;
    config.resumption = Resumption::disabled();
    config.key_log = KEY_LOG.clone();
    Arc::new(config.try_into().expect(RING_SUITS_QUIC))
}

/// The half of a verifier that makes the peer prove it holds the key in its certificate.
macro_rules! verify_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _message: &[u8],
            _certificate: &CertificateDer<'_>,
            _signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let algorithms = &PROVIDER.signature_verification_algorithms;
            verify_tls13_signature(message, certificate, signature, algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            PROVIDER.signature_verification_algorithms.supported_schemes()
        }
    };
}

/// Holds a server to the fingerprint that is expected of it.
#[derive(Debug)]
pub(crate) struct ServerVerifier {
    trust: Arc<ServerTrust>,
    /// Kept out of the TLS error, whose text is sent to the server.
    refusal: OnceLock<String>,
}

impl ServerVerifier {
    pub fn new(trust: Arc<ServerTrust>) -> Self {
        Self { trust, refusal: OnceLock::new() }
    }

    pub fn refusal(&self) -> Option<&str> {
        self.refusal.get().map(String::as_str)
    }
}

impl ServerCertVerifier for ServerVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Err(refusal) = self.trust.check(Fingerprint::of(certificate)?) {
            self.refusal.get_or_init(|| refusal);
            return Err(CertificateError::ApplicationVerificationFailure.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    verify_signatures!();
}

/// Admits any client that proves a key. The key is its identity.
#[derive(Debug)]
struct AnyProvenKey;

impl ClientCertVerifier for AnyProvenKey {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Fingerprint::of(certificate).map(|_| ClientCertVerified::assertion())
    }

    verify_signatures!();
}

#[cfg(test)]
impl Credentials {
    /// Shows the certificate of `victim` without holding its private key.
    pub(crate) fn posing_as(mut self, victim: &Self) -> Self {
        Arc::make_mut(&mut self.certified_key).cert = victim.certified_key.cert.clone();
        self
    }
}
