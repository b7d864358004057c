//! The part of an invite that a hub sees.

use std::fmt;

use ring::hmac;
use subtle::ConstantTimeEq;

use crate::wire::struct_field;

/// Lets a guest find an unlisted host. It is a one-way function of the invite's secret, so a hub
/// cannot use it to get into the game.
#[derive(Clone, Copy, Eq)]
pub struct InviteToken([u8; 16]);

struct_field!(InviteToken { 0 });

impl InviteToken {
    /// Derives the token of the invite that has this secret.
    pub fn of_secret(secret: &[u8]) -> Self {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), b"hub token");
        Self(std::array::from_fn(|index| tag.as_ref()[index]))
    }
}

impl PartialEq for InviteToken {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for InviteToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("InviteToken(hidden)")
    }
}
