//! Puts the server's private key into each backup, and takes it out again in a restore. Players'
//! games refuse a known server whose key has changed, so a backup is of little use without it.
//!
//! The key is in the table `server_key`, which only backups have.

use std::io;
use std::path::Path;

use gloam_connect::{ChangedKey, RestoredKey, ServerKeyBackup};
use sqlx::{AnyConnection, Connection, Result, query, query_as, raw_sql};

use crate::runtime::runtime;
use crate::{files, sqlite};

/// Writes the key of the server in `data_dir`, if it has one, into a finished backup.
pub(crate) fn add(backup: &Path, data_dir: &Path) -> Result<()> {
    let Some(key) = ServerKeyBackup::of_folder(data_dir).map_err(io::Error::other)? else {
        return Ok(());
    };
    runtime()?.block_on(async {
        let mut db = sqlite::connect_with(backup, "mode=rw").await?;
        remove(&mut db).await?;
        let create = "CREATE TABLE server_key (pem TEXT NOT NULL, instance TEXT NOT NULL)";
        raw_sql(create).execute(&mut db).await?;
        let insert = "INSERT INTO server_key VALUES ($1, $2)";
        query(insert).bind(key.pem).bind(key.instance).execute(&mut db).await?;
        db.close().await
    })
}

/// Removes any key from a SQLite database, and overwrites the pages that held it.
pub(crate) async fn remove(db: &mut AnyConnection) -> Result<()> {
    raw_sql("PRAGMA secure_delete = ON; DROP TABLE IF EXISTS server_key").execute(db).await?;
    Ok(())
}

/// Gives the backup's key to the server in `data_dir`. Returns `None` if the backup holds no key.
/// `changed` says what to do if the host has given the server a new key since the backup.
pub(crate) async fn restore(
    backup: &Path,
    data_dir: &Path,
    changed: ChangedKey,
) -> Result<Option<RestoredKey>> {
    let Some(key) = read(backup).await? else { return Ok(None) };
    let restored = key.restore(data_dir, changed).map_err(io::Error::other)?;
    let written_files = match &restored {
        RestoredKey::Unchanged => vec![],
        RestoredKey::Installed { path, kept: None } | RestoredKey::SetAside(path) => vec![path],
        RestoredKey::Installed { path, kept: Some(kept) } => vec![path, kept],
    };
    for file in written_files {
        let folder = file.parent().unwrap_or(data_dir);
        files::give_to_server_user(folder, data_dir)?;
        files::give_to_server_user(&files::real_path(file), data_dir)?;
    }
    Ok(Some(restored))
}

async fn read(backup: &Path) -> Result<Option<ServerKeyBackup>> {
    let mut db = sqlite::connect_read_only(backup).await?;
    let find_table = "SELECT name FROM sqlite_schema WHERE name = 'server_key'";
    let mut row = None;
    if query(find_table).fetch_optional(&mut db).await?.is_some() {
        row = query_as("SELECT pem, instance FROM server_key").fetch_optional(&mut db).await?;
    }
    db.close().await?;
    Ok(row.map(|(pem, instance)| ServerKeyBackup { pem, instance }))
}
