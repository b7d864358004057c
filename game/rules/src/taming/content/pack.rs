//! Content packs: species and moves that a host adds to the built-in ones.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::fault::Section;
use super::source::{self, Source};
use super::{Content, ContentError, Curve, Move, Species};

/// The entries of a pack. `Display` writes them as the TOML that follows [`Pack::HEADER`] in a
/// file.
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
}

impl Content {
    /// Returns this content with a pack added after it. `name` is the pack's file name, for errors.
    pub fn with_pack(&self, name: &str, text: &str) -> Result<Self, ContentError> {
        let source = Source::new(name, text)?;
        source.read::<Versioned>()?;
        let PackFile { species, moves, .. } = source.read()?;
        let joined = self.joined(&Pack { species, moves });
        let Err(mut fault) = joined.check() else { return Ok(joined) };
        fault.entry = match fault.section {
            Section::Species => fault.entry.and_then(|at| at.checked_sub(self.species.len())),
            Section::Moves => fault.entry.and_then(|at| at.checked_sub(self.moves.len())),
            Section::StandIn | Section::Guardians | Section::LastResort | Section::Chains => None,
        };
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
            write_field(f, "biomes", &species.biomes)?;
            write_field(f, "moves", &species.moves)?;
            for (stat, Curve { base, a, b }) in species.stats.named() {
                writeln!(f, "stats.{stat} = {{ base = {base}, a = {a}, b = {b} }}")?;
            }
            let genes = toml::to_string(&species.genes).map_err(|_| fmt::Error)?;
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
