//! Lists, finds, renames and transfers stored characters. Whole profiles are read in
//! [`super::load`] and written in [`super::save`].

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;

use gloam_protocol::MAX_ON_DESK;
use gloam_quic::Fingerprint;
use gloam_rules::taming::{Likeness, Name};
use gloam_server::AccessList;
use gloam_server::storage::{CharacterId, MAX_CHARACTERS, StoreError, StoredPlayer};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, query, query_as, query_scalar};

use super::schema::CHARACTER_TABLES;
use super::{load, sanctions, visits};
use crate::calendar::{now_s, rfc3339};

/// A character as lists show it. Scripts read these fields from `admin characters --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRow {
    pub id: i64,
    pub name: String,
    /// The owner's identity, in hex.
    pub identity: String,
    /// When the character was last played, in RFC 3339. Formats before 5 did not store that, so
    /// for a character that has not been played since, it is the end of the last run, if any.
    pub last_seen: Option<String>,
    /// The address that the owner last came from.
    pub last_address: Option<IpAddr>,
}

impl CharacterRow {
    /// Whether `list` covers the owner, by their identity or by their last address.
    pub fn owner_is_on(&self, list: &AccessList) -> bool {
        sanctions::covers(list, &self.identity, self.last_address)
    }
}

/// A line of `admin characters`.
impl fmt::Display for CharacterRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, identity, .. } = self;
        let seen = self.last_seen.as_deref().unwrap_or("-");
        let address = self.last_address.map_or("-".to_owned(), |address| address.to_string());
        let name = unambiguous_name(&self.name);
        write!(f, "{id:7}  {identity}  {seen:20}  {address:15}  {name}")
    }
}

/// Formats a name for the host. If the name could be mistaken for another, it is followed by a
/// spelling with code points, such as `Аda  (<U+0410>da)`.
pub fn unambiguous_name(name: &str) -> String {
    if !Likeness::is_disguised(name) {
        return name.to_owned();
    }
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!("<U+{:04X}>", u32::from(c)) };
    format!("{name}  ({})", String::from_iter(name.chars().map(spell)))
}

/// An owner and a lower-cased name. No two characters have the same pair at the same time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OwnerAndName {
    pub owner: String,
    pub folded_name: String,
}

impl OwnerAndName {
    pub fn new(owner: &str, name: &str) -> Self {
        Self { owner: owner.to_owned(), folded_name: name.to_lowercase() }
    }
}

/// Up to `count` characters in the order of their ids, from `first_id` on.
pub(crate) async fn page(
    db: &mut AnyConnection,
    first_id: i64,
    count: i64,
) -> Result<Vec<CharacterRow>> {
    let sql = "SELECT id, name, owner, address,
                      COALESCE(last_seen_s, (SELECT MAX(ended_unix_s) FROM runs WHERE character_id = id)) AS seen_s
               FROM characters LEFT JOIN addresses ON identity = owner
               WHERE id >= $1 ORDER BY id LIMIT $2";
    let character = |row: AnyRow| {
        let seen_s: Option<i64> = row.try_get("seen_s")?;
        let address: Option<&str> = row.try_get("address")?;
        Ok(CharacterRow {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            identity: row.try_get("owner")?,
            last_seen: seen_s.map(rfc3339),
            last_address: address.and_then(|address| address.parse().ok()),
        })
    };
    query(sql).bind(first_id).bind(count).try_map(character).fetch_all(db).await
}

pub(crate) async fn by_id(db: &mut AnyConnection, id: i64) -> Result<Option<CharacterRow>> {
    Ok(page(db, id, 1).await?.pop().filter(|character| character.id == id))
}

/// The highest id of any character, by which a pass over all characters measures its progress.
/// Returns 1 if there is no character, so that the result is safe to divide by.
pub(crate) async fn highest_id(db: &mut AnyConnection) -> Result<i64> {
    query_scalar("SELECT COALESCE(MAX(id), 1) FROM characters").fetch_one(db).await
}

