//! The messages for a *traveller*, which is a solo character that its player has brought into a
//! friend's game. Its *home* is the store on the player's own computer.
//!
//! The host saves nothing of a traveller. It gets a copy for each *trip*, which is one queue and the
//! run or match that follows, and it sends back only the trip's result.

use gloam_netcode::transport::MAX_REQUEST_BYTES;
use gloam_rules::taming::{Name, Profile, RunOutcome};
use serde::{Deserialize, Serialize};

use crate::{Message, Mode, Record};

/// The limit on an encoded [`Traveller`], which is over twice the largest that solo play can make.
pub const MAX_TRAVELLER_BYTES: usize = 64 * 1024;
/// This leaves room in a request for the rest of a [`TravellerPart`].
const PART_BYTES: usize = MAX_REQUEST_BYTES - 24;

/// The operation id of the save that began a trip. It is random, so only the host who was given the
/// trip can end it. Any later save replaces it, so a trip ends at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TripId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trip {
    pub id: TripId,
    pub mode: Mode,
}

/// The copy of a character that a host is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traveller {
    pub name: Name,
    pub profile: Profile,
    /// With a trip, the player joins its mode's queue. Without one, they enter camp.
    pub trip: Option<Trip>,
}

impl Message for Traveller {}

impl Traveller {
    /// Cuts this copy into parts. Returns `None` if it is too large.
    pub fn parts(&self) -> Option<Vec<TravellerPart>> {
        let encoded = self.encode();
        if encoded.len() > MAX_TRAVELLER_BYTES {
            return None;
        }
        let count = encoded.len().div_ceil(PART_BYTES);
        let parts = encoded.chunks(PART_BYTES).zip(1..).map(|(bytes, number)| TravellerPart {
            bytes: bytes.to_vec(),
            is_last: number == count,
        });
        Some(parts.collect())
    }
}

/// A piece of an encoded [`Traveller`], which is too large for one request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TravellerPart {
    pub bytes: Vec<u8>,
    pub is_last: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TravelReply {
    /// This game accepts travellers. The reply comes right after a connection's first welcome.
    Offered,
    /// Takes the place of [`Reply::Camp`](crate::Reply::Camp).
    InCamp,
    /// Takes the place of [`Reply::Resuming`](crate::Reply::Resuming). A player who only follows a
    /// friend has no trip.
    Resuming(Option<TripId>),
    /// A trip has ended. The host repeats this to each new connection, until the player brings a
    /// traveller again.
    Ended(TripId, TripResult),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TripResult {
    /// The player left the queue or a match, or the run does not count.
    Void,
    Run(Box<RunOutcome>),
    Match(Record),
}
