//! What a client measures of its own netcode.

use std::time::Duration;

use crate::prediction::Mismatch;
use crate::snapshot::BitCounts;

/// Starvation is counted in frames at this rate, whatever the real display does.
pub const FRAMES_PER_S: u32 = 60;

/// Measurements taken as one snapshot arrived. Counts cover the time since the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub at: Duration,
    /// How long after the round's first snapshot.
    pub in_round: Duration,
    /// The wait for this snapshot.
    pub gap: Duration,
    /// Server ticks covered: one, unless snapshots were lost or thinned.
    pub ticks: u32,
    pub bytes: u32,
    pub bits: BitCounts,
    pub round_trip: Duration,
    /// How long this snapshot waits to be drawn.
    pub view_delay: Duration,
    /// Inputs waiting on the server. Below zero it has run out.
    pub buffer_depth_ticks: i32,
    pub late_inputs: u32,
    pub frames: u32,
    pub starved_frames: u32,
    pub mismatch: Option<Mismatch>,
}
