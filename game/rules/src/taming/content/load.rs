//! Reads content from TOML.

use serde::Deserialize;

use super::source::Source;
use super::{
    CaveCharacter, ChainKind, Content, ContentError, ContentFiles, Contract, Cosmetic, Guardian,
    ItemKind, Milestone, Move, Species, Temperament,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpeciesFile {
    species: Vec<Species>,
    stand_in: Species,
    #[serde(default)]
    guardians: Vec<Guardian>,
    #[serde(default)]
    temperaments: Vec<Temperament>,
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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ItemsFile {
    items: Vec<ItemKind>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GoalsFile {
    contracts: Vec<Contract>,
    milestones: Vec<Milestone>,
    cosmetics: Vec<Cosmetic>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CavesFile {
    caves: Vec<CaveCharacter>,
}

impl Content {
    /// The content that is compiled into the program.
    pub fn built_in() -> Self {
        Self::parse(ContentFiles::BUILT_IN).unwrap_or_else(|error| panic!("built-in {error}"))
    }

    /// Reads and validates content.
    pub fn parse(files: ContentFiles) -> Result<Self, ContentError> {
        let species_file = Source::new(ContentFiles::SPECIES, files.species)?;
        let moves_file = Source::new(ContentFiles::MOVES, files.moves)?;
        let chains_file = Source::new(ContentFiles::CHAINS, files.chains)?;
        let items_file = Source::new(ContentFiles::ITEMS, files.items)?;
        let goals_file = Source::new(ContentFiles::GOALS, files.goals)?;
        let caves_file = Source::new(ContentFiles::CAVES, files.caves)?;
        let SpeciesFile { species, stand_in, guardians, temperaments } = species_file.read()?;
        let MovesFile { moves, last_resort } = moves_file.read()?;
        let ChainsFile { chains } = chains_file.read()?;
        let ItemsFile { items } = items_file.read()?;
        let GoalsFile { contracts, milestones, cosmetics } = goals_file.read()?;
        let CavesFile { caves } = caves_file.read()?;
        let content = Self {
            species,
            stand_in,
            moves,
            last_resort,
            chains,
            guardians,
            temperaments,
            items,
            contracts,
            milestones,
            cosmetics,
            caves,
        };
        let Err(fault) = content.check() else { return Ok(content) };
        Err(match fault.section.file {
            ContentFiles::SPECIES => species_file.locate_fault(fault),
            ContentFiles::MOVES => moves_file.locate_fault(fault),
            ContentFiles::CHAINS => chains_file.locate_fault(fault),
            ContentFiles::ITEMS => items_file.locate_fault(fault),
            ContentFiles::CAVES => caves_file.locate_fault(fault),
            _ => goals_file.locate_fault(fault),
        })
    }
}
