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

/// Also takes its names out of the reasons that concern other players, except where those may mean
/// a character that is still there.
pub async fn delete_on_request(
    db: &mut AnyConnection,
    character: &CharacterRow,
) -> Result<BTreeSet<CharacterLabel>> {
    let labels = delete(db, character).await?;
    let mut living_names: Vec<String> = Vec::new();
    for label in &labels {
        let sql = "SELECT DISTINCT folded_name FROM characters
                   WHERE REPLACE(folded_name, $1, '') <> folded_name";
        let containing = query_scalar::<_, String>(sql).bind(&label.folded_name);
        living_names.extend(containing.fetch_all(&mut *db).await?);
    }
    for table in BTreeSet::from(REASONS.map(|(table, _)| table)) {
        let sql = format!("SELECT DISTINCT reason FROM {table}");
        for reason in query_scalar::<_, String>(AssertSqlSafe(sql)).fetch_all(&mut *db).await? {
            let redacted = redact_sparing(&reason, &labels, &living_names);
            if redacted != reason {
                let sql = format!("UPDATE {table} SET reason = $2 WHERE reason = $1");
                query(AssertSqlSafe(sql)).bind(reason).bind(redacted).execute(&mut *db).await?;
            }
        }
    }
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
    redact_sparing(text, labels, &[])
}

/// Leaves each of the folded names in `spared` as it stands, unless a longer name begins there.
fn redact_sparing(text: &str, labels: &BTreeSet<CharacterLabel>, spared: &[String]) -> String {
    let names = Vec::from_iter(labels.iter().map(|label| label.folded_name.clone()));
    // Most reasons hold none of the names, and `spared` can be long.
    let folded = text.to_lowercase();
    if !names.iter().any(|name| folded.contains(name)) {
        return text.to_owned();
    }
    let mut redacted = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let starts_a_word = !redacted.ends_with(is_in_word);
        let name_bytes = if starts_a_word { longest_name_bytes(rest, &names) } else { 0 };
        let spared_bytes = if starts_a_word { longest_name_bytes(rest, spared) } else { 0 };
        let (piece, after) = rest.split_at(name_bytes.max(spared_bytes).max(next.len_utf8()));
        redacted.push_str(if name_bytes > spared_bytes { REDACTED } else { piece });
        rest = after;
    }
    redacted
}

/// The length of the longest name that `text` begins with as a whole word, or 0.
fn longest_name_bytes(text: &str, folded_names: &[String]) -> usize {
    let rests = folded_names.iter().filter_map(|name| strip_name(text, name));
    let rests = rests.filter(|after| !after.starts_with(is_in_word));
    rests.map(|after| text.len() - after.len()).max().unwrap_or(0)
}

/// False in Thai, Lao and the scripts of East Asia, where no space need follow a name.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !matches!(c, '\u{E00}'..='\u{EFF}' | '\u{2E80}'..)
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
        let spared = ["big al".to_owned(), "al zoë".to_owned()];
        assert_eq!(
            redact_sparing("Big Al, Al Zoë, Alë and Al", &labels, &spared),
            "Big Al, Al Zoë, Alë and [deleted]"
        );
    }
}
