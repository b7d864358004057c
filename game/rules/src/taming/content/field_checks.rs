//! The checks that the fields of all kinds of entry share.

use std::{fmt::Display, ops::RangeInclusive};

use super::Key;
use crate::taming::name::disturbs_text;

pub(super) const MAX_KEY_BYTES: usize = 40;
/// New built-in species and moves have this before their keys. Packs leave it alone, so no release
/// can take a key that a host's pack already uses.
const BUILT_IN_PREFIX: &str = "core.";
const MAX_NAME_CHARS: usize = 32;
const MAX_SENTENCE_CHARS: usize = 200;

/// A fault within an entry.
pub(super) struct EntryFault {
    /// The path from the entry to the value, such as `stats.luck.base` or `moves.2`.
    pub field: String,
    pub cause: String,
}

pub(super) type Checked = Result<(), EntryFault>;

pub(super) fn check_key(key: &Key) -> Checked {
    measure("key", "the key's length", key.0.len(), 1..=MAX_KEY_BYTES)?;
    let name = key.0.strip_prefix(BUILT_IN_PREFIX).unwrap_or(&key.0);
    let plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    require("key", plain, "a key holds only a to z, 0 to 9 and hyphens")
}

pub(super) fn check_name(name: &str) -> Checked {
    check_text("name", name, MAX_NAME_CHARS)
}

pub(super) fn check_sentence(field: &str, text: &str) -> Checked {
    check_text(field, text, MAX_SENTENCE_CHARS)
}

fn check_text(field: &str, text: &str, max_chars: usize) -> Checked {
    require(field, !text.trim().is_empty(), &format!("{field} is blank"))?;
    measure(field, &format!("the length of {field}"), text.chars().count(), 1..=max_chars)?;
    let plain = !text.chars().any(disturbs_text);
    require(field, plain, &format!("{field} must be one line of plain text"))
}

pub(super) fn within<T>(field: &str, value: T, range: RangeInclusive<T>) -> Checked
where
    T: PartialOrd + Display,
{
    measure(field, field, value, range)
}

pub(super) fn measure<T>(field: &str, what: &str, value: T, range: RangeInclusive<T>) -> Checked
where
    T: PartialOrd + Display,
{
    if range.contains(&value) {
        return Ok(());
    }
    let cause = format!("{what} must be from {} to {}, not {value}", range.start(), range.end());
    Err(EntryFault { field: field.to_owned(), cause })
}

pub(super) fn require(field: &str, holds: bool, cause: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(EntryFault { field: field.to_owned(), cause: cause.to_owned() })
    }
}

/// Shortens and quotes a key for an error message, since the key itself may be invalid.
pub(super) fn quoted(key: &Key) -> String {
    let start: String = key.0.chars().take(MAX_KEY_BYTES).collect();
    format!("{start:?}")
}
