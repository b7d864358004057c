//! The link between a participant and their connection, which holds the server's netcode for them.

use gloam_netcode::transport::{PathState, PeerId};
use gloam_netcode::{Authority, Malformed, PlayerInput, Tick, prefetch};
use gloam_rules::TICK_HZ;

/// An input as it came from the transport.
pub(crate) struct InputDatagram<'a> {
    pub peer: PeerId,
    pub path: PathState,
    pub bytes: &'a [u8],
    /// When the input arrived, in ticks since the last tick was due.
    pub ticks_since_tick: f32,
}

/// A participant's connection, and the server's netcode for it.
pub(crate) struct Link<I> {
    pub peer: PeerId,
    pub authority: Authority<I>,
}

impl<I: PlayerInput> Link<I> {
    /// Creates the link of a player whose first tick follows `start`.
    pub fn new(peer: PeerId, path: PathState, start: Tick) -> Self {
        Self { peer, authority: Authority::new(start, path, TICK_HZ) }
    }

    pub fn receive(&mut self, input: &InputDatagram) -> Result<(), Malformed> {
        prefetch(self);
        self.authority.set_path(input.path);
        self.authority.receive(input.bytes, input.ticks_since_tick)
    }
}
