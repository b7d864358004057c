//! The record of what moderators and the host have done.

use std::fmt;

use gloam_protocol::Measure;
use gloam_rules::taming::Name;
use gloam_server::storage::{Act, CharacterId, StoreError};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query};

use super::bans::{Ban, BanKind, BanRefusal, MAX_BANS};
use super::characters;
use crate::calendar::{date, now_ms, now_s};

/// Scripts read these fields from `admin log --json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActRow {
    /// Set as it is recorded.
    pub at: String,
    /// An identity, or `host`.
    pub by: String,
    pub by_name: String,
    pub act: String,
    pub target: String,
    pub character: Option<i64>,
    pub name: String,
    pub detail: String,
    pub reason: String,
}

impl ActRow {
    pub fn by_host(act: &str) -> Self {
        Self { by: "host".to_owned(), act: act.to_owned(), ..Self::default() }
    }

    pub async fn record(&self, db: &mut AnyConnection) -> Result<()> {
        StoredAct { id: rand::random(), at_ms: now_ms(), row: self.clone() }.insert(db).await
    }
}

impl fmt::Display for ActRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, by, by_name, act, target, name, detail, reason, .. } = self;
        let label = |id: &str, name: &str| match name {
            "" => id.to_owned(),
            name => format!("{name:?} #{}", id.get(..8).unwrap_or(id)),
        };
        write!(
            f,
            "{at}  {}  {act}  {}  {detail}  {reason:?}",
            label(by, by_name),
            label(target, name)
        )
    }
}

pub(super) struct StoredAct {
    pub id: i64,
    pub at_ms: i64,
    pub row: ActRow,
}

impl StoredAct {
    /// Changes nothing if it is there already.
    pub async fn insert(&self, db: &mut AnyConnection) -> Result<()> {
        let sql = "INSERT INTO acts (id, at_ms, character_id, actor, actor_name, act, target, name, detail, reason)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING";
        let ActRow { by, by_name, act, target, character, name, detail, reason, .. } = &self.row;
        let insert = query(sql).bind(self.id).bind(self.at_ms).bind(*character);
        let texts = [by, by_name, act, target, name, detail, reason];
        texts.into_iter().fold(insert, |insert, text| insert.bind(text)).execute(db).await.map(drop)
    }

    fn decode(row: AnyRow) -> Result<Self> {
        let at_ms = row.try_get("at_ms")?;
        let act = ActRow {
            at: date(at_ms / 1000),
            by: row.try_get("actor")?,
            by_name: row.try_get("actor_name")?,
            act: row.try_get("act")?,
            target: row.try_get("target")?,
            character: row.try_get("character_id")?,
            name: row.try_get("name")?,
            detail: row.try_get("detail")?,
            reason: row.try_get("reason")?,
        };
        Ok(Self { id: row.try_get("id")?, at_ms, row: act })
    }
}

/// The newest `count`, oldest first.
pub async fn newest(db: &mut AnyConnection, count: u32) -> Result<Vec<ActRow>> {
    let newest = query("SELECT * FROM acts ORDER BY at_ms DESC LIMIT $1").bind(i64::from(count));
    let newest = newest.try_map(StoredAct::decode).fetch_all(db).await?;
    Ok(newest.into_iter().rev().map(|act| act.row).collect())
}

/// Those that imposed or lifted a ban or a mute, oldest first.
pub(super) async fn on_sanctions(db: &mut AnyConnection) -> Result<Vec<StoredAct>> {
    let sql = "SELECT * FROM acts WHERE act IN ('ban', 'unban', 'mute', 'unmute') ORDER BY at_ms";
    query(sql).try_map(StoredAct::decode).fetch_all(db).await
}

/// Makes a moderator's act last, and records it. A retry changes nothing.
pub async fn carry_out(db: &mut AnyConnection, act: &Act) -> Result<Result<(), StoreError>> {
    let id = act.operation.0.cast_signed();
    if query("SELECT id FROM acts WHERE id = $1").bind(id).fetch_optional(&mut *db).await?.is_some()
    {
        return Ok(Ok(()));
    }
    let mut row = ActRow {
        by: act.by.to_string(),
        by_name: act.by_name.clone(),
        act: act.measure.key().to_owned(),
        target: act.target.to_string(),
        character: act.character.as_ref().map(|(CharacterId(id), _)| i64::from(*id)),
        name: match &act.character {
            Some((_, name)) => name.to_string(),
            None => characters::latest_name(db, &act.target.to_string()).await?,
        },
        reason: act.reason.clone(),
        ..ActRow::default()
    };
    let outcome = match (&act.measure, row.character) {
        (Measure::Mute { minutes }, _) => {
            ban(db, BanKind::Speaking, Some(*minutes), &mut row).await?
        }
        (Measure::Ban { minutes }, _) => ban(db, BanKind::Playing, *minutes, &mut row).await?,
        (Measure::Unmute, _) => lift(db, BanKind::Speaking, &row.target).await?,
        (Measure::Unban, _) => lift(db, BanKind::Playing, &row.target).await?,
        (Measure::Rename(name), Some(id)) if let Ok(name) = Name::new(name) => {
            row.detail = format!("to {name}");
            characters::relabel(db, id, &row.target, &name).await?
        }
        (Measure::Rename(_), _) => Err(StoreError::Conflict),
        (Measure::Kick | Measure::Follow, _) => Ok(()),
    };
    if outcome.is_ok() {
        StoredAct { id, at_ms: now_ms(), row }.insert(db).await?;
    }
    Ok(outcome)
}

async fn ban(
    db: &mut AnyConnection,
    kind: BanKind,
    minutes: Option<u32>,
    row: &mut ActRow,
) -> Result<Result<(), StoreError>> {
    let ends_s = minutes.map(|minutes| now_s() + 60 * i64::from(minutes));
    row.detail = ends_s.map(|at| format!("until {}", date(at))).unwrap_or_default();
    let ban = Ban {
        target: row.target.clone(),
        name: row.name.clone(),
        reason: row.reason.clone(),
        ends_s,
    };
    Ok(kind.add(db, &ban).await?.map_err(|refusal| match refusal {
        BanRefusal::Outlasted(_) => StoreError::LongerSanction,
        BanRefusal::TooMany => {
            StoreError::Rejected { cause: format!("there are {MAX_BANS} of those already") }
        }
    }))
}

async fn lift(
    db: &mut AnyConnection,
    kind: BanKind,
    target: &str,
) -> Result<Result<(), StoreError>> {
    Ok(kind.remove(db, target).await?.then_some(()).ok_or(StoreError::NoSanction))
}
