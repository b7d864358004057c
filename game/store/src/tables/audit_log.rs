//! The audit log of what moderators and the host have done. Its table is `acts`.

use std::fmt;

use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query};

use crate::calendar::{now_ms, rfc3339};

/// One action of a moderator or the host. Scripts read these fields from `admin log --json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AuditEntry {
    /// The time in RFC 3339. It is filled in when the entry is read, and ignored when it is written.
    pub at: String,
    /// The moderator's identity, or `host`.
    pub by: String,
    pub by_name: String,
    /// The kind of action, such as `ban` or `rename`.
    pub act: String,
    /// The identity, address or network that the action concerned.
    pub target: String,
    /// The id of the character that the action concerned, if there was one.
    pub character: Option<i64>,
    /// The target's name before the action.
    pub name: String,
    /// What else there is to know, such as the new name or the end of a ban.
    pub detail: String,
    pub reason: String,
}

impl AuditEntry {
    /// An entry for an action of the host, with every other field empty.
    pub fn by_host(act: &str) -> Self {
        Self { by: "host".to_owned(), act: act.to_owned(), ..Self::default() }
    }

    /// Adds the entry to the log, with the present time.
    pub(crate) async fn record(&self, db: &mut AnyConnection) -> Result<()> {
        let stored = StoredAuditEntry { id: rand::random(), at_ms: now_ms(), entry: self.clone() };
        stored.insert(db).await
    }
}

/// A line of `admin log`.
impl fmt::Display for AuditEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |identity: &str, name: &str| match name {
            "" => identity.to_owned(),
            name => format!("{name:?} #{}", identity.get(..8).unwrap_or(identity)),
        };
        let actor = label(&self.by, &self.by_name);
        let target = label(&self.target, &self.name);
        let Self { at, act, detail, reason, .. } = self;
        write!(f, "{at}  {actor}  {act}  {target}  {detail}  {reason:?}")
    }
}

/// An entry with the id and the exact time that its row has.
pub(crate) struct StoredAuditEntry {
    pub id: i64,
    /// Unix time.
    pub at_ms: i64,
    pub entry: AuditEntry,
}

impl StoredAuditEntry {
    /// Adds the row, unless the log already has one with this id.
    pub async fn insert(&self, db: &mut AnyConnection) -> Result<()> {
        let sql = "INSERT INTO acts (id, at_ms, character_id, actor, actor_name, act, target, name, detail, reason)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING";
        let entry = &self.entry;
        query(sql)
            .bind(self.id)
            .bind(self.at_ms)
            .bind(entry.character)
            .bind(&entry.by)
            .bind(&entry.by_name)
            .bind(&entry.act)
            .bind(&entry.target)
            .bind(&entry.name)
            .bind(&entry.detail)
            .bind(&entry.reason)
            .execute(db)
            .await?;
        Ok(())
    }

    fn from_row(row: AnyRow) -> Result<Self> {
        let at_ms = row.try_get("at_ms")?;
        let entry = AuditEntry {
            at: rfc3339(at_ms / 1000),
            by: row.try_get("actor")?,
            by_name: row.try_get("actor_name")?,
            act: row.try_get("act")?,
            target: row.try_get("target")?,
            character: row.try_get("character_id")?,
            name: row.try_get("name")?,
            detail: row.try_get("detail")?,
            reason: row.try_get("reason")?,
        };
        Ok(Self { id: row.try_get("id")?, at_ms, entry })
    }
}

pub(crate) async fn contains(db: &mut AnyConnection, id: i64) -> Result<bool> {
    let row = query("SELECT id FROM acts WHERE id = $1").bind(id).fetch_optional(db).await?;
    Ok(row.is_some())
}

/// The newest `count` entries, oldest first.
pub(crate) async fn newest(db: &mut AnyConnection, count: u32) -> Result<Vec<AuditEntry>> {
    let newest_first = query("SELECT * FROM acts ORDER BY at_ms DESC LIMIT $1")
        .bind(i64::from(count))
        .try_map(StoredAuditEntry::from_row)
        .fetch_all(db)
        .await?;
    Ok(newest_first.into_iter().rev().map(|stored| stored.entry).collect())
}

/// The entries that imposed or lifted a ban or a mute, oldest first.
pub(crate) async fn sanction_entries(db: &mut AnyConnection) -> Result<Vec<StoredAuditEntry>> {
    let sql = "SELECT * FROM acts WHERE act IN ('ban', 'unban', 'mute', 'unmute') ORDER BY at_ms";
    query(sql).try_map(StoredAuditEntry::from_row).fetch_all(db).await
}
