//! What content must satisfy, whether it came from a file or from a server.

use std::{collections::BTreeSet, fmt::Display, ops::RangeInclusive};

use super::{
    ChainKind, Content, ContentError, ContentFiles, Curve, Genes, Hundredths, Key, Move, Species,
};
use crate::taming::name::disturbs_text;

const MAX_SPECIES: usize = 1024;
const MAX_MOVES: usize = 4096;
const MAX_CHAIN_KINDS: usize = 64;
const MAX_KEY_BYTES: usize = 40;
const MAX_NAME_CHARS: usize = 32;
const MAX_SENTENCE_CHARS: usize = 200;

/// `Err` holds the cause.
type Verdict = Result<(), String>;

impl Content {
    pub fn validate(&self) -> Result<(), ContentError> {
        let moves = self.moves.iter().chain([&self.last_resort]);
        whole_file(ContentFiles::MOVES, within("moves", self.moves.len(), 1..=MAX_MOVES))?;
        let move_keys = each_entry(ContentFiles::MOVES, moves, |known| &known.key, check_move)?;
        whole_file(ContentFiles::MOVES, self.check_last_resort())?;

        let species = self.species.iter().chain([&self.stand_in]);
        whole_file(ContentFiles::SPECIES, within("species", self.species.len(), 1..=MAX_SPECIES))?;
        let check = |species: &Species| check_species(species, &move_keys);
        each_entry(ContentFiles::SPECIES, species, |species| &species.key, check)?;
        let has_starter = self.starters().next().is_some();
        whole_file(ContentFiles::SPECIES, require(has_starter, "one must have starter = true"))?;

        whole_file(ContentFiles::CHAINS, within("chains", self.chains.len(), 1..=MAX_CHAIN_KINDS))?;
        each_entry(ContentFiles::CHAINS, self.chains.iter(), |kind| &kind.key, check_chain)?;
        whole_file(ContentFiles::CHAINS, self.check_chain_set())
    }

    fn check_last_resort(&self) -> Verdict {
        require(self.last_resort.energy == 0, "last_resort must have energy = 0")
    }

    fn check_chain_set(&self) -> Verdict {
        require(self.chain_of_tier(1).is_some(), "one must have tier = 1 and no special")?;
        let in_chests = self.chains.iter().any(|kind| kind.chest_weight > 0);
        require(in_chests, "one must have a chest_weight above 0")
    }
}

fn whole_file(file: &'static str, verdict: Verdict) -> Result<(), ContentError> {
    verdict.map_err(|cause| ContentError { file, entry: "all entries".to_owned(), cause })
}

/// Checks each entry and its key, and returns the keys.
fn each_entry<'a, T>(
    file: &'static str,
    entries: impl Iterator<Item = &'a T>,
    key_of: impl Fn(&T) -> &Key,
    check: impl Fn(&T) -> Verdict,
) -> Result<BTreeSet<&'a Key>, ContentError>
where
    T: 'a,
{
    let mut keys = BTreeSet::new();
    for entry in entries {
        let key = key_of(entry);
        check_key(key)
            .and_then(|()| require(keys.insert(key), "this key is used twice; change one"))
            .and_then(|()| check(entry))
            .map_err(|cause| ContentError { file, entry: quoted(key), cause })?;
    }
    Ok(keys)
}

fn check_species(species: &Species, move_keys: &BTreeSet<&Key>) -> Verdict {
    check_text("name", &species.name, MAX_NAME_CHARS)?;
    check_text("lore", &species.lore, MAX_SENTENCE_CHARS)?;
    within("rarity", species.rarity, 1..=Species::MAX_RARITY)?;
    within("the number of biomes", species.biomes.len(), 1..=crate::Biome::ALL.len())?;
    if let Some(unknown) = species.moves.iter().find(|key| !move_keys.contains(key)) {
        return Err(format!("the move {} is not in {}", quoted(unknown), ContentFiles::MOVES));
    }
    for (stat, curve) in species.stats.named() {
        within(&format!("stats.{stat}.base"), curve.base, 1..=1000)?;
        within(&format!("stats.{stat}.a"), curve.a, Hundredths(0)..=Hundredths(5000))?;
        within(&format!("stats.{stat}.b"), curve.b, Hundredths(0)..=Curve::MAX_B)?;
    }
    check_genes(&species.genes)
}

fn check_genes(genes: &Genes) -> Verdict {
    within("genes.size_pct", genes.size_pct, 50..=150)?;
    within("genes.girth_pct", genes.girth_pct, 50..=150)?;
    within("genes.head_pct", genes.head_pct, 50..=150)?;
    within("genes.limb_pct", genes.limb_pct, 50..=150)?;
    within("genes.eye_count", genes.eye_count, 1..=6)?;
    within("genes.hue_shift_deg", genes.hue_shift_deg, -40..=40)
}

fn check_move(known: &Move) -> Verdict {
    check_text("name", &known.name, MAX_NAME_CHARS)?;
    check_text("description", &known.description, MAX_SENTENCE_CHARS)?;
    within("force", known.force, 1..=200)?;
    within("accuracy_pct", known.accuracy_pct, 1..=100)?;
    match known.inflicts {
        Some(affliction) => within("inflicts.chance_pct", affliction.chance_pct, 1..=100),
        None => Ok(()),
    }
}

fn check_chain(kind: &ChainKind) -> Verdict {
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

fn check_key(key: &Key) -> Verdict {
    within("the key's length", key.0.len(), 1..=MAX_KEY_BYTES)?;
    let plain = key.0.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    require(plain, "a key holds only a to z, 0 to 9 and hyphens")
}

fn check_text(field: &str, text: &str, max_chars: usize) -> Verdict {
    require(!text.trim().is_empty(), &format!("{field} is blank"))?;
    within(&format!("the length of {field}"), text.chars().count(), 1..=max_chars)?;
    require(!text.chars().any(disturbs_text), &format!("{field} must be one line of plain text"))
}

fn within<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Verdict {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{field} must be from {} to {}, not {value}", range.start(), range.end()))
}

fn require(holds: bool, cause: &str) -> Verdict {
    if holds { Ok(()) } else { Err(cause.to_owned()) }
}

/// A key that may itself be at fault, made safe to print.
fn quoted(key: &Key) -> String {
    let start: String = key.0.chars().take(MAX_KEY_BYTES).collect();
    format!("{start:?}")
}
