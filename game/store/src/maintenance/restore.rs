//! Replaces a stopped server's database with a backup, and keeps a copy of what was there.
//!
//! A restore is atomic: if it is interrupted, the database is either the old one or the new one.
//! A SQLite file is replaced by a rename, and PostgreSQL's rows are replaced in one transaction.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use gloam_connect::{ChangedKey, RestoredKey};
use gloam_server::storage::Totals;
use sqlx::{AnyConnection, Connection};

use super::backup_key;
use super::copy_rows::{clear_tables, copy_all_tables};
use super::sanction_history::{ChangesSinceBackup, SanctionHistory};
use crate::data_folder::DataFolder;
use crate::database::{self, Database};
use crate::database_url::{DATABASE_FILE, DatabaseUrl};
use crate::files::{self, WAL_SUFFIX, with_suffix};
use crate::open_error::OpenError;
use crate::runtime::runtime;
use crate::sqlite;
use crate::tables::audit_log::AuditEntry;
use crate::tables::{lease, load};

/// The result of a restore.
pub struct Restored {
    pub database: DatabaseUrl,
    pub totals: Totals,
    /// The file that holds the replaced database, if there was one.
    pub kept: Option<PathBuf>,
    /// What became of the server's key, or `None` if the backup holds no key.
    pub key: Option<RestoredKey>,
    pub changes: ChangesSinceBackup,
    /// What could not be read of the replaced database. For each of these reasons, bans and mutes
    /// that were imposed since the backup may be missing.
    pub read_problems: Vec<String>,
}

/// Why a backup was not restored or read.
#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("a server is running in {0}; stop it first. Nothing was changed")]
    Running(PathBuf),
    #[error(
        "a server is using {0}, or died less than 30 s ago; stop every server first. Nothing was \
         changed"
    )]
    Shared(String),
    #[error("another program has {0} open; close it first. Nothing was changed")]
    Open(PathBuf),
    #[error(
        "there is no data folder {0}; check --data-dir, or on a new machine create the folder \
         first. Nothing was changed"
    )]
    NoFolder(PathBuf),
    #[error("{0} is the backup itself; name another database to replace. Nothing was changed")]
    OntoItself(PathBuf),
    #[error(
        "{0} is no sound Gloamrun database; check --database, or move that file away. Nothing was changed"
    )]
    NoDatabase(PathBuf),
    #[error("cannot use the backup {path}: {cause}. Nothing was changed")]
    Backup { path: PathBuf, cause: String },
    #[error(transparent)]
    Database(#[from] OpenError),
    #[error("the restore did not finish: {0}; put that right, and run it again")]
    Failed(#[from] sqlx::Error),
}

impl From<io::Error> for RestoreError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
    }
}

/// Replaces `database`, or else the default database of `data_dir`, with `backup`, which is only
/// read. Also restores the server's key, unless the host has changed that since the backup.
pub fn restore(
    data_dir: &Path,
    database: Option<DatabaseUrl>,
    backup: &Path,
) -> Result<Restored, RestoreError> {
    runtime()?.block_on(async {
        verify_backup(backup).await?;
        let folder = lock_folder(data_dir)?;
        let database = folder.choose_database(database)?;
        let restored = match &database {
            DatabaseUrl::Sqlite(path) => {
                verify_target(path, &folder, backup).await?;
                replace_sqlite(path, backup).await?
            }
            DatabaseUrl::Postgres(_) => replace_postgres(&database, &folder, backup).await?,
        };
        let key = backup_key::restore(backup, data_dir, ChangedKey::Stays).await?;
        Ok(Restored { key, ..restored })
    })
}

/// Restores only the server's key, even if the host has changed it since the backup. The database
/// stays as it is.
pub fn restore_key(data_dir: &Path, backup: &Path) -> Result<RestoredKey, RestoreError> {
    runtime()?.block_on(async {
        verify_backup(backup).await?;
        let _folder = lock_folder(data_dir)?;
        let key = backup_key::restore(backup, data_dir, ChangedKey::GivesWay).await?;
        key.ok_or_else(|| unusable_backup(backup, "it holds no key"))
    })
}

fn lock_folder(data_dir: &Path) -> Result<DataFolder, RestoreError> {
    if !data_dir.is_dir() {
        return Err(RestoreError::NoFolder(data_dir.to_owned()));
    }
    DataFolder::lock(data_dir).map_err(|error| match error {
        OpenError::InUse { path } => RestoreError::Running(path),
        other => other.into(),
    })
}

