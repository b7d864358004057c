//! Notices when a running server's SQLite file is removed or replaced, and limits the damage.
//!
//! SQLite notices neither. It goes on committing to a file that no longer has a name, and whoever
//! opens the new file next replays the old file's write-ahead log over it, which corrupts it. So
//! the watch stops all saving, moves the log away, and rescues the old contents into a new file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sqlx::{AnyConnection, Connection, raw_sql};

use super::{checkpoint, connect_with, copy_into, stamp};
use crate::files::{self, WAL_SUFFIX, with_suffix};
use crate::lock_file::LockFile;

/// What has happened to the database. Each text continues "the database …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Loss {
    #[error("was removed")]
    Removed,
    /// Another file has taken the name. The server can still read the old one.
    #[error("was replaced")]
    Replaced,
    /// Other contents were written into the same file, so the old ones are gone.
    #[error("was overwritten")]
    Overwritten,
    #[error("lost its write-ahead log")]
    WalRemoved,
}

pub(crate) struct FileWatch {
    /// The path that the host gave, made absolute.
    path: PathBuf,
    /// The same path with its symbolic links followed, as they were at the start.
    real_path: PathBuf,
    file_id: Option<FileId>,
    wal_id: Option<FileId>,
    /// This server's [`stamp`], or `None` if it could not be written.
    stamp: Option<i32>,
    /// A second connection, which stays open while the main one fails and reconnects, so that the
    /// contents can still be read once the file has no name. It is read-only, so SQLite does not
    /// write the log into an overwritten file when this connection is the last to close.
    reader: AnyConnection,
    /// The database file, for reading the stamp. It must be closed after every connection, because
    /// closing any descriptor of a file releases all of the process's POSIX locks on that file.
    file: File,
    loss: Option<Loss>,
    /// The copy that was made after the loss.
    rescued: Option<PathBuf>,
}

impl FileWatch {
    /// Stamps the file and starts to watch it. The stamp is also noted in `lock`, where a server
    /// that starts after a crash finds it.
    pub async fn start(
        path: &Path,
        db: &mut AnyConnection,
        lock: &mut LockFile,
    ) -> sqlx::Result<Self> {
        // A crash in the middle of this must not leave the old stamp noted beside the new one.
        lock.write_note("")?;
        let stamp = stamp::write_new(db).await;
        if let Some(stamp) = stamp {
            lock.write_note(&stamp.to_string())?;
        }
        let mut reader = connect_with(path, "mode=ro").await?;
        // SQLite opens the write-ahead log only at a connection's first read.
        raw_sql("SELECT COUNT(*) FROM sqlite_schema").execute(&mut reader).await?;
        let real_path = files::real_path(path);
        Ok(Self {
            file_id: FileId::at(path)?,
            wal_id: FileId::at(&with_suffix(&real_path, WAL_SUFFIX))?,
            path: std::path::absolute(path)?,
            real_path,
            stamp,
            reader,
            file: File::open(path)?,
            loss: None,
            rescued: None,
        })
    }

    /// Checks the file. The first call that finds it lost closes `db` and rescues what it can. That
    /// call and every later one return an explanation for the host.
    pub async fn check(&mut self, db: &mut Option<AnyConnection>) -> Result<(), String> {
        if self.loss.is_none()
            && let Some(loss) = self.detect_loss().map_err(|error| error.to_string())?
        {
            self.loss = Some(loss);
            let outcome = self.limit_damage(loss, db.take()).await;
            let error = outcome.err().map(|error| error.to_string());
            tracing::error!(error, "{}", self.explain(loss));
        }
        match self.loss {
            Some(loss) => Err(self.explain(loss)),
            None => Ok(()),
        }
    }

    pub fn is_lost(&self) -> bool {
        self.loss.is_some()
    }

