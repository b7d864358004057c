//! All that is particular to SQLite: creating the file, and refusing one that is unfit.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sqlx::migrate::MigrateError;
use sqlx::{AnyConnection, Connection as _};

use super::lock::Lock;
use super::{OpenError, schema};

/// A commit is flushed to the disk before it returns. A request waits 2 s for another writer.
const SESSION: &str =
    "PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";

/// Creates or migrates the database, and keeps other servers from it while the lock lives.
pub async fn open(path: &Path) -> Result<(AnyConnection, Lock), OpenError> {
    let lock = Lock::take(&beside(path, ".lock")).map_err(|error| unusable(path, error))?;
    let lock = lock.ok_or_else(|| OpenError::Shared { path: path.to_owned() })?;
    if !path.exists() {
        create(path).await?;
    }
    inspect(path).await?;
    Ok((migrated(path).await.map_err(|error| unusable(path, error))?, lock))
}

pub async fn connect(path: &Path) -> sqlx::Result<AnyConnection> {
    let mut connection = connect_with(path, "mode=rw").await?;
    sqlx::raw_sql(SESSION).execute(&mut connection).await?;
    Ok(connection)
}

/// The file must exist, and may be empty.
pub async fn migrated(path: &Path) -> Result<AnyConnection, MigrateError> {
    let mut connection = connect(path).await?;
    schema::migrate(&mut connection).await?;
    Ok(connection)
}

async fn connect_with(path: &Path, parameters: &str) -> sqlx::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    // All of it is escaped, so that no sign in a folder's name can mean something to the URL.
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
    AnyConnection::connect(&format!("sqlite:{escaped}?{parameters}")).await
}

/// Builds the database under another name first. A file under the real name is then always
/// whole, so an empty or partial one can be refused as damaged.
async fn create(path: &Path) -> Result<(), OpenError> {
    if has_log(path) {
        return Err(damaged(path, "it is missing, but its write-ahead log is there"));
    }
    let draft = beside(path, ".new");
    // Emptied, since an earlier attempt may have stopped halfway.
    File::create(&draft).map_err(|error| unusable(path, error))?;
    let connection = migrated(&draft).await.map_err(|error| unusable(path, error))?;
    connection.close().await.map_err(|error| unusable(path, error))?;
    fs::rename(&draft, path).map_err(|error| unusable(path, error))
}

/// Whether commits are waiting in the write-ahead log, as they are after a crash.
fn has_log(path: &Path) -> bool {
    fs::metadata(beside(path, "-wal")).is_ok_and(|log| log.len() > 0)
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Checks the file through a connection that cannot change it.
async fn inspect(path: &Path) -> Result<(), OpenError> {
    let size = File::open(path).and_then(|file| file.metadata());
    if size.map_err(|error| unusable(path, error))?.len() == 0 {
        return Err(damaged(path, "it is empty"));
    }
    let connection = connect_with(path, &format!("mode=ro&immutable={}", !has_log(path))).await;
    let mut connection = connection.map_err(|error| damaged(path, error))?;
    let verdict = check_contents(&mut connection, path).await;
    connection.close().await.map_err(|error| unusable(path, error))?;
    verdict
}

async fn check_contents(connection: &mut AnyConnection, path: &Path) -> Result<(), OpenError> {
    let integrity = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *connection);
    let integrity: String = integrity.await.map_err(|error| damaged(path, error))?;
    if integrity != "ok" {
        return Err(damaged(path, integrity.replace('\n', " ")));
    }
    let name = path.display().to_string();
    match schema::stored_format(connection, &name).await? {
        0 => Err(schema::foreign(&name)),
        _ => Ok(()),
    }
}

fn damaged(path: &Path, cause: impl ToString) -> OpenError {
    OpenError::Damaged { database: path.display().to_string(), cause: cause.to_string() }
}

fn unusable(path: &Path, cause: impl ToString) -> OpenError {
    OpenError::Unusable { path: path.to_owned(), cause: cause.to_string() }
}
