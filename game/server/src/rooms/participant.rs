//! A player or a follower in a room.

use gloam_netcode::PlayerInput;
use gloam_netcode::transport::{Identity, PeerId};
use gloam_rules::Seat;
use gloam_rules::taming::Outfit;

use super::link::Link;
use crate::entrant::{Entrant, PartyId};

pub(crate) struct Participant<I> {
    pub player: Identity,
    /// The party that the player entered with, until they leave that party.
    pub party: Option<PartyId>,
    /// The player's name, if it has changed since they entered.
    pub new_name: Option<String>,
    /// The outfit is boxed, because every tick reads the other fields and only the roster reads it.
    pub outfit: Box<Outfit>,
    /// This is `None` while the player is disconnected.
    pub link: Option<Box<Link<I>>>,
    /// How many steps an ended link still owed. They will never arrive, so the next tick forfeits
    /// them.
    pub abandoned_ticks: u32,
}

impl<I: PlayerInput> Participant<I> {
    pub fn new(player: Identity) -> Self {
        Self {
            player,
            party: None,
            new_name: None,
            outfit: Box::default(),
            link: None,
            abandoned_ticks: 0,
        }
    }

    pub fn entering(entrant: &Entrant) -> Self {
        let outfit = Box::new(entrant.profile.outfit.clone());
        Self { party: entrant.placement.party, outfit, ..Self::new(entrant.player) }
    }

    /// Advances the link by a tick, and discards that tick's commands.
    pub fn discard_tick(&mut self) {
        if let Some(link) = &mut self.link {
            link.authority.advance().for_each(drop);
        }
    }

    /// Returns the participant's link, if it is on the connection `peer`.
    pub fn link_with(&mut self, peer: PeerId) -> Option<&mut Link<I>> {
        self.link.as_deref_mut().filter(|link| link.peer == peer)
    }

    pub fn connect(&mut self, link: Link<I>) {
        self.disconnect();
        self.link = Some(Box::new(link));
    }

    pub fn disconnect(&mut self) {
        if let Some(link) = self.link.take() {
            self.abandoned_ticks += link.authority.owed_ticks();
        }
    }
}

/// Returns the occupant of each seat that has one, from a list that is indexed by seat.
pub(super) fn occupied<T>(seats: &[Option<T>]) -> impl Iterator<Item = (Seat, &T)> {
    (0..).map(Seat).zip(seats).filter_map(|(seat, occupant)| Some((seat, occupant.as_ref()?)))
}

/// Does the same as [`occupied`], with mutable references.
pub(super) fn seated<T>(seats: &mut [Option<T>]) -> impl Iterator<Item = (Seat, &mut T)> {
    (0..).map(Seat).zip(seats).filter_map(|(seat, occupant)| Some((seat, occupant.as_mut()?)))
}
