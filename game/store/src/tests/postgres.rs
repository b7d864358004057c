//! What only a shared database does: leases, races, outages and moving in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Weak};
use std::thread;

use gloam_mocks::postgres::{Cluster, PASSWORD};
use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, PgConnection};

use super::*;
use crate::{
    CopyError, OpenError, RestoreError, back_up, copy, database, restore, runtime, schema,
};

/// An empty database, in a cluster that the tests running now have in common.
pub struct Shared {
    pub url: String,
    _cluster: Arc<Cluster>,
}

impl Shared {
    pub fn new() -> Self {
        static CLUSTER: Mutex<Weak<Cluster>> = Mutex::new(Weak::new());
        static MADE: AtomicU32 = AtomicU32::new(0);
        let mut known = CLUSTER.lock();
        let cluster = known.upgrade().unwrap_or_else(|| Arc::new(Cluster::new()));
        *known = Arc::downgrade(&cluster);
        let name = format!("test_{}", MADE.fetch_add(1, Ordering::Relaxed));
        execute(&cluster.url("postgres"), &format!("CREATE DATABASE {name}"));
        Self { url: cluster.url(&name), _cluster: cluster }
    }

    pub fn open(&self, data_dir: &Path) -> Store {
        open_url(data_dir, &self.url).unwrap()
    }

    pub fn two_servers(&self) -> ([Store; 2], [TempDir; 2]) {
        let folders = [(); 2].map(|()| tempdir().unwrap());
        (folders.each_ref().map(|folder| self.open(folder.path())), folders)
    }
}

fn open_url(data_dir: &Path, url: &str) -> Result<Store, OpenError> {
    Store::open_at(data_dir, &url.parse().unwrap(), || ())
}

fn execute(url: &str, sql: &str) {
    runtime().unwrap().block_on(async {
        let mut connection = PgConnection::connect(url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
    });
}

fn change(character: &Character, in_run: bool) -> Save {
    let state = CharacterState { is_in_run: in_run, ..character.state.clone() };
    Save { state, finished: None, ..veteran_save(character) }
}

#[test]
fn a_character_in_a_run_is_kept_from_other_servers_until_the_run_or_its_server_ends() {
    let shared = Shared::new();
    let ([mut first, mut second], _folders) = shared.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&change(&in_camp, true)).unwrap();
    let in_run = first.open_character(OWNER, "Wren");
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    assert_eq!(second.save(&change(&in_run, true)), Err(StoreError::InRunElsewhere));
    assert_eq!(second.open_character(OWNER, "Ash").revision, 0);

    first.save(&change(&in_run, false)).unwrap();
    let back = second.open_character(OWNER, "Wren");
    second.save(&change(&back, true)).unwrap();
    assert_eq!(first.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    drop(second);
    assert_eq!(first.open_character(OWNER, "Wren").revision, 3);
}

/// Keeps a store from renewing its lease, until the result is dropped.
fn stall(store: &Store) -> Sender<()> {
    let (release, released) = channel();
    let (stalling, stalled) = channel();
    store.handle.send(move |_| _ = (stalling.send(()), released.recv())).unwrap();
    stalled.recv().unwrap();
    release
}

/// Shows one store the database's clock as it will be, counted from the last renewal of the server
/// that has a character in a run.
struct Clock<'a>(&'a Shared);

impl<'a> Clock<'a> {
    fn of(shared: &'a Shared, store: &Store) -> Self {
        let sql = "CREATE TABLE last_renewal AS
                   SELECT renewed_s FROM leases JOIN characters ON leases.id = lease_id";
        execute(&shared.url, sql);
        let clock = Self(shared);
        clock.set(0);
        let shadow = async |db: &mut sqlx::AnyConnection| {
            sqlx::raw_sql("SET search_path = public, pg_catalog").execute(db).await.map(drop)
        };
        store.handle.transact(PATIENCE, shadow).unwrap();
        clock
    }

    fn set(&self, seconds: u32) {
        let sql = format!(
            "CREATE OR REPLACE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql AS
                 $$ SELECT to_timestamp(MAX(renewed_s) + {seconds}) FROM last_renewal $$"
        );
        execute(&self.0.url, &sql);
    }

