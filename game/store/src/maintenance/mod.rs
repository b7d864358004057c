//! The host's work on stored data: backups and restores, copies between databases, exports and
//! imports of one character, deletions and pruning.

pub(crate) mod backup;
pub(crate) mod backup_key;
pub(crate) mod backup_reader;
pub(crate) mod copy_database;
mod copy_rows;
pub(crate) mod deletion;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod kept_copies;
pub(crate) mod pruning;
pub(crate) mod redaction;
pub(crate) mod restore;
pub(crate) mod sanction_history;
