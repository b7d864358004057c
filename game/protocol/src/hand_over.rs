//! How a player goes from one server of a fleet to another.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::moderation::ModeratorOrder;
use crate::modes::Mode;
use crate::party::Reunion;

/// How many failed hand-overs a client remembers, and names in its greeting.
pub const MAX_FAILED_HAND_OVERS: usize = 16;
/// How long both ends remember that a hand-over failed.
pub const FAILED_HAND_OVER_MEMORY: Duration = Duration::from_secs(300);

/// Sends a player to a sibling. It grants nothing: the client asks for all of it again, as any
/// player might.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub to: SiblingAddress,
    /// The next choices, for a player who gets into neither `to` nor the server that sent them.
    pub fallbacks: Vec<SiblingAddress>,
    pub party: Option<Reunion>,
    pub purpose: Option<Purpose>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiblingAddress {
    /// Names the server's process within its fleet.
    pub number: u64,
    /// `host:port#fingerprint`.
    pub address: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Queue(Mode),
    /// To follow someone who plays there.
    Order(ModeratorOrder),
}

/// A client's report that a sibling did not let it in, so that it is not sent there again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedHandOver {
    /// See [`SiblingAddress::number`].
    pub sibling: u64,
    pub cause: HandOverFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HandOverFailure {
    /// Nothing answered at the sibling's address.
    Unreachable,
    /// The sibling was stopping, or at a limit on connections.
    Busy,
    /// The sibling has another password, allow-list or key.
    Refused,
}

impl HandOverFailure {
    /// What a host should check on the sibling.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Unreachable => {
                "a player could not reach it: check its firewall and public_address"
            }
            Self::Busy => "it had no room for a player: check its limits on connections",
            Self::Refused => "it refused a player: check its password, allow and public_address",
        }
    }
}