fn unusable_backup(backup: &Path, cause: impl ToString) -> RestoreError {
    RestoreError::Backup { path: backup.to_owned(), cause: cause.to_string() }
}

pub(super) async fn verify_backup(backup: &Path) -> Result<(), RestoreError> {
    let cause = match sqlite::verify(backup).await {
        Ok(()) => return Ok(()),
        Err(OpenError::Damaged { cause, .. }) => format!("it is damaged or no backup ({cause})"),
        Err(OpenError::Unusable { cause, .. }) => cause,
        Err(other) => other.to_string(),
    };
    Err(unusable_backup(backup, cause))
}

/// Guards against a mistake in `--database`, which must overwrite neither the backup nor a file
/// that is no database. The folder's own database may be replaced however damaged it is.
async fn verify_target(
    path: &Path,
    folder: &DataFolder,
    backup: &Path,
) -> Result<(), RestoreError> {
    if files::is_same(path, backup) {
        return Err(RestoreError::OntoItself(path.to_owned()));
    }
    if !path.exists() || folder.has_database_at(path) {
        return Ok(());
    }
    match sqlite::verify(path).await {
        Ok(()) | Err(OpenError::Newer { .. }) => Ok(()),
        Err(OpenError::Damaged { .. }) => Err(RestoreError::NoDatabase(path.to_owned())),
        Err(other) => Err(other.into()),
    }
}

/// Copies the backup to `draft`, migrates the copy and removes the server's key from it. Returns
/// what the copy holds.
pub(super) async fn copy_and_migrate_backup(
    backup: &Path,
    draft: &Path,
) -> Result<Totals, RestoreError> {
    let mut source = sqlite::connect_read_only(backup).await?;
    sqlite::copy_into(&mut source, draft).await?;
    source.close().await?;
    let mut copy =
        sqlite::connect_and_migrate(draft).await.map_err(|error| unusable_backup(backup, error))?;
    backup_key::remove(&mut copy).await?;
    let totals = load::totals(&mut copy).await;
    copy.close().await?;
    totals.map_err(|error| unusable_backup(backup, error))
}

/// Merges the sanctions of the replaced databases into `draft`, and logs the restore there.
async fn merge_sanctions(
    histories: Vec<SanctionHistory>,
    draft: &Path,
) -> sqlx::Result<ChangesSinceBackup> {
    let mut db = sqlite::connect(draft).await?;
    let mut transaction = db.begin().await?;
    let mut changes = ChangesSinceBackup::default();
    for history in histories {
        history.merge_into(&mut transaction, &mut changes).await?;
    }
    AuditEntry::by_host("restore").record(&mut transaction).await?;
    transaction.commit().await?;
    db.close().await?;
    Ok(changes)
}

async fn replace_sqlite(given_path: &Path, backup: &Path) -> Result<Restored, RestoreError> {
    let database = DatabaseUrl::Sqlite(given_path.to_owned());
    let mut lock = sqlite::lock(given_path)?;
    let path = &files::real_path(given_path);
    let draft = with_suffix(path, ".restoring");
    let replace = async {
        let totals = copy_and_migrate_backup(backup, &draft).await?;
        let (histories, read_problems) = read_replaced_histories(path).await;
        let changes = merge_sanctions(histories, &draft).await?;
        files::give_to_server_user(&draft, path)?;
        let kept = keep_replaced_file(path).await?;
        // The stamp that a crashed server left in the lock file was that of the old database.
        lock.write_note("")?;
        files::commit_draft(&draft, path)?;
        Ok(Restored { database, totals, kept, key: None, changes, read_problems })
    };
    replace.await.inspect_err(|_| files::discard_draft(&draft))
}

