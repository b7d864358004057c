//! The hash of a public key, by which each end of a connection is known.

use std::fmt;
use std::str::FromStr;

use gloam_netcode::transport::Identity;
use ring::digest;
use rustls::pki_types::CertificateDer;
use rustls::server::ParsedCertificate;

/// The text is not 64 hex digits.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a fingerprint: copy all 64 hex digits that the server prints after #")]
pub struct FingerprintError(String);

/// An [`Identity`] that can be written and parsed as 64 hex digits. Parsing skips colons and spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub Identity);

impl Fingerprint {
    /// Hashes only the certificate's public key, so a renewal with the same key keeps the fingerprint.
    pub(crate) fn of(certificate: &CertificateDer<'_>) -> Result<Self, rustls::Error> {
        let public_key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        let mut identity = [0; 32];
        identity.copy_from_slice(digest::digest(&digest::SHA256, &public_key).as_ref());
        Ok(Self(Identity(identity)))
    }
}

impl FromStr for Fingerprint {
    type Err = FingerprintError;

    fn from_str(text: &str) -> Result<Self, FingerprintError> {
        let digits = text.replace(|letter: char| letter == ':' || letter.is_whitespace(), "");
        let mut identity = [0; 32];
        hex::decode_to_slice(digits, &mut identity)
            .map_err(|_| FingerprintError(text.to_owned()))?;
        Ok(Self(Identity(identity)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(identity) = self;
        identity.fmt(formatter)
    }
}
