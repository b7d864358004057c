//! The small private files that hold keys and known servers.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gloam_system::{AtomicFile, create_private_folder_of};

use super::TrustError;

pub(super) const MAX_PEM_BYTES: u64 = 64 * 1024;

pub(super) fn read_or_create(
    path: &Path,
    text: impl FnOnce() -> String,
) -> Result<String, TrustError> {
    if !path.try_exists().map_err(TrustError::file(path))? {
        create_once(path, &text()).map_err(TrustError::file(path))?;
    }
    Ok(read_text(path, MAX_PEM_BYTES).map_err(TrustError::file(path))?.unwrap_or_default())
}

/// If another process has just made it, that one stays.
fn create_once(path: &Path, text: &str) -> io::Result<()> {
    create_private_folder_of(path)?;
    match AtomicFile::of_new_file(path)?.commit_text(text) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    create_private_folder_of(path)?;
    AtomicFile::replacing(path)?.commit_text(text)
}

/// A file's text without the byte order mark that some editors add, or `None` if it is not there.
pub(super) fn read_text(path: &Path, max_bytes: u64) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > max_bytes => {
            Err(io::Error::other(format!("it is larger than {max_bytes} bytes")))
        }
        Ok(_) => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
