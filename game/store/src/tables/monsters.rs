//! Reads and writes the monsters of a character.

use std::ops::Range;

use gloam_rules::taming::{
    History, Individual, Key, Monster, MonsterId, Name, Origin, Profile, Shelter,
};
use gloam_server::storage::CharacterId;
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::Value;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query};

use super::rows::{Cell, bad_value, flag, insert, integer, optional_key};

const TABLE_AND_COLUMNS: &str = "monsters (character_id, id, in_vault, place, species, nickname, \
    level, xp, wounds, locked, temperament, potential_pct, other_trait, rare_colouring, charm, \
    runs_survived, origin, caught_level, chosen_moves, guardians_beaten)";

/// The origins that are not the name of a biome.
const STARTER: &str = "starter";
const CHOSEN: &str = "chosen";

pub(super) async fn read(
    db: &mut AnyConnection,
    id: CharacterId,
    shelter: Shelter,
) -> Result<Vec<Monster>> {
    let sql = "SELECT * FROM monsters WHERE character_id = $1 AND in_vault = $2 ORDER BY place";
    let select = query(sql).bind(i64::from(id.0)).bind(i64::from(shelter == Shelter::Vault));
    let rows = select.fetch_all(&mut *db).await?;
    let mut monsters = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        if integer::<usize>(row, "place")? != place {
            // The rows were edited by hand. A save finds them by place, so the gaps must close.
            return renumber(db, id, shelter, &rows).await;
        }
        monsters.push(monster(row)?);
    }
    Ok(monsters)
}

async fn renumber(
    db: &mut AnyConnection,
    id: CharacterId,
    shelter: Shelter,
    rows: &[AnyRow],
) -> Result<Vec<Monster>> {
    let monsters = rows.iter().map(monster).collect::<Result<Vec<_>>>()?;
    let sql = "DELETE FROM monsters WHERE character_id = $1 AND in_vault = $2";
    let delete = query(sql).bind(i64::from(id.0)).bind(i64::from(shelter == Shelter::Vault));
    delete.execute(&mut *db).await?;
    add(db, id, shelter, &monsters, 0..monsters.len()).await?;
    Ok(monsters)
}

/// Rewrites the rows of `stored` as those of `profile`. In the team and in the vault, only the places
/// from the first difference to the last are written.
pub(super) async fn replace(
    db: &mut AnyConnection,
    id: CharacterId,
    stored: &Profile,
    profile: &Profile,
) -> Result<()> {
    let mut changes = Vec::new();
    for (shelter, old, new) in [
        (Shelter::Team, &stored.team, &profile.team),
        (Shelter::Vault, &stored.vault, &profile.vault),
    ] {
        if let Some(places) = differing_places(old, new) {
            // A monster that has moved must lose its old row before it gets its new one.
            delete(db, id, shelter, &places).await?;
            changes.push((shelter, new, places));
        }
    }
    for (shelter, monsters, places) in changes {
        add(db, id, shelter, monsters, places).await?;
    }
    Ok(())
}

fn differing_places(old: &[Monster], new: &[Monster]) -> Option<Range<usize>> {
    let differs = |place: &usize| old.get(*place) != new.get(*place);
    let places = 0..old.len().max(new.len());
    Some(places.clone().find(differs)?..places.rev().find(differs)? + 1)
}

async fn delete(
    db: &mut AnyConnection,
    id: CharacterId,
    shelter: Shelter,
    places: &Range<usize>,
) -> Result<()> {
    let sql = "DELETE FROM monsters
               WHERE character_id = $1 AND in_vault = $2 AND place >= $3 AND place < $4";
    query(sql)
        .bind(i64::from(id.0))
        .bind(i64::from(shelter == Shelter::Vault))
        .bind(places.start as i64)
        .bind(places.end as i64)
        .execute(db)
        .await?;
    Ok(())
}

