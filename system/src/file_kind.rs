//! Keeps a command's output from overwriting a file of another kind.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// A kind of file, known by the bytes that it starts with.
pub struct FileKind {
    pub name: &'static str,
    pub start: &'static [u8],
}

impl FileKind {
    pub const PNG: Self = Self { name: "PNG picture", start: b"\x89PNG\r\n\x1a\n" };

    /// Fails unless `path` is free, an empty file, a file of this kind or a [stream](is_stream).
    pub fn check_replaceable(&self, path: &Path) -> io::Result<()> {
        if is_stream(path) {
            return Ok(());
        }
        let mut start = Vec::new();
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            file => file?.take(self.start.len() as u64).read_to_end(&mut start)?,
        };
        if start.is_empty() || start == self.start {
            return Ok(());
        }
        let refusal = format!("it exists and is no {}, so it was left untouched", self.name);
        Err(io::Error::new(ErrorKind::AlreadyExists, refusal))
    }
}

/// Whether `path` is a pipe, a terminal or the like, which stores nothing.
pub fn is_stream(path: &Path) -> bool {
    let Ok(kind) = fs::metadata(path).map(|found| found.file_type()) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&kind) {
        return false;
    }
    !kind.is_file() && !kind.is_dir()
}
