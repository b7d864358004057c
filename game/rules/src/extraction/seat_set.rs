//! A set of the seats of one round.

use crate::input::{MAX_SEATS, Seat};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SeatSet(u16);

const _: () = assert!(MAX_SEATS <= u16::BITS as usize);

impl SeatSet {
    pub const ALL: Self = Self(u16::MAX);

    pub fn contains(self, seat: Seat) -> bool {
        self.0 & (1 << seat.0) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | (1 << seat.0)))
    }
}
