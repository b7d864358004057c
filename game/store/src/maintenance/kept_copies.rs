//! The copies that a server keeps by itself, so that the host can undo a prune, an import, an
//! upgrade or a restore. This file makes some of them, expires them, and deletes a character from
//! all of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use gloam_system::AtomicFile;
use serde_json::Value;
use sqlx::{Connection, query};

use super::{backup, deletion};
use crate::database_url::{DATABASE_FILE, DatabaseUrl};
use crate::files::{self, BEFORE_UPGRADE, ORPHANED, REPLACED, RESCUED, with_suffix};
use crate::runtime::runtime;
use crate::sqlite;
use crate::tables::characters::{self, OwnerAndName};

/// Begins the name of a copy of the database that was made before a prune.
const BEFORE_PRUNE: &str = "before-prune";
/// Begins the name of an export of a character that an import has replaced.
const BEFORE_IMPORT: &str = "before-import";
/// The prefixes of the copies that are whole databases.
const DATABASE_PREFIXES: [&str; 4] = [BEFORE_PRUNE, BEFORE_UPGRADE, REPLACED, RESCUED];
/// The prefixes of the copies that are removed once they have not changed for [`RETENTION`].
const EXPIRING_PREFIXES: [&str; 3] = [BEFORE_PRUNE, BEFORE_IMPORT, BEFORE_UPGRADE];
const RETENTION: Duration = Duration::from_secs(14 * 86_400);

/// A file that may still hold a deleted character.
#[derive(Debug)]
pub struct ErasureFailure {
    pub path: PathBuf,
    pub cause: String,
}

/// Copies the whole database into the data folder, and returns the copy's path.
pub(crate) fn keep_before_prune(
    data_dir: &Path,
    source: &DatabaseUrl,
    progress: impl FnMut(f32),
) -> sqlx::Result<PathBuf> {
    let kept = files::dated_name(&data_dir.join(DATABASE_FILE), BEFORE_PRUNE, "db");
    // Two prunes may run at once, so each draft has a random name.
    let draft = with_suffix(&kept, &format!(".{:08x}.new", rand::random::<u32>()));
    backup::back_up(source, &draft, progress).inspect_err(|_| files::discard_draft(&draft))?;
    files::commit_draft(&draft, &kept)?;
    Ok(kept)
}

/// Writes the export of a character that is being replaced, and returns the file's path.
pub(crate) fn keep_before_import(data_dir: &Path, id: i64, export: &Value) -> io::Result<PathBuf> {
    let kept = files::dated_name(&data_dir.join(DATABASE_FILE), &export_prefix(id), "json");
    AtomicFile::of_new_file(&kept)?.commit_text(&format!("{export:#}\n"))?;
    Ok(kept)
}

fn export_prefix(id: i64) -> String {
    format!("{BEFORE_IMPORT}-{id}")
}

