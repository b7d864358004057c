//! The server's actions, queued until the transport takes them.

use std::collections::VecDeque;

use bytes::BytesMut;
use gloam_netcode::transport::{PeerId, ServerAction};
use gloam_protocol::{Message, Reply};

/// Datagrams are cut from blocks of this size, so a few dozen share one allocation. A datagram that
/// waits on a congested connection keeps its whole block alive, so the blocks are small.
const BLOCK_BYTES: usize = 2048;

/// The transport empties the outbox after every update, and bounds what it holds for each peer.
#[derive(Default)]
pub(super) struct Outbox {
    actions: VecDeque<(PeerId, ServerAction)>,
    /// The unused remainder of the newest block.
    block: BytesMut,
}

impl Outbox {
    pub fn push(&mut self, peer: PeerId, action: ServerAction) {
        self.actions.push_back((peer, action));
    }

    pub fn push_reply(&mut self, peer: PeerId, reply: &Reply) {
        self.push(peer, ServerAction::Message(reply.encode()));
    }

    pub fn push_datagram(&mut self, peer: PeerId, datagram: &[u8]) {
        if !self.block.try_reclaim(datagram.len()) {
            self.block = BytesMut::with_capacity(BLOCK_BYTES);
        }
        self.block.extend_from_slice(datagram);
        let datagram = self.block.split().freeze();
        self.push(peer, ServerAction::Datagram(datagram));
    }

    pub fn pop(&mut self) -> Option<(PeerId, ServerAction)> {
        self.actions.pop_front()
    }
}
