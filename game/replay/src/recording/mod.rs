//! Writes replays to files, from a client's frames or from what a server sends.

mod files;
mod frame_encoder;
mod host;
mod recorder;
mod recorder_error;
mod replay_file;
mod replay_folder;
mod replay_shelf;
mod round_writer;
mod stand_in;

pub use self::host::HostRecorder;
pub use self::recorder::Recorder;
pub use self::recorder_error::RecorderError;
pub use self::replay_folder::{KEPT_RECENT, ReplayFolder};
pub use self::replay_shelf::{ReplayShelf, ShelvedReplay};
