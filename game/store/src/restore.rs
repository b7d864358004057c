//! Makes a backup the database. Wherever it is cut short, that is the old one or the new, whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use gloam_quic::{ChangedKey, RestoredKey};
use gloam_server::storage::Totals;
use sqlx::Connection;

use super::acts::ActRow;
use super::carry_over::{CarriedOver, SanctionHistory};
use super::database::{self, Database};
use super::files::{self, LOG, LOG_INDEX, beside};
use super::folder::DataFolder;
use super::{
    DATABASE_FILE, DatabaseUrl, OpenError, backup_key, copy, postgres, read, runtime, sqlite,
};

pub struct Restored {
    pub database: DatabaseUrl,
    pub totals: Totals,
    /// The file that holds what was replaced, if there was anything.
    pub kept: Option<PathBuf>,
    /// `None` if the backup holds no key.
    pub key: Option<RestoredKey>,
    pub carried: CarriedOver,
    /// Why bans and mutes that were made since the backup may be missing.
    pub gaps: Vec<String>,
}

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

/// Replaces `database`, or else the one in `data_dir`. The file `backup` is only read.
pub fn restore(
    data_dir: &Path,
    database: Option<DatabaseUrl>,
    backup: &Path,
) -> Result<Restored, RestoreError> {
    let runtime = runtime()?;
    runtime.block_on(check(backup))?;
    let folder = take_folder(data_dir)?;
    let database = folder.database(database)?;
    let restored = runtime.block_on(async {
        match &database {
            DatabaseUrl::Sqlite(path) => {
                check_target(path, &folder, backup).await?;
                replace_file(path, backup).await
            }
            DatabaseUrl::Postgres(_) => replace_rows(&database, data_dir, &folder, backup).await,
        }
    })?;
    let key = runtime.block_on(backup_key::restore(backup, data_dir, ChangedKey::Stays))?;
    Ok(Restored { key, ..restored })
}

/// Takes only the server's key from a backup, and leaves the database as it is.
pub fn restore_key(data_dir: &Path, backup: &Path) -> Result<RestoredKey, RestoreError> {
    let runtime = runtime()?;
    runtime.block_on(check(backup))?;
    let _folder = take_folder(data_dir)?;
    let key = runtime.block_on(backup_key::restore(backup, data_dir, ChangedKey::GivesWay))?;
    key.ok_or(RestoreError::Backup { path: backup.to_owned(), cause: "it holds no key".to_owned() })
}

fn take_folder(data_dir: &Path) -> Result<DataFolder, RestoreError> {
    if !data_dir.is_dir() {
        return Err(RestoreError::NoFolder(data_dir.to_owned()));
    }
    DataFolder::take(data_dir).map_err(|error| match error {
        OpenError::InUse { path } => RestoreError::Running(path),
        other => other.into(),
    })
}

async fn check(backup: &Path) -> Result<(), RestoreError> {
    let cause = match sqlite::inspect(backup).await {
        Ok(()) => return Ok(()),
        Err(OpenError::Damaged { cause, .. }) => format!("it is damaged or no backup ({cause})"),
        Err(OpenError::Unusable { cause, .. }) => cause,
        Err(other) => other.to_string(),
    };
    Err(RestoreError::Backup { path: backup.to_owned(), cause })
}

/// Copies the backup, and proves that a server can open the copy.
async fn prepare(backup: &Path, draft: &Path) -> Result<Totals, RestoreError> {
    let mut source = sqlite::connect_untouched(backup).await?;
    sqlite::copy_into(&mut source, draft).await?;
    source.close().await?;
    let unfit = |cause: String| RestoreError::Backup { path: backup.to_owned(), cause };
    let mut copy = sqlite::migrated(draft).await.map_err(|error| unfit(error.to_string()))?;
    backup_key::remove(&mut copy).await?;
    let totals = read::totals(&mut copy).await;
    copy.close().await?;
    totals.map_err(|error| unfit(error.to_string()))
}

/// Runs `work` on a copy of a backup, which may be of an older format.
pub fn read_backup<T>(
    backup: &Path,
    work: impl AsyncFnOnce(&mut sqlx::AnyConnection) -> sqlx::Result<T>,
) -> Result<T, RestoreError> {
    let folder = tempfile::tempdir()?;
    runtime()?.block_on(async {
        let draft = folder.path().join(DATABASE_FILE);
        check(backup).await?;
        prepare(backup, &draft).await?;
        let mut copy = sqlite::connect(&draft).await?;
        let value = work(&mut copy).await?;
        Ok(copy.close().await.map(|()| value)?)
    })
}

async fn replace_file(path: &Path, backup: &Path) -> Result<Restored, RestoreError> {
    let database = DatabaseUrl::Sqlite(path.to_owned());
    let mut lock = sqlite::lock(path)?;
    let path = &files::real(path);
    let draft = beside(path, ".restoring");
    let replaced = async {
        let totals = prepare(backup, &draft).await?;
        let (histories, gaps) = sanctions_at(path).await;
        let carried = carry_into_file(histories, &draft).await?;
        files::hand_over(&draft, path)?;
        let kept = keep_file(path).await?;
        lock.leave_note("")?;
        files::commit_draft(&draft, path)?;
        Ok(Restored { database, totals, kept, key: None, carried, gaps })
    };
    replaced.await.inspect_err(|_| _ = files::remove(&draft))
}

