//! Errors in content, and the line of the file that each refers to.

use std::fmt;

use toml::Spanned;
use toml::de::DeValue;

use super::ContentFiles;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ContentError {
    pub file: String,
    /// `None` if the content did not come from a file, or if no single line is at fault.
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Species,
    StandIn,
    Guardians,
    Moves,
    LastResort,
    Chains,
}

impl Section {
    pub fn file(self) -> &'static str {
        match self {
            Self::Species | Self::StandIn | Self::Guardians => ContentFiles::SPECIES,
            Self::Moves | Self::LastResort => ContentFiles::MOVES,
            Self::Chains => ContentFiles::CHAINS,
        }
    }

    fn table(self) -> &'static str {
        match self {
            Self::Species => "species",
            Self::StandIn => "stand_in",
            Self::Guardians => "guardians",
            Self::Moves => "moves",
            Self::LastResort => "last_resort",
            Self::Chains => "chains",
        }
    }
}

/// What validation found, before it is traced to a line.
pub(super) struct Fault {
    pub section: Section,
    /// The index of the entry in its section, or `None` if the whole section is at fault.
    pub entry: Option<usize>,
    /// The path from the entry to the value, such as `stats.luck.base` or `moves.2`.
    pub field: String,
    pub cause: String,
}

impl Fault {
    /// The byte offset of the faulty value in its document. If the value is missing, this is the
    /// offset of the nearest table that would hold it.
    pub fn offset_in(&self, document: &DeValue) -> Option<usize> {
        fn step<'a, 'i>(from: &'a DeValue<'i>, to: &str) -> Option<&'a Spanned<DeValue<'i>>> {
            to.parse::<usize>().map_or_else(|_| from.get(to), |index| from.get(index))
        }
        let section = document.get(self.section.table())?;
        let mut value = section.get_ref().get(self.entry?).unwrap_or(section);
        for name in self.field.split('.') {
            value = step(value.get_ref(), name).unwrap_or(value);
        }
        Some(value.span().start)
    }
}
