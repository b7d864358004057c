//! Content packs: entries that a host adds to the built-in ones.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::fault::Section;
use super::source::{self, Source};
use super::{
    CaveCharacter, Content, ContentError, Contract, Cosmetic, Curve, Guardian, ItemKind, Milestone,
    Move, Species, Temperament,
};

/// The species and moves of a pack that the forge makes. `Display` writes them as the TOML that
/// follows [`Pack::HEADER`] in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    pub species: Vec<Species>,
    pub moves: Vec<Move>,
}

impl Pack {
    pub const MAX_TABLES: usize = source::MAX_TABLES;
    pub const HEADER: &str = "# A Gloamrun content pack. Saved monsters refer to a species by its \
        key, so leave keys as they are.\nformat = 1\n";
}

/// The format number is read first and alone, since a later format may have any other fields.
#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "format")]
    _format: Format1,
}

struct Format1;

impl<'de> Deserialize<'de> for Format1 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            1 => Ok(Self),
            other => Err(D::Error::custom(format!(
                "this Gloamrun reads packs of format 1, not {other}; it may need an update"
            ))),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PackFile {
    #[serde(rename = "format")]
    _format: Format1,
    #[serde(default)]
    species: Vec<Species>,
    #[serde(default)]
    moves: Vec<Move>,
    #[serde(default)]
    guardians: Vec<Guardian>,
    #[serde(default)]
    temperaments: Vec<Temperament>,
    #[serde(default)]
    items: Vec<ItemKind>,
    #[serde(default)]
    contracts: Vec<Contract>,
    #[serde(default)]
    milestones: Vec<Milestone>,
    #[serde(default)]
    cosmetics: Vec<Cosmetic>,
    #[serde(default)]
    caves: Vec<CaveCharacter>,
}

impl Content {
    /// Returns this content with a pack added after it. `name` is the pack's file name, for errors.
    pub fn with_pack(&self, name: &str, text: &str) -> Result<Self, ContentError> {
        let source = Source::new(name, text)?;
        source.read::<Versioned>()?;
        let pack: PackFile = source.read()?;
        let mut joined = self.clone();
        let starts = [
            (Section::SPECIES, append(&mut joined.species, pack.species)),
            (Section::MOVES, append(&mut joined.moves, pack.moves)),
            (Section::GUARDIANS, append(&mut joined.guardians, pack.guardians)),
            (Section::TEMPERAMENTS, append(&mut joined.temperaments, pack.temperaments)),
            (Section::ITEMS, append(&mut joined.items, pack.items)),
            (Section::CONTRACTS, append(&mut joined.contracts, pack.contracts)),
            (Section::MILESTONES, append(&mut joined.milestones, pack.milestones)),
            (Section::COSMETICS, append(&mut joined.cosmetics, pack.cosmetics)),
            (Section::CAVES, append(&mut joined.caves, pack.caves)),
        ];
        let Err(mut fault) = joined.check() else { return Ok(joined) };
        // The fault's index counts from the first built-in entry, and must count from the pack's.
        let start = starts.iter().find(|(section, _)| *section == fault.section);
        fault.entry = start.and_then(|(_, start)| fault.entry?.checked_sub(*start));
        Err(source.locate_fault(fault))
    }

    /// Returns this content with a pack's entries added. The result is not validated.
    pub fn joined(&self, pack: &Pack) -> Self {
        let mut joined = self.clone();
        joined.species.extend_from_slice(&pack.species);
        joined.moves.extend_from_slice(&pack.moves);
        joined
    }
}

/// Adds a pack's entries to a list, and returns the index of the first of them.
fn append<T>(list: &mut Vec<T>, entries: Vec<T>) -> usize {
    let start = list.len();
    list.extend(entries);
    start
}

impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for species in &self.species {
            writeln!(f, "\n[[species]]")?;
            write_field(f, "key", &species.key)?;
            write_field(f, "name", &species.name)?;
            write_field(f, "lore", &species.lore)?;
            write_field(f, "element", species.element)?;
            write_field(f, "rarity", species.rarity)?;
            if species.starter {
                write_field(f, "starter", true)?;
            }
            species.innate.map_or(Ok(()), |innate| write_field(f, "trait", innate))?;
            if !species.other_traits.is_empty() {
                write_field(f, "other_traits", &species.other_traits)?;
            }
            write_field(f, "biomes", &species.biomes)?;
            write_field(f, "moves", &species.moves)?;
            if !species.learns.is_empty() {
                write_field(f, "learns", &species.learns)?;
            }
            if let Some(evolution) = &species.evolves_from {
                write_field(f, "evolves_from", evolution)?;
            }
            for (stat, Curve { base, a, b }) in species.stats.named() {
                writeln!(f, "stats.{stat} = {{ base = {base}, a = {a}, b = {b} }}")?;
            }
            let genes = toml::to_string(&species.genes).map_err(|_| fmt::Error)?;
            let genes = genes.strip_suffix("maturity = 0\n").unwrap_or(&genes);
            write!(f, "\n[species.genes]\n{genes}")?;
        }
        for known in &self.moves {
            writeln!(f, "\n[[moves]]")?;
            write_field(f, "key", &known.key)?;
            write_field(f, "name", &known.name)?;
            write_field(f, "description", &known.description)?;
            write_field(f, "element", known.element)?;
            write_field(f, "kind", known.kind)?;
            write_field(f, "force", known.force)?;
            write_field(f, "accuracy_pct", known.accuracy_pct)?;
            write_field(f, "energy", known.energy)?;
            if let Some(affliction) = known.inflicts {
                write_field(f, "inflicts", affliction)?;
            }
            known.effect.map_or(Ok(()), |effect| write_field(f, "effect", effect))?;
        }
        Ok(())
    }
}

fn write_field(f: &mut fmt::Formatter<'_>, name: &str, value: impl Serialize) -> fmt::Result {
    writeln!(f, "{name} = {}", toml::Value::try_from(value).map_err(|_| fmt::Error)?)
}
