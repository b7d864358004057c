//! A server's hold on its data folder, and what it leaves there for the next to come.

use std::path::{Path, PathBuf};

use super::lock::LockFile;
use super::postgres::Lease;
use super::{DATABASE_FILE, DatabaseUrl, OpenError, files};

const LOCK_FILE: &str = "server.lock";

pub struct DataFolder {
    path: PathBuf,
    lock: LockFile,
    /// Of the last server here, which is gone.
    pub last_lease: Option<Lease>,
    /// The name of its database, unless that was the folder's own.
    last_database: Option<String>,
}

impl DataFolder {
    pub fn take(path: &Path) -> Result<Self, OpenError> {
        let lock = LockFile::take(&path.join(LOCK_FILE));
        let lock = lock.map_err(|source| OpenError::Folder { path: path.to_owned(), source })?;
        let mut lock = lock.ok_or_else(|| OpenError::InUse { path: path.to_owned() })?;
        let note = lock.note();
        let (lease, database) = note.split_once('\n').unwrap_or((&note, ""));
        let last_database = (!database.is_empty()).then(|| database.to_owned());
        Ok(Self {
            path: path.to_owned(),
            lock,
            last_lease: lease.parse().ok().map(Lease),
            last_database,
        })
    }

    /// The database that was named, or else the folder's own. After a move to another database that
    /// file is out of date, so it is used only if it is named.
    pub fn database(&self, named: Option<DatabaseUrl>) -> Result<DatabaseUrl, OpenError> {
        match (named, self.last_database.clone()) {
            (Some(named), _) => Ok(named),
            (None, None) => Ok(DatabaseUrl::in_folder(&self.path)),
            (None, Some(last)) => Err(OpenError::Elsewhere { last, own: self.own_file() }),
        }
    }

    /// Whether `file` is the folder's own database, or the one that its last server used.
    pub fn has_database_at(&self, file: &Path) -> bool {
        let is_last = |last: &String| files::is_same(Path::new(last), file);
        files::is_same(&self.own_file(), file) || self.last_database.as_ref().is_some_and(is_last)
    }

    fn own_file(&self) -> PathBuf {
        self.path.join(DATABASE_FILE)
    }

    pub fn sign(&mut self, lease: Option<Lease>, database: &DatabaseUrl) -> Result<(), OpenError> {
        let mut note = lease.map(|lease| lease.0.to_string()).unwrap_or_default();
        if !matches!(database, DatabaseUrl::Sqlite(file) if files::is_same(file, &self.own_file()))
        {
            note = format!("{note}\n{database}");
        }
        let signed = self.lock.leave_note(&note);
        signed.map_err(|source| OpenError::Folder { path: self.path.clone(), source })
    }
}
