//! A file that one process holds at a time, with a note for the next holder.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::files;

const MAX_NOTE_BYTES: u64 = 64 * 1024;

/// The system releases it when the process ends, however that happens.
pub struct LockFile(File);

impl LockFile {
    /// Makes the file and its folder if need be. `None` if another process holds it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        gloam_system::create_private_folder_of(path)?;
        let mut options = gloam_system::private_options();
        let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => files::hand_over(path, path).map(|()| Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Empty if there is none that can be read.
    pub fn note(&mut self) -> String {
        let note =
            self.0.rewind().and_then(|()| io::read_to_string((&self.0).take(MAX_NOTE_BYTES)));
        note.unwrap_or_default()
    }

    pub fn leave_note(&mut self, note: &str) -> io::Result<()> {
        if self.note() == note {
            return Ok(());
        }
        self.0.set_len(0)?;
        self.0.rewind()?;
        self.0.write_all(note.as_bytes())?;
        self.0.sync_all()
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Closing alone would leave it held by any child process that is just starting.
        let _ = self.0.unlock();
    }
}
