//! The record of what moderators and the host have done.

use gloam_protocol::Measure;
use gloam_rules::taming::Name;
use gloam_server::storage::{Act, CharacterId, StoreError};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query};

use super::bans::{Ban, BanKind, MAX_BANS};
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
    pub(crate) fn by_host(act: &str) -> Self {
        Self { by: "host".to_owned(), act: act.to_owned(), ..Self::default() }
    }

    pub(crate) async fn record(&self, db: &mut AnyConnection) -> Result<()> {
        self.record_as(db, rand::random()).await
    }

    async fn record_as(&self, db: &mut AnyConnection, id: i64) -> Result<()> {
        let sql = "INSERT INTO acts (id, at_ms, character_id, actor, actor_name, act, target, name, detail, reason)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING";
        let Self { by, by_name, act, target, name, detail, reason, .. } = self;
        let insert = query(sql).bind(id).bind(now_ms()).bind(self.character);
        let texts = [by, by_name, act, target, name, detail, reason];
        texts.into_iter().fold(insert, |insert, text| insert.bind(text)).execute(db).await.map(drop)
    }
}

/// The newest `count`, oldest first.
pub async fn newest(db: &mut AnyConnection, count: u32) -> Result<Vec<ActRow>> {
    let row = |row: AnyRow| {
        Ok(ActRow {
            at: date(row.try_get::<i64, _>("at_ms")? / 1000),
            by: row.try_get("actor")?,
            by_name: row.try_get("actor_name")?,
            act: row.try_get("act")?,
            target: row.try_get("target")?,
            character: row.try_get("character_id")?,
            name: row.try_get("name")?,
            detail: row.try_get("detail")?,
            reason: row.try_get("reason")?,
        })
    };
    let newest = query("SELECT * FROM acts ORDER BY at_ms DESC LIMIT $1").bind(i64::from(count));
    Ok(newest.try_map(row).fetch_all(db).await?.into_iter().rev().collect())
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
        name: act.character.as_ref().map(|it| it.1.to_string()).unwrap_or_default(),
        reason: act.reason.clone(),
        ..ActRow::default()
    };
    let outcome = match (&act.measure, row.character) {
        (Measure::Mute { minutes }, _) => {
            ban(db, BanKind::Speaking, Some(*minutes), &mut row).await?
        }
        (Measure::Ban { minutes }, _) => ban(db, BanKind::Playing, *minutes, &mut row).await?,
        (Measure::Unmute, _) => Ok(BanKind::Speaking.remove(db, &row.target).await?),
        (Measure::Rename(name), Some(id)) if let Ok(name) = Name::new(name) => {
            row.detail = format!("to {name}");
            characters::relabel(db, id, &row.target, &name).await?
        }
        (Measure::Rename(_), _) => Err(StoreError::Conflict),
        (Measure::Kick | Measure::Follow, _) => Ok(()),
    };
    if outcome.is_ok() {
        row.record_as(db, id).await?;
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
    let full = || StoreError::Rejected { cause: format!("there are {MAX_BANS} of those already") };
    Ok(kind.add(db, &ban).await?.then_some(()).ok_or_else(full))
}
