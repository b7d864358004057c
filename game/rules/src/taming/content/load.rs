//! Reads content from TOML.

use serde::{Deserialize, de::DeserializeOwned};

use super::{ChainKind, Content, Move, Species};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}, {entry}: {cause}")]
pub struct ContentError {
    pub file: &'static str,
    /// The entry's key, or the line where the file could not be read as far as that.
    pub entry: String,
    pub cause: String,
}

/// The text of the three content files.
#[derive(Clone, Copy, Debug)]
pub struct ContentFiles<'a> {
    pub species: &'a str,
    pub moves: &'a str,
    pub chains: &'a str,
}

impl ContentFiles<'static> {
    pub const SPECIES: &'static str = "species.toml";
    pub const MOVES: &'static str = "moves.toml";
    pub const CHAINS: &'static str = "chains.toml";

    pub const BUILT_IN: Self = Self {
        species: include_str!("../../../../content/species.toml"),
        moves: include_str!("../../../../content/moves.toml"),
        chains: include_str!("../../../../content/chains.toml"),
    };
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpeciesFile {
    species: Vec<Species>,
    stand_in: Species,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MovesFile {
    moves: Vec<Move>,
    last_resort: Move,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChainsFile {
    chains: Vec<ChainKind>,
}

impl Content {
    /// The content that is compiled into the program.
    pub fn built_in() -> Self {
        Self::parse(ContentFiles::BUILT_IN).unwrap_or_else(|error| panic!("built-in {error}"))
    }

    /// Reads and validates content.
    pub fn parse(files: ContentFiles) -> Result<Self, ContentError> {
        let SpeciesFile { species, stand_in } = parse_file(ContentFiles::SPECIES, files.species)?;
        let MovesFile { moves, last_resort } = parse_file(ContentFiles::MOVES, files.moves)?;
        let ChainsFile { chains } = parse_file(ContentFiles::CHAINS, files.chains)?;
        let content = Self { species, stand_in, moves, last_resort, chains };
        content.validate()?;
        Ok(content)
    }
}

fn parse_file<T: DeserializeOwned>(file: &'static str, text: &str) -> Result<T, ContentError> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        ContentError { file, entry: format!("line {line}"), cause: error.message().to_owned() }
    })
}
