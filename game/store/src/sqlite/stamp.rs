//! The stamp: a random number that each server writes into its SQLite file's header as it starts.
//!
//! Copying another database over the file keeps the file's inode, but changes the stamp. So the
//! stamp tells a running server that its file was overwritten. It also tells a server that starts
//! after a crash whether the write-ahead log belongs to the file beside it. The stamp is stored as
//! `PRAGMA user_version`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use sqlx::{AnyConnection, AssertSqlSafe, Connection, raw_sql};

use super::{checkpoint, connect_with};

/// Where the header of a SQLite file holds `user_version`.
const OFFSET_BYTES: u64 = 60;

/// Writes a new stamp, and returns it. Returns `None` if another program or a full disk keeps the
/// stamp from being checkpointed from the write-ahead log into the main database file.
pub(crate) async fn write_new(db: &mut AnyConnection) -> Option<i32> {
    let stamp = rand::random_range(1..=i32::MAX);
    let sql = AssertSqlSafe(format!("PRAGMA user_version = {stamp}"));
    raw_sql(sql).execute(&mut *db).await.ok()?;
    checkpoint(db).await.then_some(stamp)
}

/// Reads the stamp from the main file's own bytes, so that no write-ahead log affects the result.
pub(crate) fn read(mut file: &File) -> io::Result<i32> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(OFFSET_BYTES))?;
    file.read_exact(&mut bytes)?;
    Ok(i32::from_be_bytes(bytes))
}

/// Removes the stamp from a copy of a database. If the copy kept the stamp, it could be written
/// over the original without the server noticing.
pub(crate) async fn clear(copy: &Path) -> sqlx::Result<()> {
    let mut db = connect_with(copy, "mode=rw").await?;
    raw_sql("PRAGMA user_version = 0").execute(&mut db).await?;
    db.close().await
}
