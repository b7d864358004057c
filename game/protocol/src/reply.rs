//! The reliable messages that a server sends.

use std::sync::Arc;
use std::time::Duration;

use gloam_rules::Tuning;
use gloam_rules::taming::{CaveId, CharacterSummary, Name, Outfit, Profile, RunReport};
use serde::{Deserialize, Serialize};

use crate::modes::{Mode, ModeReply, ModeSetup};
use crate::{
    ChatLine, Desk, Invitation, Message, Online, PartyStatus, PlayerId, Records, SentContent,
    SiblingAddress, Ticket, TravelReply,
};

/// The reason that a server gives its players when it stops.
pub const STOPPING: &str = "The server is shutting down.";

/// The reason that guests are given when a player ends the game that they were hosting.
pub const HOST_ENDED: &str = "The host ended the game, and you lost nothing. A run in progress is \
    void, and your character is kept for the next time that they host.";

/// The longest that a host may keep a seat for a player whose link has dropped.
pub const MAX_GRACE: Duration = Duration::from_secs(3600);

/// A message from the server. Some replies answer a request, and the rest report events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The server wants a password before it sends the welcome.
    PasswordNeeded {
        /// The client has just sent a wrong password.
        wrong: bool,
    },
    /// The player has been let in. The welcome carries the server's tuning and content, so that a
    /// host's changes reach every client.
    Welcome {
        tuning: Arc<Tuning>,
        content: SentContent,
        /// The modes that the server offers.
        modes: Vec<Mode>,
        /// How long the server keeps a seat for a player whose link has dropped.
        grace: Duration,
    },
    /// The oldest unanswered request has succeeded.
    Done,
    /// The oldest unanswered request has failed, for a reason that is shown to the player.
    Refused { reason: String },
    /// The player's characters, from which they are to choose.
    Characters(Vec<CharacterSummary>),
    /// The player is in camp. Everything in this reply has been saved.
    Camp(Box<Camp>),
    /// The player is waiting for a room.
    Queued(QueueStatus),
    /// The character is still in a round or a match. A [`Reply::RoomBegins`] for it comes next.
    Resuming(Box<Camp>),
    /// The player is in a room. Snapshots follow, for the ticks after `start_tick`.
    RoomBegins {
        start_tick: u32,
        setup: ModeSetup,
        roster: Roster,
        /// The player only watches, and the seat in `setup` is a friend's.
        is_following: bool,
    },
    /// The room's roster has changed.
    Roster(Roster),
    /// A message from the room's mode.
    InRoom(ModeReply),
    /// The run is over or void, and its result is being saved.
    RunOver,
    /// Text from the host or the server, which is to be shown as plain text.
    Announcement(String),
    /// The player's party has changed. `None` means that they are in no party.
    Party(Option<PartyStatus>),
    /// Another player invites this player to a party.
    Invited(Invitation),
    /// Who is online. It is sent to players in camp, at most once a second.
    Online(Online),
    /// Someone has said something that this player can hear.
    Chat(ChatLine),
    /// The answer to [`Request::Records`](crate::Request::Records).
    Records(Box<Records>),
    /// What a moderator's screen shows. `None` means that the player is no longer a moderator.
    Desk(Option<Desk>),
    /// Redirects the player to another server of the fleet. This server ignores their further
    /// requests. The reply may come in place of the welcome.
    SentOn(Ticket),
    /// The other servers of the fleet, best first, for the client to try if this server goes away.
    /// They are sent at login, and again with each room.
    Siblings(Vec<SiblingAddress>),
    /// The host is recording, so the client is to send [`Request::Stamps`](crate::Request::Stamps)
    /// from now on.
    WantStamps,
    /// An encoded batch of the server's [`Stamps`](gloam_netcode::Stamps).
    Stamps(Vec<u8>),
    /// The server runs inside a player's game, so it will not come back once it has stopped. This
    /// reply comes before any other.
    HostedByPlayer,
    /// A message about a solo character that the player has brought, or may bring.
    Travel(TravelReply),
}

impl Reply {
    /// Returns the reply that ends a request with this result.
    pub fn answer(result: Result<(), String>) -> Self {
        match result {
            Ok(()) => Self::Done,
            Err(reason) => Self::Refused { reason },
        }
    }
}

/// A character, as it is saved between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camp {
    pub player: PlayerId,
    pub name: Name,
    /// Counts the saves of the profile. A [`Request::Camp`](crate::Request::Camp) must name it.
    pub revision: u32,
    pub profile: Profile,
    /// The report of the last run, until the player dismisses it.
    pub unseen_report: Option<RunReport>,
}

/// What a player who is waiting for a room is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueStatus {
    pub mode: Mode,
    /// The names of the players at the front of the queue.
    pub waiting: Vec<String>,
    /// The player has no place in the queue yet, because some of their party are not ready.
    pub awaits_party: bool,
    /// How many players a room holds.
    pub capacity: u8,
    /// The time until the room opens, or `None` while there are too few players or no free room.
    pub starts_in_s: Option<u32>,
    /// The character of the cave that the player will enter. It is `None` in a mode without caves,
    /// and while the player has no place in the next room.
    pub cave: Option<CaveId>,
}

/// Who is in a room, indexed by seat. The list may end at the last seat that is taken.
pub type Roster = Vec<Option<RosterEntry>>;

/// The person or the bot in one seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub name: String,
    pub is_bot: bool,
    /// A rival is a bot that hunts a full satchel, and waits near portals for any catch.
    pub is_rival: bool,
    /// What a person wears. A bot's outfit is empty.
    pub outfit: Outfit,
}

impl RosterEntry {
    /// An entry with an empty outfit, which is not a rival's.
    pub fn new(name: &str, is_bot: bool) -> Self {
        Self { name: name.to_owned(), is_bot, is_rival: false, outfit: Outfit::default() }
    }
}

impl Message for Reply {}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::MAX_REPLY_BYTES;
    use gloam_rules::taming::Content;

    use super::*;
    use crate::PackedContent;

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
}
