//! Reads characters, with their whole profiles, from their rows.
//!
//! A stored value that no character can have gives a decoding error, which
//! [`is_bad_row`] recognises.

use gloam_rules::taming::{
    Chain, ChainId, CharacterSummary, ContractRecord, Familiarity, Journal, Key, Name, Outfit,
    Profile, Purse, RunReport, Shelter, Stash, Upgrades,
};
use gloam_server::storage::{Character, CharacterId, CharacterState, OperationId, Save, Totals};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query, query_scalar};

use super::monsters;
use super::rows::{bad_value, flag, integer, optional_key};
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

/// Finds the owner's character whose newest save was this operation.
pub(crate) async fn last_saved_by(
    db: &mut AnyConnection,
    owner: &str,
    operation: OperationId,
) -> Result<Option<CharacterId>> {
    let sql = "SELECT id FROM characters WHERE owner = $1 AND last_operation = $2";
    let row = query(sql).bind(owner).bind(operation.0.cast_signed()).fetch_optional(db).await?;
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
        team: monsters::read(db, CharacterId(integer(row, "id")?), Shelter::Team).await?,
        purse: purse(row)?,
    })
}

pub(crate) async fn character(db: &mut AnyConnection, id: CharacterId) -> Result<Character> {
    let sql = "SELECT * FROM characters WHERE id = $1";
    let row = query(sql).bind(i64::from(id.0)).fetch_one(&mut *db).await?;
    let profile = Profile {
        team: monsters::read(db, id, Shelter::Team).await?,
        vault: monsters::read(db, id, Shelter::Vault).await?,
        chains: list(db, id, "SELECT * FROM chains WHERE character_id = $1 ORDER BY place", chain)
            .await?,
        bag: list(db, id, "SELECT item FROM bag WHERE character_id = $1 ORDER BY place", key)
            .await?,
        stash: Stash(list(db, id, "SELECT * FROM stash WHERE character_id = $1", stock).await?),
        purse: purse(&row)?,
        upgrades: Upgrades {
            gold: integer(&row, "gold_upgrade")?,
            essence: integer(&row, "essence_upgrade")?,
            sense: integer(&row, "sense_upgrade")?,
        },
        bestiary: list(db, id, "SELECT * FROM bestiary WHERE character_id = $1", sighting).await?,
        journal: journal(db, id, &row).await?,
        outfit: Outfit {
            colour: optional_key(&row, "colour")?,
            hat: optional_key(&row, "hat")?,
            lantern: optional_key(&row, "lantern")?,
        },
        last_id: integer(&row, "last_id")?,
    };
    profile.check().map_err(|cause| sqlx::Error::Decode(cause.into()))?;
    let state = CharacterState {
        profile,
        is_in_run: flag(&row, "in_run")?,
        unseen_report: row.try_get::<Option<&str>, _>("unseen_report")?.and_then(report),
    };
    Ok(Character { id, name: name(row.try_get("name")?)?, revision: revision(&row)?, state })
}

/// `row` is the character's own row, which holds the journal's counts.
async fn journal(db: &mut AnyConnection, id: CharacterId, row: &AnyRow) -> Result<Journal> {
    let badges = "SELECT guardian FROM badges WHERE character_id = $1";
    let contracts = "SELECT * FROM contracts WHERE character_id = $1";
    let milestones = "SELECT milestone FROM milestones WHERE character_id = $1";
    Ok(Journal {
        may_choose_first: flag(row, "may_choose_first")?,
        runs: integer(row, "runs_ended")?,
        badges: list(db, id, badges, key).await?,
        contracts: list(db, id, contracts, contract).await?,
        milestones: list(db, id, milestones, key).await?,
        matches: integer(row, "matches_played")?,
        match_wins: integer(row, "matches_won")?,
    })
}

/// Runs a query whose one parameter is the character's id, and collects its parsed rows.
async fn list<T, C: FromIterator<T>>(
    db: &mut AnyConnection,
    id: CharacterId,
    sql: &'static str,
    parse: fn(&AnyRow) -> Result<T>,
) -> Result<C> {
    query(sql).bind(i64::from(id.0)).fetch_all(db).await?.iter().map(parse).collect()
}

fn key(row: &AnyRow) -> Result<Key> {
    row.try_get(0).map(Key)
}

fn chain(row: &AnyRow) -> Result<Chain> {
    Ok(Chain {
        id: ChainId(integer(row, "id")?),
        kind: Key(row.try_get("kind")?),
        charges: integer(row, "charges")?,
    })
}

fn stock(row: &AnyRow) -> Result<(Key, u32)> {
    Ok((Key(row.try_get("item")?), integer(row, "quantity")?))
}

fn sighting(row: &AnyRow) -> Result<(Key, Familiarity)> {
    let familiarity = if flag(row, "caught")? { Familiarity::Caught } else { Familiarity::Seen };
    Ok((Key(row.try_get("species")?), familiarity))
}

fn contract(row: &AnyRow) -> Result<(Key, ContractRecord)> {
    let record = ContractRecord {
        times_finished: integer(row, "times_finished")?,
        times_passed: integer(row, "times_passed")?,
    };
    Ok((Key(row.try_get("contract")?), record))
}

/// Parses the report of a run. An unreadable report is skipped instead of making the character
/// unplayable, because the profile already holds everything that the run earned.
fn report(json: &str) -> Option<RunReport> {
    serde_json::from_str(json)
        .inspect_err(|error| tracing::warn!(%error, "skipped an unreadable run report"))
        .ok()
}

/// Later saves count up from the revision, which must leave them room.
fn revision(row: &AnyRow) -> Result<u32> {
    integer::<i32>(row, "revision")?;
    integer(row, "revision")
}

fn purse(row: &AnyRow) -> Result<Purse> {
    Ok(Purse { gold: integer(row, "gold")?, essence: integer(row, "essence")? })
}

fn name(text: &str) -> Result<Name> {
    Name::new(text).map_err(bad_value("name"))
}
