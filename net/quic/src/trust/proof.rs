//! How a server proved who it is, and how a client remembers that for its next visit.

use std::fmt;
use std::str::FromStr;

use crate::fingerprint::{Fingerprint, FingerprintError};

/// The text form of [`Proof::Name`], which is short for certificate authority.
const BY_AUTHORITY: &str = "ca";

/// How a server proved who it is. As text, it is a fingerprint or the word `ca`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The server holds the key with this fingerprint.
    Key(Fingerprint),
    /// A certificate authority vouches for the server's name, so its key may change at any renewal.
    Name,
}

impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(fingerprint) => fingerprint.fmt(formatter),
            Self::Name => formatter.write_str(BY_AUTHORITY),
        }
    }
}

impl FromStr for Proof {
    type Err = FingerprintError;

    fn from_str(text: &str) -> Result<Self, FingerprintError> {
        if text.eq_ignore_ascii_case(BY_AUTHORITY) {
            return Ok(Self::Name);
        }
        text.parse().map(Self::Key)
    }
}

/// Lasting storage for one server's proof, which the game provides for trust on first use.
pub trait ProofStore: fmt::Debug + Send + Sync {
    /// Returns the proof that the server gave on an earlier visit.
    fn remembered(&self) -> Option<Proof>;

    /// Stores a proof that differs from the remembered one. It is called at most once, after a
    /// handshake has succeeded.
    fn remember(&self, proof: Proof);

    /// Names the storage, for a message that tells the player where to delete a proof.
    fn location(&self) -> String;
}
