//! Validates content, whether it came from a file or from a server.

use std::{collections::BTreeSet, fmt::Display, ops::RangeInclusive, slice};

use super::fault::{Fault, Section};
use super::{
    ChainKind, Content, ContentError, Curve, Genes, Guardian, Hundredths, Key, Move, Species,
};
use crate::Biome;
use crate::taming::name::disturbs_text;

const MAX_CHAIN_KINDS: usize = 64;
const MAX_GUARDIANS: usize = 64;
const MAX_KEY_BYTES: usize = 40;
const MAX_NAME_CHARS: usize = 32;
const MAX_SENTENCE_CHARS: usize = 200;

/// A fault within an entry.
struct EntryFault {
    field: String,
    cause: String,
}

type Checked = Result<(), EntryFault>;

impl Content {
    pub const MAX_SPECIES: usize = 1024;
    pub const MAX_MOVES: usize = 4096;
    /// With the limits on entries, this keeps all content within one message to a client.
    pub const MAX_TEXT_BYTES: usize = 768 * 1024;

    pub fn validate(&self) -> Result<(), ContentError> {
        self.check().map_err(|Fault { section, cause, .. }| ContentError {
            file: section.file().to_owned(),
            line: None,
            cause,
        })
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let mut moves = BTreeSet::new();
        let last_resort = slice::from_ref(&self.last_resort);
        each_entry(
            Section::LastResort,
            last_resort,
            1,
            &mut moves,
            |entry| &entry.key,
            check_last_resort,
        )?;
        each_entry(
            Section::Moves,
            &self.moves,
            Self::MAX_MOVES,
            &mut moves,
            |entry| &entry.key,
            check_move,
        )?;

        let check = |species: &Species| check_species(species, &moves);
        let keys = &mut BTreeSet::new();
        let stand_in = slice::from_ref(&self.stand_in);
        each_entry(Section::StandIn, stand_in, 1, keys, |entry| &entry.key, check)?;
        each_entry(
            Section::Species,
            &self.species,
            Self::MAX_SPECIES,
            keys,
            |entry| &entry.key,
            check,
        )?;
        let has_starter = self.starters().next().is_some();
        whole(Section::Species, has_starter, "one species must have starter = true")?;
        let is_of_a_species = |guardian: &Guardian| {
            let cause = format!("no species has the key {}", quoted(&guardian.species));
            require("species", self.species_id(&guardian.species).is_some(), &cause)
        };
        let keys = &mut BTreeSet::new();
        let guardians = &self.guardians;
        each_entry(
            Section::Guardians,
            guardians,
            MAX_GUARDIANS,
            keys,
            |entry| &entry.key,
            is_of_a_species,
        )?;

        let keys = &mut BTreeSet::new();
        each_entry(
            Section::Chains,
            &self.chains,
            MAX_CHAIN_KINDS,
            keys,
            |entry| &entry.key,
            check_chain,
        )?;
        let has_basic = self.chain_of_tier(1).is_some();
        whole(Section::Chains, has_basic, "one chain must have tier = 1 and no special")?;
        let in_chests = self.chains.iter().any(|kind| kind.chest_weight > 0);
        whole(Section::Chains, in_chests, "one chain must have a chest_weight above 0")?;

        let bytes = self.text_bytes();
        let most = Self::MAX_TEXT_BYTES;
        let cause = format!(
            "all content together has {bytes} bytes of keys, names, lore and descriptions; the \
             limit is {most}, so shorten some or leave some entries out"
        );
        whole(Section::Species, bytes <= most, &cause)
    }

    fn text_bytes(&self) -> usize {
        let bytes = |key: &Key, name: &str, prose: &str| key.0.len() + name.len() + prose.len();
        let species = self.species.iter().chain([&self.stand_in]);
        let move_keys = species.clone().flat_map(|kind| &kind.moves).map(|key| key.0.len());
        let species = species.map(|kind| bytes(&kind.key, &kind.name, &kind.lore));
        let moves = self.moves.iter().chain([&self.last_resort]);
        let moves = moves.map(|known| bytes(&known.key, &known.name, &known.description));
        let chains = self.chains.iter().map(|kind| bytes(&kind.key, &kind.name, &kind.description));
        species.chain(move_keys).chain(moves).chain(chains).sum()
    }
}

fn whole(section: Section, holds: bool, cause: &str) -> Result<(), Fault> {
    require("", holds, cause).map_err(|EntryFault { field, cause }| Fault {
        section,
        entry: None,
        field,
        cause,
    })
}

/// Checks each entry, and adds its key to `keys`.
fn each_entry<'a, T>(
    section: Section,
    entries: &'a [T],
    most: usize,
    keys: &mut BTreeSet<&'a Key>,
    key_of: fn(&T) -> &Key,
    check: impl Fn(&T) -> Checked,
) -> Result<(), Fault> {
    let too_many = format!("with this entry there are more than the {most} that a server can hold");
    for (index, entry) in entries.iter().enumerate() {
        let key = key_of(entry);
        require("key", index < most, &too_many)
            .and_then(|()| check_key(key))
            .and_then(|()| require("key", keys.insert(key), "this key is used twice; change one"))
            .and_then(|()| check(entry))
            .map_err(|EntryFault { field, cause }| {
                let cause = format!("{}: {cause}", quoted(key));
                Fault { section, entry: Some(index), field, cause }
            })?;
    }
    Ok(())
}

