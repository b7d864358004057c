mod community;
mod contract;
mod deletion;
mod files;
#[cfg(unix)]
mod pooler;
#[cfg(unix)]
mod postgres;
#[cfg(unix)]
mod replacing;
mod sanctions;

use std::fs;
use std::path::Path;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_rules::taming::*;
use gloam_server::storage::*;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use tempfile::{TempDir, tempdir};

use super::bans::{AllBans, Ban, BanKind};
use super::{DATABASE_FILE, DatabaseUrl, Store};

const OWNER: Identity = Identity([7; 32]);
const PATIENCE: Duration = Duration::from_secs(60);
const FORMAT_1: &[u8] = include_bytes!("format-1.db");
const FORMAT_2: &[u8] = include_bytes!("format-2.db");
const FORMAT_3: &[u8] = include_bytes!("format-3.db");
const FORMAT_4: &[u8] = include_bytes!("format-4.db");

/// Any store, asked one thing at a time.
trait Ask {
    fn ask(&mut self, query: Query) -> Result<Answer, StoreError>;

    fn open_character(&mut self, owner: Identity, name: &str) -> Character {
        match self.ask(open_query(owner, name)) {
            Ok(Answer::Character(character)) => *character,
            other => panic!("{other:?}"),
        }
    }

    fn save(&mut self, save: &Save) -> Result<Answer, StoreError> {
        self.ask(Query::Save(Box::new(save.clone())))
    }

    fn records(&mut self, character: &Character) -> Records {
        match self.ask(Query::Records { character: character.id }) {
            Ok(Answer::Records(records)) => *records,
            other => panic!("{other:?}"),
        }
    }

    fn totals(&mut self) -> Totals {
        match self.ask(Query::Count) {
            Ok(Answer::Totals(totals)) => totals,
            other => panic!("{other:?}"),
        }
    }
}

impl Ask for MemoryStore {
    fn ask(&mut self, query: Query) -> Result<Answer, StoreError> {
        self.serve(StoreRequest { id: RequestId(0), query }).result
    }
}

impl Ask for Store {
    fn ask(&mut self, query: Query) -> Result<Answer, StoreError> {
        self.handle().ask(query, PATIENCE)
    }
}

fn open_store(data_dir: &Path) -> Store {
    Store::open(data_dir, || ()).unwrap()
}

fn folder_with(database: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(DATABASE_FILE), database).unwrap();
    folder
}

fn fixture_ban() -> Ban {
    Ban {
        target: "08".repeat(32),
        name: "Zoë".into(),
        reason: "it's \"rude\"".into(),
        ends_s: None,
    }
}

fn assert_holds_the_fixture(store: &mut Store, bans: &[Ban]) {
    let wren = store.open_character(OWNER, "Wren");
    assert_eq!((wren.revision, &wren.state), (1, &veteran()));
    assert_eq!(store.totals(), Totals { characters: 1, monsters: 4, runs_recorded: 1 });
    assert_eq!(store.handle.transact(PATIENCE, AllBans::read).unwrap().playing, bans);
    assert_eq!(
        store.records(&wren).own,
        Record { runs: 1, catches: 1, gold: 75, ..Record::default() }
    );
    assert_eq!(store.save(&veteran_save(&wren)), Ok(Answer::Saved { revision: 2 }));
    assert_ne!(store.open_character(OWNER, "Ash").id, wren.id);
}

fn open_query(owner: Identity, name: &str) -> Query {
    let fresh = Profile { team: vec![monster(1, "dripfin")], last_id: 1, ..Profile::default() };
    Query::Open { owner, name: name.parse().unwrap(), fresh: Box::new(fresh) }
}

fn monster(id: u32, species: &str) -> Monster {
    Monster::new(MonsterId(id), species.into(), 1)
}

/// Has something in every column. Each format's fixture holds exactly this.
fn veteran() -> CharacterState {
    let chain = |id, kind: &str, charges| Chain { id: ChainId(id), kind: kind.into(), charges };
    let nickname = Some("火花'); --".parse().unwrap());
    let favourite =
        Monster { nickname, level: 12, xp: 340, wounds: 9, ..monster(9, "cindermouse") };
    let bestiary = [("cindermouse", Familiarity::Caught), ("pyrewyrm", Familiarity::Seen)];
    let report = RunReport {
        end: RunEnd::Zone,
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
    };
    let profile = Profile {
        team: vec![favourite, monster(2, "tinmite")],
        vault: vec![monster(7, "from-a-removed-pack"), monster(4, "puffcap")],
        chains: vec![chain(8, "iron", 2), chain(5, "twine", 1)],
        purse: Purse { gold: u32::MAX, essence: 77 },
        upgrades: Upgrades { gold: 1, essence: 2, sense: 3 },
        bestiary: bestiary.map(|(species, familiarity)| (species.into(), familiarity)).into(),
        last_id: 9,
    };
    CharacterState { profile, is_in_run: true, unseen_report: Some(report) }
}

/// Ends a run of `character` with the state of the veteran.
fn veteran_save(character: &Character) -> Save {
    let state = veteran();
    Save {
        character: character.id,
        from_revision: character.revision,
        operation: OperationId(u64::MAX - u64::from(character.revision)),
        finished: state.unseen_report.as_ref().map(|report| Finished::Run(report.into())),
        state,
    }
}

/// Runs SQL as another program would.
fn tamper(data_dir: &Path, sql: &'static str) {
    let options = SqliteConnectOptions::new().filename(data_dir.join(DATABASE_FILE));
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut connection = options.create_if_missing(true).connect().await.unwrap();
        sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}
