//! The files that make up a SQLite database, and those that are kept beside it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::calendar::{date, now_s};

pub const LOG: &str = "-wal";
pub const LOG_INDEX: &str = "-shm";
/// These begin the names of files that are kept beside a database.
pub const BEFORE_UPGRADE: &str = "before-upgrade";
pub const ORPHANED: &str = "orphaned";
pub const REPLACED: &str = "replaced";
pub const RESCUED: &str = "rescued";
/// Where the file's header holds `PRAGMA user_version`.
const STAMP_OFFSET_BYTES: u64 = 60;

/// SQLite follows a symbolic link, and keeps its other files beside the real one.
pub fn real(path: &Path) -> PathBuf {
    let real = fs::canonicalize(path).or_else(|_| gloam_system::follow_links(path));
    real.unwrap_or_else(|_| path.to_owned())
}

/// Whether two paths lead to one file, however they are spelt.
pub fn is_same(one: &Path, other: &Path) -> bool {
    real(one) == real(other)
}

/// The files in `folder` whose names begin with `word` and a hyphen, in order.
pub fn named(folder: &Path, word: &str) -> Vec<PathBuf> {
    let prefix = format!("{word}-");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    let mut paths = Vec::from_iter(named.map(|entry| entry.path()));
    paths.sort();
    paths
}

/// False for a database's log, lock or draft.
pub fn has_database_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "db")
}

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether commits are waiting in the write-ahead log, as they are after a crash.
pub fn has_log(path: &Path) -> bool {
    fs::metadata(beside(&real(path), LOG)).is_ok_and(|log| log.len() > 0)
}

/// What the last server wrote in the header, without any change that waits in the log.
pub fn stamp_of(mut file: &File) -> io::Result<i32> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(STAMP_OFFSET_BYTES))?;
    file.read_exact(&mut bytes).map(|()| i32::from_be_bytes(bytes))
}

/// Takes the log from where SQLite would replay it over whatever file is at `path`.
pub fn set_log_aside(path: &Path) -> io::Result<()> {
    let log = beside(path, LOG);
    if has_log(path) {
        let kept = beside(&dated_name(path, ORPHANED), LOG);
        fs::rename(&log, &kept)?;
        tracing::warn!(kept = %kept.display(), "set aside the log of a database that was replaced");
    }
    remove(&log)?;
    remove(&beside(path, LOG_INDEX))
}

/// A free name beside `path`, such as `replaced-20270131-235959.db`. The time is UTC.
pub fn dated_name(path: &Path, word: &str) -> PathBuf {
    dated_name_with(path, word, "db")
}

pub fn dated_name_with(path: &Path, word: &str, extension: &str) -> PathBuf {
    let stem = format!("{word}-{}", date(now_s()).replace(['-', ':', 'Z'], "").replace('T', "-"));
    let name = |count: u64| match count {
        1 => path.with_file_name(format!("{stem}.{extension}")),
        _ => path.with_file_name(format!("{stem}_{count}.{extension}")),
    };
    let is_free = |name: &PathBuf| !name.exists() && !beside(name, LOG).exists();
    (1..).map(name).find(is_free).expect("a folder cannot hold every number")
}

/// Gives a finished draft its name, so that a power cut leaves all of it there or none.
pub fn commit_draft(draft: &Path, path: &Path) -> io::Result<()> {
    File::options().write(true).open(draft)?.sync_all()?;
    fs::rename(draft, path)?;
    gloam_system::sync_folder_of(path)
}

/// Makes an empty file, in place of whatever an earlier attempt left under that name.
pub fn start_draft(draft: &Path) -> io::Result<File> {
    ["", "-journal", LOG, LOG_INDEX].iter().try_for_each(|it| remove(&beside(draft, it)))?;
    gloam_system::create_private_file(draft)
}

pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Gives a file that `sudo` made to the owner of `model`, or else of its folder, so that the server
/// can use it.
#[cfg(unix)]
pub fn hand_over(path: &Path, model: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};
    let folder = fs::metadata(std::path::absolute(path)?.parent().unwrap_or(path));
    let owner = [fs::metadata(model), folder].into_iter().flatten().find(|it| it.uid() != 0);
    if let Some(owner) = owner.filter(|_| fs::symlink_metadata(path).is_ok_and(|it| it.uid() == 0))
    {
        // Only root may, and anyone else has not made this file.
        let _ = lchown(path, Some(owner.uid()), Some(owner.gid()));
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn hand_over(_path: &Path, _model: &Path) -> io::Result<()> {
    Ok(())
}

/// Tells a file from another that has taken its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(u64, u64);

impl FileId {
    /// `None` if there is no such file.
    pub fn at(path: &Path) -> io::Result<Option<Self>> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            #[cfg(unix)]
            found => {
                use std::os::unix::fs::MetadataExt;
                found.map(|file| Some(Self(file.dev(), file.ino())))
            }
            // Windows lets nobody rename or delete a file that SQLite has open.
            #[cfg(not(unix))]
            found => found.map(|_| Some(Self(0, 0))),
        }
    }
}
