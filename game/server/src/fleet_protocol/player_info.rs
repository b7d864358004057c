//! What a host is told about a connected player.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::{Identity, RouteKind};
use serde::{Deserialize, Serialize};

/// A connected player, as the host's admin commands list them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub identity: Identity,
    /// This is `None` until the player has chosen a character.
    pub name: Option<String>,
    pub address: IpAddr,
    /// Where the player is: `camp`, `queue` or a mode's key.
    pub place: String,
    pub round_trip: Duration,
    #[serde(default)]
    pub route: RouteKind,
    pub room: Option<u64>,
    pub team: Option<String>,
    /// The code of the player's party.
    pub party: Option<String>,
}
