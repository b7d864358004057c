//! How a player comes out of a room.

use gloam_protocol::{ModeReply, Record};
use gloam_rules::taming::{Expedition, RunEnd};

/// How a player came out of a room.
#[derive(Debug, PartialEq)]
pub(crate) enum Exit {
    /// The run ended, and its result is to be applied to the character.
    RunEnded { end: RunEnd, expedition: Box<Expedition> },
    /// The match ended. The reply shows its result, and the record is added to the character's.
    Finished(Box<ModeReply>, Record),
    /// The player left without a result.
    Left,
    /// The run or match does not count. The player is told the reason, and loses nothing.
    Void { reason: &'static str },
}