/// The name of the character that `owner` played last, or an empty string if they have none.
pub(crate) async fn last_played_name(db: &mut AnyConnection, owner: &str) -> Result<String> {
    let sql = "SELECT name FROM characters WHERE owner = $1
               ORDER BY COALESCE(last_seen_s, 0) DESC, id DESC LIMIT 1";
    Ok(query_scalar(sql).bind(owner).fetch_optional(db).await?.unwrap_or_default())
}

/// Every owner and name that a character has or has had. The earlier ones come from the audit log,
/// where each rename and transfer is recorded with the owner and name from before it.
pub(crate) async fn name_history(
    db: &mut AnyConnection,
    id: i64,
) -> Result<BTreeSet<OwnerAndName>> {
    let sql = "SELECT owner, name FROM characters WHERE id = $1
               UNION SELECT target, name FROM acts WHERE character_id = $1 AND name <> ''";
    let rows: Vec<(String, String)> = query_as(sql).bind(id).fetch_all(db).await?;
    Ok(rows.iter().map(|(owner, name)| OwnerAndName::new(owner, name)).collect())
}

/// A moderator's search for the characters whose names contain `text`. An empty text finds those of
/// banned and muted players. The banned come first, then the muted, then exact matches, and then
/// the most recently seen.
pub(crate) async fn search(db: &mut AnyConnection, text: &str) -> Result<Vec<StoredPlayer>> {
    // `REPLACE` tests for a substring in both databases, and has no wildcards to escape.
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
        let owner: &str = row.try_get("owner")?;
        let Fingerprint(owner) =
            owner.parse::<Fingerprint>().map_err(|error| sqlx::Error::Decode(error.into()))?;
        Ok(StoredPlayer {
            owner,
            name: row.try_get("name")?,
            is_banned: row.try_get::<Option<&str>, _>("banned")?.is_some(),
            is_muted: row.try_get::<Option<&str>, _>("muted")?.is_some(),
        })
    };
    let folded_text = Name::new(text).map_or_else(|_| text.to_owned(), |name| name.folded());
    query(sql)
        .bind(folded_text)
        .bind(now_s())
        .bind(MAX_ON_DESK as i64)
        .try_map(player)
        .fetch_all(db)
        .await
}

/// Renames a character, gives it to another owner, or both. The refusal is
/// [`StoreError::Conflict`] if there is no such character.
pub(crate) async fn set_owner_and_name(
    db: &mut AnyConnection,
    id: i64,
    owner: &str,
    name: &Name,
) -> Result<Result<(), StoreError>> {
    let Some(before) = by_id(db, id).await? else { return Ok(Err(StoreError::Conflict)) };
    if let Some(CharacterId(namesake_id)) = load::find(db, owner, name).await?
        && i64::from(namesake_id) != id
    {
        return Ok(Err(StoreError::NameTaken));
    }
    if before.identity != owner {
        if load::count_owned(db, owner).await? >= MAX_CHARACTERS {
            return Ok(Err(StoreError::TooManyCharacters));
        }
        // The old owner may be playing the character on some server. Skipping two revisions makes
        // that server's next save fail, since it can pass neither for new nor for a retry.
        let sql = "UPDATE characters SET revision = revision + 2, in_run = 0 WHERE id = $1";
        query(sql).bind(id).execute(&mut *db).await?;
    }
    query("UPDATE characters SET owner = $2, name = $3, folded_name = $4 WHERE id = $1")
        .bind(id)
        .bind(owner)
        .bind(name.as_str())
        .bind(name.folded())
        .execute(&mut *db)
        .await?;
    visits::forget_address_if_unused(db, &before.identity).await?;
    Ok(Ok(()))
}

/// Deletes the character's row, and its rows in the other [`CHARACTER_TABLES`].
pub(crate) async fn delete_rows(db: &mut AnyConnection, id: i64) -> Result<()> {
    for (table, id_column) in CHARACTER_TABLES.iter().rev() {
        let sql = format!("DELETE FROM {table} WHERE {id_column} = $1");
        query(AssertSqlSafe(sql)).bind(id).execute(&mut *db).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_name_is_shown_without_code_points() {
        for name in ["Ada", "Zoë", "Ждан", "火花", "🦊"] {
            assert_eq!(unambiguous_name(name), name);
        }
    }
}
