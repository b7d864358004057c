//! Things: the entities that a player can see, in either mode.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;
use crate::input::{MAX_SEATS, Seat};

/// Identifies one thing for a whole round or match. Ids below [`MAX_SEATS`] belong to players. In
/// Extraction that id is the seat's number, and in Robot Destruction it is an alias that lasts
/// while the player is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId(pub u32);

impl From<Seat> for ThingId {
    fn from(seat: Seat) -> Self {
        Self(seat.0.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThingOf<Kind> {
    pub id: ThingId,
    pub position: Vec2,
    /// The displacement of the last tick.
    pub velocity: Vec2,
    pub kind: Kind,
}

/// Hands out the ids of things other than players.
#[derive(Default)]
pub(crate) struct ThingIds {
    given: u32,
}

impl ThingIds {
    pub(crate) fn fresh(&mut self) -> ThingId {
        let id = ThingId(MAX_SEATS as u32 + self.given);
        self.given += 1;
        id
    }
}
