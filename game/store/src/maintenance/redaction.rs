//! Replaces a deleted character's names in free text, such as the reason for a ban.

use std::collections::BTreeSet;

use crate::tables::characters::OwnerAndName;

const REPLACEMENT: &str = "[deleted]";

/// Replaces each of the names in `text`, in any letter case, unless it is only a part of a longer
/// word.
pub(crate) fn redact(text: &str, name_history: &BTreeSet<OwnerAndName>) -> String {
    redact_except(text, name_history, &[])
}

/// Like [`redact`], but leaves the folded names in `exceptions` as they are. Where a name and an
/// exception begin at the same place, the longer wins, and the exception wins a tie.
pub(crate) fn redact_except(
    text: &str,
    name_history: &BTreeSet<OwnerAndName>,
    exceptions: &[String],
) -> String {
    let names = Vec::from_iter(name_history.iter().map(|past| past.folded_name.clone()));
    // Most texts contain none of the names, and the scan below is slow if there are many exceptions.
    let folded_text = text.to_lowercase();
    if !names.iter().any(|name| folded_text.contains(name)) {
        return text.to_owned();
    }
    let mut redacted = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let starts_a_word = !redacted.ends_with(is_word_character);
        let name_bytes = if starts_a_word { longest_match_bytes(rest, &names) } else { 0 };
        let exception_bytes = if starts_a_word { longest_match_bytes(rest, exceptions) } else { 0 };
        let (piece, after) = rest.split_at(name_bytes.max(exception_bytes).max(next.len_utf8()));
        redacted.push_str(if name_bytes > exception_bytes { REPLACEMENT } else { piece });
        rest = after;
    }
    redacted
}

/// The length of the longest name that `text` begins with as a whole word, or 0 if there is none.
fn longest_match_bytes(text: &str, folded_names: &[String]) -> usize {
    folded_names
        .iter()
        .filter_map(|name| strip_name(text, name))
        .filter(|after| !after.starts_with(is_word_character))
        .map(|after| text.len() - after.len())
        .max()
        .unwrap_or(0)
}

/// Whether `c` continues a word. Thai, Lao and the East Asian scripts put no spaces between words,
/// so a name may begin or end at any of their letters.
fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() && !matches!(c, '\u{E00}'..='\u{EFF}' | '\u{2E80}'..)
}

/// If `text` begins with the name in any letter case, returns what follows it. Lower-casing can
/// lengthen a text, so each prefix up to the name's length is tried.
fn strip_name<'a>(text: &'a str, folded_name: &str) -> Option<&'a str> {
    for (start, c) in text.char_indices().take(folded_name.chars().count()) {
        let (prefix, after) = text.split_at(start + c.len_utf8());
        if prefix.to_lowercase() == folded_name {
            return Some(after);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_redacted_in_any_letter_case_and_other_words_stay() {
        let names = ["Al", "Al Zoë", "火花"].map(|name| OwnerAndName::new("", name)).into();
        assert_eq!(
            redact("AL ZOË, al's pal, also 火花作弊", &names),
            "[deleted], [deleted]'s pal, also [deleted]作弊"
        );
        let exceptions = ["big al".to_owned(), "al zoë".to_owned()];
        assert_eq!(
            redact_except("Big Al, Al Zoë, Alë and Al", &names, &exceptions),
            "Big Al, Al Zoë, Alë and [deleted]"
        );
    }
}
