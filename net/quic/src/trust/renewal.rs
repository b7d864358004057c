//! Checks a renewed certificate before a server switches to it, so that no player is locked out.

use std::time::SystemTime;

use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{ServerName, UnixTime};
use rustls_platform_verifier::Verifier;

use super::certificate::Certificate;
use super::crypto_provider::PROVIDER;
use super::x509;
use crate::host_port::HostPort;

/// Why clients would refuse a certificate. Each message ends a sentence whose subject is the
/// certificate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CertificateProblem {
    /// The certificate's last valid moment has passed.
    #[error("has expired")]
    Expired,
    /// The certificate's first valid moment has not come.
    #[error("is not valid yet")]
    NotValidYet,
    /// The certificate is not for this name, which players dial.
    #[error("is for another name than {0}")]
    OtherName(String),
    /// The system's verifier refuses the chain, for this reason.
    #[error("lacks its intermediates, or is not from an authority that this machine trusts ({0})")]
    Untrusted(String),
}

impl Certificate {
    /// Checks that the certificate is valid at `now`.
    pub fn check_dates(&self, now: SystemTime) -> Result<(), CertificateProblem> {
        if now < self.valid_from() {
            Err(CertificateProblem::NotValidYet)
        } else if now > self.valid_until() {
            Err(CertificateProblem::Expired)
        } else {
            Ok(())
        }
    }

    /// Checks that players who could join with the `old` certificate can join with this one.
    ///
    /// Players are assumed to dial `server` if either certificate covers it, and otherwise one of
    /// the names in the old certificate.
    pub fn check_as_renewal(
        &self,
        old: &Self,
        server: &HostPort,
        now: SystemTime,
    ) -> Result<(), CertificateProblem> {
        self.check_dates(now)?;
        let dialled_names = match server.tls_name() {
            Some(name) if self.covers(server) || old.covers(server) => vec![name.to_owned()],
            _ => x509::dns_names(old.leaf()),
        };
        let Some(first_name) = dialled_names.first() else { return Ok(()) };
        let Some(name) = dialled_names.iter().find(|name| x509::is_for(self.leaf(), name)) else {
            return Err(CertificateProblem::OtherName(first_name.to_str().into()));
        };
        // This machine may not know the authority that the players trust. So a refused chain is a
        // problem only if the old chain is accepted.
        let Ok(verifier) = Verifier::new(PROVIDER.clone()) else { return Ok(()) };
        match self.verify(&verifier, name, now) {
            Err(error) if old.verify(&verifier, name, now).is_ok() => {
                Err(CertificateProblem::Untrusted(error.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn verify(
        &self,
        verifier: &Verifier,
        name: &ServerName<'_>,
        now: SystemTime,
    ) -> Result<(), rustls::Error> {
        let since_epoch = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let now = UnixTime::since_unix_epoch(since_epoch);
        verifier.verify_server_cert(self.leaf(), self.intermediates(), name, &[], now)?;
        Ok(())
    }
}