/// A slip in `--database` must cost neither the backup nor a file that is something else.
async fn check_target(path: &Path, folder: &DataFolder, backup: &Path) -> Result<(), RestoreError> {
    if files::is_same(path, backup) {
        return Err(RestoreError::OntoItself(path.to_owned()));
    }
    if !path.exists() || folder.has_database_at(path) {
        return Ok(());
    }
    match sqlite::inspect(path).await {
        Ok(()) | Err(OpenError::Newer { .. }) => Ok(()),
        Err(OpenError::Damaged { .. }) => Err(RestoreError::NoDatabase(path.to_owned())),
        Err(other) => Err(other.into()),
    }
}

/// Reads the database at `path`, and those that were rescued from there. Also says what could not
/// be read.
async fn sanctions_at(path: &Path) -> (Vec<SanctionHistory>, Vec<String>) {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let folder = absolute.parent().unwrap_or(path);
    let mut databases = files::named(folder, files::RESCUED);
    databases.retain(|rescued| files::has_database_name(rescued));
    databases.extend(path.exists().then(|| path.to_owned()));

    let mut histories = Vec::new();
    let mut gaps = Vec::new();
    if databases.is_empty() {
        gaps.push(format!("there was no database at {}", path.display()));
    }
    // The newest comes first, so that what it has lifted is not imposed again.
    for database in databases.iter().rev() {
        match sanctions_in(database).await {
            Ok(history) => histories.push(history),
            Err(error) => gaps.push(format!("{} cannot be read: {error}", database.display())),
        }
    }
    for log in files::named(folder, files::ORPHANED) {
        gaps.push(format!("{} cannot be read without its database", log.display()));
    }
    (histories, gaps)
}

async fn sanctions_in(path: &Path) -> sqlx::Result<SanctionHistory> {
    let mut replaced = sqlite::connect_untouched(path).await?;
    let sanctions = SanctionHistory::read(&mut replaced).await;
    replaced.close().await.and(sanctions)
}

async fn carry_into_file(
    histories: Vec<SanctionHistory>,
    draft: &Path,
) -> sqlx::Result<CarriedOver> {
    let mut restored = sqlite::connect(draft).await?;
    let mut transaction = restored.begin().await?;
    let mut carried = CarriedOver::default();
    for history in histories {
        history.carry_into(&mut transaction, &mut carried).await?;
    }
    ActRow::by_host("restore").record(&mut transaction).await?;
    transaction.commit().await?;
    restored.close().await.map(|()| carried)
}

/// Copies the database to a new name, and leaves no log that could be replayed over the next one.
async fn keep_file(path: &Path) -> Result<Option<PathBuf>, RestoreError> {
    let log = beside(path, LOG);
    if sqlite::inspect(path).await.is_ok() {
        // The last connection to close folds the log into the file, and removes it.
        sqlite::connect(path).await?.close().await?;
        if log.exists() {
            return Err(RestoreError::Open(path.to_owned()));
        }
    }
    let kept = files::dated_name(path, files::REPLACED);
    let draft = beside(path, ".keeping");
    let parts = [(path.to_owned(), kept.clone()), (log.clone(), beside(&kept, LOG))];
    for (part, copy) in parts.iter().filter(|(part, _)| part.exists()) {
        let copied = io::copy(&mut File::open(part)?, &mut files::start_draft(&draft)?);
        copied.inspect_err(|_| _ = files::remove(&draft))?;
        files::hand_over(&draft, path)?;
        files::commit_draft(&draft, copy)?;
    }
    files::remove(&log)?;
    files::remove(&beside(path, LOG_INDEX))?;
    gloam_system::sync_folder_of(path)?;
    Ok(parts.into_iter().map(|(_, copy)| copy).find(|copy| copy.exists()))
}

async fn replace_rows(
    url: &DatabaseUrl,
    data_dir: &Path,
    folder: &DataFolder,
    backup: &Path,
) -> Result<Restored, RestoreError> {
    Database::open(url).await?.close().await;
    let mut target = database::connect(url).await?;
    if let Some(lease) = folder.last_lease {
        lease.release(&mut target).await?;
    }
    postgres::wait_for_returning_servers(&mut target).await?;
    let mut transaction = target.begin().await?;
    if !postgres::shut_out_servers(&mut transaction).await? {
        return Err(RestoreError::Shared(url.to_string()));
    }
    let own = data_dir.join(DATABASE_FILE);
    let kept = files::dated_name(&own, files::REPLACED);
    let draft = beside(&own, ".restoring");
    files::start_draft(&draft)?;
    let mut copy = sqlite::migrated(&draft).await.map_err(sqlx::Error::from)?;
    let mut writing = copy.begin().await?;
    copy::copy_rows(&mut transaction, &mut writing, |_| ()).await?;
    writing.commit().await?;
    copy.close().await?;
    files::hand_over(&draft, &own)?;
    files::commit_draft(&draft, &kept)?;

    let totals = prepare(backup, &draft).await?;
    let sanctions = SanctionHistory::read(&mut transaction).await?;
    let carried = carry_into_file(vec![sanctions], &draft).await?;
    let mut source = sqlite::connect(&draft).await?;
    copy::delete_rows(&mut transaction).await?;
    copy::copy_rows(&mut source, &mut transaction, |_| ()).await?;
    source.close().await?;
    fs::remove_file(draft)?;
    transaction.commit().await?;
    Ok(Restored {
        database: url.clone(),
        totals,
        kept: Some(kept),
        key: None,
        carried,
        gaps: Vec::new(),
    })
}
