//! The reasons for which a hub turns a host or a guest away.

use crate::wire::Field;

/// Why a hub refused a request. `Display` gives the end of a sentence whose subject is the hub.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HubRefusal {
    /// No registered host has this key and this token.
    #[error(
        "does not know that game: its host has stopped or has replaced the invite, so ask for a new one"
    )]
    NotFound,
    /// The hub is at its limit of hosts or of guests.
    #[error("is full: try again later, or use another hub")]
    Full,
    /// The sender's address is at its limit of hosts or of guests.
    #[error("already serves as many from your address as it allows: try again in a minute")]
    AddressFull,
    /// The host is at its limit of guests, or its key at its limit of siblings.
    #[error("already serves as many for that game as it allows: try again later")]
    HostFull,
    /// The hub's block list has the sender's key or address.
    #[error("has blocked this address or key: ask the hub's owner, or use another hub")]
    Blocked,
    /// The host did not prove that it holds its key.
    #[error("cannot verify the server's key, which must be of type Ed25519 or ECDSA P-256")]
    BadSignature,
}

impl HubRefusal {
    /// Every variant with its label in metrics, in the order of the variants and of their codes.
    pub(crate) const ALL: [(Self, &str); 6] = [
        (Self::NotFound, "not_found"),
        (Self::Full, "full"),
        (Self::AddressFull, "address_full"),
        (Self::HostFull, "host_full"),
        (Self::Blocked, "blocked"),
        (Self::BadSignature, "bad_signature"),
    ];
}

impl Field for HubRefusal {
    fn write(&self, output: &mut Vec<u8>) {
        output.push(*self as u8);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let (refusal, _) = Self::ALL.get(usize::from(u8::read(input)?))?;
        Some(*refusal)
    }
}
