//! Players who are handed over to a sibling together.

use std::time::Duration;

use super::Sibling;
use crate::fleet_protocol::Heartbeat;

/// Players who are to be sent to one sibling together.
pub(crate) struct HandOverGroup {
    pub now: Duration,
    pub count: usize,
    /// Whether all the players are on this machine, and so can reach a sibling on its loopback
    /// address.
    pub are_on_loopback: bool,
    /// The siblings that any of the players has lately failed to get into.
    pub avoided: Vec<Destination>,
}

impl HandOverGroup {
    /// Forgets the failed hand-overs. This is for players who can go only to one particular
    /// sibling, which is then worth another try.
    pub fn avoiding_none(self) -> Self {
        Self { avoided: Vec::new(), ..self }
    }

    pub(super) fn can_reach(&self, sibling: &Sibling, heartbeat: &Heartbeat) -> bool {
        let is_routable = self.are_on_loopback || !heartbeat.is_on_loopback;
        is_routable && !self.avoided.contains(&Destination(sibling.row.number))
    }
}

/// A sibling's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Destination(pub u64);
