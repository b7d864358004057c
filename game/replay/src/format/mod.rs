//! Format 1 of a `.gloam` file, which every later release must open.
//!
//! After [`MAGIC`] and the format's number comes one zlib stream of [`record`]s. What changes in
//! each frame is rows of numbers, and the rest is JSON. To keep old files opening, only ever add:
//! a column at the end of its list, a choice at the end of its own, a JSON field with a default.

pub mod columns;
pub mod frame_row;
pub mod modes;
pub mod record;
pub mod row;
pub mod stamps;
pub mod tracks;

use std::io;
use std::sync::Arc;

use gloam_client::{FRAMES_PER_S, Stage};
use gloam_protocol::robots::MatchResult;
use gloam_protocol::{ChatChannel, Roster, Utterance};
use gloam_rules::Tuning;
use gloam_rules::taming::{Content, RunEnd, RunReport};
use serde::{Deserialize, Serialize};

pub const MAGIC: &[u8] = b"gloamrun replay\n";
/// Follows the magic, as two big-endian bytes.
pub const FORMAT: u16 = 1;
pub const EXTENSION: &str = "gloam";

/// Of a file, and of its records once inflated.
pub const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
/// Two hours.
pub const MAX_FRAMES: u32 = 2 * 3600 * FRAMES_PER_S;

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a Gloamrun replay")]
    NotAReplay,
    #[error("it has format {0}, and this release reads format {FORMAT}: update the game")]
    Newer(u16),
    #[error("it holds more than {} MiB or two hours, which no replay does", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it ends before its first frame")]
    Empty,
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl ReplayError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        // A cause may quote the file.
        Self::Damaged(cause.to_string().chars().take(200).flat_map(char::escape_debug).collect())
    }
}

/// The first record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// The mode's name on the command line.
    pub mode: String,
    pub player: String,
    /// Of the game that recorded it.
    pub release: String,
    pub recorded_at_unix_s: u64,
    pub is_from_host: bool,
    /// On the client's clock, which animations follow.
    pub first_frame: u32,
}

/// The second record.
#[derive(Serialize, Deserialize)]
pub struct RecordedRules {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
}

/// What holds from the next frame on, in any mode.
#[derive(Serialize, Deserialize)]
pub enum CommonNote {
    Roster(Arc<Roster>),
    Line { name: String, channel: ChatChannel, said: Utterance },
}

/// The last record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Run(Arc<RunReport>),
    Match(Arc<MatchResult>),
    /// The player left, or the round was void.
    Left,
    Disconnected,
    /// The game or the recording stopped while the round went on.
    Stopped,
}

impl Ending {
    pub(crate) fn before(next: Option<Stage>) -> Self {
        match next {
            Some(Stage::Results(report)) => Self::Run(report),
            Some(Stage::MatchOver(result)) => Self::Match(result),
            Some(Stage::Closed(_)) => Self::Disconnected,
            Some(_) => Self::Left,
            None => Self::Stopped,
        }
    }

    /// The screen that followed the round.
    pub(crate) fn stage(&self) -> Option<Stage> {
        match self {
            Self::Run(report) => Some(Stage::Results(report.clone())),
            Self::Match(result) => Some(Stage::MatchOver(result.clone())),
            Self::Left | Self::Disconnected | Self::Stopped => None,
        }
    }

    pub fn words(&self) -> &'static str {
        match self {
            Self::Run(report) if report.end == RunEnd::Extracted => "Extracted",
            Self::Run(_) => "Defeated",
            Self::Match(result) => result.verdict(),
            Self::Left | Self::Stopped => "Left early",
            Self::Disconnected => "Disconnected",
        }
    }
}

/// What a timeline marks. A file holds no marks: they follow from what it does hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Fight,
    Catch,
    Theft,
    Death,
    Stall,
    Jump,
}
