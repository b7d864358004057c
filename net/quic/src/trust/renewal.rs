//! Whether players who join by one certificate could go on joining by another.

use std::time::SystemTime;

use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{ServerName, UnixTime};
use rustls_platform_verifier::Verifier;

use super::{Certificate, PROVIDER, x509};
use crate::server_address::ServerAddress;

/// Each is the end of a sentence about a certificate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CertificateProblem {
    #[error("has expired")]
    Expired,
    #[error("is not valid yet")]
    NotValidYet,
    #[error("is for another name than {0}; to change the name, set public_address and reload")]
    OtherName(String),
    #[error("lacks its intermediates, or is not from an authority that this machine trusts ({0})")]
    Untrusted(String),
}

impl Certificate {
    pub fn check_dates(&self, now: SystemTime) -> Result<(), CertificateProblem> {
        match now {
            _ if now < self.valid_from() => Err(CertificateProblem::NotValidYet),
            _ if now > self.valid_until() => Err(CertificateProblem::Expired),
            _ => Ok(()),
        }
    }

    /// Players are taken to use `address` if either certificate is for it, and else a name in `old`.
    pub fn check_as_renewal(
        &self,
        old: &Self,
        address: &ServerAddress,
        now: SystemTime,
    ) -> Result<(), CertificateProblem> {
        self.check_dates(now)?;
        let names = match address.tls_name() {
            Some(name) if self.covers(address) || old.covers(address) => vec![name.to_owned()],
            _ => old.names(),
        };
        let Some(name) = names.iter().find(|name| x509::is_for(self.leaf(), name)) else {
            return names
                .first()
                .map_or(Ok(()), |it| Err(CertificateProblem::OtherName(it.to_str().into())));
        };
        // This machine may not know the players' authority, so only a change for the worse counts.
        let Ok(authorities) = Verifier::new(PROVIDER.clone()) else { return Ok(()) };
        let verify = |certificate: &Self, at: SystemTime| {
            let at = at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let at = UnixTime::since_unix_epoch(at);
            let rest = &certificate.key.cert[1..];
            authorities.verify_server_cert(certificate.leaf(), rest, name, &[], at)
        };
        match verify(self, now) {
            Err(error) if verify(old, now).is_ok() => {
                Err(CertificateProblem::Untrusted(error.to_string()))
            }
            _ => Ok(()),
        }
    }

    /// One host stands for all that a wildcard covers.
    fn names(&self) -> Vec<ServerName<'static>> {
        let Ok(parsed) = webpki::EndEntityCert::try_from(self.leaf()) else { return Vec::new() };
        let name = |name: &str| ServerName::try_from(name.replace('*', "any")).ok();
        parsed.valid_dns_names().filter_map(name).collect()
    }
}
