//! The program's command line, and the files that it names.

use std::error::Error;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum, value_parser};
use gloam_rules::Tuning;
use gloam_rules::taming::{Content, ContentFiles};

/// Prints how bots fare in Extraction, and fails if the design misses a target.
#[derive(Parser)]
pub struct Flags {
    /// The seed of the first round and of the first career
    #[arg(default_value_t = 0)]
    pub first_seed: u32,
    /// Print only the figures, as JSON
    #[arg(long)]
    pub json: bool,
    /// Measure only these parts
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<Part>,
    /// How many rounds each part plays
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u16).range(1..=10_000))]
    pub rounds: u16,
    /// How many careers of each kind are played
    #[arg(long, default_value_t = 7, value_parser = value_parser!(u8).range(1..=100))]
    pub careers: u8,
    /// How many threads play [default: one for each core]
    #[arg(long)]
    pub threads: Option<NonZero<u8>>,
    /// A TOML file with what a server's config has under `tuning`
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// A folder whose content files replace the built-in ones of the same names
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// Print a line for each run of each career
    #[arg(long, conflicts_with = "json")]
    pub each_run: bool,
    /// Save each career's character as JSON in this folder, as it was before its last run
    #[arg(long, value_name = "DIR")]
    pub save_careers: Option<PathBuf>,
    /// Save the characters at these hours too
    #[arg(long, value_name = "HOURS", value_delimiter = ',', requires = "save_careers")]
    pub at_hours: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// Rounds of bots alone, which are left out of JSON
    Bots,
    FirstRuns,
    Duels,
    Greed,
    Starters,
    Careers,
}

impl Flags {
    pub fn wants(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    pub fn read_tuning(&self) -> Result<Tuning, Box<dyn Error>> {
        let Some(path) = &self.tuning else { return Ok(Tuning::default()) };
        let tuning: Tuning = toml::from_str(&read(path)?)?;
        tuning.validate()?;
        Ok(tuning)
    }

    pub fn read_content(&self) -> Result<Content, Box<dyn Error>> {
        let Some(folder) = &self.content else { return Ok(Content::built_in()) };
        if !folder.is_dir() {
            return Err(format!("{} is not a folder", folder.display()).into());
        }
        let file = |name, built_in: &str| {
            let path = folder.join(name);
            if path.exists() { read(&path) } else { Ok(built_in.to_owned()) }
        };
        let built_in = ContentFiles::BUILT_IN;
        Ok(Content::parse(ContentFiles {
            species: &file(ContentFiles::SPECIES, built_in.species)?,
            moves: &file(ContentFiles::MOVES, built_in.moves)?,
            chains: &file(ContentFiles::CHAINS, built_in.chains)?,
            items: &file(ContentFiles::ITEMS, built_in.items)?,
            goals: &file(ContentFiles::GOALS, built_in.goals)?,
            caves: &file(ContentFiles::CAVES, built_in.caves)?,
        })?)
    }
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}
