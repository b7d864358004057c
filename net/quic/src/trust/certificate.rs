//! A certificate that an authority has signed, which a server shows beside its own key.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys};

use super::files::{MAX_PEM_BYTES, read_text};
use super::{PROVIDER, TrustError, x509};
use crate::server_address::ServerAddress;

/// A chain, the server's certificate first, with its private key.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub(super) key: Arc<CertifiedKey>,
    validity: [SystemTime; 2],
}

impl PartialEq for Certificate {
    fn eq(&self, other: &Self) -> bool {
        self.key.cert == other.key.cert
    }
}

impl Certificate {
    /// Whether it is for the host of `address`, so that clients need no fingerprint.
    pub fn covers(&self, address: &ServerAddress) -> bool {
        address.tls_name().is_some_and(|name| x509::is_for(self.leaf(), &name))
    }

    pub fn valid_from(&self) -> SystemTime {
        self.validity[0]
    }

    pub fn valid_until(&self) -> SystemTime {
        self.validity[1]
    }

    pub(super) fn leaf(&self) -> &CertificateDer<'static> {
        &self.key.cert[0]
    }
}

/// The PEM files of a [`Certificate`], which a renewal rewrites. They may be one file.
pub struct CertificateFiles {
    chain: PathBuf,
    key: PathBuf,
    /// The two texts, or why they could not be read, at the last look.
    seen: Result<[String; 2], String>,
}

impl CertificateFiles {
    pub fn open(chain: &Path, key: &Path) -> Result<(Self, Certificate), TrustError> {
        let texts = [read(chain)?, read(key)?];
        let files = Self { chain: chain.to_owned(), key: key.to_owned(), seen: Ok(texts.clone()) };
        files.parse(&texts).map(|certificate| (files, certificate))
    }

    /// Reads the files again. Gives nothing if they are as they were at the last look, good or bad.
    pub fn reload(&mut self) -> Option<Result<Certificate, TrustError>> {
        let texts = read(&self.chain).and_then(|chain| Ok([chain, read(&self.key)?]));
        let seen = texts.as_ref().cloned().map_err(ToString::to_string);
        let changed = std::mem::replace(&mut self.seen, seen) != self.seen;
        changed.then(|| self.parse(&texts?))
    }

    fn parse(&self, [chain, key]: &[String; 2]) -> Result<Certificate, TrustError> {
        let bad_chain = |cause| TrustError::Certificate { path: self.chain.clone(), cause };
        let bad_key = |cause| TrustError::Certificate { path: self.key.clone(), cause };
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes())
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| bad_chain("its PEM is damaged or cut short".to_owned()))?;
        if chain.is_empty() {
            return Err(bad_chain("it holds no certificate in PEM".to_owned()));
        }
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|_| bad_key("it holds no private key in PEM without a passphrase".into()))?;
        match CertifiedKey::from_der(chain, key, &PROVIDER) {
            Ok(key) => match x509::validity(&key.cert[0]) {
                Some(validity) => Ok(Certificate { key: Arc::new(key), validity }),
                None => Err(bad_chain("its dates cannot be read".to_owned())),
            },
            Err(Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => Err(bad_key(format!(
                "it is not the key of the first certificate in {}",
                self.chain.display()
            ))),
            Err(error @ Error::InvalidCertificate(_)) => Err(bad_chain(error.to_string())),
            Err(error) => Err(bad_key(error.to_string())),
        }
    }
}

fn read(path: &Path) -> Result<String, TrustError> {
    let unreadable =
        |cause: io::Error| TrustError::Certificate { path: path.into(), cause: cause.to_string() };
    let text = read_text(path, MAX_PEM_BYTES).map_err(unreadable)?;
    text.ok_or_else(|| unreadable(io::Error::other("there is no such file")))
}
