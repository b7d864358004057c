//! Reads characters, with their whole profiles, from their rows.
//!
//! A stored value that no character can have gives a decoding error, which
//! [`is_bad_row`] recognises.

use std::collections::BTreeMap;

use gloam_rules::taming::{
    Chain, ChainId, CharacterSummary, Familiarity, Key, Monster, MonsterId, Name, Profile, Purse,
    RunReport, Shelter, Upgrades,
};
use gloam_server::storage::{Character, CharacterId, CharacterState, Save, Totals};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query, query_scalar};

use super::rows::integer;
use crate::sql_failure::is_bad_row;

/// Finds the owner's character of this name, in any letter case.
pub(crate) async fn find(
    db: &mut AnyConnection,
    owner: &str,
    name: &Name,
) -> Result<Option<CharacterId>> {
    let sql = "SELECT id FROM characters WHERE owner = $1 AND folded_name = $2";
    let row = query(sql).bind(owner).bind(name.folded()).fetch_optional(db).await?;
    row.map(|row| integer(&row, "id").map(CharacterId)).transpose()
}

pub(crate) async fn count_owned(db: &mut AnyConnection, owner: &str) -> Result<usize> {
    let sql = "SELECT COUNT(*) AS owned FROM characters WHERE owner = $1";
    integer(&query(sql).bind(owner).fetch_one(db).await?, "owned")
}

/// Whether `save` is the character's newest save, so that this request is a retry. The lease must
/// match too, because servers that were given the same seed draw the same operation ids.
pub(crate) async fn was_applied(
    db: &mut AnyConnection,
    save: &Save,
    lease_id: i64,
) -> Result<bool> {
    let sql = "SELECT id FROM characters
               WHERE id = $1 AND revision = $2 + 1 AND last_operation = $3 AND lease_id = $4";
    let found = query_scalar::<_, i64>(sql)
        .bind(i64::from(save.character.0))
        .bind(i64::from(save.from_revision))
        .bind(save.operation.0.cast_signed())
        .bind(lease_id);
    Ok(found.fetch_optional(db).await?.is_some())
}

pub(crate) async fn totals(db: &mut AnyConnection) -> Result<Totals> {
    let sql = "SELECT (SELECT COUNT(*) FROM characters) AS characters,
                      (SELECT COUNT(*) FROM monsters) AS monsters,
                      (SELECT COUNT(*) FROM runs) AS runs";
    let row = query(sql).fetch_one(db).await?;
    Ok(Totals {
        characters: integer(&row, "characters")?,
        monsters: integer(&row, "monsters")?,
        runs_recorded: integer(&row, "runs")?,
    })
}

/// Lists the owner's characters, oldest first. A damaged one is logged and left out, so that the
/// others can still be played.
pub(crate) async fn summaries(
    db: &mut AnyConnection,
    owner: &str,
) -> Result<Vec<CharacterSummary>> {
    let sql = "SELECT id, name, gold, essence FROM characters WHERE owner = $1 ORDER BY id";
    let mut summaries = Vec::new();
    for row in query(sql).bind(owner).fetch_all(&mut *db).await? {
        match summary(db, &row).await {
            Err(error) if is_bad_row(&error) => {
                tracing::error!(%error, owner, "left a damaged character off its owner's list");
            }
            summary => summaries.push(summary?),
        }
    }
    Ok(summaries)
}

async fn summary(db: &mut AnyConnection, row: &AnyRow) -> Result<CharacterSummary> {
    Ok(CharacterSummary {
        name: name(row.try_get("name")?)?,
        team: monsters(db, CharacterId(integer(row, "id")?), Shelter::Team).await?,
        purse: purse(row)?,
    })
}

pub(crate) async fn character(db: &mut AnyConnection, id: CharacterId) -> Result<Character> {
    let sql = "SELECT * FROM characters WHERE id = $1";
    let row = query(sql).bind(i64::from(id.0)).fetch_one(&mut *db).await?;
    let profile = Profile {
        team: monsters(db, id, Shelter::Team).await?,
        vault: monsters(db, id, Shelter::Vault).await?,
        chains: chains(db, id).await?,
        purse: purse(&row)?,
        upgrades: Upgrades {
            gold: integer(&row, "gold_upgrade")?,
            essence: integer(&row, "essence_upgrade")?,
            sense: integer(&row, "sense_upgrade")?,
        },
        bestiary: bestiary(db, id).await?,
        last_id: integer(&row, "last_id")?,
        ..Profile::default()
    };
    let state = CharacterState {
        profile,
        is_in_run: flag(&row, "in_run")?,
        unseen_report: row.try_get::<Option<&str>, _>("unseen_report")?.and_then(report),
    };
    Ok(Character {
        id,
        name: name(row.try_get("name")?)?,
        revision: integer(&row, "revision")?,
        state,
    })
}

async fn monsters(
    db: &mut AnyConnection,
    id: CharacterId,
    shelter: Shelter,
) -> Result<Vec<Monster>> {
    let sql = "SELECT * FROM monsters WHERE character_id = $1 AND in_vault = $2 ORDER BY place";
    let in_vault = i64::from(shelter == Shelter::Vault);
    let monster = |row: AnyRow| {
        Ok(Monster {
            nickname: row.try_get::<Option<&str>, _>("nickname")?.map(name).transpose()?,
            xp: integer(&row, "xp")?,
            wounds: integer(&row, "wounds")?,
            is_locked: integer::<u8>(&row, "locked")? != 0,
            ..Monster::new(
                MonsterId(integer(&row, "id")?),
                Key(row.try_get("species")?),
                integer(&row, "level")?,
            )
        })
    };
    query(sql).bind(i64::from(id.0)).bind(in_vault).try_map(monster).fetch_all(db).await
}

async fn chains(db: &mut AnyConnection, id: CharacterId) -> Result<Vec<Chain>> {
    let sql = "SELECT * FROM chains WHERE character_id = $1 ORDER BY place";
    let chain = |row: AnyRow| {
        Ok(Chain {
            id: ChainId(integer(&row, "id")?),
            kind: Key(row.try_get("kind")?),
            charges: integer(&row, "charges")?,
        })
    };
    query(sql).bind(i64::from(id.0)).try_map(chain).fetch_all(db).await
}

async fn bestiary(db: &mut AnyConnection, id: CharacterId) -> Result<BTreeMap<Key, Familiarity>> {
    let sql = "SELECT * FROM bestiary WHERE character_id = $1";
    let entry = |row: AnyRow| {
        let familiarity =
            if flag(&row, "caught")? { Familiarity::Caught } else { Familiarity::Seen };
        Ok((Key(row.try_get("species")?), familiarity))
    };
    let entries = query(sql).bind(i64::from(id.0)).try_map(entry).fetch_all(db).await?;
    Ok(BTreeMap::from_iter(entries))
}

/// Parses the report of a run. An unreadable report is skipped instead of making the character
/// unplayable, because the profile already holds everything that the run earned.
fn report(json: &str) -> Option<RunReport> {
    serde_json::from_str(json)
        .inspect_err(|error| tracing::warn!(%error, "skipped an unreadable run report"))
        .ok()
}

fn purse(row: &AnyRow) -> Result<Purse> {
    Ok(Purse { gold: integer(row, "gold")?, essence: integer(row, "essence")? })
}

fn name(text: &str) -> Result<Name> {
    Name::new(text).map_err(|error| sqlx::Error::Decode(error.into()))
}

fn flag(row: &AnyRow, column: &str) -> Result<bool> {
    Ok(row.try_get::<i64, _>(column)? != 0)
}
