//! Decides whether a client accepts the certificate that a server shows.

use std::sync::{Once, OnceLock};

use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::{CertificateError, Error};
use rustls_platform_verifier::Verifier;

use super::crypto_provider::PROVIDER;
use super::proof::{Proof, ProofStore};
use super::x509;
use crate::application::Application;
use crate::fingerprint::Fingerprint;
use crate::host_port::HostPort;

/// What one server must prove to a client.
///
/// The server must have the pinned fingerprint, if there is one. Otherwise it must repeat the proof
/// that a [`ProofStore`] remembers. Otherwise its first proof is accepted, and is then required by
/// every client that shares this value.
#[derive(Debug)]
pub struct ServerTrust {
    server: HostPort,
    is_pinned: bool,
    expected: OnceLock<Proof>,
    store: Option<Box<dyn ProofStore>>,
    /// Ensures that clients which share this value write to the store only once.
    stored: Once,
    /// The system's certificate authorities. They are slow to load, and most servers use none.
    authorities: OnceLock<Result<Verifier, Error>>,
}

impl ServerTrust {
    /// Returns trust that requires the `pinned` key if one is given, and that stores nothing.
    pub fn new(server: HostPort, pinned: Option<Fingerprint>) -> Self {
        let expected = match pinned {
            Some(fingerprint) => OnceLock::from(Proof::Key(fingerprint)),
            None => OnceLock::new(),
        };
        Self {
            server,
            is_pinned: pinned.is_some(),
            expected,
            store: None,
            stored: Once::new(),
            authorities: OnceLock::new(),
        }
    }

    /// Requires the proof that `store` remembers, unless a key is pinned, and stores a new proof.
    pub fn with_store(self, store: impl ProofStore + 'static) -> Self {
        if let Some(remembered) = store.remembered() {
            self.expected.get_or_init(|| remembered);
        }
        Self { store: Some(Box::new(store)), ..self }
    }

    #[cfg(test)]
    pub(crate) fn with_authority(self, root: CertificateDer<'static>) -> Self {
        let authorities = Verifier::new_with_extra_roots([root], PROVIDER.clone()).into();
        Self { authorities, ..self }
    }

    pub(crate) fn server(&self) -> &HostPort {
        &self.server
    }

    pub(super) fn expects_a_key(&self) -> bool {
        matches!(self.expected.get(), Some(Proof::Key(_)))
    }

    /// Returns the proof that a server's chain offers, or a message for the player that says why
    /// the chain is refused.
    pub(super) fn verify_chain(
        &self,
        application: &Application,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<Proof, String> {
        let offered = if self.expects_a_key() || x509::has_self_signed_name(leaf, application) {
            Fingerprint::of(leaf).map(Proof::Key)
        } else {
            self.verify_with_authorities(leaf, intermediates, now)
        };
        let offered = offered.map_err(|error| self.explain_invalid_chain(&error))?;
        self.check_against_expected(offered)?;
        Ok(offered)
    }

    /// Requires `proof` from now on, and stores it. Call this only when the handshake has finished,
    /// because until then the server has not shown that it holds the certificate's private key.
    pub(crate) fn confirm(&self, proof: Proof) -> Result<(), String> {
        // Another client that shares this value may have confirmed another proof in the meantime.
        self.expected.get_or_init(|| proof);
        self.check_against_expected(proof)?;
        if let Some(store) = &self.store
            && store.remembered() != Some(proof)
        {
            self.stored.call_once(|| store.remember(proof));
        }
        Ok(())
    }

    fn verify_with_authorities(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<Proof, Error> {
        let name = self.server.tls_name().ok_or(CertificateError::NotValidForName)?;
        let authorities = self.authorities.get_or_init(|| Verifier::new(PROVIDER.clone()));
        let authorities = authorities.as_ref().map_err(Clone::clone)?;
        authorities.verify_server_cert(leaf, intermediates, &name, &[], now)?;
        Ok(Proof::Name)
    }

    fn explain_invalid_chain(&self, error: &Error) -> String {
        use CertificateError::*;
        let fault = match error {
            Error::InvalidCertificate(Expired | ExpiredContext { .. }) => {
                "has expired, unless this machine's clock is wrong".to_owned()
            }
            Error::InvalidCertificate(NotValidYet | NotValidYetContext { .. }) => {
                "is not valid yet, unless this machine's clock is wrong".to_owned()
            }
            Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
                "is for another name".to_owned()
            }
            Error::InvalidCertificate(UnknownIssuer) => {
                "is not from an authority that this machine trusts".to_owned()
            }
            error => format!("cannot be verified ({error})"),
        };
        let server = &self.server;
        format!(
            "the certificate of {server} {fault}. Ask its host to put that right, or for the \
             address with its #fingerprint"
        )
    }

    fn check_against_expected(&self, offered: Proof) -> Result<(), String> {
        match self.expected.get() {
            Some(&expected) if expected != offered => Err(self.explain_mismatch(expected, offered)),
            _ => Ok(()),
        }
    }

    fn explain_mismatch(&self, expected: Proof, offered: Proof) -> String {
        let server = &self.server;
        if self.is_pinned {
            return format!(
                "the certificate of {server} does not match the fingerprint in the address: it \
                 shows {offered}. Ask its host for the right address"
            );
        }
        let change = match expected {
            Proof::Key(key) => format!("its fingerprint was {key} and is now {offered}"),
            Proof::Name => {
                format!("an authority vouched for it, and now it shows only the key {offered}")
            }
        };
        let or_forget = match &self.store {
            Some(store) => format!(", or delete the server from {}", store.location()),
            None => String::new(),
        };
        format!(
            "the certificate of {server} has changed, so someone may be posing as it: {change}. \
             If its host confirms the new one, add it to the address after a #{or_forget}"
        )
    }
}
