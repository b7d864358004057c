//! Why a server cannot start, reload or stop cleanly.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use gloam_connect::{ListenError, TrustError, explain_certificate_problem};
use gloam_model::ModelError;
use gloam_quic::CertificateProblem;

use crate::settings::SettingsError;
use gloam_store::OpenError;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Bind(#[from] ListenError),
    #[error("cannot serve metrics on {0}: {1}; choose another address with --metrics")]
    BindMetrics(SocketAddr, io::Error),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Certificate(#[from] TrustError),
    #[error("the certificate in {0} {problem}", problem = explain_certificate_problem(.1))]
    UnfitCertificate(PathBuf, CertificateProblem),
    #[error("{0}")]
    Stuck(String),
    #[error("the database was removed or replaced while the server ran; the log says what to do")]
    DatabaseLost,
    #[error(transparent)]
    Replays(#[from] gloam_replay::RecorderError),
    #[error(transparent)]
    Judge(#[from] ModelError),
    #[error("the database did not take every result; no player was told that it had")]
    Unsaved,
    #[error("the server cannot run: {0}")]
    System(#[from] io::Error),
}
