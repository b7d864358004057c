//! Creates, checks, opens and copies SQLite files.

pub(crate) mod file_watch;
pub(crate) mod stamp;

use std::fs::File;
use std::io;
use std::path::Path;

use sqlx::migrate::MigrateError;
use sqlx::{AnyConnection, Connection as _, query, query_as, query_scalar, raw_sql};

use crate::files::{self, LOCK_SUFFIX, has_wal, with_suffix};
use crate::lock_file::LockFile;
use crate::open_error::OpenError;
use crate::tables::marker::Marker;
use crate::tables::schema;

/// A commit is flushed to the disk before it returns. macOS does that only with `fullfsync`.
const SESSION_SETTINGS: &str = "PRAGMA busy_timeout = 2000; PRAGMA fullfsync = ON;
                                PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL";

/// Locks the database, creates it if it is missing, checks it and migrates it. Other servers are
/// kept out until the lock is dropped.
pub(crate) async fn open(path: &Path) -> Result<(AnyConnection, LockFile), OpenError> {
    if path.is_symlink() && !path.exists() {
        // The link may lead to a disk that is not mounted, and a new database would hide that.
        return Err(OpenError::damaged(path, "it is a symbolic link to a file that is missing"));
    }
    let lock = lock(path)?;
    if !path.exists() {
        create(path).await?;
    }
    verify(path).await?;
    keep_copy_if_older(path).await.map_err(|error| {
        OpenError::unusable(path, format!("no copy can be kept before its upgrade ({error})"))
    })?;
    let connection =
        connect_and_migrate(path).await.map_err(|error| OpenError::unusable(path, error))?;
    Ok((connection, lock))
}

/// Locks the database against other servers.
///
/// A server that crashed has left its [`stamp`] in the lock file. If the database has another
/// stamp, it has been replaced since, and the crashed server's write-ahead log is set aside.
pub(crate) fn lock(path: &Path) -> Result<LockFile, OpenError> {
    let unusable = |error| OpenError::unusable(path, error);
    let real_path = files::real_path(path);
    let mut lock = LockFile::try_lock(&with_suffix(&real_path, LOCK_SUFFIX))
        .map_err(unusable)?
        .ok_or_else(|| OpenError::Shared { path: path.to_owned() })?;
    if let Ok(expected_stamp) = lock.read_note().parse::<i32>()
        && let Ok(file) = File::open(path)
        && let Ok(actual_stamp) = stamp::read(&file)
        && actual_stamp != expected_stamp
    {
        files::set_wal_aside(&real_path).map_err(unusable)?;
        lock.write_note("").map_err(unusable)?;
    }
    Ok(lock)
}

/// Builds a new database as a draft. A file under the real name is thus always whole, so an empty
/// or partial one can be refused as damaged.
async fn create(path: &Path) -> Result<(), OpenError> {
    if has_wal(path) {
        return Err(OpenError::damaged(path, "it is missing, but its write-ahead log is there"));
    }
    let draft = with_suffix(path, ".new");
    files::start_draft(&draft).map_err(|error| OpenError::unusable(path, error))?;
    let connection =
        connect_and_migrate(&draft).await.map_err(|error| OpenError::unusable(path, error))?;
    connection.close().await.map_err(|error| OpenError::unusable(path, error))?;
    files::commit_draft(&draft, path).map_err(|error| OpenError::unusable(path, error))
}

/// Checks, without changing the file, that it is an intact Gloamrun database of a known format.
pub(crate) async fn verify(path: &Path) -> Result<(), OpenError> {
    let metadata = File::open(path)
        .and_then(|file| file.metadata())
        .map_err(|error| OpenError::unusable(path, error))?;
    if metadata.len() == 0 {
        return Err(OpenError::damaged(path, "it is empty"));
    }
    let mut db = connect_read_only(path).await.map_err(|error| OpenError::damaged(path, error))?;
    let verdict = verify_contents(&mut db, path).await;
    db.close().await.map_err(|error| OpenError::unusable(path, error))?;
    verdict
}

async fn verify_contents(db: &mut AnyConnection, path: &Path) -> Result<(), OpenError> {
    let integrity: String = query_scalar("PRAGMA integrity_check(1)")
        .fetch_one(&mut *db)
        .await
        .map_err(|error| OpenError::damaged(path, error))?;
    if integrity != "ok" {
        return Err(OpenError::damaged(path, integrity.replace('\n', " ")));
    }
    let name = path.display().to_string();
    match schema::stored_format(db, &name).await? {
        0 => Err(OpenError::not_gloamrun(&name)),
        _ => Ok(()),
    }
}

