//! Players who enter a room together.

use gloam_netcode::transport::Identity;

use super::PartyReadiness;

/// Players who enter a room together: a lone player, or all the members of a party who have no
/// seat.
#[derive(Clone)]
pub(crate) struct Group {
    pub players: Vec<Identity>,
    pub readiness: Option<PartyReadiness>,
}

impl Group {
    /// Returns how many seats the players and their bots need.
    pub fn seats(&self) -> usize {
        self.players.len() + self.readiness.map_or(0, |readiness| usize::from(readiness.bots))
    }

    /// Whether others of the party are in a room already. The group can then enter only that room.
    pub fn is_rejoining(&self) -> bool {
        self.readiness.is_some_and(|readiness| readiness.is_playing)
    }
}
