//! The free seats that the rooms offer to one mode's queue.

mod side;

pub(crate) use self::side::Side;
use crate::room_id::RoomId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Vacancies {
    /// The running rooms that have free seats, oldest first.
    pub running: Vec<(RoomId, Vec<Side>)>,
    /// The sides that a new room would have, or `None` if no room may open.
    pub new_room: Option<Vec<Side>>,
}
