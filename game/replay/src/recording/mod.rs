//! Writes replays to files, from a client's frames or from what a server sends.

mod chunk_writer;
mod files;
mod frame_encoder;
mod host_recorder;
mod recorder;
mod recorder_error;
mod replay_file;
mod replay_folder;
mod replay_shelf;
mod round_writer;
mod seat_recording;
mod warnings;

pub use self::host_recorder::HostRecorder;
pub use self::recorder::Recorder;
pub use self::recorder_error::RecorderError;
pub use self::replay_folder::{KEPT_RECENT, ReplayFolder};
pub use self::replay_shelf::{ReplayPage, ReplayShelf, ShelvedReplay};
