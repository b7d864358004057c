//! Content packs on disk: files of species and moves that a host adds to those in `game/content`.
//!
//! `gloam_rules` parses and validates a pack's text, but does no I/O. This crate reads and writes
//! the files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use gloam_rules::taming::{Content, ContentError, Pack};

const MAX_PACK_BYTES: u64 = 4 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("cannot use the pack {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Content(#[from] ContentError),
}

/// Returns the built-in content, with the entries of each pack added in turn.
pub fn load_packs(paths: &[PathBuf]) -> Result<Content, PackError> {
    paths.iter().try_fold(Content::built_in(), |content, path| {
        let file = File::open(path).map_err(|cause| file_error(path, cause))?;
        Ok(content.with_pack(&path.display().to_string(), &read_text(&file, path)?)?)
    })
}

/// A pack file that is only ever appended to, so that its existing text and comments are kept.
pub struct PackFile {
    path: PathBuf,
}

impl PackFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Appends the entries and flushes them to the disk, creating the file if needed. On an error
    /// the file is left as it was. Returns the built-in content with the whole pack added.
    pub fn append(&self, entries: &Pack) -> Result<Content, PackError> {
        let failed = |cause| file_error(&self.path, cause);
        let file = File::options().read(true).append(true).create(true).open(&self.path);
        let mut file = file.map_err(failed)?;
        file.lock().map_err(failed)?;
        let text = read_text(&file, &self.path)?;
        let header = if text.is_empty() { Pack::HEADER } else { "" };
        let addition = format!("{header}{entries}");
        let name = self.path.display().to_string();
        let content = Content::built_in().with_pack(&name, &format!("{text}{addition}"))?;
        if let Err(cause) = file.write_all(addition.as_bytes()).and_then(|()| file.sync_all()) {
            _ = file.set_len(text.len() as u64);
            return Err(failed(cause));
        }
        Ok(content)
    }
}

fn read_text(file: &File, path: &Path) -> Result<String, PackError> {
    let mut bytes = Vec::new();
    file.take(MAX_PACK_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| file_error(path, cause))?;
    if bytes.len() as u64 > MAX_PACK_BYTES {
        return Err(file_error(path, io::Error::other("a pack can be at most 4 MiB long")));
    }
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        PackError::Content(ContentError {
            file: path.display().to_string(),
            line: Some(before.split(|&byte| byte == b'\n').count()),
            cause: "this text is not UTF-8; save the file with that encoding".to_owned(),
        })
    })
}

fn file_error(path: &Path, cause: io::Error) -> PackError {
    PackError::File { path: path.to_owned(), cause }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_pack_that_cannot_be_read_is_named_with_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("moss.toml");
        let error = || load_packs(std::slice::from_ref(&path)).unwrap_err().to_string();
        assert!(error().starts_with(&format!("cannot use the pack {}", path.display())));
        fs::write(&path, b"format = 1\n# caf\xE9\n").unwrap();
        assert!(error().contains("moss.toml, line 2: this text is not UTF-8"));
        fs::write(&path, vec![b' '; 4 * 1024 * 1024 + 1]).unwrap();
        assert!(error().contains("at most 4 MiB"));
    }
}
