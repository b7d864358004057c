//! Why a server's settings cannot be used.

use std::path::PathBuf;

use gloam_packs::PackError;
use gloam_rules::TuningError;
use gloam_rules::robots::ArenaError;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: String },
    #[error("{path}, line {line}: {problem}")]
    Line { path: PathBuf, line: usize, problem: String },
    #[error("{path}, {cause}")]
    Arena { path: PathBuf, cause: ArenaError },
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error("the tuning does not fit the round's length or the map's size: {0}")]
    Scaled(#[from] TuningError),
    #[error("a certificate needs both --cert and --key, which may be one file")]
    HalfACertificate,
    #[error("tuning.caves names {key:?}, which is no cave character; choose from {known}")]
    UnknownCave { key: String, known: String },
    #[error("a fleet needs a database that its servers share: give --database a postgres:// URL")]
    FleetOnSqlite,
    #[error("--list needs a hub to list the server: give one with --hub")]
    ListWithoutHub,
}