/// Copies a database that is about to be migrated, because the earlier release cannot open it
/// afterwards. The copy is named after its format and not after the time, so that a start that fails
/// again and again leaves only one copy.
async fn keep_copy_if_older(path: &Path) -> sqlx::Result<()> {
    let mut db = connect_read_only(path).await?;
    let format = schema::stored_format(&mut db, "").await.map_err(io::Error::other)?;
    if format == schema::CURRENT_FORMAT {
        return db.close().await;
    }
    let real_path = files::real_path(path);
    let stem = real_path.file_stem().unwrap_or_default().display();
    let kept = real_path.with_file_name(format!("{}-{stem}-{format}.db", files::BEFORE_UPGRADE));
    let draft = with_suffix(&kept, ".new");
    let copied = copy_into(&mut db, &draft).await;
    let closed = db.close().await;
    closed.and(copied).inspect_err(|_| files::discard_draft(&draft))?;
    stamp::clear(&draft).await?;
    files::give_to_server_user(&draft, path)?;
    files::commit_draft(&draft, &kept)?;
    tracing::info!(kept = %kept.display(), "kept a copy of the database before its upgrade");
    Ok(())
}

/// Connects to an existing file for reading and writing.
pub(crate) async fn connect(path: &Path) -> sqlx::Result<AnyConnection> {
    let mut connection = connect_with(path, "mode=rw").await?;
    raw_sql(SESSION_SETTINGS).execute(&mut connection).await?;
    Ok(connection)
}

/// Connects, and brings the database to the current format. The file must exist, but may be empty.
pub(crate) async fn connect_and_migrate(path: &Path) -> Result<AnyConnection, MigrateError> {
    let mut connection = connect(path).await?;
    schema::migrate(&mut connection).await?;
    Ok(connection)
}

/// Connects in a way that cannot change the database. `immutable` also keeps SQLite from creating
/// files beside it, but would hide the commits in a write-ahead log.
pub(crate) async fn connect_read_only(path: &Path) -> sqlx::Result<AnyConnection> {
    connect_with(path, &format!("mode=ro&immutable={}", !has_wal(path))).await
}

/// Connects with the given URL parameters, and without [`SESSION_SETTINGS`].
pub(crate) async fn connect_with(path: &Path, parameters: &str) -> sqlx::Result<AnyConnection> {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(&format!("sqlite:{}?{parameters}", percent_encoded(path))).await
}

/// Encodes every byte, so that no character of a path, such as `?` or `%`, has a meaning in a URL.
fn percent_encoded(path: &Path) -> String {
    path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect()
}

/// Writes a consistent snapshot of the database to the new file `draft`.
pub(crate) async fn copy_into(db: &mut AnyConnection, draft: &Path) -> sqlx::Result<()> {
    files::start_draft(draft)?;
    query("VACUUM INTO $1").bind(format!("file:{}", percent_encoded(draft))).execute(db).await?;
    Ok(())
}

/// Rewrites the file and empties its write-ahead log, so that neither holds anything of a deleted
/// row. SQLite's `secure_delete` is not enough, since it misses pages that were freed before it was
/// turned on.
pub(crate) async fn scrub(path: &Path) -> sqlx::Result<()> {
    let mut db = connect(path).await?;
    let scrubbed = vacuum_and_checkpoint(&mut db).await;
    db.close().await?;
    scrubbed
}

async fn vacuum_and_checkpoint(db: &mut AnyConnection) -> sqlx::Result<()> {
    raw_sql("VACUUM").execute(&mut *db).await?;
    if !checkpoint(db).await {
        return Err(io::Error::other("a backup or another program is reading it").into());
    }
    Marker::ScrubDue.clear(db).await
}

/// Moves the write-ahead log into the main file and empties it. Returns whether that succeeded,
/// which it does not while another connection is reading.
async fn checkpoint(db: &mut AnyConnection) -> bool {
    let row = query_as("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(db).await;
    row.is_ok_and(|(was_blocked,): (i64,)| was_blocked == 0)
}

/// The size of the database without its free pages, which is about the size of a copy.
pub(crate) async fn bytes_in_use(db: &mut AnyConnection) -> sqlx::Result<i64> {
    let sql = "SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    query_scalar(sql).fetch_one(db).await
}
