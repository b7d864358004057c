//! Deletes old runs, and the characters that nobody plays.

use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_scalar};

use super::characters::{self, CharacterRow};
use super::marks::Watermark;
use super::{erasure, read};
use crate::calendar::now_s;

/// How many characters one transaction looks at.
const PAGE: i64 = 100;
/// A run that began longer ago than this was left unfinished by a server that stopped.
const LONGEST_RUN_S: i64 = 86_400;

/// Unix times. What is older goes.
#[derive(Clone, Copy)]
pub struct Cutoffs {
    pub runs_s: Option<i64>,
    pub characters_s: Option<i64>,
    pub only_counts: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    pub runs: u64,
    pub characters: Vec<CharacterRow>,
    /// Where the next page begins.
    pub next_id: i64,
}

/// Prunes the next page from `first_id` on, if there is one. A character's record keeps the totals
/// of its runs.
pub async fn prune(
    db: &mut AnyConnection,
    first_id: i64,
    cutoffs: Cutoffs,
) -> Result<Option<Pruned>> {
    let mut page = characters::page(db, first_id, PAGE).await?;
    let Some(last_id) = page.last().map(|character| character.id) else { return Ok(None) };
    let abandoned = match cutoffs.characters_s {
        Some(cutoff_s) => abandoned(db, first_id, last_id, cutoff_s).await?,
        None => Vec::new(),
    };
    page.retain(|character| abandoned.contains(&character.id));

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
        for character in &page {
            erasure::delete(db, character).await?;
        }
    }
    Ok(Some(Pruned { runs, characters: page, next_id: last_id.saturating_add(1) }))
}

/// Leaves out every character that is in a run, or that a live server holds open. A ban or a
/// mute is known by its player's name and last address, so their characters are left out too.
async fn abandoned(
    db: &mut AnyConnection,
    first_id: i64,
    last_id: i64,
    cutoff_s: i64,
) -> Result<Vec<i64>> {
    // One who has not come since visits were first noted counts from then.
    let watched_since_s = match Watermark::WatchedSince.read(db).await? {
        0 => i64::MAX,
        since_s => since_s,
    };
    let sql = "SELECT id FROM characters
               WHERE id BETWEEN $1 AND $2 AND COALESCE(last_seen_s, $3) < $4
                 AND (in_run = 0 OR COALESCE(last_seen_s, $3) < $5)
                 AND id NOT IN (SELECT character_id FROM open_characters
                                WHERE lease_id = 0 OR lease_id IN (SELECT id FROM leases))
                 AND owner NOT IN (SELECT target FROM bans WHERE ends_s IS NULL OR ends_s > $6)
                 AND owner NOT IN (SELECT target FROM mutes WHERE ends_s IS NULL OR ends_s > $6)";
    let ids = query_scalar(sql).bind(first_id).bind(last_id).bind(watched_since_s);
    ids.bind(cutoff_s).bind(now_s() - LONGEST_RUN_S).bind(now_s()).fetch_all(db).await
}
