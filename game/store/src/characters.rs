//! Lists, finds and relabels stored characters.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;

use gloam_protocol::MAX_ON_DESK;
use gloam_quic::Fingerprint;
use gloam_rules::taming::{Likeness, Name};
use gloam_server::storage::{MAX_CHARACTERS, StoreError, StoredPlayer};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, query, query_as, query_scalar};

use super::schema::CHARACTER_TABLES;
use super::{read, visits};
use crate::calendar::{date, now_s};

/// Scripts read these fields from `admin characters --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRow {
    pub id: i64,
    pub name: String,
    pub identity: String,
    /// For one not seen since format 5, the end of its last run, if it has one.
    pub last_seen: Option<String>,
    /// Its owner's.
    pub last_address: Option<IpAddr>,
}

impl fmt::Display for CharacterRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seen = self.last_seen.as_deref().unwrap_or("-");
        let address = self.last_address.map_or("-".to_owned(), |address| address.to_string());
        write!(
            f,
            "{:7}  {}  {seen:20}  {address:15}  {}",
            self.id,
            self.identity,
            unmasked(&self.name)
        )
    }
}

/// A name, and after it its code points if it could pass for another.
pub fn unmasked(name: &str) -> String {
    if !Likeness::is_disguised(name) {
        return name.to_owned();
    }
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!("<U+{:04X}>", u32::from(c)) };
    format!("{name}  ({})", String::from_iter(name.chars().map(spell)))
}

/// An owner and a name, which no two characters have at the same time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CharacterLabel {
    pub owner: String,
    pub folded_name: String,
}

impl CharacterLabel {
    pub fn new(owner: &str, name: &str) -> Self {
        Self { owner: owner.to_owned(), folded_name: name.to_lowercase() }
    }
}

/// Up to `count` from `first_id` on. Saves get their turn between such pages.
pub async fn page(db: &mut AnyConnection, first_id: i64, count: i64) -> Result<Vec<CharacterRow>> {
    let sql = "SELECT id, name, owner, address,
                      COALESCE(last_seen_s, (SELECT MAX(ended_unix_s) FROM runs WHERE character_id = id)) AS seen_s
               FROM characters LEFT JOIN addresses ON identity = owner
               WHERE id >= $1 ORDER BY id LIMIT $2";
    let row = |row: AnyRow| {
        let address: Option<&str> = row.try_get("address")?;
        Ok(CharacterRow {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            identity: row.try_get("owner")?,
            last_seen: row.try_get::<Option<i64>, _>("seen_s")?.map(date),
            last_address: address.and_then(|address| address.parse().ok()),
        })
    };
    query(sql).bind(first_id).bind(count).try_map(row).fetch_all(db).await
}

pub async fn by_id(db: &mut AnyConnection, id: i64) -> Result<Option<CharacterRow>> {
    Ok(page(db, id, 1).await?.pop().filter(|it| it.id == id))
}

/// The name of the character that an identity played last. Empty if it has none.
pub async fn latest_name(db: &mut AnyConnection, owner: &str) -> Result<String> {
    let sql = "SELECT name FROM characters WHERE owner = $1
               ORDER BY COALESCE(last_seen_s, 0) DESC, id DESC LIMIT 1";
    Ok(query_scalar(sql).bind(owner).fetch_optional(db).await?.unwrap_or_default())
}

/// Every label that a character has or has had. Each rename and transfer is on record with the
/// label from before it.
pub async fn labels(db: &mut AnyConnection, id: i64) -> Result<BTreeSet<CharacterLabel>> {
    let sql = "SELECT owner, name FROM characters WHERE id = $1
               UNION SELECT target, name FROM acts WHERE character_id = $1 AND name <> ''";
    let rows: Vec<(String, String)> = query_as(sql).bind(id).fetch_all(db).await?;
    Ok(rows.iter().map(|(owner, name)| CharacterLabel::new(owner, name)).collect())
}

/// For a moderator's search. The banned come first, then the muted, then those seen last.
pub async fn search(db: &mut AnyConnection, text: &str) -> Result<Vec<StoredPlayer>> {
    let sql = "SELECT owner, characters.name, bans.target AS banned, mutes.target AS muted
               FROM characters
               LEFT JOIN bans ON bans.target = owner AND (bans.ends_s IS NULL OR bans.ends_s > $2)
               LEFT JOIN mutes ON mutes.target = owner AND (mutes.ends_s IS NULL OR mutes.ends_s > $2)
               WHERE REPLACE(folded_name, $1, '') <> folded_name
                  OR ($1 = '' AND COALESCE(bans.target, mutes.target) IS NOT NULL)
               ORDER BY bans.target IS NULL, mutes.target IS NULL, folded_name <> $1,
                        COALESCE(last_seen_s, 0) DESC, id
               LIMIT $3";
    let player = |row: AnyRow| {
        let owner = row.try_get::<&str, _>("owner")?.parse::<Fingerprint>();
        Ok(StoredPlayer {
            owner: owner.map_err(|error| sqlx::Error::Decode(error.into()))?.0,
            name: row.try_get("name")?,
            is_banned: row.try_get::<Option<&str>, _>("banned")?.is_some(),
            is_muted: row.try_get::<Option<&str>, _>("muted")?.is_some(),
        })
    };
    let folded = Name::new(text).map_or_else(|_| text.to_owned(), |name| name.folded());
    let found = query(sql).bind(folded).bind(now_s()).bind(MAX_ON_DESK as i64);
    found.try_map(player).fetch_all(db).await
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
    let update = query(sql).bind(id).bind(owner).bind(name.as_str()).bind(name.folded());
    update.execute(&mut *db).await?;
    visits::forget_address_if_unused(db, &before.identity).await.map(Ok)
}

pub(super) async fn delete_own_rows(db: &mut AnyConnection, id: i64) -> Result<()> {
    for (table, key) in CHARACTER_TABLES.iter().rev() {
        let sql = format!("DELETE FROM {table} WHERE {key} = $1");
        query(AssertSqlSafe(sql)).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}
