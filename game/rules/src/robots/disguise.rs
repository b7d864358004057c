//! Whom a disguised Shade appears to be, and the entity ids that keep snapshots from revealing it.

use super::Kit;
use crate::geometry::Vec2;
use crate::input::{MAX_SEATS, Seat};
use crate::thing::ThingId;

/// The name and kit that a raider is shown with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ApparentIdentity {
    pub seat: Seat,
    pub kit: Kit,
}

/// A disguise is kept for as long as the stance lasts, since a name that changed would reveal the
/// Shade.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disguise {
    pub identity: ApparentIdentity,
    /// The identity that is shown instead to the player whom the Shade impersonates.
    pub spare: ApparentIdentity,
}

impl Disguise {
    pub fn shown_to(self, viewer: Seat) -> ApparentIdentity {
        if self.identity.seat == viewer { self.spare } else { self.identity }
    }
}

/// The entity ids under which one viewer is shown the raiders in sight. Ids are handed out in turn,
/// so they depend only on what the viewer has seen, and do not reveal anyone's seat.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aliases {
    by_seat: [Option<ThingId>; MAX_SEATS],
    next: u32,
}

impl Aliases {
    pub fn of(&self, seat: Seat) -> Option<ThingId> {
        self.by_seat[seat.index()]
    }

    /// Takes back the aliases of the raiders who are out of sight, and gives the newcomers theirs.
    /// `positions_in_sight` is indexed by seat.
    pub fn update(&mut self, positions_in_sight: &[Option<Vec2>; MAX_SEATS]) {
        for (alias, position) in self.by_seat.iter_mut().zip(positions_in_sight) {
            if position.is_none() {
                *alias = None;
            }
        }
        while let Some(seat_index) = self.first_newcomer(positions_in_sight) {
            self.by_seat[seat_index] = Some(self.next_free_alias());
        }
    }

    /// Newcomers are taken in order of position, because the order of their seats would tell who
    /// is behind a disguise.
    fn first_newcomer(&self, positions_in_sight: &[Option<Vec2>; MAX_SEATS]) -> Option<usize> {
        let is_newcomer =
            |&index: &usize| positions_in_sight[index].is_some() && self.by_seat[index].is_none();
        let sort_key = |&index: &usize| positions_in_sight[index].map(|Vec2 { x, y }| (x, y));
        (0..MAX_SEATS).filter(is_newcomer).min_by_key(sort_key)
    }

    /// The viewer has no alias, so one is always free.
    fn next_free_alias(&mut self) -> ThingId {
        loop {
            let alias = ThingId(self.next);
            self.next = (self.next + 1) % MAX_SEATS as u32;
            if !self.by_seat.contains(&Some(alias)) {
                return alias;
            }
        }
    }
}
