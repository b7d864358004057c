//! `admin backup`. A hardened server can write only in its data folder, so it makes the backup in
//! the admin channel's folder, and the command line copies the file from there.

use std::fs;

use gloam_store::BackupError;

use super::{CommandHandler, Result, database_failed};
use crate::admin::FOLDER;

const BACKUP_PREFIX: &str = "backup-";

impl CommandHandler {
    /// Makes a backup in the channel's folder, and returns the file's name.
    pub(super) fn back_up(&self, progress: impl FnMut(f32)) -> Result<String> {
        let folder = self.data_dir.join(FOLDER);
        let name = format!("{BACKUP_PREFIX}{:016x}.db", rand::random::<u64>());
        match self.store.back_up(&folder.join(&name), progress) {
            Ok(()) => Ok(name),
            Err(BackupError::Store(error)) => Err(database_failed(error)),
            Err(BackupError::Copy(error)) => {
                self.remove_files_with_prefix(&name);
                Err(format!("the server cannot make a backup in {}: {error}", folder.display()))
            }
        }
    }

    pub(super) fn note_backup(&self) -> Result<()> {
        tracing::info!("made a backup");
        self.store.note_backup().map_err(database_failed)
    }

    /// Removes the backups that no client fetched from an earlier server.
    pub fn remove_stale_backups(&self) {
        self.remove_files_with_prefix(BACKUP_PREFIX);
    }

    /// Matching by prefix also catches the journal files that SQLite keeps beside a database.
    fn remove_files_with_prefix(&self, prefix: &str) {
        let Ok(entries) = fs::read_dir(self.data_dir.join(FOLDER)) else { return };
        for entry in entries.flatten() {
            if entry.file_name().to_string_lossy().starts_with(prefix) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
