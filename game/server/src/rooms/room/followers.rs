//! Followers, who watch a room from another player's seat.

use std::collections::VecDeque;

use gloam_netcode::transport::Identity;
use gloam_rules::Seat;

use super::Room;
use crate::entrant::{Exit, PartyId};
use crate::rooms::RoomEvent;
use crate::rooms::game_mode::GameMode;
use crate::rooms::participant::{Participant, occupied, seated};

impl<G: GameMode> Room<G> {
    /// Returns the player whom the follower `player` watches.
    pub fn followed_by(&self, player: Identity) -> Option<Identity> {
        let (seat, _) = self.followers.iter().find(|(_, follower)| follower.player == player)?;
        Some(self.people[seat.index()].as_ref()?.player)
    }

    /// Returns the players and the followers, each with the seat that they see from.
    pub(super) fn everyone<'a>(
        people: &'a mut [Option<Participant<G::Input>>],
        followers: &'a mut [(Seat, Participant<G::Input>)],
    ) -> impl Iterator<Item = (Seat, &'a mut Participant<G::Input>)> {
        seated(people).chain(followers.iter_mut().map(|(seat, follower)| (*seat, follower)))
    }

    /// Returns the connected players and followers who see from a wanted seat.
    pub(super) fn viewers(&self, is_wanted: impl Fn(Seat) -> bool) -> Vec<Identity> {
        let followers = self.followers.iter().map(|(seat, follower)| (*seat, follower));
        let everyone = occupied(&self.people).chain(followers);
        let viewers = everyone.filter(|(seat, viewer)| is_wanted(*seat) && viewer.link.is_some());
        viewers.map(|(_, viewer)| viewer.player).collect()
    }

    /// Advances each follower's link by a tick, and discards any commands that the follower sent.
    pub(super) fn tick_followers(&mut self) {
        for (_, follower) in &mut self.followers {
            follower.discard_tick();
        }
    }

    /// Moves the followers of an emptied seat to another member of the leaver's party. If the room
    /// has no such member, the followers exit.
    pub(super) fn reassign_followers(
        &mut self,
        from: Seat,
        party: Option<PartyId>,
        events: &mut VecDeque<RoomEvent>,
    ) {
        let mut members =
            occupied(&self.people).filter(|(_, person)| party.is_some() && person.party == party);
        let next = members.next().map(|(seat, _)| seat);
        self.followers.retain_mut(|(seat, follower)| {
            if *seat != from {
                return true;
            }
            follower.disconnect();
            let Some(next) = next else {
                events.push_back(RoomEvent::Exited(follower.player, Exit::Left));
                return false;
            };
            *seat = next;
            events.push_back(RoomEvent::NeedsLink(follower.player));
            true
        });
    }
}
