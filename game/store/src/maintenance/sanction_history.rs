//! Merges the bans and mutes of a replaced database into the restored one, so that a restore
//! neither lets banned players back in nor bans pardoned ones again.

use std::collections::BTreeMap;

use sqlx::{AnyConnection, Result, query_as, query_scalar};

use crate::tables::audit_log::{self, StoredAuditEntry};
use crate::tables::characters::{self, CharacterRow};
use crate::tables::marker::Marker;
use crate::tables::sanctions::{self, ActiveSanctions, Sanction, SanctionKind};
use crate::tables::{save, schema};

/// What had changed between a backup and the database that it replaced, as far as the host needs
/// to know.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ChangesSinceBackup {
    /// How many bans and mutes were imposed or lengthened since the backup. They still hold.
    pub imposed: usize,
    /// How many of the backup's bans and mutes were lifted since. They stay lifted.
    pub lifted: usize,
    /// The characters that the host deleted since the backup. The restore has brought them back.
    pub undeleted: Vec<CharacterRow>,
}

/// The part of a database that a restore compares with the backup.
pub(super) struct SanctionHistory {
    in_force: ActiveSanctions,
    /// The audit entries that imposed or lifted a sanction, oldest first.
    entries: Vec<StoredAuditEntry>,
    /// The ids of the characters that the host has deleted.
    deleted_ids: Vec<i64>,
    next_character_id: i64,
}

impl SanctionHistory {
    /// Reads a database of any format. The database may be old or damaged, so only the sanctions
    /// are required, and whatever else cannot be read counts as empty.
    pub async fn read(db: &mut AnyConnection) -> Result<Self> {
        let in_force = match schema::stored_format(db, "").await {
            Ok(1) => ActiveSanctions::default(),
            Ok(2..=4) => read_bans_before_format_5(db).await?,
            _ => ActiveSanctions::read(db).await?,
        };
        let deleted = "SELECT character_id FROM acts
                       WHERE act = 'delete' AND character_id NOT IN (SELECT id FROM characters)
                         AND character_id IS NOT NULL";
        Ok(Self {
            in_force,
            entries: audit_log::sanction_entries(db).await.unwrap_or_default(),
            deleted_ids: query_scalar(deleted).fetch_all(&mut *db).await.unwrap_or_default(),
            next_character_id: save::next_id(db).await.unwrap_or_default(),
        })
    }

    /// Merges this history into the `restored` database, and adds the differences to `changes`.
    ///
    /// Either database may be the newer, or they may be unrelated. So a sanction in either one
    /// holds unless the other has lifted it later. If both have one for a target, the longer holds.
    pub async fn merge_into(
        self,
        restored: &mut AnyConnection,
        changes: &mut ChangesSinceBackup,
    ) -> Result<()> {
        let backup = Self::read(restored).await?;
        for kind in [SanctionKind::Ban, SanctionKind::Mute] {
            let kept_from_backup = backup.not_lifted_by(&self, kind);
            for sanction in backup.in_force.of_kind(kind) {
                if !kept_from_backup.contains_key(&sanction.target) {
                    sanctions::remove(restored, kind, &sanction.target).await?;
                    changes.lifted += 1;
                }
            }
            for (target, sanction) in self.not_lifted_by(&backup, kind) {
                if kept_from_backup.get(target).is_none_or(|kept| sanction.ends_after(kept)) {
                    sanctions::upsert(restored, kind, sanction).await?;
                    changes.imposed += 1;
                }
            }
        }
        for mut stored in self.entries {
            // In the restored database, the character's id may be unused or belong to another.
            stored.entry.character = None;
            stored.insert(restored).await?;
        }
        for id in self.deleted_ids {
            if changes.undeleted.iter().all(|listed| listed.id != id)
                && let Some(character) = characters::by_id(restored, id).await?
            {
                changes.undeleted.push(character);
            }
        }
        // The characters that were created since the backup are gone, and their ids must not be
        // used again.
        if self.next_character_id > backup.next_character_id {
            Marker::HighestDeletedId.raise_to(restored, self.next_character_id - 1).await?;
        }
        Ok(())
    }

    /// This history's sanctions by target, except those that `other` has lifted after this
    /// history's last entry for the same target.
    fn not_lifted_by(&self, other: &Self, kind: SanctionKind) -> BTreeMap<&String, &Sanction> {
        let last_known_ms = self.last_entry_ms(&[kind.verb(), kind.lifting_verb()]);
        let last_lifted_ms = other.last_entry_ms(&[kind.lifting_verb()]);
        let mut remaining = BTreeMap::new();
        for sanction in self.in_force.of_kind(kind) {
            // `None`, for a target without an entry, is earlier than any time.
            if last_lifted_ms.get(&sanction.target) <= last_known_ms.get(&sanction.target) {
                remaining.insert(&sanction.target, sanction);
            }
        }
        remaining
    }

    /// For each target, the Unix time of its last entry whose action is one of `verbs`.
    fn last_entry_ms(&self, verbs: &[&str]) -> BTreeMap<&String, i64> {
        self.entries
            .iter()
            .filter(|stored| verbs.contains(&stored.entry.act.as_str()))
            .map(|stored| (&stored.entry.target, stored.at_ms))
            .collect()
    }
}

/// Formats 2 to 4 had no mutes, and every ban was permanent.
async fn read_bans_before_format_5(db: &mut AnyConnection) -> Result<ActiveSanctions> {
    let rows = query_as("SELECT target, name, reason FROM bans").fetch_all(db).await?;
    let ban = |(target, name, reason)| Sanction { target, name, reason, ends_s: None };
    Ok(ActiveSanctions { bans: rows.into_iter().map(ban).collect(), mutes: Vec::new() })
}
