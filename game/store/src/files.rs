//! The files that make up a SQLite database, and the copies that are kept beside it.
//!
//! A file is never written under its final name. It is written as a draft, and renamed once whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::calendar::{for_file_name, now_s};

/// SQLite's write-ahead log (WAL) has the database's name with this suffix.
pub(crate) const WAL_SUFFIX: &str = "-wal";
/// SQLite's index of the write-ahead log has the database's name with this suffix.
pub(crate) const WAL_INDEX_SUFFIX: &str = "-shm";
/// The file that a server locks while it uses a database has the database's name with this suffix.
pub(crate) const LOCK_SUFFIX: &str = ".lock";

/// Begins the name of a copy that was made before a migration.
pub(crate) const BEFORE_UPGRADE: &str = "before-upgrade";
/// Begins the name of a write-ahead log whose database was replaced by another file.
pub(crate) const ORPHANED: &str = "orphaned";
/// Begins the name of a database that a restore has replaced.
pub(crate) const REPLACED: &str = "replaced";
/// Begins the name of a copy that a server made when its file was removed or replaced.
pub(crate) const RESCUED: &str = "rescued";

/// Follows symbolic links, even to a file that does not exist yet. SQLite follows them too, and
/// keeps its write-ahead log beside the real file.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path)
        .or_else(|_| gloam_system::follow_links(path))
        .unwrap_or_else(|_| path.to_owned())
}

/// Whether two paths lead to the same file, however they are spelt.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    real_path(one) == real_path(other)
}

/// The files in `folder` whose names begin with `prefix` and a hyphen, sorted by name.
pub(crate) fn with_prefix(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let prefix = format!("{prefix}-");
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Whether the name ends in `.db`, which that of a write-ahead log, a lock or a draft does not.
pub(crate) fn has_database_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "db")
}

/// Appends `suffix` to the file's name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether the database has a write-ahead log with commits in it, as it does after a crash.
pub(crate) fn has_wal(path: &Path) -> bool {
    fs::metadata(with_suffix(&real_path(path), WAL_SUFFIX)).is_ok_and(|wal| wal.len() > 0)
}

/// Renames the write-ahead log of `path`, because SQLite would replay it over whatever file has
/// that name. An empty log is removed instead.
pub(crate) fn set_wal_aside(path: &Path) -> io::Result<()> {
    if has_wal(path) {
        let kept = with_suffix(&dated_name(path, ORPHANED, "db"), WAL_SUFFIX);
        fs::rename(with_suffix(path, WAL_SUFFIX), &kept)?;
        tracing::warn!(kept = %kept.display(), "set aside the log of a database that was replaced");
    }
    remove_wal(path)
}

/// Removes the write-ahead log of `path` and its index.
pub(crate) fn remove_wal(path: &Path) -> io::Result<()> {
    remove_if_present(&with_suffix(path, WAL_SUFFIX))?;
    remove_if_present(&with_suffix(path, WAL_INDEX_SUFFIX))
}

/// An unused path in the same folder as `sibling`, such as `replaced-20270131-235959.db`. Further
/// names within the same second get `_2`, `_3` and so on.
pub(crate) fn dated_name(sibling: &Path, prefix: &str, extension: &str) -> PathBuf {
    let stem = format!("{prefix}-{}", for_file_name(now_s()));
    let mut path = sibling.with_file_name(format!("{stem}.{extension}"));
    let mut count = 1;
    while path.exists() || with_suffix(&path, WAL_SUFFIX).exists() {
        count += 1;
        path = sibling.with_file_name(format!("{stem}_{count}.{extension}"));
    }
    path
}

/// Creates an empty private file, in place of whatever an earlier attempt left under that name.
pub(crate) fn start_draft(draft: &Path) -> io::Result<File> {
    remove_if_present(draft)?;
    remove_if_present(&with_suffix(draft, "-journal"))?;
    remove_wal(draft)?;
    gloam_system::create_private_file(draft)
}

/// Flushes a finished draft and renames it to `path`. After a power cut, `path` is either what it
/// was before or the whole draft.
pub(crate) fn commit_draft(draft: &Path, path: &Path) -> io::Result<()> {
    File::options().write(true).open(draft)?.sync_all()?;
    fs::rename(draft, path)?;
    gloam_system::sync_folder_of(path)
}

/// Removes a draft whose writing has failed. The caller reports that failure, so a second one here
/// is ignored.
pub(crate) fn discard_draft(draft: &Path) {
    let _ = fs::remove_file(draft);
}

pub(crate) fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// If root owns `path`, as after a command under `sudo`, gives it to the server's user, who could
/// not open it otherwise. That user is taken to be the owner of `reference`, or else of the folder
/// that `path` is in. If root owns both of those too, nothing changes.
#[cfg(unix)]
pub(crate) fn give_to_server_user(path: &Path, reference: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    const ROOT: u32 = 0;
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().unwrap_or(path);
    let owned_by_server =
        [reference, folder].into_iter().flat_map(fs::metadata).find(|file| file.uid() != ROOT);
    if let Some(owned_by_server) = owned_by_server
        && fs::symlink_metadata(path).is_ok_and(|file| file.uid() == ROOT)
    {
        // This fails if the process is not root, and then it did not create the file.
        let _ = lchown(path, Some(owned_by_server.uid()), Some(owned_by_server.gid()));
    }
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn give_to_server_user(_path: &Path, _reference: &Path) -> io::Result<()> {
    Ok(())
}
