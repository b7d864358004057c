//! A file that one process at a time can lock. Its contents are a note for the next holder.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::files;

const MAX_NOTE_BYTES: u64 = 64 * 1024;

/// The lock is released when this is dropped, or when the process ends in any way.
pub(crate) struct LockFile {
    file: File,
}

impl LockFile {
    /// Creates the file and its folder if they are missing, and locks the file. Returns `None` if
    /// another process holds the lock.
    pub fn try_lock(path: &Path) -> io::Result<Option<Self>> {
        gloam_system::create_private_folder_of(path)?;
        let mut options = gloam_system::private_options();
        let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => {
                files::give_to_server_user(path, path)?;
                Ok(Some(Self { file }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Returns an empty string if there is no note, or if it cannot be read.
    pub fn read_note(&mut self) -> String {
        if self.file.rewind().is_err() {
            return String::new();
        }
        io::read_to_string((&self.file).take(MAX_NOTE_BYTES)).unwrap_or_default()
    }

    /// Replaces the note, and flushes it to the disk.
    pub fn write_note(&mut self, note: &str) -> io::Result<()> {
        if self.read_note() == note {
            return Ok(());
        }
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.file.write_all(note.as_bytes())?;
        self.file.sync_all()
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Closing the file is not enough: a child process that is between `fork` and `exec` has a
        // copy of the descriptor, which would keep the lock held.
        let _ = self.file.unlock();
    }
}
