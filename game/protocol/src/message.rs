//! What travels on the stream, after the hello.

use std::sync::Arc;
use std::time::Duration;

use gloam_rules::Tuning;
use gloam_rules::taming::{CampAction, CharacterSummary, Name, Profile, RunReport};
use serde::{Deserialize, Serialize};

use crate::modes::{Mode, ModeReply, ModeRequest, ModeSetup};
use crate::{
    ChatChannel, ChatLine, Desk, Invitation, Message, ModeratorRequest, Online, PartyRequest,
    PartyStatus, PlayerId, Records, SentContent, SiblingAddress, Ticket, Utterance,
};

/// What a server that stops tells its players.
pub const STOPPING: &str = "The server is shutting down.";

/// What the guests of a game that a player hosts read when it ends.
pub const HOST_ENDED: &str = "The host ended the game, and you lost nothing. A run in progress is \
    void, and your character is kept for the next time that they host.";

/// The longest that a host may keep a seat for a player whose link drops.
pub const MAX_GRACE: Duration = Duration::from_secs(3600);

/// Each but the last two is answered by [`Reply::Done`] or [`Reply::Refused`], after all that it caused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The only request before the welcome.
    Password(String),
    /// Enters camp as this character, which is created if it is new.
    PlayAs {
        name: String,
    },
    LeaveCharacter,
    /// Applies only to the profile at `revision`, so a repeat does nothing.
    Camp {
        revision: u32,
        action: CampAction,
    },
    /// The player has seen the last run's report.
    DismissResults,
    /// In a party, this means that the player is ready.
    Queue(Mode),
    LeaveQueue,
    InRoom(ModeRequest),
    /// Leaves a round or a match, or stops following.
    LeaveRun,
    Party(PartyRequest),
    /// Watches the run of a member of the party.
    Follow(PlayerId),
    Say(ChatChannel, Utterance),
    /// Puts a player's last lines before the moderators, and in the host's log.
    Report(PlayerId),
    Moderate(ModeratorRequest),
    Records,
    /// Stops the round or lets it go on. Only a solo server heeds it.
    Pause(bool),
    /// Whether the player records, and so needs [`Reply::Stamps`].
    WantStamps(bool),
    /// An encoded batch of the client's [`Stamps`](gloam_netcode::Stamps).
    Stamps(Vec<u8>),
}

impl Request {
    pub fn in_room(request: impl Into<ModeRequest>) -> Self {
        Self::InRoom(request.into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// Comes in place of the welcome.
    PasswordNeeded {
        wrong: bool,
    },
    /// The server's numbers and content, so that a host's changes reach every client.
    Welcome {
        tuning: Arc<Tuning>,
        content: SentContent,
        modes: Vec<Mode>,
        /// How long a seat is kept for a player whose link drops.
        grace: Duration,
    },
    Done,
    Refused {
        reason: String,
    },
    /// The player is choosing among these.
    Characters(Vec<CharacterSummary>),
    /// The player is in camp. All of this is saved.
    Camp(Box<Camp>),
    Queued(QueueStatus),
    /// This character is still in a round or a match, which is announced again next.
    Resuming(Box<Camp>),
    /// Snapshots of ticks after `start_tick` follow.
    RoomBegins {
        start_tick: u32,
        setup: ModeSetup,
        roster: Roster,
        /// The seat in `setup` is a friend's, and the player only watches.
        is_following: bool,
    },
    /// Someone has joined or left the room.
    Roster(Roster),
    InRoom(ModeReply),
    /// The run is over or void, and its result is being saved.
    RunOver,
    /// From the host or the server, to be shown as plain text.
    Announcement(String),
    Party(Option<PartyStatus>),
    Invited(Invitation),
    /// Comes in camp, at most once a second.
    Online(Online),
    Chat(ChatLine),
    Records(Box<Records>),
    /// `None` for one who is no longer a moderator.
    Desk(Option<Desk>),
    /// The player is to go to a sibling of this server, which heeds them no more. It may come in
    /// place of the welcome.
    SentOn(Ticket),
    /// The servers of the fleet to try, best first, if this one goes away. It comes on
    /// joining, and again with each room.
    Siblings(Vec<SiblingAddress>),
    /// The host records, and so needs [`Request::Stamps`] from now on.
    WantStamps,
    /// An encoded batch of the server's [`Stamps`](gloam_netcode::Stamps).
    Stamps(Vec<u8>),
    /// The server runs inside a player's game, so it does not come back once it has stopped. This
    /// comes before any other reply.
    HostedByPlayer,
}

impl Reply {
    /// The last word on a request.
    pub fn answer(result: Result<(), String>) -> Self {
        result.map_or_else(|reason| Self::Refused { reason }, |()| Self::Done)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camp {
    pub player: PlayerId,
    pub name: Name,
    pub revision: u32,
    pub profile: Profile,
    pub unseen_report: Option<RunReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueStatus {
    pub mode: Mode,
    /// The names of those who are first in line.
    pub waiting: Vec<String>,
    /// The player has no place in line until all of their party are ready.
    pub awaits_party: bool,
    pub capacity: u8,
    /// `None` while there are too few players, or no free room.
    pub starts_in_s: Option<u32>,
}

/// Who is in a room, by seat. It may stop at the last seat that is taken.
pub type Roster = Vec<Option<RosterEntry>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub name: String,
    pub is_bot: bool,
}

impl Message for Request {}
impl Message for Reply {}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::MAX_REPLY_BYTES;
    use gloam_rules::taming::Content;
    use proptest::prelude::*;

    use super::*;
    use crate::PackedContent;
    use crate::Unreadable;

    #[test]
    fn the_welcome_survives_the_wire_with_room_to_spare() {
        let welcome = Reply::Welcome {
            tuning: Arc::default(),
            content: SentContent::Packed(PackedContent::pack(&Content::built_in()).bytes().clone()),
            modes: Mode::ALL.into(),
            grace: Duration::from_secs(120),
        };
        let bytes = welcome.encode();
        assert!(bytes.len() < MAX_REPLY_BYTES / 10);
        assert_eq!(Reply::decode(&bytes), Ok(welcome));
    }

    #[test]
    fn no_part_of_a_request_passes_for_one() {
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
