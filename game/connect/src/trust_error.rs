//! Why a key, a certificate or the list of known servers cannot be used.

use std::io;
use std::path::{Path, PathBuf};

/// A stored key, certificate or list cannot be used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum TrustError {
    #[error(
        "cannot use {path}: {cause}. Check the folder and its permissions, or choose another with --data-dir"
    )]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "{path} is damaged: {cause}. Restore it from a backup, or move it away to start again with a new key"
    )]
    DamagedKey { path: PathBuf, cause: String },
    #[error(
        "the server's key {key} is missing, and players' games would refuse another. Put it back, or take it from a backup with `admin restore FILE --key-only`. For a new key, create the empty file {request} and start again"
    )]
    LostKey { key: PathBuf, request: PathBuf },
    #[error("{path} is no identity: {cause}. Give a file that `gloamrun identity export` wrote")]
    NoIdentity { path: PathBuf, cause: String },
    #[error(
        "{0} is a server's key, and was not imported. Give a file that `gloamrun identity export` wrote"
    )]
    ServerKey(PathBuf),
    #[error("there is no identity in {0}. Check --data-dir, or play once to get one")]
    MissingIdentity(PathBuf),
    #[error("{0} already exists and was left untouched. Name a new file")]
    Exists(PathBuf),
    /// The file of an export or an import, which is outside the data folder, cannot be used.
    #[error("cannot use {path}: {cause}")]
    Transfer { path: PathBuf, cause: io::Error },
    #[error(
        "line {line} of {path} is damaged: correct it to \"host:port fingerprint\", or delete it"
    )]
    DamagedLine { path: PathBuf, line: usize },
    #[error("cannot use {path} for the server's certificate: {cause}")]
    Certificate { path: PathBuf, cause: String },
}

impl TrustError {
    /// Returns a function for `map_err` that blames a file in the data folder.
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
