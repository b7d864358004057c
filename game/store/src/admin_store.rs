//! The operations on a running store that the commands of `gloamrun admin` need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gloam_rules::taming::Name;
use gloam_server::PlayerInfo;
use gloam_server::storage::{CharacterId, CharacterState, Record, StoreError, Totals};
use serde_json::Value;
use sqlx::AnyConnection;

use crate::calendar::now_s;
use crate::database_url::DatabaseUrl;
use crate::maintenance::import::{self, Imported};
use crate::maintenance::kept_copies::{self, ErasureFailure};
use crate::maintenance::pruning::{self, PruneOptions, Pruned};
use crate::maintenance::{backup, backup_key, deletion, export, redaction};
use crate::store_handle::StoreHandle;
use crate::tables::audit_log::{self, AuditEntry};
use crate::tables::characters::{self, CharacterRow, OwnerAndName};
use crate::tables::marker::Marker;
use crate::tables::sanctions::{self, Sanction, SanctionKind, SanctionRefusal};
use crate::tables::{fleet, load, records};
use crate::worker::Worker;

/// How many characters one transaction lists.
const CHARACTERS_PER_PAGE: i64 = 2000;

/// The host's view of a [`Store`](crate::Store). Every method blocks its caller.
///
/// The operations share the store's queue with the server's saves, so long ones are split into
/// pages, or use a connection of their own. Each change is one transaction together with its entry
/// in the audit log. Where a method returns a `Result` inside a `Result`, the outer error is a
/// failure of the database, and the inner one is a refusal that changed nothing.
#[derive(Clone)]
pub struct AdminStore {
    pub(crate) handle: StoreHandle,
    /// How long an operation waits for its turn in the queue.
    pub(crate) timeout: Duration,
    pub(crate) url: DatabaseUrl,
    pub(crate) data_dir: PathBuf,
}

/// What is stored of a character beyond its [`CharacterRow`].
pub struct CharacterDetails {
    pub state: CharacterState,
    pub record: Record,
}

/// Identifies a character that was deleted, for [`AdminStore::erase_from_copies`].
pub struct DeletedCharacter {
    id: i64,
    name_history: BTreeSet<OwnerAndName>,
}

/// Why a copy of the database was not made.
#[derive(Debug)]
pub enum BackupError {
    /// The store could not say where its data can be read.
    Store(StoreError),
    /// Reading the database or writing the copy failed.
    Copy(sqlx::Error),
}

type StoreResult<T> = Result<T, StoreError>;

impl AdminStore {
    /// Counts what is stored. This waits up to `timeout` for its turn, instead of the usual time.
    pub fn totals(&self, timeout: Duration) -> StoreResult<Totals> {
        self.handle.transact(timeout, load::totals)
    }

    /// The players on each of a fleet's servers, by the server's address.
    pub fn fleet_players(&self, fleet: String) -> StoreResult<BTreeMap<String, Vec<PlayerInfo>>> {
        self.transact(async move |db| fleet::players_by_server(db, &fleet).await)
    }

    /// The newest `count` entries of the audit log, oldest first.
    pub fn audit_log(&self, count: u32) -> StoreResult<Vec<AuditEntry>> {
        self.transact(async move |db| audit_log::newest(db, count).await)
    }

    /// Logs actions that have no transaction of their own, such as kicks.
    pub fn add_to_audit_log(&self, entries: Vec<AuditEntry>) -> StoreResult<()> {
        self.transact(async move |db| {
            for entry in &entries {
                entry.record(db).await?;
            }
            Ok(())
        })
    }

    /// The bans or the mutes that are in force.
    pub fn sanctions(&self, kind: SanctionKind) -> StoreResult<Vec<Sanction>> {
        self.transact(async move |db| sanctions::in_force(db, kind).await)
    }

    /// Adds or lengthens a sanction. Once this returns, [`Store::take_bans`](crate::Store::take_bans)
    /// has the change.
    pub fn impose(
        &self,
        kind: SanctionKind,
        sanction: Sanction,
    ) -> StoreResult<Result<(), SanctionRefusal>> {
        let entry = AuditEntry {
            target: sanction.target.clone(),
            name: sanction.name.clone(),
            reason: sanction.reason.clone(),
            detail: sanction.audit_detail(),
            ..AuditEntry::by_host(kind.verb())
        };
        self.handle.transact_and_refresh(self.timeout, async move |db| {
            let outcome = sanctions::add(db, kind, &sanction).await?;
            if outcome.is_ok() {
                entry.record(db).await?;
            }
            Ok(outcome)
        })
    }

    /// Lifts the sanction of `target`. `name` and `reason` are for the audit log. Once this
    /// returns, [`Store::take_bans`](crate::Store::take_bans) has the change.
    pub fn lift(
        &self,
        kind: SanctionKind,
        target: String,
        name: String,
        reason: String,
    ) -> StoreResult<()> {
        let entry = AuditEntry { target, name, reason, ..AuditEntry::by_host(kind.lifting_verb()) };
        self.handle.transact_and_refresh(self.timeout, async move |db| {
            sanctions::remove(db, kind, &entry.target).await?;
            entry.record(db).await
        })
    }

    /// One page of characters in the order of their ids, from `first_id` on. It is empty if there
    /// are no more.
    pub fn characters_from(&self, first_id: i64) -> StoreResult<Vec<CharacterRow>> {
        self.transact(async move |db| characters::page(db, first_id, CHARACTERS_PER_PAGE).await)
    }

    pub fn character_details(&self, id: i64) -> StoreResult<CharacterDetails> {
        let id = CharacterId(id as u32);
        self.transact(async move |db| {
            let state = load::character(db, id).await?.state;
            let record = records::of_character(db, id).await?;
            Ok(CharacterDetails { state, record })
        })
    }

