//! Reads and writes the small files that hold keys, which only their owner may open.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gloam_system::{AtomicFile, create_private_folder_of};

use crate::trust_error::TrustError;

pub(crate) const MAX_PEM_BYTES: u64 = 64 * 1024;

/// Reads a file of the data folder. If it is missing, it is first created from `new_text`.
pub(crate) fn read_or_create(
    path: &Path,
    new_text: impl FnOnce() -> String,
) -> Result<String, TrustError> {
    if !path.try_exists().map_err(TrustError::file(path))? {
        create_unless_present(path, &new_text()).map_err(TrustError::file(path))?;
    }
    Ok(read_if_present(path)?.unwrap_or_default())
}

/// Creates a file. If another process has created it in the meantime, that process's file is kept.
fn create_unless_present(path: &Path, text: &str) -> io::Result<()> {
    create_private_folder_of(path)?;
    match AtomicFile::of_new_file(path)?.commit_text(text) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// Creates a file, or replaces it atomically.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    create_private_folder_of(path)?;
    AtomicFile::replacing(path)?.commit_text(text)
}

/// Reads a file of the data folder, or returns `None` if it is missing.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<String>, TrustError> {
    read_text(path, MAX_PEM_BYTES).map_err(TrustError::file(path))
}

/// Returns a file's text without the byte order mark that some editors add, or `None` if the file
/// is missing.
pub(crate) fn read_text(path: &Path, max_bytes: u64) -> io::Result<Option<String>> {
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
