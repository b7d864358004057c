//! Lists the replay files in a folder, and creates new ones without replacing any.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::format::EXTENSION;

pub(super) struct ListedFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub modified_at: Option<SystemTime>,
}

/// Lists the most recently written file first. A folder that cannot be read has no files.
pub(super) fn replays_in(folder: &Path) -> Vec<ListedFile> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
            && let Ok(metadata) = fs::metadata(&path)
            && metadata.is_file()
        {
            let modified_at = metadata.modified().ok();
            files.push(ListedFile { path, bytes: metadata.len(), modified_at });
        }
    }
    files.sort_by_key(|file| Reverse((file.modified_at, file.path.clone())));
    files
}

/// Creates `STEM.gloam`, and the folder too if need be. If that name is taken, it tries
/// `STEM-2.gloam`, and so on.
pub(super) fn create_unique(folder: &Path, stem: &str) -> io::Result<(PathBuf, File)> {
    gloam_system::create_private_folder(folder)?;
    let mut suffix = String::new();
    for next_number in 2u64.. {
        let path = folder.join(format!("{stem}{suffix}.{EXTENSION}"));
        match gloam_system::create_private_file(&path) {
            Ok(file) => return Ok((path, file)),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                suffix = format!("-{next_number}");
            }
            Err(error) => return Err(error),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