    /// All that is stored of a character, as a JSON document.
    pub fn export(&self, id: i64) -> StoreResult<Value> {
        self.transact(async move |db| export::export(db, id).await)
    }

    /// Adds the character in an exported document. If the character is stored already, the import
    /// overwrites it if `replaces` is set, and is refused otherwise.
    pub fn import(&self, document: Value, replaces: bool) -> StoreResult<Result<Imported, String>> {
        let data_dir = self.data_dir.clone();
        self.transact(async move |db| {
            let outcome = import::import(db, &document, replaces, &data_dir).await?;
            if let Ok(imported) = &outcome {
                entry_about(&imported.character, "import").record(db).await?;
            }
            Ok(outcome)
        })
    }

    pub fn rename(
        &self,
        character: &CharacterRow,
        new_name: Name,
        reason: String,
    ) -> StoreResult<Result<(), StoreError>> {
        let detail = format!("to {new_name}");
        let entry = AuditEntry { detail, reason, ..entry_about(character, "rename") };
        self.set_owner_and_name(character.id, character.identity.clone(), new_name, entry)
    }

    /// Gives a character to `new_owner`. `name` is the character's own name, once validated.
    pub fn transfer(
        &self,
        character: &CharacterRow,
        name: Name,
        new_owner: String,
        reason: String,
    ) -> StoreResult<Result<(), StoreError>> {
        let detail = format!("to {new_owner}");
        let entry = AuditEntry { detail, reason, ..entry_about(character, "transfer") };
        self.set_owner_and_name(character.id, new_owner, name, entry)
    }

    /// Deletes a character, and takes its names out of every other row. To leave no trace of it on
    /// the disk, follow this with [`Self::scrub`] and [`Self::erase_from_copies`].
    pub fn delete(&self, character: CharacterRow, reason: String) -> StoreResult<DeletedCharacter> {
        let id = character.id;
        self.transact(async move |db| {
            let name_history = deletion::delete_and_redact_everywhere(db, &character).await?;
            // The new entry must not bring back a name that the deletion has just removed.
            let reason = redaction::redact(&reason, &name_history);
            let entry = AuditEntry { character: Some(id), reason, ..AuditEntry::by_host("delete") };
            entry.record(db).await?;
            Ok(DeletedCharacter { id, name_history })
        })
    }

    /// Rewrites a SQLite file, so that its free pages and its write-ahead log hold nothing of
    /// deleted characters. Saves wait meanwhile. On PostgreSQL this does nothing.
    pub fn scrub(&self) -> StoreResult<()> {
        self.handle.call(self.timeout, Worker::scrub)
    }

    /// Deletes a character from the copies of the database that the server has kept. Returns the
    /// files that may still hold it.
    pub fn erase_from_copies(&self, deleted: &DeletedCharacter) -> Vec<ErasureFailure> {
        kept_copies::erase_character(&self.data_dir, &self.url, deleted.id, &deleted.name_history)
    }

    /// The highest id of any character, or 1 if there is none.
    pub fn highest_character_id(&self) -> StoreResult<i64> {
        self.transact(characters::highest_id)
    }

    /// Prunes one page of characters, from `first_id` on. Returns `None` if there are no more.
    pub fn prune_page(&self, first_id: i64, options: PruneOptions) -> StoreResult<Option<Pruned>> {
        self.transact(async move |db| pruning::prune_page(db, first_id, options).await)
    }

    /// Copies the database into the data folder, so that a prune can be undone. Returns the copy's
    /// path. `progress` is called with the fraction that is done.
    pub fn keep_copy_before_prune(
        &self,
        progress: impl FnMut(f32),
    ) -> Result<PathBuf, BackupError> {
        let source = self.backup_source()?;
        kept_copies::keep_before_prune(&self.data_dir, &source, progress).map_err(BackupError::Copy)
    }

    /// Writes the database and the server's key to a new SQLite file, while saves go on.
    /// `progress` is called with the fraction that is done.
    pub fn back_up(&self, file: &Path, progress: impl FnMut(f32)) -> Result<(), BackupError> {
        let source = self.backup_source()?;
        backup::back_up(&source, file, progress).map_err(BackupError::Copy)?;
        backup_key::add(file, &self.data_dir).map_err(BackupError::Copy)
    }

    /// Stores the present time as that of the last backup, which a metric reports.
    pub fn note_backup(&self) -> StoreResult<()> {
        self.handle.transact_and_refresh(self.timeout, async |db| {
            Marker::LastBackup.raise_to(db, now_s()).await
        })
    }

    fn backup_source(&self) -> Result<DatabaseUrl, BackupError> {
        self.handle.call(self.timeout, Worker::backup_source).map_err(BackupError::Store)
    }

    fn set_owner_and_name(
        &self,
        id: i64,
        owner: String,
        name: Name,
        entry: AuditEntry,
    ) -> StoreResult<Result<(), StoreError>> {
        self.transact(async move |db| {
            let outcome = characters::set_owner_and_name(db, id, &owner, &name).await?;
            if outcome.is_ok() {
                entry.record(db).await?;
            }
            Ok(outcome)
        })
    }

    fn transact<T: Send + 'static>(
        &self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.handle.transact(self.timeout, work)
    }
}

/// An entry for what the host did to a character, with its owner and name from before the change.
fn entry_about(character: &CharacterRow, act: &str) -> AuditEntry {
    AuditEntry {
        target: character.identity.clone(),
        name: character.name.clone(),
        character: Some(character.id),
        ..AuditEntry::by_host(act)
    }
}
