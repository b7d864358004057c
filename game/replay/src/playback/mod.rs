//! Opens a replay's file, and returns its frames.

mod cursor;
mod frame_index;
mod inflate;
mod link_stamps;
mod playhead;
mod recorded_link;
mod replay;
mod replay_summary;
mod ticks;

pub use self::frame_index::Mark;
pub use self::playhead::Playhead;
pub use self::recorded_link::RecordedLink;
pub use self::replay::Replay;
pub use self::replay_summary::ReplaySummary;
