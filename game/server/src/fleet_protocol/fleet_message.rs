//! The messages that servers send each other inside their heartbeats.

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    ChatLine, Invitation, Mode, ModeratorOrder, PlayerId, PlayerReport, Presence,
};
use gloam_rules::taming::Name;
use serde::{Deserialize, Serialize};

use crate::character_id::CharacterId;

/// A message to all of a server's siblings, each of which reads it once. A message about a player
/// is acted on by the server that the player is on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FleetMessage {
    CampLine(ChatLine),
    Announcement(String),
    /// An announcement for one player.
    Tell(Identity, String),
    Invite(PlayerId, Invitation),
    /// Players are on their way to this server's queue.
    Expect {
        server: u64,
        mode: Mode,
    },
    Moderation(ModerationMessage),
    /// The player is to be disconnected, and told this reason.
    Expel(Identity, String),
    /// The character has a new name, which the store has already saved.
    Renamed(Identity, CharacterId, Name),
    /// The character was changed in the store, so its player is disconnected with this reason.
    Withdraw(Identity, CharacterId, String),
}

/// What the servers of a fleet tell each other about reports and moderators' orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ModerationMessage {
    /// A player has reported someone. The server that has the accused's last lines makes the report.
    Complaint { by: Identity, by_name: String, of: PlayerId },
    /// A finished report about this player, for every moderator's desk.
    Report(Identity, PlayerReport),
    /// A moderator searches for players by name.
    Find { by: Identity, text: String },
    /// One server's answer to a search.
    Found { by: Identity, players: Vec<Presence> },
    /// An order about a player who is not on the moderator's server.
    Order(SignedOrder),
    /// An order that has been accepted. Every server applies it, since the target may go anywhere.
    Sanction { target: Identity, order: ModeratorOrder },
}

/// A moderator's order, with who gave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SignedOrder {
    /// The id under which the store records the order once, however many servers carry it out.
    pub operation: u64,
    pub by: Identity,
    pub by_name: String,
    pub order: ModeratorOrder,
}
