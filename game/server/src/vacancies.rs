//! What the rooms can take from one mode's queue.

use std::cmp::Reverse;

use crate::entrant::PartyId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Vacancies {
    /// Oldest first.
    pub running: Vec<(RoomId, Vec<Side>)>,
    /// `None` if no more may open.
    pub new_room: Option<Vec<Side>>,
}

/// A team, or all of a room that has none. A party is never split between two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub free_seats: usize,
    pub parties: Vec<PartyId>,
}

impl Side {
    pub fn empty(free_seats: usize) -> Self {
        Self { free_seats, parties: Vec::new() }
    }

    pub fn holds(&self, party: Option<PartyId>) -> bool {
        party.is_some_and(|party| self.parties.contains(&party))
    }

    /// Takes seats on the party's own side, or else on the emptiest, and says which.
    pub fn reserve(sides: &mut [Self], party: Option<PartyId>, seats: usize) -> Option<usize> {
        let preference =
            |(_, side): &(usize, &mut Self)| Reverse((side.holds(party), side.free_seats));
        let (index, side) = sides.iter_mut().enumerate().min_by_key(preference)?;
        side.free_seats = side.free_seats.checked_sub(seats)?;
        Some(index)
    }
}
