//! What a host does to stored characters: lists, relabels, deletes and prunes them.

use gloam_rules::taming::Name;
use gloam_server::storage::{MAX_CHARACTERS, StoreError};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, query, query_scalar};

use super::bans::BanKind;
use super::marks::Watermark;
use super::read;
use super::schema::CHARACTER_TABLES;
use crate::calendar::date;

/// Scripts read these fields from `admin characters --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRow {
    pub id: i64,
    pub name: String,
    pub identity: String,
    /// For one not seen since format 5, the end of its last run, if it has one.
    pub last_seen: Option<String>,
}

/// Up to `count` from `first_id` on. Saves get their turn between such pages.
pub async fn page(db: &mut AnyConnection, first_id: i64, count: i64) -> Result<Vec<CharacterRow>> {
    let sql = "SELECT id, name, owner,
                      COALESCE(last_seen_s, (SELECT MAX(ended_unix_s) FROM runs WHERE character_id = id)) AS seen_s
               FROM characters WHERE id >= $1 ORDER BY id LIMIT $2";
    let row = |row: AnyRow| {
        Ok(CharacterRow {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            identity: row.try_get("owner")?,
            last_seen: row.try_get::<Option<i64>, _>("seen_s")?.map(date),
        })
    };
    query(sql).bind(first_id).bind(count).try_map(row).fetch_all(db).await
}

pub async fn by_id(db: &mut AnyConnection, id: i64) -> Result<Option<CharacterRow>> {
    Ok(page(db, id, 1).await?.pop().filter(|it| it.id == id))
}

/// Gives a character another owner or name, or both.
pub async fn relabel(
    db: &mut AnyConnection,
    id: i64,
    owner: &str,
    name: &Name,
) -> Result<Result<(), StoreError>> {
    let Some(before) = by_id(db, id).await? else { return Ok(Err(StoreError::Conflict)) };
    if read::find(db, owner, name).await?.is_some_and(|other| i64::from(other.0) != id) {
        return Ok(Err(StoreError::NameTaken));
    }
    if before.identity != owner {
        if read::count_owned(db, owner).await? >= MAX_CHARACTERS {
            return Ok(Err(StoreError::TooManyCharacters));
        }
        // So that a server on which the last owner plays it can save it no more.
        let sql = "UPDATE characters SET revision = revision + 2, in_run = 0 WHERE id = $1";
        query(sql).bind(id).execute(&mut *db).await?;
    }
    let sql = "UPDATE characters SET owner = $2, name = $3, folded_name = $4 WHERE id = $1";
    query(sql)
        .bind(id)
        .bind(owner)
        .bind(name.as_str())
        .bind(name.folded())
        .execute(db)
        .await
        .map(|_| Ok(()))
}

/// Leaves nothing that names it. What concerns its owner stays, but without any name, since that
/// may be an earlier one of this character, or as the host spelled it.
pub async fn delete(db: &mut AnyConnection, character: &CharacterRow) -> Result<()> {
    let CharacterRow { id, identity, .. } = character;
    delete_own_rows(db, *id).await?;
    query("DELETE FROM acts WHERE character_id = $1").bind(id).execute(&mut *db).await?;
    let bans = [BanKind::Playing, BanKind::Speaking]
        .map(|kind| format!("UPDATE {} SET name = '' WHERE target = $1", kind.table()));
    let acts = [
        "UPDATE acts SET name = '' WHERE target = $1 AND character_id IS NULL",
        "UPDATE acts SET actor_name = '' WHERE actor = $1",
    ];
    for sql in bans.into_iter().chain(acts.map(String::from)) {
        query(AssertSqlSafe(sql)).bind(identity).execute(&mut *db).await?;
    }
    Watermark::HighestDeletedId.raise_to(db, *id).await
}

pub(super) async fn delete_own_rows(db: &mut AnyConnection, id: i64) -> Result<()> {
    for (table, key) in CHARACTER_TABLES.iter().rev() {
        let sql = format!("DELETE FROM {table} WHERE {key} = $1");
        query(AssertSqlSafe(sql)).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}

/// Unix times. What is older goes.
#[derive(Clone, Copy)]
pub struct Cutoffs {
    pub runs_s: Option<i64>,
    pub characters_s: Option<i64>,
    pub only_counts: bool,
}

/// Prunes the next page from `first_id` on. Gives how many runs and characters went, and where the
/// page after it begins. A character's record keeps the totals of its runs.
pub async fn prune(
    db: &mut AnyConnection,
    first_id: i64,
    cutoffs: Cutoffs,
) -> Result<Option<(u64, u64, i64)>> {
    let page = page(db, first_id, 100).await?;
    let Some(last_id) = page.last().map(|it| it.id) else { return Ok(None) };
    // One who has not come since visits were first noted counts from then.
    let sql =
        "SELECT id FROM characters WHERE id BETWEEN $1 AND $2 AND COALESCE(last_seen_s, $3) < $4";
    let since_s =
        Some(Watermark::WatchedSince.read(db).await?).filter(|&it| it > 0).unwrap_or(i64::MAX);
    let abandoned = query_scalar(sql).bind(first_id).bind(last_id).bind(since_s);
    let abandoned: Vec<i64> =
        abandoned.bind(cutoffs.characters_s.unwrap_or(i64::MIN)).fetch_all(&mut *db).await?;

    let old_runs = |verb| {
        let sql =
            format!("{verb} FROM runs WHERE character_id BETWEEN $1 AND $2 AND ended_unix_s < $3");
        query(AssertSqlSafe(sql))
            .bind(first_id)
            .bind(last_id)
            .bind(cutoffs.runs_s.unwrap_or(i64::MIN))
    };
    let runs = read::number(&old_runs("SELECT COUNT(*) AS old").fetch_one(&mut *db).await?, "old")?;
    if !cutoffs.only_counts {
        old_runs("DELETE").execute(&mut *db).await?;
        for character in page.iter().filter(|it| abandoned.contains(&it.id)) {
            delete(db, character).await?;
        }
    }
    Ok(Some((runs, abandoned.len() as u64, last_id.saturating_add(1))))
}
