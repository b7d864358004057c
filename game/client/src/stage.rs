//! The stages that a player goes through, from connecting to a round's results.

use std::sync::Arc;

use gloam_protocol::QueueStatus;
use gloam_protocol::robots::MatchResult;
use gloam_rules::taming::RunReport;

/// Where the player is. The window shows one screen for each stage.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stage {
    #[default]
    Connecting,
    /// The server asks for its password.
    Password {
        /// Whether the last password that was sent was wrong.
        wrong: bool,
    },
    /// The player is choosing a character.
    Characters,
    Camp,
    Queue(QueueStatus),
    /// The server has announced a round, and its first snapshot is on the way.
    Loading,
    /// The player is in a round of any mode.
    Round,
    /// The run is over, and the server is saving its result.
    Saving,
    /// A run of Extraction has been saved, with this report.
    Results(Arc<RunReport>),
    /// A match of Robot Destruction has ended.
    MatchOver(Arc<MatchResult>),
    /// The connection is over for good, for this reason.
    Closed(String),
}
