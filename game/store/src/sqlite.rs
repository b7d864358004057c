//! All that is particular to SQLite: creating the file, and refusing one that is unfit.

use std::fs::File;
use std::io;
use std::path::Path;

use sqlx::migrate::MigrateError;
use sqlx::{AnyConnection, Connection as _};

use super::failure::SqlFailure;
use super::files::{self, beside, has_log};
use super::lock::LockFile;
use super::marks::Watermark;
use super::{OpenError, schema};

/// Ends the name of a database's lock file.
pub const LOCK: &str = ".lock";
/// A commit is flushed to the disk before it returns. macOS does that only with `fullfsync`.
const SESSION: &str = "PRAGMA busy_timeout = 2000; PRAGMA fullfsync = ON;
                       PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL";

/// Keeps other servers from the database. Also sets aside a log that a server which crashed wrote
/// for another file than the one that is there now.
pub fn lock(path: &Path) -> Result<LockFile, OpenError> {
    let real = files::real(path);
    let lock = LockFile::take(&beside(&real, LOCK)).map_err(|error| unusable(path, error))?;
    let mut lock = lock.ok_or_else(|| OpenError::Shared { path: path.to_owned() })?;
    if let Ok(expected) = lock.note().parse::<i32>()
        && File::open(path).and_then(|it| files::stamp_of(&it)).is_ok_and(|it| it != expected)
    {
        let cleared = files::set_log_aside(&real).and_then(|()| lock.leave_note(""));
        cleared.map_err(|error| unusable(path, error))?;
    }
    Ok(lock)
}

/// Creates or migrates the database, and keeps other servers from it while the lock lives.
pub async fn open(path: &Path) -> Result<(AnyConnection, LockFile), OpenError> {
    if path.is_symlink() && !path.exists() {
        // Its disk may not be mounted, and a new database would hide that.
        return Err(damaged(path, "it is a symbolic link to a file that is missing"));
    }
    let lock = lock(path)?;
    if !path.exists() {
        create(path).await?;
    }
    inspect(path).await?;
    keep_if_older(path).await.map_err(|error| {
        unusable(path, format!("no copy can be kept before its upgrade ({error})"))
    })?;
    Ok((migrated(path).await.map_err(|error| unusable(path, error))?, lock))
}

/// Copies a database that is about to be migrated, since its own release cannot open it afterwards.
/// The copy is named by its format, so that a start that fails again and again leaves only one.
async fn keep_if_older(path: &Path) -> sqlx::Result<()> {
    let mut db = connect_untouched(path).await?;
    let format = schema::stored_format(&mut db, "").await.map_err(io::Error::other)?;
    if format == schema::FORMAT {
        return db.close().await;
    }
    let real = files::real(path);
    let stem = real.file_stem().unwrap_or_default().display();
    let kept = real.with_file_name(format!("{}-{stem}-{format}.db", files::BEFORE_UPGRADE));
    let draft = beside(&kept, ".new");
    let copied = copy_into(&mut db, &draft).await;
    db.close().await.and(copied).inspect_err(|_| _ = files::remove(&draft))?;
    clear_stamp(&draft).await?;
    files::hand_over(&draft, path)?;
    files::commit_draft(&draft, &kept)?;
    tracing::info!(kept = %kept.display(), "kept a copy of the database before its upgrade");
    Ok(())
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

/// A connection that cannot change the file.
pub async fn connect_untouched(path: &Path) -> sqlx::Result<AnyConnection> {
    connect_with(path, &format!("mode=ro&immutable={}", !has_log(path))).await
}

pub async fn connect_with(path: &Path, parameters: &str) -> sqlx::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(&format!("sqlite:{}?{parameters}", escaped(path))).await
}

/// All of it, so that no sign in a folder's name can mean something to a URL.
fn escaped(path: &Path) -> String {
    path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect()
}

/// Writes one snapshot of all that the connection sees to a new file.
pub async fn copy_into(db: &mut AnyConnection, draft: &Path) -> sqlx::Result<()> {
    files::start_draft(draft)?;
    let vacuum = sqlx::query("VACUUM INTO $1").bind(format!("file:{}", escaped(draft)));
    vacuum.execute(db).await.map(drop)
}

/// Rewrites the file and empties its log, so that neither holds anything of a deleted row. SQLite's
/// `secure_delete` would miss what was freed before it was turned on.
pub async fn scrub(path: &Path) -> sqlx::Result<()> {
    let mut db = connect(path).await?;
    let scrubbed = async {
        sqlx::raw_sql("VACUUM").execute(&mut db).await?;
        if !checkpoint(&mut db).await {
            return Err(io::Error::other("a backup or another program is reading it").into());
        }
        Watermark::ScrubDue.clear(&mut db).await
    };
    let scrubbed = scrubbed.await;
    db.close().await.and(scrubbed)
}

/// Whether all of the log is now in the file.
pub async fn checkpoint(db: &mut AnyConnection) -> bool {
    let row = sqlx::query_as("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(db).await;
    row.is_ok_and(|(blocked,): (i64,)| blocked == 0)
}

pub async fn bytes_in_use(db: &mut AnyConnection) -> sqlx::Result<i64> {
    let sql = "SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    sqlx::query_scalar(sql).fetch_one(db).await
}

/// A copy has its server's stamp, and so could be written over that server's file unnoticed.
pub async fn clear_stamp(path: &Path) -> sqlx::Result<()> {
    let mut copy = connect_with(path, "mode=rw").await?;
    sqlx::raw_sql("PRAGMA user_version = 0").execute(&mut copy).await?;
    copy.close().await
}

/// By SQLite's result code, whose low byte is its class.
pub fn failure(code: &str) -> SqlFailure {
    const ERROR: u32 = 1;
    const BUSY: u32 = 5;
    const CORRUPT: u32 = 11;
    const TOO_BIG: u32 = 18;
    const CONSTRAINT: u32 = 19;
    const MISMATCH: u32 = 20;
    match code.parse().map(|code: u32| code & 0xFF) {
        Ok(BUSY) => SqlFailure::Locked,
        Ok(ERROR | CORRUPT | TOO_BIG | CONSTRAINT | MISMATCH) => SqlFailure::Permanent,
        _ => SqlFailure::Outage,
    }
}

/// Builds the database under another name first. A file under the real name is then always
/// whole, so an empty or partial one can be refused as damaged.
async fn create(path: &Path) -> Result<(), OpenError> {
    if has_log(path) {
        return Err(damaged(path, "it is missing, but its write-ahead log is there"));
    }
    let draft = beside(path, ".new");
    files::start_draft(&draft).map_err(|error| unusable(path, error))?;
    let connection = migrated(&draft).await.map_err(|error| unusable(path, error))?;
    connection.close().await.map_err(|error| unusable(path, error))?;
    files::commit_draft(&draft, path).map_err(|error| unusable(path, error))
}

/// Checks the file through a connection that cannot change it.
pub async fn inspect(path: &Path) -> Result<(), OpenError> {
    let size = File::open(path).and_then(|file| file.metadata());
    if size.map_err(|error| unusable(path, error))?.len() == 0 {
        return Err(damaged(path, "it is empty"));
    }
    let mut connection = connect_untouched(path).await.map_err(|error| damaged(path, error))?;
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

pub fn unusable(path: &Path, cause: impl ToString) -> OpenError {
    OpenError::Unusable { path: path.to_owned(), cause: cause.to_string() }
}
