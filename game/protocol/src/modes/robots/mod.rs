//! The protocol of Robot Destruction: its reliable messages and its snapshots.

mod fields;
mod messages;
mod snapshot;

pub use self::messages::{MatchResult, RoomReply, RoomRequest, RoomSetup, ScoreRow};
pub use self::snapshot::Robots;
