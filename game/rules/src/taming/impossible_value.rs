//! The check of a profile that comes from a database, a file or another computer.

use std::collections::BTreeSet;

use super::{Key, Monster, Profile};

/// These limits hold under every tuning, and keep a camp small enough for one message.
const MAX_TEAM: usize = 4;
const MAX_VAULT: usize = 1000;
const MAX_CARRIED: usize = 200;
const MAX_LEVEL: u8 = 100;
const MAX_POTENTIAL_PCT: u8 = 50;
const MAX_KEY_BYTES: usize = 64;

/// Says what no character, or no run, can have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ImpossibleValue(String);

impl ImpossibleValue {
    /// Fails with `cause` unless `is_possible`.
    pub fn unless(is_possible: bool, cause: &str) -> Result<(), Self> {
        if is_possible { Ok(()) } else { Err(Self(cause.to_owned())) }
    }
}

impl Profile {
    /// No list of a profile is longer than this.
    pub const MAX_LIST: usize = 10_000;

    /// Checks that play under some tuning and content could have led to this profile, and can go on
    /// from it.
    pub fn check(&self) -> Result<(), ImpossibleValue> {
        let require = ImpossibleValue::unless;
        let Self { team, vault, chains, bag, stash, bestiary, journal, outfit, .. } = self;
        require((1..=MAX_TEAM).contains(&team.len()), "its team must have from 1 to 4 monsters")?;
        for (list, length, limit) in [
            ("monsters in its vault", vault.len(), MAX_VAULT),
            ("chains", chains.len(), MAX_CARRIED),
            ("items in its bag", bag.len(), MAX_CARRIED),
            ("kinds of item", stash.0.len(), Self::MAX_LIST),
            ("species", bestiary.len(), Self::MAX_LIST),
            ("badges", journal.badges.len(), Self::MAX_LIST),
            ("contracts", journal.contracts.len(), Self::MAX_LIST),
            ("milestones", journal.milestones.len(), Self::MAX_LIST),
        ] {
            require(length <= limit, &format!("it has more than {limit} {list}"))?;
        }

        // New ids count up from `last_id`, and must neither collide with an old one nor overflow.
        let mut ids = BTreeSet::new();
        let monster_ids = self.monsters().map(|monster| monster.id.0);
        for id in monster_ids.chain(chains.iter().map(|chain| chain.id.0)) {
            require(id <= self.last_id, "its last_id is below that of a monster or a chain")?;
            require(ids.insert(id), "two of its monsters and chains have one id")?;
        }
        require(i32::try_from(self.last_id).is_ok(), "its last_id is too high")?;

        self.monsters().try_for_each(check_monster)?;
        check_keys(chains.iter().map(|chain| &chain.kind).chain(bag))?;
        check_keys(stash.0.keys().chain(bestiary.keys()).chain(journal.contracts.keys()))?;
        check_keys(journal.badges.iter().chain(&journal.milestones))?;
        check_keys([&outfit.colour, &outfit.hat, &outfit.lantern].into_iter().flatten())
    }
}

fn check_monster(monster: &Monster) -> Result<(), ImpossibleValue> {
    let require = ImpossibleValue::unless;
    let Monster { species, level, individual, history, chosen_moves, charm, .. } = monster;
    require((1..=MAX_LEVEL).contains(level), "a monster's level must be from 1 to 100")?;
    require(individual.potential_pct <= MAX_POTENTIAL_PCT, "a monster's potential is over 50%")?;
    require(history.guardians_beaten.len() <= MAX_CARRIED, "a monster lists over 200 guardians")?;
    check_keys([species].into_iter().chain(charm).chain(&individual.temperament))?;
    check_keys(chosen_moves.iter().flatten().chain(&history.guardians_beaten))
}

fn check_keys<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Result<(), ImpossibleValue> {
    let are_short = keys.into_iter().all(|key| key.as_str().len() <= MAX_KEY_BYTES);
    ImpossibleValue::unless(are_short, "one of its keys is longer than 64 bytes")
}