async fn add(
    db: &mut AnyConnection,
    id: CharacterId,
    shelter: Shelter,
    monsters: &[Monster],
    places: Range<usize>,
) -> Result<()> {
    let placed = monsters.iter().zip(0i64..).take(places.end).skip(places.start);
    let rows = placed.map(|(monster, place)| {
        let Monster { individual, history, .. } = monster;
        let caught_level = match history.origin {
            Origin::Caught { level, .. } => Some(level.into()),
            _ => None,
        };
        let guardians = Some(&history.guardians_beaten).filter(|beaten| !beaten.is_empty());
        vec![
            Cell::number(id.0),
            Cell::number(monster.id.0),
            Cell::number(shelter == Shelter::Vault),
            Cell::number(place),
            Cell::text(monster.species.as_str()),
            Cell::optional_text(monster.nickname.as_ref().map(Name::as_str)),
            Cell::number(monster.level),
            Cell::number(monster.xp),
            Cell::number(monster.wounds),
            Cell::number(monster.is_locked),
            Cell::optional_key(&individual.temperament),
            Cell::number(individual.potential_pct),
            Cell::optional_text(individual.other_trait.map(variant_name)),
            Cell::number(individual.has_rare_colouring),
            Cell::optional_key(&monster.charm),
            Cell::number(history.runs_survived),
            Cell::optional_text(origin_name(history.origin)),
            Cell::Number(caught_level),
            Cell::optional_text(monster.chosen_moves.as_ref().map(json_list)),
            Cell::optional_text(guardians.map(json_list)),
        ]
    });
    insert(db, TABLE_AND_COLUMNS, rows).await
}

fn monster(row: &AnyRow) -> Result<Monster> {
    let nickname: Option<&str> = row.try_get("nickname")?;
    let other_trait: Option<&str> = row.try_get("other_trait")?;
    Ok(Monster {
        id: MonsterId(integer(row, "id")?),
        species: Key(row.try_get("species")?),
        nickname: nickname.map(Name::new).transpose().map_err(bad_value("nickname"))?,
        level: integer(row, "level")?,
        xp: integer(row, "xp")?,
        wounds: integer(row, "wounds")?,
        is_locked: flag(row, "locked")?,
        individual: Individual {
            temperament: optional_key(row, "temperament")?,
            potential_pct: integer(row, "potential_pct")?,
            other_trait: other_trait.map(variant).transpose().map_err(bad_value("other_trait"))?,
            has_rare_colouring: flag(row, "rare_colouring")?,
        },
        history: History {
            origin: origin(row)?,
            runs_survived: integer(row, "runs_survived")?,
            guardians_beaten: parse_list(row, "guardians_beaten")?.unwrap_or_default(),
        },
        chosen_moves: parse_list(row, "chosen_moves")?,
        charm: optional_key(row, "charm")?,
    })
}

fn origin_name(origin: Origin) -> Option<String> {
    match origin {
        Origin::Unknown => None,
        Origin::Starter => Some(STARTER.to_owned()),
        Origin::Chosen => Some(CHOSEN.to_owned()),
        Origin::Caught { biome, .. } => Some(variant_name(biome)),
    }
}

fn origin(row: &AnyRow) -> Result<Origin> {
    Ok(match row.try_get("origin")? {
        None => Origin::Unknown,
        Some(STARTER) => Origin::Starter,
        Some(CHOSEN) => Origin::Chosen,
        Some(biome) => Origin::Caught {
            biome: variant(biome).map_err(bad_value("origin"))?,
            level: integer(row, "caught_level")?,
        },
    })
}

/// The name that packs use for a trait or a biome.
fn variant_name(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(Value::String(name)) => name,
        _ => unreachable!("a trait or a biome is serialised as its name"),
    }
}

fn variant<T: DeserializeOwned>(name: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(name.into_deserializer())
}

fn json_list<'a>(keys: impl IntoIterator<Item = &'a Key>) -> String {
    Value::from_iter(keys.into_iter().map(Key::as_str)).to_string()
}

fn parse_list<T: DeserializeOwned>(row: &AnyRow, column: &str) -> Result<Option<T>> {
    let json: Option<&str> = row.try_get(column)?;
    json.map(serde_json::from_str).transpose().map_err(bad_value(column))
}
