//! What the lobby tells the matchmaker about a party.

use gloam_netcode::transport::Identity;

use crate::entrant::PartyId;

/// What the matchmaker needs to know of a party, to tell whether it can enter a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PartyReadiness {
    pub party: PartyId,
    /// How many members have no seat in a room. All of them must be in the queue before the party
    /// can go.
    pub unseated: usize,
    /// Whether any member has a seat in a room.
    pub is_playing: bool,
    pub bots: u8,
}

/// Returns the [`PartyReadiness`] of a player's party, or `None` if the player has no party.
pub(crate) type ReadinessOf<'a> = &'a dyn Fn(Identity) -> Option<PartyReadiness>;