fn check_species(species: &Species, move_keys: &BTreeSet<&Key>) -> Checked {
    check_text("name", &species.name, MAX_NAME_CHARS)?;
    check_text("lore", &species.lore, MAX_SENTENCE_CHARS)?;
    within("rarity", species.rarity, 1..=Species::MAX_RARITY)?;
    measure("biomes", "the number of biomes", species.biomes.len(), 1..=Biome::ALL.len())?;
    if let Some(index) = species.moves.iter().position(|key| !move_keys.contains(key)) {
        let cause = format!("no move has the key {}", quoted(&species.moves[index]));
        return Err(EntryFault { field: format!("moves.{index}"), cause });
    }
    for (stat, curve) in species.stats.named() {
        within(&format!("stats.{stat}.base"), curve.base, 1..=1000)?;
        within(&format!("stats.{stat}.a"), curve.a, Hundredths(0)..=Hundredths(5000))?;
        within(&format!("stats.{stat}.b"), curve.b, Hundredths(0)..=Curve::MAX_B)?;
    }
    check_genes(&species.genes)
}

fn check_genes(genes: &Genes) -> Checked {
    within("genes.size_pct", genes.size_pct, Genes::PROPORTION_PCT)?;
    within("genes.girth_pct", genes.girth_pct, Genes::PROPORTION_PCT)?;
    within("genes.head_pct", genes.head_pct, Genes::PROPORTION_PCT)?;
    within("genes.limb_pct", genes.limb_pct, Genes::PROPORTION_PCT)?;
    within("genes.eye_count", genes.eye_count, Genes::EYE_COUNT)?;
    within("genes.hue_shift_deg", genes.hue_shift_deg, Genes::HUE_SHIFT_DEG)
}

fn check_move(known: &Move) -> Checked {
    check_text("name", &known.name, MAX_NAME_CHARS)?;
    check_text("description", &known.description, MAX_SENTENCE_CHARS)?;
    if !known.strikes() {
        let is_harmless = known.force == 0 && known.inflicts.is_none();
        require(
            "force",
            is_harmless,
            "a move with this effect has force = 0 and inflicts nothing",
        )?;
    }
    within("force", known.force, known.strikes().into()..=200)?;
    within("accuracy_pct", known.accuracy_pct, 1..=100)?;
    match known.inflicts {
        Some(affliction) => within("inflicts.chance_pct", affliction.chance_pct, 1..=100),
        None => Ok(()),
    }
}

fn check_last_resort(known: &Move) -> Checked {
    check_move(known)?;
    require("effect", known.effect.is_none(), "last_resort must have no effect")?;
    require("energy", known.energy == 0, "last_resort must have energy = 0")
}

fn check_chain(kind: &ChainKind) -> Checked {
    check_text("name", &kind.name, MAX_NAME_CHARS)?;
    check_text("description", &kind.description, MAX_SENTENCE_CHARS)?;
    within("tier", kind.tier, 1..=5)?;
    within("catch_pct", kind.catch_pct, 1..=1000)?;
    within("max_rarity", kind.max_rarity, 1..=Species::MAX_RARITY)?;
    within("range_px", kind.range_px, 40..=900)?;
    within("speed_px_per_s", kind.speed_px_per_s, 100..=1000)?;
    within("charges", kind.charges, 1..=99)?;
    within("throws", kind.throws, 1..=99)
}

fn check_key(key: &Key) -> Checked {
    measure("key", "the key's length", key.0.len(), 1..=MAX_KEY_BYTES)?;
    let plain = key.0.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    require("key", plain, "a key holds only a to z, 0 to 9 and hyphens")
}

fn check_text(field: &str, text: &str, max_chars: usize) -> Checked {
    require(field, !text.trim().is_empty(), &format!("{field} is blank"))?;
    measure(field, &format!("the length of {field}"), text.chars().count(), 1..=max_chars)?;
    let plain = !text.chars().any(disturbs_text);
    require(field, plain, &format!("{field} must be one line of plain text"))
}

fn within<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Checked {
    measure(field, field, value, range)
}

fn measure<T>(field: &str, what: &str, value: T, range: RangeInclusive<T>) -> Checked
where
    T: PartialOrd + Display,
{
    if range.contains(&value) {
        return Ok(());
    }
    let cause = format!("{what} must be from {} to {}, not {value}", range.start(), range.end());
    Err(EntryFault { field: field.to_owned(), cause })
}

fn require(field: &str, holds: bool, cause: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(EntryFault { field: field.to_owned(), cause: cause.to_owned() })
    }
}

/// Shortens and quotes a key for an error message, since the key itself may be invalid.
fn quoted(key: &Key) -> String {
    let start: String = key.0.chars().take(MAX_KEY_BYTES).collect();
    format!("{start:?}")
}
