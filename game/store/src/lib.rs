//! Keeps characters, bans and a fleet's heartbeats in SQLite or PostgreSQL.
//!
//! The server does no I/O, so it only describes what it wants stored, in the types of
//! [`gloam_server::storage`]. This crate does the work, on a thread of its own.
//!
//! - A [`Store`] takes the server's requests and gives back replies, and never waits.
//! - A [`StoreHandle`] lets another thread ask the same store and wait for the answer.
//! - An [`AdminStore`] has the operations behind the commands of `gloamrun admin`.
//! - [`restore`], [`copy_database`] and [`BackupReader`] work while no server is running.
//!
//! Inside, `worker` is the store's thread, `database` runs its transactions, `queries` answers the
//! server, `tables` holds the SQL, and `maintenance` holds backups, imports and deletions.

mod admin_store;
pub mod calendar;
mod data_folder;
mod database;
mod database_url;
mod files;
mod lock_file;
mod maintenance;
mod open_error;
mod postgres;
mod queries;
mod runtime;
mod sql_failure;
mod sqlite;
mod store;
mod store_handle;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod worker;

pub use admin_store::{AdminStore, BackupError, CharacterDetails, DeletedCharacter};
pub use database_url::{DATABASE_FILE, DatabaseUrl, UrlError};
pub use maintenance::backup_reader::BackupReader;
pub use maintenance::copy_database::{CopyError, copy_database};
pub use maintenance::import::Imported;
pub use maintenance::kept_copies::ErasureFailure;
pub use maintenance::pruning::{PruneOptions, Pruned};
pub use maintenance::restore::{RestoreError, Restored, restore, restore_key};
pub use maintenance::sanction_history::ChangesSinceBackup;
pub use open_error::OpenError;
pub use sql_failure::cause_of;
pub use store::Store;
pub use store_handle::StoreHandle;
pub use tables::audit_log::AuditEntry;
pub use tables::characters::{CharacterRow, unambiguous_name};
pub use tables::sanctions::{MAX_SANCTIONS, Sanction, SanctionKind, SanctionRefusal};
pub use tables::visits::network_of;
pub use target::Target;
