//! Opens stores for the tests, and asks them one thing at a time.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyConnection, AssertSqlSafe, ConnectOptions, Connection};

use super::*;
use crate::PruneOptions;
use crate::maintenance::{deletion, import, pruning};
use crate::tables::{characters, rows};

/// How long a test waits for the store.
pub const TIMEOUT: Duration = Duration::from_secs(60);

pub fn open_store(data_dir: &Path) -> Store {
    Store::open(data_dir, || ()).unwrap()
}

/// Runs `test` on an empty SQLite database, and then on an empty PostgreSQL database.
pub fn on_both_databases(test: impl Fn(&mut Store)) {
    let folder = tempdir().unwrap();
    test(&mut open_store(folder.path()));
    #[cfg(unix)]
    test(&mut PostgresDatabase::new().open(folder.path()));
}

/// Asks a store and waits for the answer. Both the real store and the one in memory implement it.
pub trait Ask {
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
        self.handle().ask(query, TIMEOUT)
    }
}

impl Store {
    pub(super) fn transact<T: Send + 'static>(
        &self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> T {
        self.handle().transact(TIMEOUT, work).unwrap()
    }

    pub(super) fn execute(&self, sql: &'static str) {
        self.transact(async move |db| sqlx::raw_sql(sql).execute(db).await.map(drop));
    }

    /// Creates "Wren" as the [`veteran`], with two finished runs, and back in camp.
    pub(super) fn create_veteran(&mut self) -> Character {
        let new = self.open_character(OWNER, "Wren");
        self.save(&veteran_save(&new)).unwrap();
        let state = CharacterState { is_in_run: false, ..veteran() };
        let saved = self.open_character(OWNER, "Wren");
        self.save(&Save { state, ..veteran_save(&saved) }).unwrap();
        self.open_character(OWNER, "Wren")
    }

    /// Every row of these tables as a line of text, sorted.
    pub(super) fn dump(&self, tables: Vec<&'static str>) -> Vec<String> {
        self.transact(async move |db| {
            let mut lines = Vec::new();
            for table in &tables {
                let select = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")));
                for row in select.fetch_all(&mut *db).await? {
                    lines.push(format!("{table} {:?}", rows::cells(&row)?));
                }
            }
            lines.sort();
            Ok(lines)
        })
    }

    /// Imports without an entry in the audit log. Returns the character's id, or the refusal.
    pub(super) fn import(
        &self,
        document: &serde_json::Value,
        replaces: bool,
    ) -> Result<i64, String> {
        let document = document.clone();
        let data_dir = tempdir().unwrap();
        let imported = self.transact(async move |db| {
            import::import(db, &document, replaces, data_dir.path()).await
        });
        imported.map(|imported| imported.character.id)
    }

    /// Deletes a character without an entry in the audit log.
    pub(super) fn delete(&self, id: i64) {
        self.transact(async move |db| {
            let row = characters::by_id(db, id).await?.unwrap();
            deletion::delete_and_redact_everywhere(db, &row).await
        });
    }

    /// Prunes every character that is not spared, however recently it was seen. Returns the names.
    pub(super) fn prune_characters(&self) -> Vec<String> {
        let options = PruneOptions {
            runs_before_s: None,
            characters_before_s: Some(i64::MAX),
            is_dry_run: false,
        };
        let pruned = self.transact(async move |db| pruning::prune_page(db, 0, options).await);
        pruned.unwrap().characters.into_iter().map(|row| row.name).collect()
    }

    /// Reports that `player` has come from `address`, and has `character` open.
    pub(super) fn visit(
        &mut self,
        player: Identity,
        address: &str,
        character: Option<CharacterId>,
    ) {
        let visit = Visit { player, address: address.parse().ok(), character };
        self.ask(Query::Visits(vec![visit])).unwrap();
    }

    /// Has [`MODERATOR`] take `measure` against [`OWNER`], who is playing `character`.
    pub(super) fn moderate(
        &mut self,
        operation: u64,
        character: &Character,
        measure: Measure,
    ) -> Result<Answer, StoreError> {
        self.ask(Query::RecordAction(Box::new(ModeratorAction {
            operation: OperationId(operation),
            by: MODERATOR,
            by_name: "Ida".into(),
            target: OWNER,
            character: Some((character.id, character.name.clone())),
            measure,
            reason: "it's rude".into(),
        })))
    }
}

/// Checks that a store holds all of a committed database, and can go on saving it.
pub fn assert_holds_the_fixture(store: &mut Store, bans: &[Sanction]) {
    let wren = store.open_character(OWNER, "Wren");
    assert_eq!((wren.revision, &wren.state), (1, &early_veteran(1)));
    assert_eq!(store.totals(), Totals { characters: 1, monsters: 4, runs_recorded: 1 });
    assert_eq!(store.handle().transact(TIMEOUT, ActiveSanctions::read).unwrap().bans, bans);
    assert_eq!(
        store.records(&wren).own,
        Record { runs: 1, catches: 1, gold: 75, ..Record::default() }
    );
    assert_eq!(store.save(&veteran_save(&wren)), Ok(Answer::Saved { revision: 2 }));
    assert_ne!(store.open_character(OWNER, "Ash").id, wren.id);
}

/// Copies the files of a running store to a new folder, as a crash would leave them.
pub fn copy_as_after_a_crash(running: &Path) -> TempDir {
    let copy = tempdir().unwrap();
    for file in ["gloamrun.db", "gloamrun.db-wal", "gloamrun.db.lock"] {
        fs::copy(running.join(file), copy.path().join(file)).unwrap();
    }
    copy
}

/// Runs SQL on a folder's SQLite file, as another program would.
pub fn run_external_sql(data_dir: &Path, sql: &'static str) {
    let options = SqliteConnectOptions::new().filename(data_dir.join(DATABASE_FILE));
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut connection = options.create_if_missing(true).connect().await.unwrap();
        sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}
