//! The database as a file: locking its folder, creating it, and refusing one that is unfit.
//! All that is particular to SQLite is here.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, SqlSafeStr};

pub(super) type Backend = sqlx::Sqlite;
pub(super) type Connection = <Backend as sqlx::Database>::Connection;
pub(super) type Row = <Backend as sqlx::Database>::Row;

pub const DATABASE_FILE: &str = "gloamrun.db";
const LOCK_FILE: &str = "server.lock";
/// How long a request waits for another program that is writing to the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// The format's number is the number of migrations.
const MIGRATIONS: [(&str, &str); 1] =
    [("characters", include_str!("migrations/0001_characters.sql"))];

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use the data folder {path}: {source}; choose another with --data-dir")]
    Folder { path: PathBuf, source: io::Error },
    #[error(
        "another Gloamrun is using the data folder {path}; stop it, or choose another folder with \
         --data-dir"
    )]
    InUse { path: PathBuf },
    #[error(
        "the database {path} is damaged ({cause}) and was left untouched; restore a backup, or \
         move every {DATABASE_FILE}* file away to start afresh"
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "the database {path} is from a newer Gloamrun (format {format}, and this one reads up to \
         {}) and was left untouched; update Gloamrun, or choose another folder with --data-dir",
        MIGRATIONS.len()
    )]
    Newer { path: PathBuf, format: i64 },
    #[error(
        "cannot open the database {path}: {cause}; check that you may write there and that the \
         disk has room"
    )]
    Unusable { path: PathBuf, cause: String },
}

pub(super) struct Database {
    path: PathBuf,
    /// `None` after a failure, until the next request connects again.
    connection: Option<Connection>,
    /// The system releases it when the process ends, however that happens.
    lock: File,
}

impl Database {
    pub async fn open(data_dir: &Path) -> Result<Self, OpenError> {
        let lock = lock_folder(data_dir)?;
        let path = data_dir.join(DATABASE_FILE);
        if !path.exists() {
            create(&path).await?;
        }
        inspect(&path).await?;
        let connection = migrate(writable(&path)).await.map_err(|error| unusable(&path, error))?;
        Ok(Self { path, connection: Some(connection), lock })
    }

    pub async fn connection(&mut self) -> sqlx::Result<&mut Connection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => writable(&self.path).connect().await?,
        };
        Ok(self.connection.insert(connection))
    }

    /// Also folds the write-ahead log into the main file.
    pub async fn disconnect(&mut self) {
        if let Some(connection) = self.connection.take()
            && let Err(error) = connection.close().await
        {
            tracing::warn!(%error, "the database did not close cleanly");
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // Closing alone would leave it held by any child process that is just starting.
        let _ = self.lock.unlock();
    }
}

fn lock_folder(data_dir: &Path) -> Result<File, OpenError> {
    let cannot_use = |source| OpenError::Folder { path: data_dir.to_owned(), source };
    fs::create_dir_all(data_dir).map_err(cannot_use)?;
    let lock = File::create(data_dir.join(LOCK_FILE)).map_err(cannot_use)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse { path: data_dir.to_owned() }),
        Err(TryLockError::Error(source)) => Err(cannot_use(source)),
    }
}

/// A commit is flushed to the disk before it returns.
fn writable(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(path)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(BUSY_TIMEOUT)
}

fn migrator() -> Migrator {
    let migration = |(format, (name, sql)): (i64, (&'static str, &'static str))| {
        Migration::new(format, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    };
    Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
}

async fn migrate(options: SqliteConnectOptions) -> Result<Connection, MigrateError> {
    let mut connection = options.connect().await?;
    migrator().run(&mut connection).await?;
    Ok(connection)
}

/// Builds the database under another name first. A file under the real name is then always
/// whole, so an empty or partial one can be refused as damaged.
async fn create(path: &Path) -> Result<(), OpenError> {
    if has_log(path) {
        return Err(damaged(path, "it is missing, but its write-ahead log is there"));
    }
    let draft = path.with_extension("new");
    // Emptied, since an earlier attempt may have stopped halfway.
    File::create(&draft).map_err(|error| unusable(path, error))?;
    let connection = migrate(writable(&draft)).await.map_err(|error| unusable(path, error))?;
    connection.close().await.map_err(|error| unusable(path, error))?;
    fs::rename(&draft, path).map_err(|error| unusable(path, error))
}

/// Whether commits are waiting in the write-ahead log, as they are after a crash.
fn has_log(path: &Path) -> bool {
    fs::metadata(path.with_extension("db-wal")).is_ok_and(|log| log.len() > 0)
}

/// Checks the file through a connection that cannot change it.
async fn inspect(path: &Path) -> Result<(), OpenError> {
    let size = File::open(path).and_then(|file| file.metadata());
    if size.map_err(|error| unusable(path, error))?.len() == 0 {
        return Err(damaged(path, "it is empty"));
    }
    let options = SqliteConnectOptions::new().filename(path).read_only(true);
    let connection = options.immutable(!has_log(path)).connect().await;
    let mut connection = connection.map_err(|error| damaged(path, error))?;
    let verdict = check_contents(&mut connection, path).await;
    connection.close().await.map_err(|error| unusable(path, error))?;
    verdict
}

async fn check_contents(connection: &mut Connection, path: &Path) -> Result<(), OpenError> {
    let integrity = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *connection);
    let integrity: String = integrity.await.map_err(|error| damaged(path, error))?;
    if integrity != "ok" {
        return Err(damaged(path, integrity.replace('\n', " ")));
    }

    let applied = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<(i64, Vec<u8>)> = applied.fetch_all(connection).await.unwrap_or_default();
    let migrator = migrator();
    if let Some(&(format, _)) = applied.last().filter(|(last, _)| !migrator.version_exists(*last)) {
        return Err(OpenError::Newer { path: path.to_owned(), format });
    }
    let is_ours =
        |((_, checksum), known): (&(i64, Vec<u8>), &Migration)| *checksum == *known.checksum;
    if applied.is_empty() || !applied.iter().zip(migrator.iter()).all(is_ours) {
        return Err(damaged(path, "it does not hold Gloamrun's tables"));
    }
    Ok(())
}

fn damaged(path: &Path, cause: impl ToString) -> OpenError {
    OpenError::Damaged { path: path.to_owned(), cause: cause.to_string() }
}

fn unusable(path: &Path, cause: impl ToString) -> OpenError {
    OpenError::Unusable { path: path.to_owned(), cause: cause.to_string() }
}
