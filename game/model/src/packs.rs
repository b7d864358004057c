//! Content packs on disk.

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

/// The built-in content, and then each pack in turn.
pub fn load_packs(paths: &[PathBuf]) -> Result<Content, PackError> {
    paths.iter().try_fold(Content::built_in(), |content, path| {
        let file = File::open(path).map_err(|cause| file_error(path, cause))?;
        Ok(content.with_pack(&path.display().to_string(), &read_text(&file, path)?)?)
    })
}

/// A pack that grows at its end, so that what a person wrote in it stays as it is.
pub struct PackFile {
    path: PathBuf,
}

impl PackFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Adds entries and flushes them to the disk, or leaves the file as it was. Creates it if need
    /// be. Gives the built-in content with the whole pack.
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
    file.take(MAX_PACK_BYTES + 1).read_to_end(&mut bytes).map_err(|it| file_error(path, it))?;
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
