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

/// A table or a list of tables, and the content file that has it. A pack can have it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Section {
    pub file: &'static str,
    table: &'static str,
}

impl Section {
    pub const SPECIES: Self = Self { file: ContentFiles::SPECIES, table: "species" };
    pub const STAND_IN: Self = Self { file: ContentFiles::SPECIES, table: "stand_in" };
    pub const GUARDIANS: Self = Self { file: ContentFiles::SPECIES, table: "guardians" };
    pub const TEMPERAMENTS: Self = Self { file: ContentFiles::SPECIES, table: "temperaments" };
    pub const MOVES: Self = Self { file: ContentFiles::MOVES, table: "moves" };
    pub const LAST_RESORT: Self = Self { file: ContentFiles::MOVES, table: "last_resort" };
    pub const CHAINS: Self = Self { file: ContentFiles::CHAINS, table: "chains" };
    pub const ITEMS: Self = Self { file: ContentFiles::ITEMS, table: "items" };
    pub const CONTRACTS: Self = Self { file: ContentFiles::GOALS, table: "contracts" };
    pub const MILESTONES: Self = Self { file: ContentFiles::GOALS, table: "milestones" };
    pub const COSMETICS: Self = Self { file: ContentFiles::GOALS, table: "cosmetics" };
    pub const CAVES: Self = Self { file: ContentFiles::CAVES, table: "caves" };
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
        let section = document.get(self.section.table)?;
        let mut value = section.get_ref().get(self.entry?).unwrap_or(section);
        for name in self.field.split('.') {
            value = step(value.get_ref(), name).unwrap_or(value);
        }
        Some(value.span().start)
    }
}