    /// After a loss, returns the path of a copy that holds every confirmed save. Writes that copy
    /// first, if there is none yet or it has been removed too.
    pub async fn rescue(&mut self) -> sqlx::Result<PathBuf> {
        if let Some(rescued) = &self.rescued
            && rescued.exists()
        {
            return Ok(rescued.clone());
        }
        if self.loss == Some(Loss::Overwritten) {
            return Err(io::Error::other("the database was overwritten, so none is left").into());
        }
        gloam_system::create_private_folder_of(&self.real_path)?;
        let rescued = files::dated_name(&self.real_path, files::RESCUED, "db");
        let draft = with_suffix(&rescued, ".new");
        copy_into(&mut self.reader, &draft).await.inspect_err(|_| files::discard_draft(&draft))?;
        files::commit_draft(&draft, &rescued)?;
        self.rescued = Some(rescued.clone());
        Ok(rescued)
    }

    /// Closes the watch's connection. The caller must keep the returned file until its own
    /// connection has closed too.
    pub async fn stop(self) -> File {
        let _ = self.reader.close().await;
        self.file
    }

    fn detect_loss(&self) -> io::Result<Option<Loss>> {
        let current_stamp = match stamp::read(&self.file) {
            Ok(stamp) => Some(stamp),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => None,
            Err(error) => return Err(error),
        };
        let current_id = FileId::at(&self.path)?;
        Ok(if self.stamp.is_some() && current_stamp != self.stamp {
            Some(Loss::Overwritten)
        } else if current_id.is_none() {
            Some(Loss::Removed)
        } else if current_id != self.file_id {
            Some(Loss::Replaced)
        } else if !self.is_wal_in_place()? {
            Some(Loss::WalRemoved)
        } else {
            None
        })
    }

    fn is_wal_in_place(&self) -> io::Result<bool> {
        Ok(FileId::at(&with_suffix(&self.real_path, WAL_SUFFIX))? == self.wal_id)
    }

    async fn limit_damage(&mut self, loss: Loss, db: Option<AnyConnection>) -> sqlx::Result<()> {
        let is_old_file_intact = loss != Loss::Overwritten;
        if let Some(mut db) = db {
            // The old file may have been renamed, and its log does not follow it to the new name.
            if is_old_file_intact {
                checkpoint(&mut db).await;
            }
            let _ = db.close().await;
        }
        // If only a symbolic link has changed, the real file is in place and still needs its log.
        let is_file_in_place = is_old_file_intact && FileId::at(&self.real_path)? == self.file_id;
        let is_wal_orphaned = self.is_wal_in_place()? && !is_file_in_place;
        let set_aside =
            if is_wal_orphaned { files::set_wal_aside(&self.real_path) } else { Ok(()) };
        // The rescue is attempted even if the log could not be set aside.
        if is_old_file_intact {
            self.rescue().await?;
        }
        Ok(set_aside?)
    }

    fn explain(&self, loss: Loss) -> String {
        let advice = match &self.rescued {
            Some(file) => format!(
                "All that it had confirmed is in {}. Stop the server; to keep that, give it to \
                 `admin restore` before the next start",
                file.display()
            ),
            None if loss == Loss::Overwritten => "Stop the server and start it again".to_owned(),
            None => "Rescue what it holds with `admin backup` before you stop it".to_owned(),
        };
        let path = self.path.display();
        format!(
            "the database {path} {loss} while the server ran, which saves nothing more. {advice}"
        )
    }
}

/// Distinguishes a file from another that has taken its name.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    /// Returns `None` if there is no file at `path`.
    fn at(path: &Path) -> io::Result<Option<Self>> {
        match fs::metadata(path) {
            Ok(metadata) => Ok(Some(Self::of(&metadata))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    #[cfg(unix)]
    fn of(metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: metadata.dev(), inode: metadata.ino() }
    }

    /// Windows lets nobody rename or delete a file that SQLite has open, so one id will do for all.
    #[cfg(not(unix))]
    fn of(_metadata: &fs::Metadata) -> Self {
        Self { device: 0, inode: 0 }
    }
}
