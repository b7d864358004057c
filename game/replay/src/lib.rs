//! Records rounds in files, and plays them back.
//!
//! A [`Recorder`] records the frames that a client drew, and a [`HostRecorder`] records what a server
//! sent to each seat. A [`Replay`] opens either kind of file, and a [`Playhead`] returns its frames.
//!
//! Files must open in every later release, while the wire protocol may change. So the module
//! `format` shares no encoding with the protocol, and has its own copy of every stored type.

mod format;
mod playback;
mod recording;
#[cfg(test)]
mod tests;

pub use self::format::{Ending, Heading, MAX_FILE_BYTES, MarkKind, ReplayError};
pub use self::playback::{Mark, Playhead, RecordedLink, Replay, ReplaySummary};
pub use self::recording::{
    HostRecorder, KEPT_RECENT, Recorder, RecorderError, ReplayFolder, ReplayPage, ReplayShelf,
    ShelvedReplay,
};
