//! A server's place in a fleet.

use crate::room_id::RoomId;

/// A server's place in a fleet.
#[derive(Clone, Debug)]
pub struct Membership {
    pub name: String,
    /// The server's [number](crate::HeartbeatRow::number).
    pub number: u64,
}

impl Membership {
    /// Returns the id of this server's first room. Each server has its own range of ids.
    pub(crate) fn first_room_id(&self) -> RoomId {
        const ROOM_IDS_PER_SERVER: u64 = 1_000_000_000;
        RoomId(self.number * ROOM_IDS_PER_SERVER + 1)
    }
}
