//! The last record of a file, which says how the round ended.

use std::sync::Arc;

use gloam_client::Stage;
use gloam_protocol::robots::MatchResult;
use gloam_rules::taming::RunReport;
use serde::{Deserialize, Serialize};

use super::ReplayError;
use super::record::{ByteReader, ByteWriter, RecordKind};
use super::stored::{self, Stored};

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Run(Arc<RunReport>),
    Match(Arc<MatchResult>),
    /// The player left, or the round was void.
    Left,
    Disconnected,
    /// The game or the recording stopped while the round went on.
    Stopped,
}

#[derive(Serialize, Deserialize)]
enum StoredEnding {
    Run(Box<stored::RunReport>),
    Match(stored::MatchResult),
    Left,
    Disconnected,
    Stopped,
}

impl Ending {
    /// The ending of a round that was followed by `next_stage`, or by none if the client stopped.
    pub(crate) fn from_next_stage(next_stage: Option<Stage>) -> Self {
        match next_stage {
            Some(Stage::Results(report)) => Self::Run(report),
            Some(Stage::MatchOver(result)) => Self::Match(result),
            Some(Stage::Closed(_)) => Self::Disconnected,
            Some(_) => Self::Left,
            None => Self::Stopped,
        }
    }

    /// The screen of results that followed the round, if there was one.
    pub(crate) fn results_stage(&self) -> Option<Stage> {
        match self {
            Self::Run(report) => Some(Stage::Results(report.clone())),
            Self::Match(result) => Some(Stage::MatchOver(result.clone())),
            Self::Left | Self::Disconnected | Self::Stopped => None,
        }
    }

    /// The ending in a word or two, for a list of replays.
    pub fn words(&self) -> &'static str {
        match self {
            Self::Run(report) => report.end.label(),
            Self::Match(result) => result.verdict(),
            Self::Left | Self::Stopped => "Left early",
            Self::Disconnected => "Disconnected",
        }
    }

    pub(crate) fn write(&self, out: &mut ByteWriter) {
        let stored = match self {
            Self::Run(report) => StoredEnding::Run(stored::RunReport::store(report).into()),
            Self::Match(result) => StoredEnding::Match(stored::MatchResult::store(result)),
            Self::Left => StoredEnding::Left,
            Self::Disconnected => StoredEnding::Disconnected,
            Self::Stopped => StoredEnding::Stopped,
        };
        out.json_record(RecordKind::Ending, &stored);
    }

    pub(crate) fn read(record: ByteReader) -> Result<Self, ReplayError> {
        Ok(match record.json()? {
            StoredEnding::Run(report) => Self::Run(report.restore().into()),
            StoredEnding::Match(result) => Self::Match(result.restore().into()),
            StoredEnding::Left => Self::Left,
            StoredEnding::Disconnected => Self::Disconnected,
            StoredEnding::Stopped => Self::Stopped,
        })
    }
}
