//! The messages of a hand-over, in which a server redirects a player to a *sibling*: another server
//! of the same fleet.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::moderation::ModeratorOrder;
use crate::modes::Mode;
use crate::party::Reunion;

/// How many failed hand-overs a client remembers, and names in its greeting.
pub const MAX_FAILED_HAND_OVERS: usize = 16;
/// How long both ends remember that a hand-over failed.
pub const FAILED_HAND_OVER_MEMORY: Duration = Duration::from_secs(300);

/// Tells a client which sibling to connect to, and what to ask for there. The ticket grants
/// nothing, because the client makes ordinary requests that any player could make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    /// The sibling to connect to.
    pub to: SiblingAddress,
    /// The siblings to try next, if the client gets into neither `to` nor the server that
    /// redirected it.
    pub fallbacks: Vec<SiblingAddress>,
    /// The party to rejoin on the sibling.
    pub party: Option<Reunion>,
    /// What to ask for after logging in.
    pub purpose: Option<Purpose>,
}

/// Identifies a sibling, and says how to reach it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiblingAddress {
    /// Identifies the server's process within its fleet.
    pub number: u64,
    /// The address, in the form `host:port#fingerprint`.
    pub address: String,
}

/// Why a player was redirected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The player is to queue for this mode on the sibling.
    Queue(Mode),
    /// The player is a moderator, and is to repeat this order to follow someone who plays on the
    /// sibling.
    Order(ModeratorOrder),
}

/// A client's report that a sibling did not let it in, so that it is not sent there again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedHandOver {
    /// The sibling's [`SiblingAddress::number`].
    pub sibling: u64,
    pub cause: HandOverFailure,
}

/// Why a client did not get into a sibling.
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
    /// Returns a sentence for the log, which says what the host should check on the sibling.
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
