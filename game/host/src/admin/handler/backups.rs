//! Backups, which the server makes in its own folder.

use std::fs;

use super::{CommandHandler, Result, database_failed};
use crate::admin::SERVER_TIMEOUT;
use gloam_store::calendar::now_s;
use gloam_store::{self as store, marks::Watermark};

const BACKUP_PREFIX: &str = "backup-";

impl CommandHandler {
    pub(super) fn back_up(&self, progress: impl FnMut(f32)) -> Result<String> {
        let name = format!("{BACKUP_PREFIX}{:016x}.db", rand::random::<u64>());
        let source = self.store.backup_source(SERVER_TIMEOUT).map_err(database_failed)?;
        let file = self.folder.join(&name);
        let made = store::back_up(&source, &file, progress);
        made.and_then(|()| store::backup_key::add(&file, &self.data_dir)).map_err(|error| {
            self.remove_files(&name);
            format!("the server cannot make a backup in {}: {error}", self.folder.display())
        })?;
        Ok(name)
    }

    pub(super) fn note_backup(&self) -> Result<()> {
        tracing::info!("made a backup");
        let note = async |db: &mut _| Watermark::LastBackup.raise_to(db, now_s()).await;
        self.store.transact_on_bans(SERVER_TIMEOUT, note).map_err(database_failed)
    }

    pub fn remove_stale_backups(&self) {
        self.remove_files(BACKUP_PREFIX);
    }

    fn remove_files(&self, prefix: &str) {
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if file.file_name().to_string_lossy().starts_with(prefix) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
