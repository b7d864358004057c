//! The small private files that hold keys and known servers.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::Path;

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
    match create_new(path, text) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// This and the next write a file that only its owner can read, whole or not at all.
pub(super) fn create_new(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text)?.persist_noclobber(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text)?.persist(path).map_err(|failure| failure.error)?;
    sync_folder_of(path)
}

fn draft(path: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::new_in(create_private_folder(path)?)?;
    gloam_system::make_private(file.path())?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all().map(|()| file)
}

/// Makes a file's new name outlast a power cut.
pub fn sync_folder_of(file: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and some file systems cannot flush one.
    if let Some(Ok(folder)) = std::path::absolute(file)?.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}

/// Makes the folder that `file` belongs in, and returns it.
pub(super) fn create_private_folder(file: &Path) -> io::Result<&Path> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    Ok(folder)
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
