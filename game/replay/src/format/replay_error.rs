//! Why a file cannot be played.

use std::io;

use super::{MAX_FILE_BYTES, TICKS_FORMAT};

/// The most characters of a cause that an error repeats.
const MAX_CAUSE_CHARS: usize = 200;

/// Each message follows "cannot play FILE: ".
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a Gloamrun replay")]
    NotAReplay,
    #[error("it has format {0}, and this release reads format {TICKS_FORMAT}: update the game")]
    Newer(u16),
    #[error("it holds more than {} MiB or two hours, which no replay does", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The bytes ran out. After the first frame this is no error, and only ends the replay.
    #[error("it ends before its first frame")]
    Empty,
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl ReplayError {
    /// The cause may quote the file, so it is shortened and its control characters are escaped.
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self::Damaged(cause.chars().take(MAX_CAUSE_CHARS).flat_map(char::escape_debug).collect())
    }
}
