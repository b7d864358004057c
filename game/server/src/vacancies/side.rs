//! One side of a room, and how a group reserves seats on it.

use std::cmp::Reverse;

use crate::entrant::PartyId;

/// A team, or the whole of a room that has no teams. A party is never split between two sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub free_seats: usize,
    pub parties: Vec<PartyId>,
}

impl Side {
    pub fn empty(free_seats: usize) -> Self {
        Self { free_seats, parties: Vec::new() }
    }

    /// Whether members of the party are on this side already.
    pub fn holds(&self, party: Option<PartyId>) -> bool {
        party.is_some_and(|party| self.parties.contains(&party))
    }

    /// Reserves seats on the party's own side, or else on the emptiest side. Returns the index of
    /// that side, or `None` if it has too few seats.
    pub fn reserve(sides: &mut [Self], party: Option<PartyId>, seats: usize) -> Option<usize> {
        let preference =
            |(_, side): &(usize, &mut Self)| Reverse((side.holds(party), side.free_seats));
        let (index, side) = sides.iter_mut().enumerate().min_by_key(preference)?;
        side.free_seats = side.free_seats.checked_sub(seats)?;
        Some(index)
    }
}
