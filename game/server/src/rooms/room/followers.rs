//! Those who watch a room through the eyes of a friend.

use std::collections::VecDeque;

use gloam_netcode::transport::Identity;
use gloam_rules::Seat;

use super::Room;
use crate::entrant::{Exit, PartyId};
use crate::rooms::RoomEvent;
use crate::rooms::game_mode::GameMode;
use crate::rooms::participant::{Participant, seated};

impl<G: GameMode> Room<G> {
    pub fn followed_by(&self, player: Identity) -> Option<Identity> {
        let (seat, _) = self.followers.iter().find(|(_, follower)| follower.player == player)?;
        Some(self.people[seat.index()].as_ref()?.player)
    }

    /// People and followers alike, each with the seat that they see from.
    pub(super) fn everyone<'a>(
        people: &'a mut [Option<Participant<G::Input>>],
        followers: &'a mut [(Seat, Participant<G::Input>)],
    ) -> impl Iterator<Item = (Seat, &'a mut Participant<G::Input>)> {
        seated(people).chain(followers.iter_mut().map(|(seat, follower)| (*seat, follower)))
    }

    /// All who see from one of these seats, and whose link is up.
    pub(super) fn viewers(&self, is_wanted: impl Fn(Seat) -> bool) -> Vec<Identity> {
        let people =
            (0..).map(Seat).zip(&self.people).filter_map(|(seat, it)| Some((seat, it.as_ref()?)));
        let everyone =
            people.chain(self.followers.iter().map(|(seat, follower)| (*seat, follower)));
        everyone.filter(|&(seat, _)| is_wanted(seat)).filter_map(|(_, it)| it.linked()).collect()
    }

    /// Whatever commands a follower sends are dropped.
    pub(super) fn tick_followers(&mut self) {
        let links = self.followers.iter_mut().filter_map(|(_, follower)| follower.link.as_mut());
        links.for_each(|link| link.authority.advance().for_each(drop));
    }

    /// The followers of a seat that has emptied go on with another of its party, or else to camp.
    pub(super) fn hand_on_followers(
        &mut self,
        from: Seat,
        party: Option<PartyId>,
        events: &mut VecDeque<RoomEvent>,
    ) {
        let next = seated(&mut self.people).find(|(_, it)| party.is_some() && it.party == party);
        let next = next.map(|(seat, _)| seat);
        self.followers.retain_mut(|(seat, follower)| {
            if *seat != from {
                return true;
            }
            follower.disconnect();
            events.push_back(match next {
                Some(_) => RoomEvent::NeedsLink(follower.player),
                None => RoomEvent::Exited(follower.player, Exit::Left),
            });
            next.map(|next| *seat = next).is_some()
        });
    }
}
