//! The state that a server publishes to its siblings.

use gloam_protocol::{Message, Mode, Online, PartyCode, PlayerId};
use serde::{Deserialize, Serialize};

use super::FleetMessage;

/// The state that a server publishes to its siblings, five times a second.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    pub(crate) is_draining: bool,
    /// Whether the server can be reached only from its own machine.
    pub(crate) is_on_loopback: bool,
    pub(crate) free_places: u32,
    pub(crate) may_open_rooms: bool,
    pub(crate) content_hash: [u8; 32],
    /// One entry for each mode that the server offers.
    pub(crate) modes: Vec<ModeStatus>,
    pub(crate) online: Online,
    /// The codes of the server's parties, sorted.
    pub(crate) parties: Vec<PartyCode>,
    /// The codes of the parties with a member who has lately failed to get into a sibling, sorted.
    pub(crate) anchored_parties: Vec<PartyCode>,
    /// The players who have a seat in a room, sorted.
    pub(crate) seated: Vec<PlayerId>,
    /// The messages of the last few seconds, each with its sequence number.
    pub(crate) messages: Vec<(u64, FleetMessage)>,
}

/// How far a server's queue and rooms for one mode are from being full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ModeStatus {
    pub mode: Mode,
    /// The seats needed by the queued groups that are ready for a new room.
    pub seats_wanted: u32,
    /// The most free seats on any one side of a running room.
    pub free_seats: u32,
}

impl Message for Heartbeat {}
