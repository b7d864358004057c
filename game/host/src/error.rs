//! Why a server cannot start, reload or stop cleanly.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use gloam_connect::{ListenError, TrustError, explain_certificate_problem};
use gloam_model::ModelError;
use gloam_quic::CertificateProblem;
use gloam_store::OpenError;

use crate::lifecycle::StopError;
use crate::settings::SettingsError;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Bind(#[from] ListenError),
    #[error("cannot serve metrics on {0}: {1}; choose another address with --metrics")]
    BindMetrics(SocketAddr, io::Error),
    #[error("cannot create {0}: {1}; choose another folder with --data-dir")]
    CreateFile(PathBuf, io::Error),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Certificate(#[from] TrustError),
    #[error("the certificate in {0} {problem}", problem = explain_certificate_problem(.1))]
    UnfitCertificate(PathBuf, CertificateProblem),
    /// The loop or the database did not answer in time.
    #[error("{0}")]
    Stuck(String),
    #[error(transparent)]
    Replays(#[from] gloam_replay::RecorderError),
    #[error(transparent)]
    Judge(#[from] ModelError),
    #[error(transparent)]
    Stop(#[from] StopError),
    #[error("the server cannot run: {0}")]
    System(#[from] io::Error),
}
