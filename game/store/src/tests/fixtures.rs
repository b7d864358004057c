//! The data that the tests store, and the committed databases of each released format.

use std::fs;

use gloam_netcode::transport::Identity;
use gloam_rules::Biome;
use gloam_rules::taming::*;
use gloam_server::storage::*;
use tempfile::{TempDir, tempdir};

use crate::{DATABASE_FILE, Sanction};

pub const OWNER: Identity = Identity([7; 32]);
pub const MODERATOR: Identity = Identity([9; 32]);

pub const FORMAT_1: &[u8] = include_bytes!("format-1.db");
pub const FORMAT_2: &[u8] = include_bytes!("format-2.db");
pub const FORMAT_3: &[u8] = include_bytes!("format-3.db");
pub const FORMAT_4: &[u8] = include_bytes!("format-4.db");
pub const FORMAT_5: &[u8] = include_bytes!("format-5.db");
pub const FORMAT_6: &[u8] = include_bytes!("format-6.db");
pub const FORMAT_7: &[u8] = include_bytes!("format-7.db");

/// A data folder whose SQLite file has these contents.
pub fn folder_with(database: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(DATABASE_FILE), database).unwrap();
    folder
}

/// The ban that the committed databases hold from format 2 on.
pub fn fixture_ban() -> Sanction {
    Sanction {
        target: "08".repeat(32),
        name: "Zoë".into(),
        reason: "it's \"rude\"".into(),
        ends_s: None,
    }
}

pub fn open_query(owner: Identity, name: &str) -> Query {
    let starting_profile =
        Profile { team: vec![monster(1, "dripfin")], last_id: 1, ..Profile::default() };
    Query::Open { owner, name: name.parse().unwrap(), starting_profile: Box::new(starting_profile) }
}

pub fn monster(id: u32, species: &str) -> Monster {
    Monster::new(MonsterId(id), species.into(), 1)
}

/// A character with a value in every column. The committed files of database format 7 and export
/// format 2 hold it as "Wren".
pub fn veteran() -> CharacterState {
    let mut state = early_veteran(41);
    let profile = &mut state.profile;
    let favourite = &mut profile.team[0];
    favourite.individual = Individual {
        temperament: Some("bold".into()),
        potential_pct: 7,
        other_trait: Some(Trait::Keen),
        has_rare_colouring: true,
    };
    favourite.history = History {
        origin: Origin::Caught { biome: Biome::Volcano, level: 3 },
        runs_survived: 17,
        guardians_beaten: ["warden".into(), "a \"quoted\", key".into()].into(),
    };
    favourite.chosen_moves = Some(["spark", "bite", "guard", "ember"].map(Key::from));
    favourite.charm = Some("fang".into());
    profile.team[1].history.origin = Origin::Starter;
    profile.vault[1].history.origin = Origin::Chosen;
    profile.bag = ["tonic", "flare", "tonic"].map(Key::from).into();
    profile.stash = Stash([("tonic".into(), 0), ("Z-ore".into(), 3), ("amber".into(), 1)].into());
    profile.journal = Journal {
        may_choose_first: true,
        badges: ["warden".into()].into(),
        contracts: [("first".into(), ContractRecord { times_finished: 2, times_passed: 1 })].into(),
        milestones: ["five".into(), "ten".into()].into(),
        matches: 6,
        match_wins: 4,
        ..profile.journal
    };
    profile.outfit = Outfit {
        colour: Some("moss".into()),
        hat: Some("hood".into()),
        lantern: Some("brass".into()),
    };
    state
}

/// The "Wren" of the files before database format 7 and export format 2, whose record has this many
/// runs.
pub fn early_veteran(runs: u32) -> CharacterState {
    let chain = |id, kind: &str, charges| Chain { id: ChainId(id), kind: kind.into(), charges };
    let nickname = Some("火花'); --".parse().unwrap());
    let favourite =
        Monster { nickname, level: 12, xp: 340, wounds: 9, ..monster(9, "cindermouse") };
    let bestiary = [("cindermouse", Familiarity::Caught), ("pyrewyrm", Familiarity::Seen)];
    let report = RunReport {
        loot: Purse { gold: 26, essence: 4 },
        extraction_bonus: Purse { gold: 43, essence: 2 },
        upgrade_bonus: Purse { gold: 6, essence: 1 },
        caught: vec![monster(4, "puffcap")],
        grown: vec![Growth { monster: favourite.clone(), old_level: 11 }],
        monsters_lost: vec![monster(1, "dripfin")],
        from_vault: vec![monster(2, "tinmite")],
        starters: vec![monster(3, "sprigling")],
        chains_banked: vec![chain(8, "iron", 2)],
        chains_lost: vec![chain(6, "copper", 1)],
        free_chain: Some(chain(5, "twine", 1)),
        ..RunReport::empty(RunEnd::Zone)
    };
    let profile = Profile {
        team: vec![favourite, monster(2, "tinmite")],
        vault: vec![monster(7, "from-a-removed-pack"), monster(4, "puffcap")],
        chains: vec![chain(8, "iron", 2), chain(5, "twine", 1)],
        purse: Purse { gold: u32::MAX, essence: 77 },
        upgrades: Upgrades { gold: 1, essence: 2, sense: 3 },
        bestiary: bestiary.map(|(species, familiarity)| (species.into(), familiarity)).into(),
        journal: Journal { runs, ..Journal::default() },
        last_id: 9,
        ..Profile::default()
    };
    CharacterState { profile, is_in_run: true, unseen_report: Some(report) }
}

/// A save that ends a run of `character`, and gives it the state of [`veteran`].
pub fn veteran_save(character: &Character) -> Save {
    let state = veteran();
    Save {
        character: character.id,
        from_revision: character.revision,
        from_profile: character.state.profile.clone(),
        operation: OperationId(u64::MAX - u64::from(character.revision)),
        finished: state.unseen_report.as_ref().map(|report| Finished::Run(report.into())),
        state,
    }
}
