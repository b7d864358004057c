//! A file that one process holds at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

/// The system releases it when the process ends, however that happens.
pub struct Lock(File);

impl Lock {
    /// Makes the file and its folder if need be. `None` if another process holds it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Leaves a number for the next holder, and returns the one that the last holder left.
    pub fn swap_note(&mut self, note: i64) -> io::Result<Option<i64>> {
        let last = io::read_to_string(&self.0).ok().and_then(|text| text.parse().ok());
        self.0.set_len(0)?;
        self.0.rewind()?;
        self.0.write_all(note.to_string().as_bytes())?;
        Ok(last)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held by any child process that is just starting.
        let _ = self.0.unlock();
    }
}
