//! Deletes old runs, and the characters that nobody has played for a long time.

use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_scalar};

use super::deletion;
use crate::calendar::now_s;
use crate::tables::characters::{self, CharacterRow};
use crate::tables::marker::Marker;
use crate::tables::rows;

/// How many characters one transaction looks at.
const CHARACTERS_PER_PAGE: i64 = 100;
/// If a character has been in a run for longer than this, its server stopped without ending the run.
const LONGEST_RUN_S: i64 = 86_400;

/// What a prune deletes.
#[derive(Clone, Copy)]
pub struct PruneOptions {
    /// Runs that ended before this Unix time are deleted. `None` keeps all runs.
    pub runs_before_s: Option<i64>,
    /// Characters that were last seen before this Unix time are deleted. `None` keeps all.
    pub characters_before_s: Option<i64>,
    /// Reports what would be deleted, and deletes nothing.
    pub is_dry_run: bool,
}

/// What a prune has deleted, or in a dry run would delete.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    pub runs: u64,
    pub characters: Vec<CharacterRow>,
    /// The id at which the next page begins.
    pub next_id: i64,
}

/// Prunes one page of characters, from `first_id` on. Returns `None` if there are no more. Deleting
/// a run does not change the totals in its character's record.
pub(crate) async fn prune_page(
    db: &mut AnyConnection,
    first_id: i64,
    options: PruneOptions,
) -> Result<Option<Pruned>> {
    let mut page = characters::page(db, first_id, CHARACTERS_PER_PAGE).await?;
    let Some(last_id) = page.last().map(|character| character.id) else { return Ok(None) };
    let abandoned_ids = match options.characters_before_s {
        Some(cutoff_s) => abandoned_ids(db, first_id, last_id, cutoff_s).await?,
        None => Vec::new(),
    };
    page.retain(|character| abandoned_ids.contains(&character.id));

    let on_old_runs = |statement| {
        let sql = format!(
            "{statement} FROM runs WHERE character_id BETWEEN $1 AND $2 AND ended_unix_s < $3"
        );
        let cutoff_s = options.runs_before_s.unwrap_or(i64::MIN);
        query(AssertSqlSafe(sql)).bind(first_id).bind(last_id).bind(cutoff_s)
    };
    let count = on_old_runs("SELECT COUNT(*) AS old").fetch_one(&mut *db).await?;
    let runs = rows::integer(&count, "old")?;
    if !options.is_dry_run {
        on_old_runs("DELETE").execute(&mut *db).await?;
        for character in &page {
            deletion::delete(db, character).await?;
        }
    }
    Ok(Some(Pruned { runs, characters: page, next_id: last_id.saturating_add(1) }))
}

/// The characters in a range of ids that were last seen before `cutoff_s`.
///
/// A character is spared if it is in a run or is open on a live server. It is also spared while its
/// owner is banned or muted, because the host recognises that player by its name and last address.
async fn abandoned_ids(
    db: &mut AnyConnection,
    first_id: i64,
    last_id: i64,
    cutoff_s: i64,
) -> Result<Vec<i64>> {
    // A character with no time of its own counts as last seen when the database began to store
    // such times. If that is unknown too, the character is spared.
    let default_seen_s = match Marker::VisitsTrackedSince.read(db).await? {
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
    query_scalar(sql)
        .bind(first_id)
        .bind(last_id)
        .bind(default_seen_s)
        .bind(cutoff_s)
        .bind(now_s() - LONGEST_RUN_S)
        .bind(now_s())
        .fetch_all(db)
        .await
}
