//! Writes characters, with their whole profiles, to their rows.

use gloam_rules::taming::{Familiarity, Monster, Name, Profile, Shelter};
use gloam_server::storage::{CharacterId, CharacterState, RunRecord, Save};
use sqlx::{AnyConnection, Result, query, query_scalar};

use super::marker::Marker;
use super::rows::{Cell, insert};
use crate::calendar::now_s;

/// Adds a character with an empty profile. If two servers pick the same id at once, the transaction
/// of one of them fails on the primary key and is retried.
pub(crate) async fn add_character(
    db: &mut AnyConnection,
    owner: &str,
    name: &Name,
) -> Result<CharacterId> {
    let id =
        u32::try_from(next_id(db).await?).map_err(|error| sqlx::Error::Decode(error.into()))?;
    let sql = "INSERT INTO characters (id, owner, name, folded_name, last_seen_s) VALUES ($1, $2, $3, $4, $5)";
    query(sql)
        .bind(i64::from(id))
        .bind(owner)
        .bind(name.as_str())
        .bind(name.folded())
        .bind(now_s())
        .execute(db)
        .await?;
    Ok(CharacterId(id))
}

/// The id for a new character. A deleted character's id is never used again, because a late save of
/// the deleted character would then overwrite the new one.
pub(crate) async fn next_id(db: &mut AnyConnection) -> Result<i64> {
    let highest: i64 =
        query_scalar("SELECT COALESCE(MAX(id), 0) FROM characters").fetch_one(&mut *db).await?;
    Ok(highest.max(Marker::HighestDeletedId.read(db).await?) + 1)
}

/// Sets the time at which the character was last seen to now.
pub(crate) async fn mark_seen(db: &mut AnyConnection, id: CharacterId) -> Result<()> {
    let sql =
        "UPDATE characters SET last_seen_s = $2 WHERE id = $1 AND COALESCE(last_seen_s, 0) < $2";
    query(sql).bind(i64::from(id.0)).bind(now_s()).execute(db).await?;
    Ok(())
}

/// Raises the character's revision by 1 and notes the save's operation id, if the stored revision
/// is the one that the save follows. Otherwise changes nothing and returns false.
pub(crate) async fn advance_revision(
    db: &mut AnyConnection,
    save: &Save,
    lease_id: i64,
) -> Result<bool> {
    let sql = "UPDATE characters SET revision = revision + 1, last_operation = $3, lease_id = $4,
                   last_seen_s = $5
               WHERE id = $1 AND revision = $2";
    let update = query(sql)
        .bind(i64::from(save.character.0))
        .bind(i64::from(save.from_revision))
        .bind(save.operation.0.cast_signed())
        .bind(lease_id)
        .bind(now_s());
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// Overwrites the character's purse, upgrades, monsters, chains and bestiary, and its state of play.
pub(crate) async fn replace_state(
    db: &mut AnyConnection,
    id: CharacterId,
    state: &CharacterState,
) -> Result<()> {
    let id = i64::from(id.0);
    let profile = &state.profile;
    let report = state.unseen_report.as_ref().map(serde_json::to_string).transpose();
    let sql = "UPDATE characters
               SET in_run = $2, unseen_report = $3, gold = $4, essence = $5, gold_upgrade = $6,
                   essence_upgrade = $7, sense_upgrade = $8, last_id = $9
               WHERE id = $1";
    query(sql)
        .bind(id)
        .bind(i64::from(state.is_in_run))
        .bind(report.map_err(|error| sqlx::Error::Encode(error.into()))?)
        .bind(i64::from(profile.purse.gold))
        .bind(i64::from(profile.purse.essence))
        .bind(i64::from(profile.upgrades.gold))
        .bind(i64::from(profile.upgrades.essence))
        .bind(i64::from(profile.upgrades.sense))
        .bind(i64::from(profile.last_id))
        .execute(&mut *db)
        .await?;

    for sql in [
        "DELETE FROM monsters WHERE character_id = $1",
        "DELETE FROM chains WHERE character_id = $1",
        "DELETE FROM bestiary WHERE character_id = $1",
    ] {
        query(sql).bind(id).execute(&mut *db).await?;
    }
    add_monsters(db, id, Shelter::Team, &profile.team).await?;
    add_monsters(db, id, Shelter::Vault, &profile.vault).await?;
    add_chains(db, id, profile).await?;
    add_bestiary(db, id, profile).await
}

async fn add_monsters(
    db: &mut AnyConnection,
    id: i64,
    shelter: Shelter,
    monsters: &[Monster],
) -> Result<()> {
    let table_and_columns = "monsters (character_id, id, in_vault, place, species, nickname, level, xp, wounds, locked)";
    let rows = monsters.iter().zip(0i64..).map(|(monster, place)| {
        vec![
            Cell::number(id),
            Cell::number(monster.id.0),
            Cell::number(shelter == Shelter::Vault),
            Cell::number(place),
            Cell::text(monster.species.as_str()),
            Cell::Text(monster.nickname.as_ref().map(Name::as_str)),
            Cell::number(monster.level),
            Cell::number(monster.xp),
            Cell::number(monster.wounds),
            Cell::number(monster.is_locked),
        ]
    });
    insert(db, table_and_columns, rows).await
}

async fn add_chains(db: &mut AnyConnection, id: i64, profile: &Profile) -> Result<()> {
    let rows = profile.chains.iter().zip(0i64..).map(|(chain, place)| {
        let kind = Cell::text(chain.kind.as_str());
        vec![
            Cell::number(id),
            Cell::number(chain.id.0),
            Cell::number(place),
            kind,
            Cell::number(chain.charges),
        ]
    });
    insert(db, "chains (character_id, id, place, kind, charges)", rows).await
}

async fn add_bestiary(db: &mut AnyConnection, id: i64, profile: &Profile) -> Result<()> {
    let rows = profile.bestiary.iter().map(|(species, familiarity)| {
        vec![
            Cell::number(id),
            Cell::text(species.as_str()),
            Cell::number(*familiarity == Familiarity::Caught),
        ]
    });
    insert(db, "bestiary (character_id, species, caught)", rows).await
}

/// Adds a run to the character's history. `revision` is that of the save that ended the run.
pub(crate) async fn add_run(
    db: &mut AnyConnection,
    id: CharacterId,
    revision: u32,
    run: &RunRecord,
) -> Result<()> {
    let sql = "INSERT INTO runs (character_id, revision, ended_unix_s, outcome, gold, essence,
                                 monsters_caught, monsters_lost)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    query(sql)
        .bind(i64::from(id.0))
        .bind(i64::from(revision))
        .bind(now_s())
        .bind(run.end.key())
        .bind(i64::from(run.gold))
        .bind(i64::from(run.essence))
        .bind(i64::from(run.monsters_caught))
        .bind(i64::from(run.monsters_lost))
        .execute(db)
        .await?;
    Ok(())
}
