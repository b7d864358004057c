//! Changes to a file that other windows of the game change too.
//!
//! A change reads the file, merges and writes it, all under one lock and off the window's thread.

use std::fs::File;
use std::io;
use std::path::Path;
use std::thread::{self, JoinHandle};

use gloam_system::{AtomicFile, create_private_folder_of, private_options};

const LOCK_NAME: &str = "windows.lock";

/// Keeps other windows from changing the files beside `path`, until the returned file is dropped.
pub fn lock_folder_of(path: &Path) -> io::Result<File> {
    create_private_folder_of(path)?;
    let lock = private_options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path.with_file_name(LOCK_NAME))?;
    lock.lock().map(|()| lock)
}

/// Replaces a file atomically. Call it while holding the lock.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    AtomicFile::replacing(path)?.keeping_mode()?.commit_text(text)
}

/// Like [`replace`], for text that may hold an invite. Only this user can read the new file.
pub fn replace_privately(path: &Path, text: &str) -> io::Result<()> {
    AtomicFile::replacing(path)?.commit_text(text)
}

/// Runs one write at a time on a thread. Dropping it waits for that write.
#[derive(Default)]
pub struct BackgroundWrite(Option<JoinHandle<Result<(), String>>>);

impl BackgroundWrite {
    pub fn is_busy(&self) -> bool {
        self.0.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Starts a write. Call it only when no write is running. The write's error is a message for
    /// the player.
    pub fn start(&mut self, write: impl FnOnce() -> Result<(), String> + Send + 'static) {
        self.0 = Some(thread::spawn(write));
    }

    /// Waits for the last write, and returns its result once.
    pub fn finish(&mut self) -> Result<(), String> {
        self.0.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for BackgroundWrite {
    fn drop(&mut self) {
        _ = self.finish();
    }
}
