//! Notices when a server's SQLite file is removed or replaced, and keeps both databases whole.
//!
//! SQLite notices neither. It goes on committing to a file that has no name, and whoever opens the
//! new file next replays the old one's write-ahead log over it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sqlx::{AnyConnection, AssertSqlSafe, Connection, raw_sql};

use super::files::{self, FileId, LOG, beside};
use super::lock::LockFile;
use super::sqlite;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Loss {
    #[error("was removed")]
    Removed,
    #[error("was replaced")]
    Replaced,
    #[error("was overwritten")]
    Overwritten,
    #[error("lost its write-ahead log")]
    LogRemoved,
}

pub struct FileWatch {
    /// As it was given, and then with its links followed.
    path: PathBuf,
    real: PathBuf,
    file_id: Option<FileId>,
    log_id: Option<FileId>,
    /// Random for each life of a server. A copy over the file changes it, though not the file's id.
    stamp: Option<i32>,
    /// Keeps hold of the database while the other connection comes and goes. It is read-only, so
    /// SQLite does not fold the log into the file when it is the last to close.
    reader: AnyConnection,
    /// Must outlive every connection, since closing it drops their POSIX locks.
    file: File,
    loss: Option<Loss>,
    rescued: Option<PathBuf>,
}

impl FileWatch {
    /// Notes the stamp in `lock` too, for a server that starts after a crash.
    pub async fn start(
        path: &Path,
        db: &mut AnyConnection,
        lock: &mut LockFile,
    ) -> sqlx::Result<Self> {
        lock.leave_note("")?;
        let stamp = stamp(db).await;
        if let Some(stamp) = stamp {
            lock.leave_note(&stamp.to_string())?;
        }
        let mut reader = sqlite::connect_with(path, "mode=ro").await?;
        raw_sql("SELECT COUNT(*) FROM sqlite_schema").execute(&mut reader).await?;
        let real = files::real(path);
        Ok(Self {
            file_id: FileId::at(path)?,
            log_id: FileId::at(&beside(&real, LOG))?,
            path: std::path::absolute(path)?,
            real,
            stamp,
            reader,
            file: File::open(path)?,
            loss: None,
            rescued: None,
        })
    }

    /// A loss is for good. Gives it in words for the host.
    pub async fn check(&mut self, db: &mut Option<AnyConnection>) -> Result<(), String> {
        if self.loss.is_none()
            && let Some(loss) = self.look().map_err(|error| error.to_string())?
        {
            self.loss = Some(loss);
            let outcome = self.salvage(loss, db.take()).await;
            tracing::error!(
                error = outcome.err().map(|it| it.to_string()),
                "{}",
                self.explain(loss)
            );
        }
        self.loss.map_or(Ok(()), |loss| Err(self.explain(loss)))
    }

    pub fn is_lost(&self) -> bool {
        self.loss.is_some()
    }

    /// After a loss, a file with all that was confirmed. It is written if it is not there.
    pub async fn rescue(&mut self) -> sqlx::Result<PathBuf> {
        if let Some(rescued) = self.rescued.clone().filter(|it| it.exists()) {
            return Ok(rescued);
        }
        if self.loss == Some(Loss::Overwritten) {
            return Err(io::Error::other("the database was overwritten, so none is left").into());
        }
        gloam_system::create_private_folder_of(&self.real)?;
        let rescued = files::dated_name(&self.real, files::RESCUED);
        let draft = beside(&rescued, ".new");
        if let Err(error) = sqlite::copy_into(&mut self.reader, &draft).await {
            let _ = files::remove(&draft);
            return Err(error);
        }
        files::commit_draft(&draft, &rescued)?;
        Ok(self.rescued.insert(rescued).clone())
    }

    /// Gives back the file, to be dropped once the last connection has closed.
    pub async fn stop(self) -> File {
        let _ = self.reader.close().await;
        self.file
    }

    fn look(&self) -> io::Result<Option<Loss>> {
        let stamp = match files::stamp_of(&self.file) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => None,
            stamp => Some(stamp?),
        };
        Ok(match FileId::at(&self.path)? {
            _ if self.stamp.is_some() && stamp != self.stamp => Some(Loss::Overwritten),
            None => Some(Loss::Removed),
            found if found != self.file_id => Some(Loss::Replaced),
            _ => (!self.has_its_log()?).then_some(Loss::LogRemoved),
        })
    }

    fn has_its_log(&self) -> io::Result<bool> {
        Ok(FileId::at(&beside(&self.real, LOG))? == self.log_id)
    }

    async fn salvage(&mut self, loss: Loss, db: Option<AnyConnection>) -> sqlx::Result<()> {
        if let Some(mut db) = db {
            // The old file may live on under another name, where it has no log.
            if loss != Loss::Overwritten {
                sqlite::checkpoint(&mut db).await;
            }
            let _ = db.close().await;
        }
        // The link may be all that has changed, and then the real file still needs its log.
        let is_in_place = loss != Loss::Overwritten && FileId::at(&self.real)? == self.file_id;
        let mut cleared = Ok(());
        if self.has_its_log()? && !is_in_place {
            cleared = files::set_log_aside(&self.real);
        }
        if loss != Loss::Overwritten {
            self.rescue().await?;
        }
        Ok(cleared?)
    }

    fn explain(&self, loss: Loss) -> String {
        let way_out = match &self.rescued {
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
            "the database {path} {loss} while the server ran, which saves nothing more. {way_out}"
        )
    }
}

/// `None` if another program or a full disk keeps the stamp from the file itself.
async fn stamp(db: &mut AnyConnection) -> Option<i32> {
    let stamp = rand::random_range(1..=i32::MAX);
    let sql = AssertSqlSafe(format!("PRAGMA user_version = {stamp}"));
    raw_sql(sql).execute(&mut *db).await.ok()?;
    sqlite::checkpoint(db).await.then_some(stamp)
}
