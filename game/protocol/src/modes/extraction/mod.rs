//! The protocol of Extraction. The rules define its reliable messages, because bots use them too.

pub(crate) mod fields;
mod snapshot;

use gloam_rules::extraction::{Action, Briefing, Notice};

pub use self::snapshot::Extraction;

/// What a player is told on entering a round.
pub type RoomSetup = Briefing;
/// A player's request to their round.
pub type RoomRequest = Action;
/// A round's reliable message to a player.
pub type RoomReply = Notice;
