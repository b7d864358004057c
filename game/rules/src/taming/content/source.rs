//! Parses a TOML file that a person wrote, and finds the line of each error.

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::ContentError;
use super::fault::Fault;
use crate::toml_limits;

/// Room for the most species and moves that a server holds, with every key dotted.
pub(super) const MAX_TABLES: usize = 100_000;
/// The fields that hold prose. All other text is a key or a word from a fixed list.
const PROSE_FIELDS: [&str; 3] = ["name", "lore", "description"];

/// The text of a file. It is parsed again for each use, since keeping a copy of the parsed tree
/// would double the memory that a file needs.
pub(super) struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Result<Self, ContentError> {
        toml_limits::check(text, MAX_TABLES)
            .map_err(|(offset, excess)| error_at(name, text, Some(offset), excess.to_string()))?;
        Ok(Self { name, text })
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ContentError> {
        (self.parse().and_then(|root| T::deserialize(Deserializer::from(root))))
            .map_err(|error| unreadable(self.name, self.text, &error))
    }

    pub fn locate_fault(self, fault: Fault) -> ContentError {
        let root = self.parse().ok().map(|root| DeValue::Table(root.into_inner()));
        error_at(self.name, self.text, root.and_then(|root| fault.offset_in(&root)), fault.cause)
    }

    fn parse(&self) -> Result<Spanned<DeTable<'a>>, toml::de::Error> {
        let mut root = DeTable::parse(self.text)?;
        tidy_table(root.get_mut());
        Ok(root)
    }
}

fn unreadable(name: &str, text: &str, error: &toml::de::Error) -> ContentError {
    error_at(name, text, error.span().map(|span| span.start), error.message().to_owned())
}

fn error_at(name: &str, text: &str, offset: Option<usize>, cause: String) -> ContentError {
    let line = |offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    ContentError { file: name.to_owned(), line: offset.map(line), cause }
}

fn tidy_table(table: &mut DeTable) {
    for (field, value) in table.iter_mut() {
        tidy(value.get_mut(), PROSE_FIELDS.contains(&field.get_ref().as_ref()));
    }
}

/// Trims every string, and lowercases those that are not prose.
fn tidy(value: &mut DeValue, is_prose: bool) {
    match value {
        DeValue::String(text) if is_prose => *text = text.trim().to_owned().into(),
        DeValue::String(text) => *text = text.trim().to_ascii_lowercase().into(),
        DeValue::Array(items) => items.iter_mut().for_each(|item| tidy(item.get_mut(), false)),
        DeValue::Table(table) => tidy_table(table),
        _ => {}
    }
}
