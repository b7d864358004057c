//! Rows into characters.

use std::collections::BTreeMap;

use gloam_rules::taming::{
    Chain, ChainId, CharacterSummary, Familiarity, Key, Monster, MonsterId, Name, Profile, Purse,
    RunReport, Shelter, Upgrades,
};
use gloam_server::storage::{Character, CharacterId, CharacterState, Save, Totals};
use sqlx::any::AnyRow as Row;
use sqlx::{AnyConnection as Connection, Result, Row as _, query, query_scalar};

pub async fn find(db: &mut Connection, owner: &str, name: &Name) -> Result<Option<CharacterId>> {
    let sql = "SELECT id FROM characters WHERE owner = $1 AND folded_name = $2";
    let row = query(sql).bind(owner).bind(name.folded()).fetch_optional(db).await?;
    row.map(|row| number(&row, "id").map(CharacterId)).transpose()
}

pub async fn count_owned(db: &mut Connection, owner: &str) -> Result<usize> {
    let sql = "SELECT COUNT(*) AS owned FROM characters WHERE owner = $1";
    number(&query(sql).bind(owner).fetch_one(db).await?, "owned")
}

/// The lease counts too, since servers with one seed draw the same operation ids.
pub async fn was_applied(db: &mut Connection, save: &Save, lease_id: i64) -> Result<bool> {
    let sql = "SELECT id FROM characters
               WHERE id = $1 AND revision = $2 + 1 AND last_operation = $3 AND lease_id = $4";
    let found = query_scalar::<_, i64>(sql)
        .bind(i64::from(save.character.0))
        .bind(i64::from(save.from_revision))
        .bind(save.operation.0.cast_signed())
        .bind(lease_id);
    Ok(found.fetch_optional(db).await?.is_some())
}

pub async fn totals(db: &mut Connection) -> Result<Totals> {
    let sql = "SELECT (SELECT COUNT(*) FROM characters) AS characters,
                      (SELECT COUNT(*) FROM monsters) AS monsters,
                      (SELECT COUNT(*) FROM runs) AS runs";
    let row = query(sql).fetch_one(db).await?;
    Ok(Totals {
        characters: number(&row, "characters")?,
        monsters: number(&row, "monsters")?,
        runs_recorded: number(&row, "runs")?,
    })
}

pub async fn summaries(db: &mut Connection, owner: &str) -> Result<Vec<CharacterSummary>> {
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

async fn summary(db: &mut Connection, row: &Row) -> Result<CharacterSummary> {
    Ok(CharacterSummary {
        name: name(row.try_get("name")?)?,
        team: monsters(db, CharacterId(number(row, "id")?), Shelter::Team).await?,
        purse: purse(row)?,
    })
}

/// Whether the database works, but holds a value that makes no sense.
pub fn is_bad_row(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. })
}

pub async fn character(db: &mut Connection, id: CharacterId) -> Result<Character> {
    let sql = "SELECT * FROM characters WHERE id = $1";
    let row = query(sql).bind(i64::from(id.0)).fetch_one(&mut *db).await?;
    let profile = Profile {
        team: monsters(db, id, Shelter::Team).await?,
        vault: monsters(db, id, Shelter::Vault).await?,
        chains: chains(db, id).await?,
        purse: purse(&row)?,
        upgrades: Upgrades {
            gold: number(&row, "gold_upgrade")?,
            essence: number(&row, "essence_upgrade")?,
            sense: number(&row, "sense_upgrade")?,
        },
        bestiary: bestiary(db, id).await?,
        last_id: number(&row, "last_id")?,
    };
    let state = CharacterState {
        profile,
        is_in_run: number::<i64>(&row, "in_run")? != 0,
        unseen_report: row.try_get::<Option<&str>, _>("unseen_report")?.and_then(report),
    };
    Ok(Character {
        id,
        name: name(row.try_get("name")?)?,
        revision: number(&row, "revision")?,
        state,
    })
}

async fn monsters(db: &mut Connection, id: CharacterId, shelter: Shelter) -> Result<Vec<Monster>> {
    let sql = "SELECT * FROM monsters WHERE character_id = $1 AND in_vault = $2 ORDER BY place";
    let in_vault = i64::from(shelter == Shelter::Vault);
    let monster = |row: Row| {
        Ok(Monster {
            id: MonsterId(number(&row, "id")?),
            species: Key(row.try_get("species")?),
            nickname: row.try_get::<Option<&str>, _>("nickname")?.map(name).transpose()?,
            level: number(&row, "level")?,
            xp: number(&row, "xp")?,
            wounds: number(&row, "wounds")?,
            is_locked: number::<u8>(&row, "locked")? != 0,
        })
    };
    query(sql).bind(i64::from(id.0)).bind(in_vault).try_map(monster).fetch_all(db).await
}

async fn chains(db: &mut Connection, id: CharacterId) -> Result<Vec<Chain>> {
    let sql = "SELECT * FROM chains WHERE character_id = $1 ORDER BY place";
    let chain = |row: Row| {
        Ok(Chain {
            id: ChainId(number(&row, "id")?),
            kind: Key(row.try_get("kind")?),
            charges: number(&row, "charges")?,
        })
    };
    query(sql).bind(i64::from(id.0)).try_map(chain).fetch_all(db).await
}

async fn bestiary(db: &mut Connection, id: CharacterId) -> Result<BTreeMap<Key, Familiarity>> {
    let sql = "SELECT * FROM bestiary WHERE character_id = $1";
    let entry = |row: Row| {
        let familiarity =
            if flag(&row, "caught")? { Familiarity::Caught } else { Familiarity::Seen };
        Ok((Key(row.try_get("species")?), familiarity))
    };
    query(sql).bind(i64::from(id.0)).try_map(entry).fetch_all(db).await.map(BTreeMap::from_iter)
}

/// A report only describes what the profile already holds, so one that cannot be read is not
/// worth locking its player out for.
fn report(json: &str) -> Option<RunReport> {
    let report = serde_json::from_str(json);
    report.inspect_err(|error| tracing::warn!(%error, "skipped an unreadable run report")).ok()
}

fn purse(row: &Row) -> Result<Purse> {
    Ok(Purse { gold: number(row, "gold")?, essence: number(row, "essence")? })
}

fn name(text: &str) -> Result<Name> {
    Name::new(text).map_err(|error| sqlx::Error::Decode(error.into()))
}

fn flag(row: &Row, column: &str) -> Result<bool> {
    Ok(row.try_get::<i64, _>(column)? != 0)
}

/// Every number is stored as a `BIGINT`, the one integer type that all databases share.
pub fn number<T: TryFrom<i64>>(row: &Row, column: &str) -> Result<T> {
    let value: i64 = row.try_get(column)?;
    let out_of_range = || format!("the column {column} holds {value}, which is out of range");
    T::try_from(value).map_err(|_| sqlx::Error::Decode(out_of_range().into()))
}
