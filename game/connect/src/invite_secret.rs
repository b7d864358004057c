//! The secret in an invite, which lets a friend on the internet into a game.

use std::fmt;
use std::str::FromStr;

use gloam_hub::InviteToken;

const SECRET_BYTES: usize = 16;

/// The text after an invite's `+` is not a secret. The error does not quote it.
#[derive(Debug, thiserror::Error)]
#[error("the invite is cut short or changed after its +: copy all of it again")]
pub struct InviteSecretError;

/// An invite's secret. It has no `Display`, and its `Debug` hides the bytes, so that it cannot reach
/// a log by accident.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct InviteSecret([u8; SECRET_BYTES]);

impl InviteSecret {
    pub fn random() -> Self {
        Self(rand::random())
    }

    /// Returns what a hub is told in place of the secret.
    pub fn token(&self) -> InviteToken {
        InviteToken::of_secret(&self.0)
    }

    /// Returns the secret as text, which a client sends in place of a password.
    pub fn reveal(&self) -> String {
        hex::encode(self.0)
    }
}

impl FromStr for InviteSecret {
    type Err = InviteSecretError;

    fn from_str(text: &str) -> Result<Self, InviteSecretError> {
        // A chat or an email may have wrapped the line.
        let digits = text.replace(char::is_whitespace, "");
        let mut secret = [0; SECRET_BYTES];
        hex::decode_to_slice(digits, &mut secret).map_err(|_| InviteSecretError)?;
        Ok(Self(secret))
    }
}

impl fmt::Debug for InviteSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("InviteSecret(hidden)")
    }
}
