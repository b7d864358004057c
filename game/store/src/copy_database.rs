//! Fills an empty database from another. The source is only read, so one of an older format is
//! migrated in a temporary copy.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use gloam_server::storage::Totals;
use sqlx::{AnyConnection, Connection, query_scalar};

use super::copy::{copy_all, copy_tables};
use super::database::{self, Database};
use super::files::{self, LOG, beside};
use super::{DATABASE_FILE, DatabaseUrl, OpenError, runtime, schema, sqlite};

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

/// Fills `to`, which must hold no character, and says what it holds then.
pub fn copy(from: &DatabaseUrl, to: &DatabaseUrl) -> Result<Totals, CopyError> {
    let scratch = tempfile::tempdir().map_err(sqlx::Error::from)?;
    let snapshot = scratch.path().join(DATABASE_FILE);
    runtime().map_err(sqlx::Error::from)?.block_on(async {
        let source = match from {
            DatabaseUrl::Sqlite(path) => read_sqlite(path, &snapshot).await?,
            DatabaseUrl::Postgres(_) => read_postgres(from, &snapshot).await?,
        };
        // Opening the target migrates it, so one that will be refused is looked at first.
        if holds_characters(to).await {
            return Err(CopyError::NotEmpty(to.to_string()));
        }
        // Held until the end, so that no server starts on a file meanwhile.
        let _target_lock = Database::open(to).await?.close().await;
        Ok(copy_all(source, database::connect(to).await?, |_| ()).await?)
    })
}

/// Also false for a database that cannot be read, whose cause opening it will name.
async fn holds_characters(url: &DatabaseUrl) -> bool {
    let connection = match url {
        DatabaseUrl::Sqlite(path) => sqlite::connect_untouched(path).await,
        DatabaseUrl::Postgres(_) => database::connect(url).await,
    };
    let Ok(mut connection) = connection else { return false };
    let count = query_scalar("SELECT COUNT(*) FROM characters").fetch_one(&mut connection).await;
    let _ = connection.close().await;
    count.is_ok_and(|count: i64| count > 0)
}

/// Opens a copy of the database's files, as a server would open them.
async fn read_sqlite(path: &Path, snapshot: &Path) -> Result<AnyConnection, CopyError> {
    if !path.is_file() {
        return Err(CopyError::Missing(path.to_owned()));
    }
    let unreadable = |cause: String| CopyError::Unreadable { path: path.to_owned(), cause };
    let real = files::real(path);
    // A backup has no lock file, and gets none.
    let lock = File::open(beside(&real, sqlite::LOCK)).ok();
    if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock_shared) {
        return Err(OpenError::Shared { path: path.to_owned() }.into());
    }
    copy_files(&real, snapshot).map_err(|error| unreadable(error.to_string()))?;
    let _snapshot_lock = sqlite::lock(snapshot)?;
    match sqlite::inspect(snapshot).await {
        Ok(()) => sqlite::migrated(snapshot).await.map_err(|error| unreadable(error.to_string())),
        Err(OpenError::Damaged { cause, .. }) => {
            Err(unreadable(format!("it is damaged ({cause})")))
        }
        Err(OpenError::Newer { format, known, .. }) => {
            Err(OpenError::Newer { database: path.display().to_string(), format, known }.into())
        }
        Err(other) => Err(other.into()),
    }
}

/// The lock file comes along, since its note says whether the log belongs to this database.
fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    for suffix in ["", LOG, sqlite::LOCK] {
        let part = beside(from, suffix);
        if part.exists() {
            let mut copy = gloam_system::create_private_file(&beside(to, suffix))?;
            io::copy(&mut File::open(part)?, &mut copy)?;
        }
    }
    Ok(())
}

async fn read_postgres(url: &DatabaseUrl, snapshot: &Path) -> Result<AnyConnection, CopyError> {
    let connected = database::connect(url).await;
    let mut source = connected.map_err(|error| database::postgres_refusal(url, &error))?;
    sqlx::raw_sql("SET default_transaction_read_only = on").execute(&mut source).await?;
    let name = url.to_string();
    match schema::stored_format(&mut source, &name).await? {
        0 => Err(schema::foreign(&name).into()),
        schema::FORMAT => Ok(source),
        older => Ok(migrated_copy(source, older, snapshot).await?),
    }
}

async fn migrated_copy(
    mut source: AnyConnection,
    format: usize,
    snapshot: &Path,
) -> sqlx::Result<AnyConnection> {
    files::start_draft(snapshot)?;
    let mut copy = sqlite::connect(snapshot).await?;
    schema::create_format(&mut copy, format).await?;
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
