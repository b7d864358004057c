//! The lock on a server's data folder, and what the last server noted there for the next.

use std::path::{Path, PathBuf};

use crate::database_url::{DATABASE_FILE, DatabaseUrl};
use crate::files;
use crate::lock_file::LockFile;
use crate::open_error::OpenError;
use crate::tables::lease::Lease;

/// The first line of this file is the id of the server's lease, or is empty. A second line names
/// the server's database, unless that is the folder's default one.
const LOCK_FILE: &str = "server.lock";

/// While this exists, no other process can use the folder.
pub(crate) struct DataFolder {
    path: PathBuf,
    lock: LockFile,
    /// The lease of the last server in this folder, which has stopped or died.
    pub last_lease: Option<Lease>,
    /// The database of the last server in this folder, or `None` if that was the default one.
    last_database: Option<String>,
}

impl DataFolder {
    /// Creates the folder if it is missing, and locks it.
    pub fn lock(path: &Path) -> Result<Self, OpenError> {
        let mut lock = LockFile::try_lock(&path.join(LOCK_FILE))
            .map_err(|error| OpenError::folder(path, error))?
            .ok_or_else(|| OpenError::InUse { path: path.to_owned() })?;
        let note = lock.read_note();
        let (lease_id, database) = note.split_once('\n').unwrap_or((&note, ""));
        Ok(Self {
            path: path.to_owned(),
            lock,
            last_lease: lease_id.parse().ok().map(|id| Lease { id }),
            last_database: (!database.is_empty()).then(|| database.to_owned()),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns `given`, or else the folder's default database. If the last server used another
    /// database, the default file is out of date, and it is refused unless it is given by name.
    pub fn choose_database(&self, given: Option<DatabaseUrl>) -> Result<DatabaseUrl, OpenError> {
        if let Some(url) = given {
            return Ok(url);
        }
        match self.last_database.clone() {
            Some(last) => Err(OpenError::Elsewhere { last, own: self.default_file() }),
            None => Ok(DatabaseUrl::in_folder(&self.path)),
        }
    }

    /// Whether `file` is the folder's default database, or the one that its last server used.
    pub fn has_database_at(&self, file: &Path) -> bool {
        let is_last_database = |last: &String| files::is_same(Path::new(last), file);
        self.is_default_file(file) || self.last_database.as_ref().is_some_and(is_last_database)
    }

    /// Notes this server's lease and database for the next server that starts in the folder.
    pub fn record_server(
        &mut self,
        lease: Option<Lease>,
        database: &DatabaseUrl,
    ) -> Result<(), OpenError> {
        let lease_id = lease.map(|lease| lease.id.to_string()).unwrap_or_default();
        let note = match database {
            DatabaseUrl::Sqlite(file) if self.is_default_file(file) => lease_id,
            _ => format!("{lease_id}\n{database}"),
        };
        self.lock.write_note(&note).map_err(|error| OpenError::folder(&self.path, error))
    }

    fn is_default_file(&self, file: &Path) -> bool {
        files::is_same(&self.default_file(), file)
    }

    fn default_file(&self) -> PathBuf {
        self.path.join(DATABASE_FILE)
    }
}
