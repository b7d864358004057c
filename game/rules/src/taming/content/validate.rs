//! Validates content as a whole, whether it came from a file or from a server.

use std::{collections::BTreeSet, slice};

use super::entry::{Entry, Known};
use super::fault::{Fault, Section};
use super::field_checks::{EntryFault, check_key, quoted, require};
use super::{Content, ContentError, Key};

const MAX_CHAIN_KINDS: usize = 64;
const MAX_GUARDIANS: usize = 64;
const MAX_TEMPERAMENTS: usize = 64;
const MAX_ITEM_KINDS: usize = 256;
const MAX_CONTRACTS: usize = 256;
const MAX_MILESTONES: usize = 64;
const MAX_COSMETICS: usize = 128;
const MAX_CAVES: usize = 64;

impl Content {
    // These three limits count the built-in content too, so they must grow when it does.
    pub const MAX_SPECIES: usize = 1100;
    pub const MAX_MOVES: usize = 4200;
    /// With the limits on entries, this keeps all content within one message to a client.
    pub const MAX_TEXT_BYTES: usize = 792 * 1024;

    pub fn validate(&self) -> Result<(), ContentError> {
        self.check().map_err(|Fault { section, cause, .. }| ContentError {
            file: section.file.to_owned(),
            line: None,
            cause,
        })
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let mut checker = Checker { known: Known::of(self), keys: BTreeSet::new(), text_bytes: 0 };
        checker.start_list(Section::LAST_RESORT, slice::from_ref(&self.last_resort), 1)?;
        checker.continue_list(Section::MOVES, &self.moves, Self::MAX_MOVES)?;
        checker.start_list(Section::ITEMS, &self.items, MAX_ITEM_KINDS)?;
        checker.start_list(Section::STAND_IN, slice::from_ref(&self.stand_in), 1)?;
        checker.continue_list(Section::SPECIES, &self.species, Self::MAX_SPECIES)?;
        checker.start_list(Section::GUARDIANS, &self.guardians, MAX_GUARDIANS)?;
        checker.start_list(Section::TEMPERAMENTS, &self.temperaments, MAX_TEMPERAMENTS)?;
        checker.start_list(Section::CHAINS, &self.chains, MAX_CHAIN_KINDS)?;
        checker.start_list(Section::CONTRACTS, &self.contracts, MAX_CONTRACTS)?;
        checker.start_list(Section::MILESTONES, &self.milestones, MAX_MILESTONES)?;
        checker.start_list(Section::COSMETICS, &self.cosmetics, MAX_COSMETICS)?;
        checker.start_list(Section::CAVES, &self.caves, MAX_CAVES)?;

        self.check_last_resort()?;
        let has_starter = self.starters().next().is_some();
        whole(Section::SPECIES, has_starter, "one species must have starter = true")?;
        let last_guardians = self.guardians.iter().filter(|guardian| guardian.is_last).count();
        whole(Section::GUARDIANS, last_guardians <= 1, "only one guardian can have last = true")?;
        let has_basic = self.chain_of_tier(1).is_some();
        whole(Section::CHAINS, has_basic, "one chain must have tier = 1 and no special")?;
        let in_chests = self.chains.iter().any(|kind| kind.chest_weight > 0);
        whole(Section::CHAINS, in_chests, "one chain must have a chest_weight above 0")?;

        let bytes = checker.text_bytes;
        let most = Self::MAX_TEXT_BYTES;
        let cause = format!(
            "all content together has {bytes} bytes of keys, names, lore and descriptions; the \
             limit is {most}, so shorten some or leave some entries out"
        );
        whole(Section::SPECIES, bytes <= most, &cause)
    }

    fn check_last_resort(&self) -> Result<(), Fault> {
        let known = &self.last_resort;
        require("effect", known.effect.is_none(), "last_resort must have no effect")
            .and_then(|()| require("energy", known.energy == 0, "last_resort must have energy = 0"))
            .map_err(|fault| in_entry(Section::LAST_RESORT, 0, &known.key, fault))
    }
}

/// Walks the lists of the content.
struct Checker<'a> {
    known: Known<'a>,
    /// The keys that the present list has used so far.
    keys: BTreeSet<&'a Key>,
    text_bytes: usize,
}

impl<'a> Checker<'a> {
    fn start_list<T: Entry>(
        &mut self,
        section: Section,
        entries: &'a [T],
        most: usize,
    ) -> Result<(), Fault> {
        self.keys.clear();
        self.continue_list(section, entries, most)
    }

    /// Checks entries whose keys must also differ from those of the section before.
    fn continue_list<T: Entry>(
        &mut self,
        section: Section,
        entries: &'a [T],
        most: usize,
    ) -> Result<(), Fault> {
        let too_many =
            format!("with this entry there are more than the {most} that a server can hold");
        for (index, entry) in entries.iter().enumerate() {
            let key = entry.key();
            let is_unique = self.keys.insert(key);
            require("key", index < most, &too_many)
                .and_then(|()| check_key(key))
                .and_then(|()| require("key", is_unique, "this key is used twice; change one"))
                .and_then(|()| entry.check(&self.known))
                .map_err(|fault| in_entry(section, index, key, fault))?;
            self.text_bytes += key.0.len() + entry.text_bytes();
        }
        Ok(())
    }
}

fn in_entry(section: Section, index: usize, key: &Key, fault: EntryFault) -> Fault {
    let cause = format!("{}: {}", quoted(key), fault.cause);
    Fault { section, entry: Some(index), field: fault.field, cause }
}

fn whole(section: Section, holds: bool, cause: &str) -> Result<(), Fault> {
    if holds {
        return Ok(());
    }
    Err(Fault { section, entry: None, field: String::new(), cause: cause.to_owned() })
}
