//! Prints the balance report, and fails if a species misses a target.
//!
//! `cargo run -p gloam-rules --example balance [DIR]` measures the content files in `DIR`, or
//! else the built-in ones.

use std::{env, error::Error, fs, path::Path, process::ExitCode};

use gloam_rules::Tuning;
use gloam_rules::taming::{Content, ContentFiles, Rules, balance};

const FIGHTS_PER_SPECIES: u32 = 3000;
const SEED: u64 = 7;

fn main() -> ExitCode {
    let content = match env::args_os().nth(1) {
        Some(folder) => read_content(folder.as_ref()),
        None => Ok(Content::built_in()),
    };
    let Ok(content) = content.inspect_err(|error| eprintln!("error: {error}")) else {
        return ExitCode::FAILURE;
    };
    let report =
        balance::simulate(Rules::new(&Tuning::default(), &content), FIGHTS_PER_SPECIES, SEED);
    print!("{report}");
    let balanced = report.0.iter().all(balance::SpeciesTally::meets_targets);
    if balanced { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn read_content(folder: &Path) -> Result<Content, Box<dyn Error>> {
    let read = |name| {
        let path = folder.join(name);
        fs::read_to_string(&path)
            .map_err(|error| format!("cannot read {}: {error}", path.display()))
    };
    // Fights need no goals or caves, and only evolutions need items, so a folder may leave those
    // files out.
    let read_if_there =
        |name| if folder.join(name).exists() { read(name) } else { Ok(String::new()) };
    Ok(Content::parse(ContentFiles {
        species: &read(ContentFiles::SPECIES)?,
        moves: &read(ContentFiles::MOVES)?,
        chains: &read(ContentFiles::CHAINS)?,
        items: &read_if_there(ContentFiles::ITEMS)?,
        goals: &read_if_there(ContentFiles::GOALS)?,
        caves: &read_if_there(ContentFiles::CAVES)?,
    })?)
}
