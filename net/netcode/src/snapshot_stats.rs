//! What a client measures of its own netcode when a snapshot arrives.

use std::time::Duration;

use crate::pending_steps::Mismatch;
use crate::snapshot::BitCounts;

/// A snapshot that shifts the player's own body by more than this counts as a visible jump.
pub const JUMP_PX: f32 = 4.0;

/// Measurements taken as one snapshot arrived. The counts cover the time since the previous
/// snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SnapshotStats {
    /// The time since the previous snapshot arrived.
    pub gap: Duration,
    /// The server's ticks since the previous snapshot. It is 1 unless snapshots were lost or
    /// skipped.
    pub ticks: u32,
    /// The size of the datagram.
    pub bytes: u32,
    /// What the datagram's bits were spent on.
    pub bits: BitCounts,
    /// The transport's smoothed round trip.
    pub round_trip: Duration,
    /// How long this snapshot will wait before it is drawn.
    pub view_delay: Duration,
    /// How many commands were waiting on the server. A negative depth counts the ticks that were
    /// waiting for their commands.
    pub buffer_depth_ticks: i32,
    /// How many ticks the server began before it had this player's command.
    pub late_inputs: u32,
    /// How the prediction differed from the server's state, or `None` if it was right.
    pub mismatch: Option<Mismatch>,
    /// How far the snapshot shifted the player's own body before easing, if more than [`JUMP_PX`].
    pub jump_px: Option<f32>,
    /// The farthest that the snapshot shifted any other entity from its dead-reckoned position.
    pub others_shift_px: f32,
}
