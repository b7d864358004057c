//! The reliable messages that a client sends, after its hello.

use gloam_rules::taming::CampAction;
use serde::{Deserialize, Serialize};

use crate::modes::{Mode, ModeRequest};
use crate::{
    ChatChannel, Message, ModeratorRequest, PartyRequest, PlayerId, TravellerPart, Utterance,
};

/// A message from a client.
///
/// The server answers each request with [`Reply::Done`](crate::Reply::Done) or
/// [`Reply::Refused`](crate::Reply::Refused), after any other replies that the request caused. Only
/// `WantStamps` and `Stamps` get no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Gives the server's password. It is the only request that is allowed before the welcome.
    Password(String),
    /// Enters camp as this character, which is created if it is new.
    PlayAs { name: String },
    /// Goes back to the choice of characters.
    LeaveCharacter,
    /// Changes the profile, but only if it is still at `revision`. A repeated request therefore
    /// does nothing.
    Camp { revision: u32, action: CampAction },
    /// Says that the player has seen the last run's report.
    DismissResults,
    /// Joins the queue for a mode. For a member of a party, it means that the player is ready.
    Queue(Mode),
    /// Leaves the queue.
    LeaveQueue,
    /// A request to the room's mode.
    InRoom(ModeRequest),
    /// Leaves a round or a match, or stops following a friend.
    LeaveRun,
    /// Creates, joins, changes or leaves a party.
    Party(PartyRequest),
    /// Starts to watch the run of a member of the party.
    Follow(PlayerId),
    /// Says something in chat.
    Say(ChatChannel, Utterance),
    /// Shows a player's last lines of chat to the moderators, and writes them to the host's log.
    Report(PlayerId),
    /// A request that only a moderator may make.
    Moderate(ModeratorRequest),
    /// Asks for the character's record and the leaderboards.
    Records,
    /// Pauses or resumes the round. Only a solo server obeys it.
    Pause(bool),
    /// Says whether the player is recording, and so needs [`Reply::Stamps`](crate::Reply::Stamps).
    WantStamps(bool),
    /// An encoded batch of the client's [`Stamps`](gloam_netcode::Stamps).
    Stamps(Vec<u8>),
    /// Sets the time to choose in a fight, in ticks, from the next round on. Only a solo server obeys it.
    TurnTicks(u32),
    /// Enters camp as this solo character, which is created if it is new. The client does not send
    /// this request, but carries it out with `Bring`.
    PlayAsTraveller { name: String },
    /// Gives a friend's game the next part of a [`Traveller`](crate::Traveller).
    Bring(TravellerPart),
}

impl Request {
    /// Wraps a request of any mode.
    pub fn in_room(request: impl Into<ModeRequest>) -> Self {
        Self::InRoom(request.into())
    }
}

impl Message for Request {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Unreadable;

    #[test]
    fn a_truncated_request_is_refused() {
        let bytes = Request::PlayAs { name: "Ísafold".into() }.encode();
        for length in 0..bytes.len() {
            assert_eq!(Request::decode(&bytes[..length]), Err(Unreadable));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn random_bytes_are_refused_or_are_a_request(
            variant in 0..16u8,
            rest in prop::collection::vec(any::<u8>(), 0..12),
        ) {
            if let Ok(request) = Request::decode(&[&[variant], &rest[..]].concat()) {
                prop_assert_eq!(Request::decode(&request.encode()), Ok(request));
            }
        }
    }
}
