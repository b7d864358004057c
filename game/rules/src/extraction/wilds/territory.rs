//! What a guardian has that other monsters lack: a post, and players for whom it is not there.

use crate::extraction::seat_set::SeatSet;
use crate::geometry::Vec2;

pub(in crate::extraction) struct Territory {
    pub post: Vec2,
    /// The guardian chases only those within this distance of its post, so it never strays farther.
    pub roam_px: u16,
    /// Other players neither meet the guardian nor see it, unless it is in a fight.
    pub stands_for: SeatSet,
    /// The players whom a restless guardian chases.
    pub hunted: SeatSet,
}
