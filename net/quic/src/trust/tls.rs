//! The TLS configuration of each end. Both ends show a certificate, and prove that they hold its key.

use std::sync::{Arc, LazyLock, OnceLock};

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::verify_tls13_signature;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::TLS13;
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, KeyLogFile,
    PeerIncompatible, SignatureScheme,
};

use super::certificate::Certificate;
use super::credentials::Credentials;
use super::crypto_provider::PROVIDER;
use super::proof::Proof;
use super::server_trust::ServerTrust;
use crate::application::Application;
use crate::fingerprint::Fingerprint;

const RING_SUITS_QUIC: &str = "ring has TLS 1.3 and QUIC's initial cipher";

/// Writes session keys to the file that `SSLKEYLOGFILE` names, if that variable is set.
static KEY_LOG: LazyLock<Arc<KeyLogFile>> = LazyLock::new(|| Arc::new(KeyLogFile::new()));

/// Returns a server's configuration. `signed` is its certificate from an authority, if it has one.
pub(crate) fn server_config(
    credentials: &Credentials,
    signed: Option<Certificate>,
) -> Arc<QuicServerConfig> {
    let certificates = ServerCertificates {
        application: credentials.application,
        self_signed: credentials.certified_key.clone(),
        signed,
    };
    let mut config = rustls::ServerConfig::builder_with_provider(PROVIDER.clone())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_SUITS_QUIC)
        .with_client_cert_verifier(Arc::new(AnyClientKey))
        .with_cert_resolver(Arc::new(certificates));
    config.alpn_protocols = vec![credentials.application.alpn.into()];
    config.send_tls13_tickets = 0;
    config.key_log = KEY_LOG.clone();
    Arc::new(config.try_into().expect(RING_SUITS_QUIC))
}

/// Returns a client's configuration for one attempt, whose verdict is left in `verifier`.
pub(crate) fn client_config(
    credentials: &Credentials,
    verifier: Arc<ServerVerifier>,
) -> Arc<QuicClientConfig> {
    let certificate = SingleCertAndKey::from(credentials.certified_key.clone());
    let mut config = rustls::ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_SUITS_QUIC)
        .dangerous()
        .with_custom_certificate_verifier(verifier.clone())
        .with_client_cert_resolver(Arc::new(certificate));
    config.alpn_protocols = vec![credentials.application.alpn.into()];
    // The name that is sent is `self_signed_name`, which asks the server for its own key.
    config.enable_sni = verifier.trust.expects_a_key();
    config.resumption = Resumption::disabled();
    config.key_log = KEY_LOG.clone();
    Arc::new(config.try_into().expect(RING_SUITS_QUIC))
}

/// Chooses which of its certificates a server shows to a client.
#[derive(Debug)]
struct ServerCertificates {
    application: &'static Application,
    self_signed: Arc<CertifiedKey>,
    signed: Option<Certificate>,
}

impl ResolvesServerCert for ServerCertificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let wants_self_signed = hello.server_name() == Some(self.application.self_signed_name);
        match &self.signed {
            Some(signed) if !wants_self_signed => Some(signed.certified_key.clone()),
            _ => Some(self.self_signed.clone()),
        }
    }
}

/// Writes the methods that both of rustls's verifier traits need. They check the handshake's
/// signature, which proves that the peer holds the private key of its certificate.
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

/// Checks a server's certificate against a [`ServerTrust`], during one handshake.
#[derive(Debug)]
pub(crate) struct ServerVerifier {
    application: &'static Application,
    trust: Arc<ServerTrust>,
    /// The reason for a refusal is kept here, because the text of a TLS error is sent to the server.
    verdict: OnceLock<Result<Proof, String>>,
}

impl ServerVerifier {
    pub fn new(application: &'static Application, trust: Arc<ServerTrust>) -> Self {
        Self { application, trust, verdict: OnceLock::new() }
    }

    /// Returns the proof that the server's certificate offers, or why it was refused. Returns `None`
    /// until the server has shown a certificate.
    pub fn verdict(&self) -> Option<Result<Proof, String>> {
        self.verdict.get().cloned()
    }
}

impl ServerCertVerifier for ServerVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let verify = || self.trust.verify_chain(self.application, certificate, intermediates, now);
        match self.verdict.get_or_init(verify) {
            Ok(_) => Ok(ServerCertVerified::assertion()),
            Err(_) => Err(CertificateError::ApplicationVerificationFailure.into()),
        }
    }

    verify_signatures!();
}

/// Accepts any well-formed client certificate, because a client's identity is simply its key.
#[derive(Debug)]
struct AnyClientKey;

impl ClientCertVerifier for AnyClientKey {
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