/// Deletes a character from every kept copy, and returns the files in which that failed. `live` is
/// the database that the server uses.
pub(crate) fn erase_character(
    data_dir: &Path,
    live: &DatabaseUrl,
    id: i64,
    name_history: &BTreeSet<OwnerAndName>,
) -> Vec<ErasureFailure> {
    let mut failures = Vec::new();
    let mut fail = |path, cause| failures.push(ErasureFailure { path, cause });
    let erase_from = |path: &Path| runtime()?.block_on(erase_from_database(path, id, name_history));

    for export in files::with_prefix(data_dir, &export_prefix(id)) {
        if let Err(error) = files::remove_if_present(&export) {
            fail(export, error.to_string());
        }
    }
    for database in kept_databases(data_dir, live) {
        if let Err(error) = erase_from(&database) {
            fail(database, error.to_string());
        }
    }
    // The folder's default file stays behind when its server moves to another database.
    let default_file = files::real_path(&data_dir.join(DATABASE_FILE));
    if default_file.exists() && live_file(live).as_ref() != Some(&default_file) {
        let erased = match sqlite::lock(&default_file) {
            Ok(_lock) => erase_from(&default_file).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(cause) = erased {
            fail(default_file, cause);
        }
    }
    for wal in kept_files(data_dir, live, &[ORPHANED]) {
        fail(wal, "a log without its database cannot be edited, so remove it".to_owned());
    }
    failures
}

/// Deletes the character from one copy. The copy is left alone if it has no character with that id,
/// or if that character shares no owner and name with `name_history`, and so is a different one.
async fn erase_from_database(
    path: &Path,
    id: i64,
    name_history: &BTreeSet<OwnerAndName>,
) -> sqlx::Result<()> {
    // Deleting needs the current format, so look first, to avoid migrating a copy for nothing.
    if !has_character(path, id).await? {
        return Ok(());
    }
    let mut db = sqlite::connect_and_migrate(path).await?;
    let mut transaction = db.begin().await?;
    let history_in_copy = characters::name_history(&mut transaction, id).await?;
    let is_same_character = !history_in_copy.is_disjoint(name_history);
    if is_same_character && let Some(character) = characters::by_id(&mut transaction, id).await? {
        deletion::delete_and_redact_everywhere(&mut transaction, &character).await?;
    }
    transaction.commit().await?;
    db.close().await?;
    if is_same_character {
        sqlite::scrub(path).await?;
    }
    Ok(())
}

async fn has_character(path: &Path, id: i64) -> sqlx::Result<bool> {
    let mut db = sqlite::connect_read_only(path).await?;
    let row =
        query("SELECT id FROM characters WHERE id = $1").bind(id).fetch_optional(&mut db).await;
    db.close().await?;
    Ok(row?.is_some())
}

/// Removes the copies that have expired. A copy that cannot be removed is tried again by the next
/// call.
pub(crate) fn remove_expired(data_dir: &Path, live: &DatabaseUrl) {
    // The host may be serving from one of the copies. That file must stay, and so must its
    // write-ahead log and its lock, whose paths begin with the file's.
    let live_path = live_file(live).map(|file| file.to_string_lossy().into_owned());
    for path in kept_files(data_dir, live, &EXPIRING_PREFIXES) {
        let real_path = files::real_path(&path);
        let is_in_use = live_path
            .as_ref()
            .is_some_and(|live_path| real_path.to_string_lossy().starts_with(live_path));
        if !is_in_use && time_since_change(&path).is_some_and(|age| age > RETENTION) {
            let _ = fs::remove_file(&path);
        }
    }
}

fn time_since_change(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

fn live_file(live: &DatabaseUrl) -> Option<PathBuf> {
    match live {
        DatabaseUrl::Sqlite(path) => Some(files::real_path(path)),
        DatabaseUrl::Postgres(_) => None,
    }
}

/// The files whose names begin with one of `prefixes`. They are in the data folder, or beside the
/// live SQLite file, which may be elsewhere.
fn kept_files(data_dir: &Path, live: &DatabaseUrl, prefixes: &[&str]) -> BTreeSet<PathBuf> {
    let data_dir = fs::canonicalize(data_dir).ok();
    let live_file = live_file(live);
    let live_folder = live_file.as_deref().and_then(Path::parent);
    let mut kept = BTreeSet::new();
    for folder in [data_dir.as_deref(), live_folder].into_iter().flatten() {
        for prefix in prefixes {
            kept.extend(files::with_prefix(folder, prefix));
        }
    }
    kept
}

/// The kept copies that are whole databases, except one that the server is using.
fn kept_databases(data_dir: &Path, live: &DatabaseUrl) -> BTreeSet<PathBuf> {
    let live_file = live_file(live);
    kept_files(data_dir, live, &DATABASE_PREFIXES)
        .iter()
        .filter(|path| files::has_database_name(path))
        .map(|path| files::real_path(path))
        .filter(|path| Some(path) != live_file.as_ref())
        .collect()
}
