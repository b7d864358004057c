//! What waits to be sent to clients.

use std::collections::VecDeque;

use gloam_netcode::transport::{Outgoing, PeerId};
use gloam_protocol::{Message, Reply};

/// The transport empties it after every call, and bounds what it holds for each peer.
#[derive(Default)]
pub(crate) struct Outbox(VecDeque<(PeerId, Outgoing)>);

impl Outbox {
    pub fn push(&mut self, peer: PeerId, outgoing: Outgoing) {
        self.0.push_back((peer, outgoing));
    }

    pub fn reply(&mut self, peer: PeerId, reply: &Reply) {
        self.push(peer, Outgoing::Message(reply.encode()));
    }

    /// The last word on a request.
    pub fn answer(&mut self, peer: PeerId, result: Result<(), String>) {
        self.reply(peer, &result.map_or_else(|reason| Reply::Refused { reason }, |()| Reply::Done));
    }

    pub fn pop(&mut self) -> Option<(PeerId, Outgoing)> {
        self.0.pop_front()
    }
}
