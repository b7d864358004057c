//! The server's key travels in each backup, since players' games refuse a server without it.
//!
//! It is in a table that only a backup has, and that a restore leaves out of the database.

use std::path::Path;

use gloam_quic::{ChangedKey, RestoredKey, ServerKeyBackup};
use sqlx::{AnyConnection, Connection, query, query_as, raw_sql};

use super::{files, runtime, sqlite};

/// Writes the key of the server in `data_dir` into a finished backup.
pub fn add(backup: &Path, data_dir: &Path) -> sqlx::Result<()> {
    let key = ServerKeyBackup::of_folder(data_dir).map_err(std::io::Error::other)?;
    let Some(key) = key else { return Ok(()) };
    runtime()?.block_on(async {
        let mut db = sqlite::connect_with(backup, "mode=rw").await?;
        remove(&mut db).await?;
        let create = "CREATE TABLE server_key (pem TEXT NOT NULL, instance TEXT NOT NULL)";
        raw_sql(create).execute(&mut db).await?;
        let insert = query("INSERT INTO server_key VALUES ($1, $2)");
        insert.bind(key.pem).bind(key.instance).execute(&mut db).await?;
        db.close().await
    })
}

/// Leaves no trace of a key in a SQLite file.
pub async fn remove(db: &mut AnyConnection) -> sqlx::Result<()> {
    let sql = "PRAGMA secure_delete = ON; DROP TABLE IF EXISTS server_key";
    raw_sql(sql).execute(db).await.map(drop)
}

/// Gives the server in `data_dir` the backup's key. `None` if the backup holds none.
pub async fn restore(
    backup: &Path,
    data_dir: &Path,
    changed: ChangedKey,
) -> sqlx::Result<Option<RestoredKey>> {
    let Some(key) = read(backup).await? else { return Ok(None) };
    let restored = key.restore(data_dir, changed).map_err(std::io::Error::other)?;
    let written = match &restored {
        RestoredKey::Unchanged => vec![],
        RestoredKey::Installed { path, kept } => [path].into_iter().chain(kept).collect(),
        RestoredKey::SetAside(path) => vec![path],
    };
    for file in written {
        files::hand_over(file.parent().unwrap_or(data_dir), data_dir)?;
        files::hand_over(&files::real(file), data_dir)?;
    }
    Ok(Some(restored))
}

async fn read(backup: &Path) -> sqlx::Result<Option<ServerKeyBackup>> {
    let mut db = sqlite::connect_untouched(backup).await?;
    let table = query("SELECT name FROM sqlite_schema WHERE name = 'server_key'");
    let row = match table.fetch_optional(&mut db).await? {
        Some(_) => query_as("SELECT pem, instance FROM server_key").fetch_optional(&mut db).await?,
        None => None,
    };
    db.close().await?;
    Ok(row.map(|(pem, instance)| ServerKeyBackup { pem, instance }))
}
