//! Reads characters from a backup, with no server running.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sqlx::{AnyConnection, Connection};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::export;
use super::restore::{RestoreError, copy_and_migrate_backup, verify_backup};
use crate::database_url::DATABASE_FILE;
use crate::runtime::runtime;
use crate::sqlite;
use crate::tables::characters::{self, CharacterRow};

/// A temporary copy of a backup, migrated to the current format. The backup itself is only read.
pub struct BackupReader {
    runtime: Runtime,
    copy: PathBuf,
    /// Holds the copy, and removes it when dropped.
    _folder: TempDir,
}

impl BackupReader {
    pub fn open(backup: &Path) -> Result<Self, RestoreError> {
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join(DATABASE_FILE);
        let runtime = runtime()?;
        runtime.block_on(verify_backup(backup))?;
        runtime.block_on(copy_and_migrate_backup(backup, &copy))?;
        Ok(Self { runtime, copy, _folder: folder })
    }

    /// Every character, in the order of their ids.
    pub fn characters(&self) -> Result<Vec<CharacterRow>, RestoreError> {
        self.read(async |db| characters::page(db, i64::MIN, i64::MAX).await)
    }

    /// All that is stored of a character, as a JSON document.
    pub fn export(&self, id: i64) -> Result<Value, RestoreError> {
        self.read(async |db| export::export(db, id).await)
    }

    fn read<T>(
        &self,
        work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, RestoreError> {
        self.runtime.block_on(async {
            let mut db = sqlite::connect(&self.copy).await?;
            let value = work(&mut db).await?;
            db.close().await?;
            Ok(value)
        })
    }
}
