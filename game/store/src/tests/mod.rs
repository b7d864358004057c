//! The store's tests, on real SQLite files and, on Unix, on a real PostgreSQL.

mod contract;
#[cfg(unix)]
mod copying;
mod deletion;
mod exports;
mod fixtures;
mod formats;
mod helpers;
#[cfg(unix)]
mod lost_files;
mod opening;
#[cfg(unix)]
mod pooler;
#[cfg(unix)]
mod postgres_database;
#[cfg(unix)]
mod restoring;
mod sanctions;
#[cfg(unix)]
mod shared_database;

use std::fs;
use std::path::Path;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::Measure;
use gloam_rules::taming::*;
use gloam_server::storage::*;
use tempfile::{TempDir, tempdir};

use self::fixtures::*;
use self::helpers::*;
#[cfg(unix)]
use self::postgres_database::PostgresDatabase;
use crate::tables::sanctions::ActiveSanctions;
use crate::{DATABASE_FILE, DatabaseUrl, Sanction, SanctionKind, Store};
