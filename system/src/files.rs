//! Files and folders that only their owner can open, and atomic writes.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::make_private;

/// The most symbolic links that are followed, which is Linux's limit too.
const MAX_LINKS: usize = 40;

/// Makes a folder and its parents. Those that exist keep their permissions.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes the folder that `file` belongs in.
pub fn create_private_folder_of(file: &Path) -> io::Result<()> {
    create_private_folder(folder_of(file))
}

/// Options that give a new file mode 0600. On Windows the file inherits its folder's access.
pub fn private_options() -> OpenOptions {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Makes an empty file, and fails if the name is taken.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let file = private_options().write(true).create_new(true).open(path)?;
    make_private(path)?;
    Ok(file)
}

/// The path of the file that a write to `path` changes, even if that file is still to be made.
/// Fails for a link to a folder or a device, which must never be moved or replaced.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    if path.is_symlink() && fs::metadata(path).is_ok_and(|target| !target.is_file()) {
        return Err(io::Error::other("it is a symbolic link to something other than a file"));
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Flushes a file's folder, so that the file's new name survives a power cut.
pub fn sync_folder_of(file: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and some file systems cannot flush one.
    if let Some(Ok(folder)) = std::path::absolute(file)?.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A private temporary file that is renamed to its path on commit. Dropping it before that removes
/// it.
pub struct AtomicFile {
    file: NamedTempFile,
    path: PathBuf,
    replaces: bool,
}

impl AtomicFile {
    /// Starts a new file. Its commit fails with `AlreadyExists` if anything has the name by then.
    pub fn of_new_file(path: &Path) -> io::Result<Self> {
        Self::begin(path.to_owned(), false)
    }

    /// Starts a file that replaces any file at `path`. A symbolic link stays, and its target is
    /// replaced.
    pub fn replacing(path: &Path) -> io::Result<Self> {
        Self::begin(follow_links(path)?, true)
    }

    fn begin(path: PathBuf, replaces: bool) -> io::Result<Self> {
        // If tempfile opened the file itself, an error would name the temporary file.
        let file = tempfile::Builder::new().make_in(folder_of(&path), create_private_file)?;
        Ok(Self { file, path, replaces })
    }

    /// Copies the mode of the file that is replaced, if there is one. Do not use this for secrets.
    pub fn keeping_mode(self) -> io::Result<Self> {
        if cfg!(unix)
            && let Ok(old) = fs::metadata(&self.path)
        {
            self.file.as_file().set_permissions(old.permissions())?;
        }
        Ok(self)
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Writes `text`, and commits.
    pub fn commit_text(mut self, text: &str) -> io::Result<()> {
        self.file().write_all(text.as_bytes())?;
        self.commit()
    }

    /// Flushes the file to the disk and renames it, so that a power cut leaves all of it or none.
    pub fn commit(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        if self.replaces {
            self.file.persist(&self.path)?;
        } else {
            self.file.persist_noclobber(&self.path)?;
        }
        sync_folder_of(&self.path)
    }
}
