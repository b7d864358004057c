//! Fills an empty database from another, such as PostgreSQL from SQLite.
//!
//! The source is never changed. If it has an older format, a temporary copy of it is migrated.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use gloam_server::storage::Totals;
use sqlx::{AnyConnection, Connection, query_scalar};

use super::copy_rows::{copy_and_close, copy_tables};
use crate::database::{self, Database};
use crate::database_url::{DATABASE_FILE, DatabaseUrl};
use crate::files::{self, LOCK_SUFFIX, WAL_SUFFIX, with_suffix};
use crate::open_error::OpenError;
use crate::runtime::runtime;
use crate::tables::schema;
use crate::{postgres, sqlite};

/// Why a database was not copied.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("there is no database at {0}")]
    Missing(PathBuf),
    #[error("cannot read the database {path}: {cause}. Nothing was copied")]
    Unreadable { path: PathBuf, cause: String },
    #[error("the database {0} already holds characters and was left untouched; use an empty one")]
    NotEmpty(String),
    #[error("nothing was copied: {0}")]
    Failed(#[from] sqlx::Error),
}

/// Copies everything in `from` into `to`, which must hold no character. Returns what `to` then holds.
pub fn copy_database(from: &DatabaseUrl, to: &DatabaseUrl) -> Result<Totals, CopyError> {
    let scratch = tempfile::tempdir().map_err(sqlx::Error::from)?;
    let temporary_copy = scratch.path().join(DATABASE_FILE);
    runtime().map_err(sqlx::Error::from)?.block_on(async {
        let source = match from {
            DatabaseUrl::Sqlite(path) => open_sqlite_source(path, &temporary_copy).await?,
            DatabaseUrl::Postgres(_) => open_postgres_source(from, &temporary_copy).await?,
        };
        // Opening the target migrates it. A target that is refused must stay as it is, so it is
        // checked first.
        if holds_characters(to).await {
            return Err(CopyError::NotEmpty(to.to_string()));
        }
        // `close` returns a SQLite target's lock, which keeps servers out until the copy is done.
        let _target_lock = Database::open(to).await?.close().await;
        Ok(copy_and_close(source, database::connect(to).await?, |_| ()).await?)
    })
}

/// Returns false if the database cannot be read. Opening it afterwards reports the cause.
async fn holds_characters(url: &DatabaseUrl) -> bool {
    let connection = match url {
        DatabaseUrl::Sqlite(path) => sqlite::connect_read_only(path).await,
        DatabaseUrl::Postgres(_) => database::connect(url).await,
    };
    let Ok(mut connection) = connection else { return false };
    let count = query_scalar("SELECT COUNT(*) FROM characters").fetch_one(&mut connection).await;
    let _ = connection.close().await;
    count.is_ok_and(|count: i64| count > 0)
}

/// Copies the database's files to `temporary_copy`, and checks and migrates that as a server would.
async fn open_sqlite_source(
    path: &Path,
    temporary_copy: &Path,
) -> Result<AnyConnection, CopyError> {
    if !path.is_file() {
        return Err(CopyError::Missing(path.to_owned()));
    }
    let unreadable = |cause: String| CopyError::Unreadable { path: path.to_owned(), cause };
    let real_path = files::real_path(path);
    // A shared lock keeps servers out during the copy. A backup has no lock file, and none is
    // created for it.
    let lock = File::open(with_suffix(&real_path, LOCK_SUFFIX)).ok();
    if let Some(lock) = &lock
        && let Err(TryLockError::WouldBlock) = lock.try_lock_shared()
    {
        return Err(OpenError::Shared { path: path.to_owned() }.into());
    }
    copy_files(&real_path, temporary_copy).map_err(|error| unreadable(error.to_string()))?;
    // Locking the copy sets aside a write-ahead log that belongs to another database.
    let _lock_on_copy = sqlite::lock(temporary_copy)?;
    match sqlite::verify(temporary_copy).await {
        Ok(()) => sqlite::connect_and_migrate(temporary_copy)
            .await
            .map_err(|error| unreadable(error.to_string())),
        Err(OpenError::Damaged { cause, .. }) => {
            Err(unreadable(format!("it is damaged ({cause})")))
        }
        Err(OpenError::Newer { format, known, .. }) => {
            Err(OpenError::Newer { database: path.display().to_string(), format, known }.into())
        }
        Err(other) => Err(other.into()),
    }
}

/// Copies a database with its write-ahead log. The lock file is copied too, because the stamp in it
/// says whether the log belongs to this database.
fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    for suffix in ["", WAL_SUFFIX, LOCK_SUFFIX] {
        let file = with_suffix(from, suffix);
        if file.exists() {
            let mut copy = gloam_system::create_private_file(&with_suffix(to, suffix))?;
            io::copy(&mut File::open(file)?, &mut copy)?;
        }
    }
    Ok(())
}

/// Connects read-only. If the database has an older format, returns a migrated copy instead.
async fn open_postgres_source(
    url: &DatabaseUrl,
    temporary_copy: &Path,
) -> Result<AnyConnection, CopyError> {
    let name = url.to_string();
    let mut source =
        database::connect(url).await.map_err(|error| postgres::open_error(&name, &error))?;
    sqlx::raw_sql("SET default_transaction_read_only = on").execute(&mut source).await?;
    match schema::stored_format(&mut source, &name).await? {
        // Format 0 is a database to which no migration was ever applied.
        0 => Err(OpenError::not_gloamrun(&name).into()),
        schema::CURRENT_FORMAT => Ok(source),
        older => Ok(migrated_copy(source, older, temporary_copy).await?),
    }
}

/// Copies `source`, which has an older `format`, to a SQLite file of that format, and migrates that.
async fn migrated_copy(
    mut source: AnyConnection,
    format: usize,
    temporary_copy: &Path,
) -> sqlx::Result<AnyConnection> {
    files::start_draft(temporary_copy)?;
    let mut copy = sqlite::connect(temporary_copy).await?;
    schema::migrate_to(&mut copy, format).await?;
    let tables: Vec<String> =
        query_scalar("SELECT name FROM sqlite_schema").fetch_all(&mut copy).await?;
    let has_table = |wanted: &str| tables.iter().any(|table| table == wanted);
    let mut reading = source.begin().await?;
    let mut writing = copy.begin().await?;
    copy_tables(&mut reading, &mut writing, has_table, |_| ()).await?;
    writing.commit().await?;
    reading.rollback().await?;
    source.close().await?;
    schema::migrate(&mut copy).await?;
    Ok(copy)
}