    /// `store` renews its lease at each of these times.
    fn pass(&self, times_s: &[u32], store: &Store) {
        for &seconds in times_s {
            self.set(seconds);
            store.handle.wait_for(PATIENCE, |worker| worker.keep_up()).unwrap();
        }
    }
}

#[test]
fn after_an_outage_that_was_no_restart_every_lease_has_its_30_s_again() {
    let shared = Shared::new();
    let ([mut first, mut second], _folders) = shared.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&change(&in_camp, true)).unwrap();
    let _stalled = stall(&first);
    let clock = Clock::of(&shared, &second);

    clock.set(1000);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.pass(&[1000, 1010, 1020, 1029], &second);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.set(1030);
    assert_eq!(second.open_character(OWNER, "Wren").revision, 1);
}

#[test]
fn a_restore_just_after_an_outage_waits_for_the_servers_to_come_back() {
    let shared = Shared::new();
    let source = folder_with(FORMAT_2);
    let [served, elsewhere] = [(); 2].map(|()| tempdir().unwrap());
    let _server = shared.open(served.path());
    execute(&shared.url, "UPDATE leases SET renewed_s = renewed_s - 1000");
    let backup = source.path().join(DATABASE_FILE);
    let restored = restore(elsewhere.path(), shared.url.parse().ok(), &backup);
    assert!(matches!(restored, Err(RestoreError::Shared(_))));
}

#[test]
fn a_lease_expires_after_30_s_and_its_late_result_is_refused() {
    let shared = Shared::new();
    let ([mut first, mut second], _folders) = shared.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&change(&in_camp, true)).unwrap();
    let in_run = first.open_character(OWNER, "Wren");

    let release = stall(&first);
    let clock = Clock::of(&shared, &second);
    clock.pass(&[0, 10, 20, 29], &second);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.set(30);
    assert_eq!(second.open_character(OWNER, "Wren"), in_run);

    second.save(&change(&in_run, false)).unwrap();
    drop(release);
    assert_eq!(first.save(&veteran_save(&in_run)), Err(StoreError::Conflict));
    assert_eq!(first.totals().runs_recorded, 0);
}

#[test]
fn of_two_servers_that_race_one_saves_and_both_create() {
    let shared = Shared::new();
    let ([mut first, mut second], _folders) = shared.two_servers();
    for round in 0..10 {
        let wren = first.open_character(OWNER, "Wren");
        let race = |store: &mut Store, server: u8| {
            let saved = store.save(&change(&wren, false));
            store.open_character(Identity([server; 32]), &round.to_string());
            saved
        };
        let results = thread::scope(|scope| {
            let rival = scope.spawn(|| race(&mut second, 2));
            [race(&mut first, 1), rival.join().unwrap()]
        });
        assert!(results.contains(&Ok(Answer::Saved { revision: round + 1 })), "{results:?}");
        assert!(results.contains(&Err(StoreError::Conflict)), "{results:?}");
    }
    assert_eq!(first.totals().characters, 21);
}

#[test]
fn a_save_during_an_outage_is_refused_and_its_retry_applies_once() {
    let mut cluster = Cluster::new();
    let folder = tempdir().unwrap();
    let mut store = open_url(folder.path(), &cluster.url("postgres")).unwrap();
    let save = veteran_save(&store.open_character(OWNER, "Wren"));
    cluster.crash();
    for _ in 0..2 {
        assert!(matches!(store.save(&save), Err(StoreError::Unavailable { .. })));
    }
    assert_eq!(store.health.up.get(), 0);
    cluster.start();
    for _ in 0..2 {
        assert_eq!(store.save(&save), Ok(Answer::Saved { revision: 1 }));
    }
    assert_eq!((store.totals().runs_recorded, store.health.up.get()), (1, 1));
}

