//! The copies in the data folder with which a prune, an import or an upgrade can be undone. A
//! deletion reaches into them, and into the databases that a restore or a rescue has kept.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gloam_system::AtomicFile;
use serde_json::Value;
use sqlx::{Connection, query};

use super::characters::{self, CharacterLabel};
use super::files::{self, BEFORE_UPGRADE, ORPHANED, REPLACED, RESCUED, beside};
use super::{DATABASE_FILE, DatabaseUrl, copy, erasure, runtime, sqlite};

const BEFORE_PRUNE: &str = "before-prune";
const BEFORE_IMPORT: &str = "before-import";
const KEPT_DATABASES: [&str; 4] = [BEFORE_PRUNE, BEFORE_UPGRADE, REPLACED, RESCUED];
const EXPIRING: [&str; 3] = [BEFORE_PRUNE, BEFORE_IMPORT, BEFORE_UPGRADE];
/// How long each of those is kept.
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
    Ok(kept)
}

/// Writes the export of a character that is about to be replaced.
pub fn before_import(data_dir: &Path, id: i64, export: &Value) -> io::Result<PathBuf> {
    let word = format!("{BEFORE_IMPORT}-{id}");
    let kept = files::dated_name_with(&data_dir.join(DATABASE_FILE), &word, "json");
    AtomicFile::of_new_file(&kept)?.commit_text(&format!("{export:#}\n"))?;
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
    for export in files::named(data_dir, &format!("{BEFORE_IMPORT}-{id}")) {
        failures.extend(files::remove(&export).err().map(|error| (export, error.to_string())));
    }
    let erase_from = |database: &Path| runtime()?.block_on(erase_from(database, id, labels));
    for database in kept_databases(data_dir, live) {
        failures.extend(erase_from(&database).err().map(|error| (database, error.to_string())));
    }
    // The folder's own file stays behind when its server moves to another database.
    let own = files::real(&data_dir.join(DATABASE_FILE));
    if own.exists() && live_file(live).as_ref() != Some(&own) {
        let erased = match sqlite::lock(&own) {
            Ok(_lock) => erase_from(&own).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        failures.extend(erased.err().map(|cause| (own, cause)));
    }
    for log in kept_files(data_dir, live, &[ORPHANED]) {
        failures
            .push((log, "a log without its database cannot be edited, so remove it".to_owned()));
    }
    failures
}

fn live_file(live: &DatabaseUrl) -> Option<PathBuf> {
    match live {
        DatabaseUrl::Sqlite(path) => Some(files::real(path)),
        DatabaseUrl::Postgres(_) => None,
    }
}

/// Those whose names begin with one of `words`, in the data folder or beside a SQLite file that is
/// elsewhere.
fn kept_files(data_dir: &Path, live: &DatabaseUrl, words: &[&str]) -> BTreeSet<PathBuf> {
    let data_dir = fs::canonicalize(data_dir).ok();
    let live_file = live_file(live);
    let folders = [data_dir.as_deref(), live_file.as_deref().and_then(Path::parent)];
    let in_folder = |folder| words.iter().flat_map(move |word| files::named(folder, word));
    folders.into_iter().flatten().flat_map(in_folder).collect()
}

fn kept_databases(data_dir: &Path, live: &DatabaseUrl) -> BTreeSet<PathBuf> {
    let kept = kept_files(data_dir, live, &KEPT_DATABASES);
    let databases = kept.iter().filter(|path| files::has_database_name(path));
    databases
        .map(|path| files::real(path))
        .filter(|path| Some(path) != live_file(live).as_ref())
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
        erasure::delete_on_request(&mut transaction, &character).await?;
    }
    transaction.commit().await?;
    copy.close().await?;
    if is_same { sqlite::scrub(path).await } else { Ok(()) }
}

/// Removes the copies whose time is up. One that cannot be removed now is tried again the next time.
pub fn remove_expired(data_dir: &Path, live: &DatabaseUrl) {
    // A host may serve from a copy. Its log and its lock then begin with its name.
    let live_name = live_file(live).map(|file| file.to_string_lossy().into_owned());
    for path in kept_files(data_dir, live, &EXPIRING) {
        let real = files::real(&path);
        let is_live =
            live_name.as_ref().is_some_and(|name| real.to_string_lossy().starts_with(name));
        let modified = fs::metadata(&path).and_then(|file| file.modified());
        if !is_live && modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFE)) {
            let _ = files::remove(&path);
        }
    }
}
