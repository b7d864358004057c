//! Who is at the other end: key pairs, trust on first use, and authorities.

mod certificate;
mod credentials;
mod files;
mod key_transfer;
pub(crate) mod known_servers;
mod renewal;
mod server_trust;
pub(crate) mod tls;
mod x509;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::kx_group;

pub use certificate::{Certificate, CertificateFiles};
pub use credentials::Credentials;
pub use key_transfer::{ChangedKey, RestoredKey, ServerKeyBackup};
pub use renewal::CertificateProblem;
pub use server_trust::ServerTrust;

use crate::fingerprint::Fingerprint;

/// The ALPN protocol. It has no version, so that two versions can meet and say that they differ.
pub(crate) const ALPN: &str = "gloamrun";
/// The name in every self-made certificate, which no authority may sign. A client that knows a
/// server's own key asks for this name, so a fingerprint outlives any renewal.
pub(crate) const OWN_KEY_NAME: &str = "gloamrun.invalid";

/// X25519 alone. ring would prefer P-384, which costs the server's loop many times as much for each
/// handshake, and which any stranger could choose.
static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    Arc::new(CryptoProvider { kx_groups: vec![kx_group::X25519], ..ring_provider() })
});

#[allow(deprecated, reason = "ring has no post-quantum key exchange, which a game can do without")]
pub(crate) fn ring_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// How a server showed who it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// It holds this key of its own.
    Key(Fingerprint),
    /// An authority vouches for its name, so its key may change at each renewal.
    Name,
}

/// A stored key or list that cannot be used. The file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum TrustError {
    #[error(
        "cannot use {path}: {cause}. Check the folder and its permissions, or choose another with --data-dir"
    )]
    File { path: PathBuf, cause: std::io::Error },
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
    #[error("cannot use {path}: {cause}")]
    Transfer { path: PathBuf, cause: std::io::Error },
    #[error(
        "line {line} of {path} is damaged: correct it to \"host:port fingerprint\", or delete it"
    )]
    DamagedLine { path: PathBuf, line: usize },
    #[error("cannot use {path} for the server's certificate: {cause}")]
    Certificate { path: PathBuf, cause: String },
}

impl TrustError {
    fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
