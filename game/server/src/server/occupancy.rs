//! How full a server is.

use gloam_protocol::Mode;

/// How many players and rooms a server has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    pub players: usize,
    pub rooms: usize,
    /// The length of each mode's queue.
    pub queued: [usize; Mode::ALL.len()],
}
