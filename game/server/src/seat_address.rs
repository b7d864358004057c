//! The address by which an input goes from its connection straight to its seat.

use gloam_protocol::Mode;
use gloam_rules::Seat;

slotmap::new_key_type! {
    /// The index of a running room. The key of a room that has closed never names a later one.
    pub(crate) struct RoomKey;
}

/// Where a connection's inputs go.
///
/// A connection keeps its address after its player has left the room. That is harmless, because a
/// seat takes inputs only from the connection that it is linked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeatAddress {
    pub mode: Mode,
    pub room: RoomKey,
    /// `None` for a follower, who has no seat of their own.
    pub seat: Option<Seat>,
}