#[test]
fn a_refusal_names_the_database_and_never_the_password() {
    let shared = Shared::new();
    let folder = tempdir().unwrap();
    let refusal = |url: &str| {
        let error = open_url(folder.path(), url).err().unwrap().to_string();
        assert!(error.contains("gloamrun@localhost") && !error.contains(PASSWORD), "{error}");
        error
    };
    assert!(refusal(&shared.url.replace('@', "x@")).contains("authentication failed"));
    assert!(refusal(&shared.url.replace("/test_", "/none_")).contains("does not exist"));
    assert!(refusal(&format!("{}&sslmode=verify-full", shared.url)).contains("over verified TLS"));
    drop(shared.open(folder.path()));
    let future = "INSERT INTO _sqlx_migrations VALUES (99, 'future', now(), TRUE, '', 0)";
    execute(&shared.url, future);
    assert!(refusal(&shared.url).contains("newer Gloamrun (format 99"));
    execute(&shared.url, "UPDATE _sqlx_migrations SET checksum = ''");
    assert!(refusal(&shared.url).contains("does not hold Gloamrun's tables"));
}

#[test]
fn a_database_moves_whole_into_postgres_and_out_again_as_a_backup() {
    let shared = Shared::new();
    let source = folder_with(FORMAT_2);
    let restored = tempdir().unwrap();
    let from = DatabaseUrl::in_folder(source.path());
    let to = shared.url.parse().unwrap();
    assert_eq!(copy(&from, &to).unwrap().monsters, 4);
    assert!(matches!(copy(&from, &to), Err(CopyError::NotEmpty(_))));
    back_up(&to, &restored.path().join(DATABASE_FILE), |_| ()).unwrap();

    assert_holds_the_fixture(&mut shared.open(source.path()), &[fixture_ban()]);
    assert_holds_the_fixture(&mut open_store(restored.path()), &[fixture_ban()]);
}

/// The name and the contents of each file in a folder.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn a_copy_changes_neither_its_source_nor_a_target_that_it_refuses() {
    let [source, taken] = [FORMAT_2; 2].map(folder_with);
    let empty = tempdir().unwrap();
    let [from, to_taken, to_empty] =
        [&source, &taken, &empty].map(|folder| DatabaseUrl::in_folder(folder.path()));
    let before = [&source, &taken].map(|folder| files_in(folder.path()));
    assert!(matches!(copy(&from, &to_taken), Err(CopyError::NotEmpty(_))));
    assert!(matches!(copy(&from, &from), Err(CopyError::NotEmpty(_))));
    copy(&from, &to_empty).unwrap();
    assert!([&source, &taken].map(|folder| files_in(folder.path())) == before);

    let mut server = open_store(empty.path());
    assert_holds_the_fixture(&mut server, &[fixture_ban()]);
    let in_use = copy(&to_empty, &DatabaseUrl::in_folder(tempdir().unwrap().path()));
    assert!(matches!(in_use, Err(CopyError::Open(OpenError::Shared { .. }))));
}

#[test]
fn an_older_postgres_database_is_copied_without_being_migrated() {
    let shared = Shared::new();
    let target = tempdir().unwrap();
    let from: DatabaseUrl = shared.url.parse().unwrap();
    let to = DatabaseUrl::in_folder(target.path());
    assert!(copy(&from, &to).unwrap_err().to_string().contains("does not hold Gloamrun's tables"));
    assert!(files_in(target.path()).is_empty());

    let runtime = runtime().unwrap();
    let mut source = runtime.block_on(database::connect(&from)).unwrap();
    runtime.block_on(schema::create_format(&mut source, 2)).unwrap();
    let wren =
        "INSERT INTO characters (id, owner, name, folded_name) VALUES (1, 'x', 'Wren', 'wren')";
    execute(&shared.url, wren);
    assert_eq!(copy(&from, &to).unwrap().characters, 1);
    assert_eq!(runtime.block_on(schema::stored_format(&mut source, "")).unwrap(), 2);
}

