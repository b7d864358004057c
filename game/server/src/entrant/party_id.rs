//! The id by which the matchmaker and the rooms know a party.

/// Identifies a party. An id is never reused, although a party's code may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartyId(pub u64);
