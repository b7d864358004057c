//! What a client requires of one server, and what it remembers.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::{CertificateError, Error};
use rustls_platform_verifier::Verifier;

use super::{PROVIDER, Proof, TrustError, known_servers, x509};
use crate::fingerprint::Fingerprint;
use crate::server_address::ServerAddress;

/// What one server must prove. Clients that share it hold each other to the first proof seen.
#[derive(Debug)]
pub struct ServerTrust {
    address: ServerAddress,
    server_name: String,
    expected: OnceLock<Proof>,
    /// The list of known servers, and what it held for this one.
    list: Option<(PathBuf, Option<Proof>)>,
    remembered: Once,
    /// The system's authorities, which take a while to load and which most servers never need.
    authorities: OnceLock<Result<Verifier, Error>>,
}

impl ServerTrust {
    /// Expects the fingerprint in the address, or else the proof remembered in `data_dir`.
    pub fn load(address: &ServerAddress, data_dir: &Path) -> Result<Self, TrustError> {
        let path = data_dir.join(known_servers::FILE_NAME);
        let known = known_servers::find(&path, &address.name())?;
        let trust = Self { list: Some((path, known)), ..Self::in_memory(address) };
        if let Some(known) = known {
            trust.expected.get_or_init(|| known);
        }
        Ok(trust)
    }

    /// Expects the fingerprint in the address, or else the first proof given. Stores nothing.
    pub fn in_memory(address: &ServerAddress) -> Self {
        Self {
            address: address.clone(),
            server_name: address.name(),
            expected: address.fingerprint.map(Proof::Key).map_or_else(OnceLock::new, Into::into),
            list: None,
            remembered: Once::new(),
            authorities: OnceLock::new(),
        }
    }

    #[cfg(test)]
    pub(crate) fn with_authority(self, root: CertificateDer<'static>) -> Self {
        let authorities = Verifier::new_with_extra_roots([root], PROVIDER.clone()).into();
        Self { authorities, ..self }
    }

    pub(crate) fn server_name(&self) -> &str {
        &self.server_name
    }

    pub(super) fn expects_a_key(&self) -> bool {
        matches!(self.expected.get(), Some(Proof::Key(_)))
    }

    /// Judges the chain that a server shows. A refusal is in words for the player.
    pub(super) fn examine(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<Proof, String> {
        let shown = match self.expects_a_key() || x509::is_self_made(certificate) {
            true => Fingerprint::of(certificate).map(Proof::Key),
            false => self.verify_name(certificate, intermediates, now),
        };
        let shown = shown.map_err(|error| self.explain(&error))?;
        self.check(shown).map(|()| shown)
    }

    /// Remembers a proof. Call it only once the handshake has shown that the server holds the key.
    pub(crate) fn confirm(&self, proof: Proof) -> Result<(), String> {
        self.expected.get_or_init(|| proof);
        self.check(proof)?;
        if let Some((path, known)) = &self.list
            && *known != Some(proof)
        {
            self.remembered.call_once(|| {
                match known_servers::append(path, &self.server_name, proof) {
                    Ok(()) => tracing::info!("remembered {} as {proof}", self.server_name),
                    Err(error) => tracing::warn!("cannot remember this server: {error}"),
                }
            });
        }
        Ok(())
    }

    fn verify_name(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<Proof, Error> {
        let name = self.address.tls_name().ok_or(CertificateError::NotValidForName)?;
        let authorities = self.authorities.get_or_init(|| Verifier::new(PROVIDER.clone()));
        let authorities = authorities.as_ref().map_err(Clone::clone)?;
        authorities.verify_server_cert(certificate, intermediates, &name, &[], now)?;
        Ok(Proof::Name)
    }

    fn explain(&self, error: &Error) -> String {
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
        let server = &self.server_name;
        format!(
            "the certificate of {server} {fault}. Ask its host to put that right, or for the \
             address with its #fingerprint"
        )
    }

    fn check(&self, shown: Proof) -> Result<(), String> {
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
        let was = match expected {
            Proof::Key(key) => format!("its fingerprint was {key} and is now"),
            Proof::Name => "an authority vouched for it, and now it shows only the key".to_owned(),
        };
        let or_forget = self
            .list
            .as_ref()
            .map(|(path, _)| format!(", or delete the server from {}", path.display()));
        Err(format!(
            "the certificate of {server} has changed, so someone may be posing as it: {was} \
             {shown}. If its host confirms the new one, add it to the address after a #{}",
            or_forget.unwrap_or_default()
        ))
    }
}
