//! A certificate that an authority has signed, which a server may have besides its own key.

use std::sync::Arc;
use std::time::SystemTime;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys};

use super::crypto_provider::PROVIDER;
use super::x509::{self, Validity};
use crate::host_port::HostPort;

/// A certificate chain with its private key. Two are equal if their chains are.
#[derive(Clone, Debug)]
pub struct Certificate {
    /// The chain in it is never empty, and begins with the server's own certificate.
    pub(super) certified_key: Arc<CertifiedKey>,
    validity: Validity,
}

/// Why PEM text gives no [`Certificate`].
#[derive(Debug, thiserror::Error)]
pub enum UnusablePem {
    /// The text of the chain has this fault.
    #[error("cannot use the certificate chain: {0}")]
    Chain(String),
    /// The text of the private key has this fault.
    #[error("cannot use the private key: {0}")]
    Key(String),
    /// Both texts are well formed, but they do not belong together.
    #[error("the private key is not the key of the chain's first certificate")]
    KeyMismatch,
}

impl Certificate {
    /// Parses a chain, with the server's certificate first, and its private key. Each text may
    /// also contain the other.
    pub fn from_pem(chain_pem: &str, key_pem: &str) -> Result<Self, UnusablePem> {
        let chain = CertificateDer::pem_slice_iter(chain_pem.as_bytes())
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| UnusablePem::Chain("its PEM is damaged or cut short".to_owned()))?;
        if chain.is_empty() {
            return Err(UnusablePem::Chain("it holds no certificate in PEM".to_owned()));
        }
        let key = PrivateKeyDer::from_pem_slice(key_pem.as_bytes()).map_err(|_| {
            UnusablePem::Key("it holds no private key in PEM without a passphrase".to_owned())
        })?;
        let certified_key =
            CertifiedKey::from_der(chain, key, &PROVIDER).map_err(|error| match error {
                Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => UnusablePem::KeyMismatch,
                Error::InvalidCertificate(_) => UnusablePem::Chain(error.to_string()),
                _ => UnusablePem::Key(error.to_string()),
            })?;
        let validity = x509::validity(&certified_key.cert[0])
            .ok_or_else(|| UnusablePem::Chain("its dates cannot be read".to_owned()))?;
        Ok(Self { certified_key: Arc::new(certified_key), validity })
    }

    /// Whether the certificate names this host, so that clients who dial it need no fingerprint.
    pub fn covers(&self, server: &HostPort) -> bool {
        server.tls_name().is_some_and(|name| x509::is_for(self.leaf(), &name))
    }

    /// Returns the time at which the certificate becomes valid.
    pub fn valid_from(&self) -> SystemTime {
        self.validity.not_before
    }

    /// Returns the time at which the certificate expires.
    pub fn valid_until(&self) -> SystemTime {
        self.validity.not_after
    }

    /// Returns the server's own certificate.
    pub(super) fn leaf(&self) -> &CertificateDer<'static> {
        &self.certified_key.cert[0]
    }

    /// Returns the certificates between the server's and the authority's root.
    pub(super) fn intermediates(&self) -> &[CertificateDer<'static>] {
        &self.certified_key.cert[1..]
    }
}

impl PartialEq for Certificate {
    fn eq(&self, other: &Self) -> bool {
        self.certified_key.cert == other.certified_key.cert
    }
}
