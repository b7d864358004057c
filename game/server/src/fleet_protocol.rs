//! What the servers of a fleet tell each other, through their database.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    ChatLine, Invitation, Message, Mode, ModeratorOrder, Online, PartyCode, PlayerId, PlayerReport,
    Presence, VERSION,
};
use gloam_rules::taming::Name;
use serde::{Deserialize, Serialize};

use crate::character_id::CharacterId;

/// Servers read each other's heartbeats only if they agree in this.
pub fn release() -> String {
    format!("{}, protocol {VERSION}", env!("CARGO_PKG_VERSION"))
}

/// A server's row. Only that server writes it, and every release can read all but its heartbeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeartbeatRow {
    /// Never used again, and higher for each server that starts.
    pub number: u64,
    /// Grows with each posting. A server whose beat stands still is taken for dead.
    pub beat: u64,
    pub release: String,
    /// `host:port#fingerprint`.
    pub address: String,
    /// `None` for one of another release.
    pub heartbeat: Option<Heartbeat>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    pub(crate) is_draining: bool,
    /// Whether only its own machine can reach its address.
    pub(crate) is_on_loopback: bool,
    pub(crate) free_places: u32,
    pub(crate) may_open_rooms: bool,
    pub(crate) content_hash: [u8; 32],
    /// For each mode that it offers.
    pub(crate) openings: Vec<ModeOpening>,
    pub(crate) online: Online,
    /// This and the next two are in order.
    pub(crate) parties: Vec<PartyCode>,
    /// Those of the parties with a member who has lately failed to get into a sibling.
    pub(crate) anchored_parties: Vec<PartyCode>,
    pub(crate) seated: Vec<PlayerId>,
    /// The last few seconds of them, each with its number.
    pub(crate) letters: Vec<(u64, FleetMessage)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ModeOpening {
    pub mode: Mode,
    /// In its queue, ready for a new room.
    pub seats_wanted: u32,
    /// The most that one side of a running room has.
    pub free_seats: u32,
}

/// Every sibling reads each once. One that concerns a player is for the server that has them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FleetMessage {
    CampLine(ChatLine),
    Announcement(String),
    Tell(Identity, String),
    Invite(PlayerId, Invitation),
    /// Players are on their way to this server's queue.
    Expect {
        server: u64,
        mode: Mode,
    },
    Moderation(ModerationMessage),
    Expel(Identity, String),
    Renamed(Identity, CharacterId, Name),
    /// The character was changed in the store, so its player must lose it.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub identity: Identity,
    /// `None` until they have chosen a character.
    pub name: Option<String>,
    pub address: IpAddr,
    /// `camp`, `queue` or a mode's key.
    pub place: String,
    pub round_trip: Duration,
    pub room: Option<u64>,
    pub team: Option<String>,
    /// Its code.
    pub party: Option<String>,
}

impl Message for Heartbeat {}
