//! Why a replay could not be recorded, or was cut short.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum RecorderError {
    #[error("cannot write replays in {}: {cause}", folder.display())]
    Unwritable { folder: PathBuf, cause: io::Error },
    #[error("{} holds its limit of {limit_mb} MB of replays, so no more are recorded: move some away", folder.display())]
    Full { folder: PathBuf, limit_mb: u64 },
    #[error("a replay was cut short, since the disk or the processor could not keep up")]
    Behind,
}
