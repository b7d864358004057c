//! What an account gives to a queue and a room, and what it gets back.

mod exit;
mod party_id;

use gloam_netcode::transport::Identity;
use gloam_rules::taming::{CaveId, Name, Profile};

pub(crate) use self::exit::Exit;
pub(crate) use self::party_id::PartyId;

/// A player who is to enter a room, with a copy of their character. The character cannot change
/// while the player is in a queue or a room, so the copy stays true.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub player: Identity,
    pub name: Name,
    pub profile: Profile,
    pub placement: Placement,
}

/// The matchmaker's decisions about an entrant. In a list of entrants, the members of a party are
/// next to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub party: Option<PartyId>,
    /// The number of bots that the whole party brings.
    pub bots: u8,
    /// An index into the room's [sides](crate::vacancies::Side).
    pub side: usize,
    /// The character of the cave that the queue announced.
    pub cave: Option<CaveId>,
}

impl Entrant {
    pub fn is_with(&self, other: &Self) -> bool {
        self.placement.party.is_some() && self.placement.party == other.placement.party
    }
}

#[cfg(test)]
impl Entrant {
    /// Returns a lone player with a new character, whose identity is `number` in every byte.
    pub fn numbered(number: u8) -> Self {
        let config = crate::Config::new(0);
        Self {
            player: Identity([number; 32]),
            name: format!("Player {number}").parse().unwrap(),
            profile: Profile::new(config.rules(), &mut gloam_rules::seeded(0)),
            placement: Placement::default(),
        }
    }
}
