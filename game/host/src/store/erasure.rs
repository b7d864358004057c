//! Deletes a character, so that no row is left that names it.

use std::collections::BTreeSet;

use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_scalar};

use super::characters::{self, CharacterLabel, CharacterRow};
use super::marks::Watermark;
use super::visits;

/// Stands in a reason where the name stood.
const REDACTED: &str = "[deleted]";
/// Each table with a reason in it, and a column that says whom a row concerns.
const REASONS: [(&str, &str); 4] =
    [("bans", "target"), ("mutes", "target"), ("acts", "target"), ("acts", "actor")];

/// Bans, mutes and acts that concern its owners stay, but without any name, since that may be an
/// earlier one of this character. Gives the labels that it has had.
pub async fn delete(
    db: &mut AnyConnection,
    character: &CharacterRow,
) -> Result<BTreeSet<CharacterLabel>> {
    let labels = characters::labels(db, character.id).await?;
    characters::delete_own_rows(db, character.id).await?;
    for sql in [
        "DELETE FROM acts WHERE character_id = $1",
        "DELETE FROM open_characters WHERE character_id = $1",
    ] {
        query(sql).bind(character.id).execute(&mut *db).await?;
    }
    for owner in BTreeSet::from_iter(labels.iter().map(|label| &label.owner)) {
        for sql in [
            "UPDATE bans SET name = '' WHERE target = $1",
            "UPDATE mutes SET name = '' WHERE target = $1",
            "UPDATE acts SET name = '' WHERE target = $1 AND character_id IS NULL",
            "UPDATE acts SET actor_name = '' WHERE actor = $1",
        ] {
            query(sql).bind(owner).execute(&mut *db).await?;
        }
        redact_reasons(db, owner, &labels).await?;
        visits::forget_address_if_unused(db, owner).await?;
    }
    if let Some(address) = character.last_address {
        redact_reasons(db, &address.to_string(), &labels).await?;
    }
    Watermark::HighestDeletedId.raise_to(db, character.id).await?;
    Watermark::ScrubDue.raise_to(db, 1).await?;
    Ok(labels)
}

async fn redact_reasons(
    db: &mut AnyConnection,
    concerned: &str,
    labels: &BTreeSet<CharacterLabel>,
) -> Result<()> {
    for (table, column) in REASONS {
        let sql = format!("SELECT DISTINCT reason FROM {table} WHERE {column} = $1");
        let reasons = query_scalar::<_, String>(AssertSqlSafe(sql)).bind(concerned);
        for reason in reasons.fetch_all(&mut *db).await? {
            let redacted = redact(&reason, labels);
            if redacted != reason {
                let sql =
                    format!("UPDATE {table} SET reason = $3 WHERE {column} = $1 AND reason = $2");
                let update = query(AssertSqlSafe(sql)).bind(concerned).bind(reason).bind(redacted);
                update.execute(&mut *db).await?;
            }
        }
    }
    Ok(())
}

/// Takes each name out of `text`, in any letter case, unless it is only a part of a longer word.
pub fn redact(text: &str, labels: &BTreeSet<CharacterLabel>) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    let mut redacted = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let names = labels.iter().filter_map(|label| strip_name(rest, &label.folded_name));
        let after_name =
            names.filter(|after| !after.starts_with(is_in_word)).min_by_key(|after| after.len());
        match after_name.filter(|_| !redacted.ends_with(is_in_word)) {
            Some(after) => {
                redacted.push_str(REDACTED);
                rest = after;
            }
            None => {
                redacted.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    redacted
}

/// What follows the name, if `text` begins with it.
fn strip_name<'a>(text: &'a str, folded_name: &str) -> Option<&'a str> {
    let ends = text.char_indices().map(|(start, c)| start + c.len_utf8());
    let mut ends = ends.take(folded_name.chars().count());
    ends.find(|&end| text[..end].to_lowercase() == folded_name).map(|end| &text[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_leaves_a_reason_in_any_letter_case_and_other_words_stay() {
        let labels = ["Al", "Al Zoë", "火花"].map(|name| CharacterLabel::new("", name)).into();
        assert_eq!(
            redact("AL ZOË, al's pal, also 火花作弊", &labels),
            "[deleted], [deleted]'s pal, also [deleted]作弊"
        );
    }
}
