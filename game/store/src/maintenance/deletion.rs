//! Deletes a character, and takes its names out of the rows that stay.

use std::collections::BTreeSet;

use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_scalar};

use super::redaction::{redact, redact_except};
use crate::tables::characters::{self, CharacterRow, OwnerAndName};
use crate::tables::marker::Marker;
use crate::tables::visits;

/// Each table that has a `reason`, with a column that names a player whom the row is about. The
/// audit log has two such columns.
const REASON_TABLES: [(&str, &str); 4] =
    [("bans", "target"), ("mutes", "target"), ("acts", "target"), ("acts", "actor")];

/// Deletes the character, and returns every owner and name that it has had.
///
/// The bans, mutes and audit entries about those owners stay. Their names are cleared, since any of
/// them may be an earlier name of this character, and the character's names are redacted from their
/// reasons.
pub(crate) async fn delete(
    db: &mut AnyConnection,
    character: &CharacterRow,
) -> Result<BTreeSet<OwnerAndName>> {
    let name_history = characters::name_history(db, character.id).await?;
    characters::delete_rows(db, character.id).await?;
    for sql in [
        "DELETE FROM acts WHERE character_id = $1",
        "DELETE FROM open_characters WHERE character_id = $1",
    ] {
        query(sql).bind(character.id).execute(&mut *db).await?;
    }
    let owners = BTreeSet::from_iter(name_history.iter().map(|past| &past.owner));
    for owner in owners {
        for sql in [
            "UPDATE bans SET name = '' WHERE target = $1",
            "UPDATE mutes SET name = '' WHERE target = $1",
            "UPDATE acts SET name = '' WHERE target = $1 AND character_id IS NULL",
            "UPDATE acts SET actor_name = '' WHERE actor = $1",
        ] {
            query(sql).bind(owner).execute(&mut *db).await?;
        }
        redact_reasons_about(db, owner, &name_history).await?;
        visits::forget_address_if_unused(db, owner).await?;
    }
    if let Some(address) = character.last_address {
        redact_reasons_about(db, &address.to_string(), &name_history).await?;
    }
    Marker::HighestDeletedId.raise_to(db, character.id).await?;
    Marker::ScrubDue.raise_to(db, 1).await?;
    Ok(name_history)
}

/// Like [`delete`], and also redacts the character's names from the reasons about other players.
/// A name stays wherever it could mean a character that still exists.
///
/// This reads every reason, so it is for a deletion that the host asks for, and not for a prune.
pub(crate) async fn delete_and_redact_everywhere(
    db: &mut AnyConnection,
    character: &CharacterRow,
) -> Result<BTreeSet<OwnerAndName>> {
    let name_history = delete(db, character).await?;
    let mut names_in_use = Vec::new();
    for past in &name_history {
        names_in_use.extend(names_containing(db, &past.folded_name).await?);
    }
    for table in BTreeSet::from(REASON_TABLES.map(|(table, _)| table)) {
        let sql = format!("SELECT DISTINCT reason FROM {table}");
        let reasons: Vec<String> = query_scalar(AssertSqlSafe(sql)).fetch_all(&mut *db).await?;
        for reason in reasons {
            let redacted = redact_except(&reason, &name_history, &names_in_use);
            if redacted != reason {
                let sql = format!("UPDATE {table} SET reason = $2 WHERE reason = $1");
                query(AssertSqlSafe(sql)).bind(reason).bind(redacted).execute(&mut *db).await?;
            }
        }
    }
    Ok(name_history)
}

/// The folded names of the stored characters that contain `folded_text`.
async fn names_containing(db: &mut AnyConnection, folded_text: &str) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT folded_name FROM characters
               WHERE REPLACE(folded_name, $1, '') <> folded_name";
    query_scalar(sql).bind(folded_text).fetch_all(db).await
}

/// Redacts the names from the reasons in the rows about `subject`, an identity or an address.
async fn redact_reasons_about(
    db: &mut AnyConnection,
    subject: &str,
    name_history: &BTreeSet<OwnerAndName>,
) -> Result<()> {
    for (table, column) in REASON_TABLES {
        let sql = format!("SELECT DISTINCT reason FROM {table} WHERE {column} = $1");
        let reasons: Vec<String> =
            query_scalar(AssertSqlSafe(sql)).bind(subject).fetch_all(&mut *db).await?;
        for reason in reasons {
            let redacted = redact(&reason, name_history);
            if redacted != reason {
                let sql =
                    format!("UPDATE {table} SET reason = $3 WHERE {column} = $1 AND reason = $2");
                let update = query(AssertSqlSafe(sql)).bind(subject).bind(reason).bind(redacted);
                update.execute(&mut *db).await?;
            }
        }
    }
    Ok(())
}
