//! Extraction's messages. The rules define them, since bots use them too.

pub(crate) mod fields;
mod snapshot;

use gloam_rules::extraction::{Action, Briefing, Notice};

pub use self::snapshot::Extraction;

pub type RoomSetup = Briefing;
pub type RoomRequest = Action;
pub type RoomReply = Notice;
