//! The number by which people know a room.

/// A room's number, as logs and admin commands show it. A later room has a higher number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomId(pub u64);
