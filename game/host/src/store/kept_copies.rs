//! The copies in the data folder with which a prune or an import can be undone. A deletion reaches
//! into them, and into the databases that a restore or a rescue has kept.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gloam_system::Draft;
use serde_json::Value;
use sqlx::{Connection, query};

use super::characters::{self, CharacterLabel};
use super::files::{self, beside};
use super::{DATABASE_FILE, DatabaseUrl, copy, erasure, runtime, sqlite};

const BEFORE_PRUNE: &str = "before-prune";
const BEFORE_IMPORT: &str = "before-import";
const KEPT_DATABASES: [&str; 3] = [BEFORE_PRUNE, "replaced", "rescued"];
/// A copy that is older than this goes when the next of its kind has been made.
const LIFE: Duration = Duration::from_secs(14 * 86_400);

/// Backs up the whole database.
pub fn before_prune(
    data_dir: &Path,
    source: &DatabaseUrl,
    progress: impl FnMut(f32),
) -> sqlx::Result<PathBuf> {
    let kept = files::dated_name(&data_dir.join(DATABASE_FILE), BEFORE_PRUNE);
    let draft = beside(&kept, &format!(".{:08x}.new", rand::random::<u32>()));
    copy::back_up(source, &draft, progress).inspect_err(|_| _ = files::remove(&draft))?;
    files::commit_draft(&draft, &kept)?;
    remove_old(data_dir, BEFORE_PRUNE);
    Ok(kept)
}

/// Writes the export of a character that is about to be replaced.
pub fn before_import(data_dir: &Path, id: i64, export: &Value) -> io::Result<PathBuf> {
    let word = format!("{BEFORE_IMPORT}-{id}");
    let kept = files::dated_name_with(&data_dir.join(DATABASE_FILE), &word, "json");
    Draft::of_new_file(&kept)?.commit_text(&format!("{export:#}\n"))?;
    remove_old(data_dir, BEFORE_IMPORT);
    Ok(kept)
}

/// Deletes a character from every copy. Gives the files in which that failed, each with the cause.
pub fn erase(
    data_dir: &Path,
    live: &DatabaseUrl,
    id: i64,
    labels: &BTreeSet<CharacterLabel>,
) -> Vec<(PathBuf, String)> {
    let mut failures = Vec::new();
    for export in files_named(data_dir, &format!("{BEFORE_IMPORT}-{id}")) {
        failures.extend(files::remove(&export).err().map(|error| (export, error.to_string())));
    }
    for database in kept_databases(data_dir, live) {
        let erased = runtime().map_err(sqlx::Error::from);
        let erased = erased.and_then(|runtime| runtime.block_on(erase_from(&database, id, labels)));
        failures.extend(erased.err().map(|error| (database, error.to_string())));
    }
    failures
}

/// They are in the data folder, or beside a SQLite file that is elsewhere.
fn kept_databases(data_dir: &Path, live: &DatabaseUrl) -> BTreeSet<PathBuf> {
    let live_file = match live {
        DatabaseUrl::Sqlite(path) => Some(files::real(path)),
        DatabaseUrl::Postgres(_) => None,
    };
    let folders = [Some(data_dir), live_file.as_deref().and_then(Path::parent)];
    let in_folder =
        |folder| KEPT_DATABASES.into_iter().flat_map(move |word| files_named(folder, word));
    let found = folders.into_iter().flatten().flat_map(in_folder);
    let databases =
        found.filter(|path| path.extension().is_some_and(|extension| extension == "db"));
    databases
        .map(|path| files::real(&path))
        .filter(|path| Some(path) != live_file.as_ref())
        .collect()
}

/// Leaves alone a copy in which the id is nobody's, or that of a character with other labels.
async fn erase_from(path: &Path, id: i64, labels: &BTreeSet<CharacterLabel>) -> sqlx::Result<()> {
    let mut untouched = sqlite::connect_untouched(path).await?;
    let found = query("SELECT id FROM characters WHERE id = $1").bind(id);
    let found = found.fetch_optional(&mut untouched).await;
    if untouched.close().await.and(found)?.is_none() {
        return Ok(());
    }
    let mut copy = sqlite::migrated(path).await?;
    let mut transaction = copy.begin().await?;
    let is_same = !characters::labels(&mut transaction, id).await?.is_disjoint(labels);
    if is_same && let Some(character) = characters::by_id(&mut transaction, id).await? {
        erasure::delete(&mut transaction, &character).await?;
    }
    transaction.commit().await?;
    copy.close().await?;
    if is_same { sqlite::scrub(path).await } else { Ok(()) }
}

/// A file that cannot be removed now is tried again the next time.
fn remove_old(data_dir: &Path, word: &str) {
    for path in files_named(data_dir, word) {
        let modified = fs::metadata(&path).and_then(|file| file.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFE)) {
            let _ = files::remove(&path);
        }
    }
}

/// Those whose names begin with `word` and a hyphen.
fn files_named(folder: &Path, word: &str) -> Vec<PathBuf> {
    let prefix = format!("{word}-");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    named.map(|entry| entry.path()).collect()
}
