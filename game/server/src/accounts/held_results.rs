//! The results of travellers' trips, which are kept until their players are known to have them.

use std::collections::VecDeque;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::TravelReply;

/// Beyond this many players, the oldest result is dropped, which makes its trip void.
const MAX_HELD_RESULTS: usize = 256;

/// Holds at most one [`TravelReply::Ended`] for each player.
#[derive(Default)]
pub(super) struct HeldResults(VecDeque<(Identity, TravelReply)>);

impl HeldResults {
    pub fn hold(&mut self, player: Identity, ended: TravelReply) {
        self.forget(player);
        push_bounded(&mut self.0, MAX_HELD_RESULTS, (player, ended));
    }

    pub fn of(&self, player: Identity) -> Option<TravelReply> {
        self.0.iter().find(|(owner, _)| *owner == player).map(|(_, ended)| ended.clone())
    }

    pub fn forget(&mut self, player: Identity) {
        self.0.retain(|(owner, _)| *owner != player);
    }
}
