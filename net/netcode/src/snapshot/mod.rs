//! Views on their way from server to client, as deltas against one that the client has.

mod budget;
mod decoder;
mod delta;
mod encoder;
mod header;
mod motion;
#[cfg(test)]
mod tests;

pub(crate) use decoder::{Decoder, Snapshot};
pub(crate) use encoder::Encoder;

/// A baseline older than this is given up for a whole state. It covers a round trip of two seconds.
const MAX_BASELINE_AGE_TICKS: i32 = 64;

/// Where a snapshot's bits went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BitCounts {
    /// The tick, the baseline and the receipt for inputs.
    pub header: u32,
    /// The player's own exact motion.
    pub own_motion: u32,
    /// Stamina, danger, the zone and other loose numbers.
    pub values: u32,
    /// Things that turned, changed or left the view.
    pub changed_things: u32,
    /// Things that came into view.
    pub new_things: u32,
}