#[test]
fn a_copy_takes_every_page_of_characters() {
    let shared = Shared::new();
    let folder = folder_with(FORMAT_2);
    let sql = "WITH RECURSIVE n(id) AS (SELECT 2 UNION SELECT id + 1 FROM n WHERE id < 200)
               INSERT INTO characters (id, owner, name, folded_name)
               SELECT id, 'x', id, id FROM (SELECT id FROM n UNION SELECT 4000000000)";
    tamper(folder.path(), sql);
    let copied = copy(&DatabaseUrl::in_folder(folder.path()), &shared.url.parse().unwrap());
    assert_eq!(copied.unwrap().characters, 201);
}

#[test]
fn a_ban_on_one_server_reaches_the_other() {
    let shared = Shared::new();
    let ([first, second], _folders) = shared.two_servers();
    first
        .handle
        .transact_on_bans(PATIENCE, async |db| BanKind::Playing.put(db, &fixture_ban()).await)
        .unwrap();
    second.handle.wait_for(PATIENCE, |worker| worker.keep_up()).unwrap();
    assert_eq!(
        [first.take_bans(), second.take_bans()],
        [(); 2]
            .map(|()| Some(AllBans { playing: vec![fixture_ban()], speaking: vec![] }.sanctions()))
    );
}

#[test]
fn a_request_that_can_never_succeed_fails_alone_and_says_why() {
    let shared = Shared::new();
    let folder = tempdir().unwrap();
    let mut store = shared.open(folder.path());
    let save = veteran_save(&store.open_character(OWNER, "Wren"));
    let mut twins = save.clone();
    twins.state.profile.vault.push(twins.state.profile.team[0].clone());
    let mut assert_rejected = |save: &Save, words: &str| {
        let result = store.save(save);
        let is_named =
            matches!(&result, Err(StoreError::Rejected { cause }) if cause.contains(words));
        assert!(is_named && store.health.up.get() == 1, "{result:?}");
        assert_eq!(store.open_character(OWNER, "Wren").revision, 0);
    };
    assert_rejected(&twins, "monsters_pkey");
    execute(&shared.url, "ALTER TABLE characters ADD CONSTRAINT poor CHECK (gold < 9)");
    assert_rejected(&save, "poor");
    execute(&shared.url, "ALTER TABLE characters DROP CONSTRAINT poor; DROP TABLE runs");
    assert_rejected(&save, "runs");
}

#[test]
fn a_locked_table_fails_its_own_requests_and_stores_none_of_them_later() {
    let shared = Shared::new();
    let folder = tempdir().unwrap();
    let mut store = shared.open(folder.path());
    let runtime = runtime().unwrap();
    let mut holder = runtime.block_on(PgConnection::connect(&shared.url)).unwrap();
    let lock = sqlx::raw_sql("BEGIN; LOCK TABLE bans IN EXCLUSIVE MODE");
    runtime.block_on(lock.execute(&mut holder)).unwrap();
    let ban =
        store.handle.transact(PATIENCE, async |db| BanKind::Playing.add(db, &fixture_ban()).await);
    assert!(matches!(ban, Err(StoreError::Unavailable { cause }) if cause.contains("locked")));
    assert_eq!(store.open_character(OWNER, "Wren").revision, 0);
    runtime.block_on(holder.close()).unwrap();
    assert_eq!(
        store.handle.transact(PATIENCE, async |db| BanKind::Playing.list(db).await),
        Ok(vec![])
    );
}

#[test]
fn a_restore_waits_for_every_server_and_keeps_the_rows_that_it_replaces() {
    let shared = Shared::new();
    let source = folder_with(FORMAT_2);
    let ([mut first, second], [folder, _other]) = shared.two_servers();
    for name in ["Ash", "Elm"] {
        first.open_character(OWNER, name);
    }
    drop(first);
    let url = shared.url.parse().ok();
    let backup = source.path().join(DATABASE_FILE);
    let attempt = || restore(folder.path(), url.clone(), &backup);
    assert!(matches!(attempt(), Err(RestoreError::Shared(_))));
    drop(second);
    for characters in [2, 1] {
        let kept = attempt().unwrap().kept.unwrap();
        assert_eq!(
            restore(tempdir().unwrap().path(), None, &kept).unwrap().totals.characters,
            characters
        );
    }
    assert_holds_the_fixture(&mut shared.open(folder.path()), &[fixture_ban()]);
}