/// Reads the sanctions of the database at `path`, and of the copies that servers have rescued in
/// its folder. Also returns a description of each file that could not be read.
async fn read_replaced_histories(path: &Path) -> (Vec<SanctionHistory>, Vec<String>) {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let folder = absolute.parent().unwrap_or(path);
    let mut oldest_first = files::with_prefix(folder, files::RESCUED);
    oldest_first.retain(|rescued| files::has_database_name(rescued));
    if path.exists() {
        oldest_first.push(path.to_owned());
    }

    let mut histories = Vec::new();
    let mut problems = Vec::new();
    if oldest_first.is_empty() {
        problems.push(format!("there was no database at {}", path.display()));
    }
    // The newest is merged first, so that an older one cannot impose again what it has lifted.
    for database in oldest_first.iter().rev() {
        match read_history(database).await {
            Ok(history) => histories.push(history),
            Err(error) => problems.push(format!("{} cannot be read: {error}", database.display())),
        }
    }
    for wal in files::with_prefix(folder, files::ORPHANED) {
        problems.push(format!("{} cannot be read without its database", wal.display()));
    }
    (histories, problems)
}

async fn read_history(path: &Path) -> sqlx::Result<SanctionHistory> {
    let mut db = sqlite::connect_read_only(path).await?;
    let history = SanctionHistory::read(&mut db).await;
    db.close().await?;
    history
}

/// Copies the database that is about to be replaced, even a damaged one, and returns the copy's
/// path. Removes the old write-ahead log, which SQLite would replay over the restored file.
async fn keep_replaced_file(path: &Path) -> Result<Option<PathBuf>, RestoreError> {
    let wal = with_suffix(path, WAL_SUFFIX);
    if sqlite::verify(path).await.is_ok() {
        // The last connection to close moves the log into the file and removes it. So if the log
        // is still there after this, another program has a connection.
        sqlite::connect(path).await?.close().await?;
        if wal.exists() {
            return Err(RestoreError::Open(path.to_owned()));
        }
    }
    let kept = files::dated_name(path, files::REPLACED, "db");
    let kept_wal = with_suffix(&kept, WAL_SUFFIX);
    let draft = with_suffix(path, ".keeping");
    for (original, copy) in [(path, &kept), (&wal, &kept_wal)] {
        if original.exists() {
            io::copy(&mut File::open(original)?, &mut files::start_draft(&draft)?)
                .inspect_err(|_| files::discard_draft(&draft))?;
            files::give_to_server_user(&draft, path)?;
            files::commit_draft(&draft, copy)?;
        }
    }
    files::remove_wal(path)?;
    gloam_system::sync_folder_of(path)?;
    Ok([kept, kept_wal].into_iter().find(|copy| copy.exists()))
}

async fn replace_postgres(
    url: &DatabaseUrl,
    folder: &DataFolder,
    backup: &Path,
) -> Result<Restored, RestoreError> {
    // Opening the database creates or migrates its tables.
    Database::open(url).await?.close().await;
    let mut target = database::connect(url).await?;
    // The folder is locked, so its last server is known to be gone.
    if let Some(last_lease) = folder.last_lease {
        last_lease.release(&mut target).await?;
    }
    lease::wait_for_returning_servers(&mut target).await?;
    let mut transaction = target.begin().await?;
    lease::lock_out_servers(&mut transaction).await?;
    if lease::has_live_server(&mut transaction).await? {
        return Err(RestoreError::Shared(url.to_string()));
    }

    let default_file = folder.path().join(DATABASE_FILE);
    let draft = with_suffix(&default_file, ".restoring");
    let kept = files::dated_name(&default_file, files::REPLACED, "db");
    copy_to_sqlite(&mut transaction, &draft).await?;
    files::give_to_server_user(&draft, &default_file)?;
    files::commit_draft(&draft, &kept)?;

    let totals = copy_and_migrate_backup(backup, &draft).await?;
    let history = SanctionHistory::read(&mut transaction).await?;
    let changes = merge_sanctions(vec![history], &draft).await?;
    let mut source = sqlite::connect(&draft).await?;
    clear_tables(&mut transaction).await?;
    copy_all_tables(&mut source, &mut transaction).await?;
    source.close().await?;
    fs::remove_file(draft)?;
    transaction.commit().await?;
    Ok(Restored {
        database: url.clone(),
        totals,
        kept: Some(kept),
        key: None,
        changes,
        read_problems: Vec::new(),
    })
}

/// Copies all that `source` sees into a new SQLite file.
async fn copy_to_sqlite(source: &mut AnyConnection, draft: &Path) -> sqlx::Result<()> {
    files::start_draft(draft)?;
    let mut copy = sqlite::connect_and_migrate(draft).await?;
    let mut transaction = copy.begin().await?;
    copy_all_tables(source, &mut transaction).await?;
    transaction.commit().await?;
    copy.close().await
}
