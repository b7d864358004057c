//! Why a data folder or a database cannot be opened.

use std::io;
use std::path::{Path, PathBuf};

/// Each message tells the host what to do. It names a database by its path, or by its URL without
/// the password.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use the data folder {path}: {source}; choose another with --data-dir")]
    Folder { path: PathBuf, source: io::Error },
    #[error(
        "another Gloamrun is using the data folder {path}; stop it, or choose another folder with \
         --data-dir"
    )]
    InUse { path: PathBuf },
    #[error(
        "another Gloamrun is using the database {path}; stop it first. Servers can share only \
         PostgreSQL"
    )]
    Shared { path: PathBuf },
    #[error(
        "the last server in this folder used the database {last}; name that with --database or \
         --config. To use the folder's own file instead, give --database sqlite:{own}. Nothing was \
         changed"
    )]
    Elsewhere { last: String, own: PathBuf },
    #[error(
        "the database {database} is damaged ({cause}) and was left untouched; restore a backup, \
         or start afresh with another --data-dir or --database"
    )]
    Damaged { database: String, cause: String },
    #[error(
        "the database {database} is from a newer Gloamrun (format {format}, and this one reads up \
         to {known}) and was left untouched; update Gloamrun"
    )]
    Newer { database: String, format: i64, known: usize },
    #[error(
        "cannot open the database {path}: {cause}; check that you may write there and that the \
         disk has room"
    )]
    Unusable { path: PathBuf, cause: String },
    #[error(
        "cannot open the database {database}: {cause}; check that PostgreSQL is running, that the \
         database exists and that the user and password are right"
    )]
    Unreachable { database: String, cause: String },
    #[error(
        "cannot open the database {database} over verified TLS: {cause}; add ?sslrootcert=FILE to \
         the URL to trust its authority, or ?sslmode=disable if nobody else can reach that network"
    )]
    Tls { database: String, cause: String },
    #[error(
        "cannot open the database {database}: {cause}; for PgBouncer, add \
         `ignore_startup_parameters = extra_float_digits` to pgbouncer.ini, and reload it"
    )]
    StartupParameter { database: String, cause: String },
    #[error(
        "cannot use the database {database}: it is behind a pooler in transaction or statement \
         mode, and a server needs a session to itself; set `pool_mode = session`, or connect to \
         PostgreSQL directly"
    )]
    PoolMode { database: String },
}

impl OpenError {
    pub(crate) fn folder(path: &Path, source: io::Error) -> Self {
        Self::Folder { path: path.to_owned(), source }
    }

    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { database: path.display().to_string(), cause: cause.to_string() }
    }

    /// For a database that is intact, but is empty or belongs to another program.
    pub(crate) fn not_gloamrun(database: &str) -> Self {
        let cause = "it does not hold Gloamrun's tables".to_owned();
        Self::Damaged { database: database.to_owned(), cause }
    }
}
