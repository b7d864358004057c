//! What the server knows of a player's commands at one tick.

use crate::game::PackedInput;
use crate::tick::Tick;

/// How far a player's commands have come, as [`Authority`](crate::Authority) reports it. The
/// netcode itself does not use it. A host stores it, to show later what the link did to the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputProgress {
    /// The newest tick in any packet from the client, or `None` before its first packet.
    pub newest_client_tick: Option<Tick>,
    /// How many of its ticks up to that one the client has spent waiting for the link.
    pub client_forfeited_ticks: i32,
    /// How many commands wait for their ticks. Below zero, ticks wait for their commands.
    pub buffer_depth_ticks: i32,
    /// How many ticks have run before the player's command had arrived. The count wraps.
    pub late_inputs: u32,
    /// The input of the newest command in the last packet, and the view lag that the client claims
    /// for it, in quarter ticks. It is `None` if that packet had no commands.
    pub newest_command: Option<(PackedInput, u8)>,
}
