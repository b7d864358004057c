//! What only a shared database does: leases, races, outages and moving in.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::thread;

use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, PgConnection};

use super::cluster::{Cluster, PASSWORD};
use super::*;
use crate::store::{CopyError, OpenError, RestoreError, back_up, copy, restore, runtime};

/// An empty database, in a cluster that the tests running now have in common.
pub struct Shared {
    url: String,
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

    fn two_servers(&self) -> ([Store; 2], [TempDir; 2]) {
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
    let state =
        CharacterState { run: in_run.then_some(RunMark::Online), ..character.state.clone() };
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

#[test]
fn a_lease_expires_after_30_s_and_its_late_result_is_refused() {
    let shared = Shared::new();
    let ([mut first, mut second], _folders) = shared.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&change(&in_camp, true)).unwrap();
    let in_run = first.open_character(OWNER, "Wren");

    // Stops the first server's renewals, and lets new sessions see the clock as it will be.
    let skip = |seconds: u32| {
        let sql = format!(
            "CREATE OR REPLACE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql AS
                 $$ SELECT to_timestamp(MAX(renewed_s) + {seconds}) FROM last_renewal $$"
        );
        execute(&shared.url, &sql);
    };
    let (release, stall) = std::sync::mpsc::channel::<()>();
    let (stalling, stalled) = std::sync::mpsc::channel();
    first.handle.send(move |_| _ = (stalling.send(()), stall.recv())).unwrap();
    stalled.recv().unwrap();
    let sql = "CREATE TABLE last_renewal AS
               SELECT GREATEST(renewed_s, EXTRACT(EPOCH FROM pg_postmaster_start_time())) renewed_s
               FROM leases JOIN characters ON leases.id = lease_id";
    execute(&shared.url, sql);
    skip(29);
    let shadow = async |db: &mut sqlx::AnyConnection| {
        sqlx::raw_sql("SET search_path = public, pg_catalog").execute(db).await.map(drop)
    };
    second.handle.transact(PATIENCE, shadow).unwrap();
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    skip(30);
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
    let (mut cluster, folder) = (Cluster::new(), tempdir().unwrap());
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
    let (shared, folder) = (Shared::new(), tempdir().unwrap());
    let refusal = |url: &str| {
        let error = open_url(folder.path(), url).err().unwrap().to_string();
        assert!(error.contains("gloamrun@localhost") && !error.contains(PASSWORD), "{error}");
        error
    };
    assert!(refusal(&shared.url.replace('@', "x@")).contains("authentication failed"));
    assert!(refusal(&shared.url.replace("/test_", "/none_")).contains("does not exist"));
    drop(shared.open(folder.path()));
    let future = "INSERT INTO _sqlx_migrations VALUES (99, 'future', now(), TRUE, '', 0)";
    execute(&shared.url, future);
    assert!(refusal(&shared.url).contains("newer Gloamrun (format 99"));
    execute(&shared.url, "UPDATE _sqlx_migrations SET checksum = ''");
    assert!(refusal(&shared.url).contains("does not hold Gloamrun's tables"));
}

#[test]
fn a_database_moves_whole_into_postgres_and_out_again_as_a_backup() {
    let (shared, source, restored) = (Shared::new(), folder_with(FORMAT_2), tempdir().unwrap());
    let (from, to) = (DatabaseUrl::in_folder(source.path()), shared.url.parse().unwrap());
    assert_eq!(copy(&from, &to).unwrap().monsters, 4);
    assert!(matches!(copy(&from, &to), Err(CopyError::NotEmpty(_))));
    back_up(&to, &restored.path().join(DATABASE_FILE), |_| ()).unwrap();

    assert_holds_the_fixture(&mut shared.open(source.path()), &[fixture_ban()]);
    assert_holds_the_fixture(&mut open_store(restored.path()), &[fixture_ban()]);
}

#[test]
fn a_copy_takes_every_page_of_characters() {
    let (shared, folder) = (Shared::new(), folder_with(FORMAT_2));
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
        .transact_on_bans(PATIENCE, async |db| BanKind::Playing.add(db, &fixture_ban()).await)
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
    let (shared, folder) = (Shared::new(), tempdir().unwrap());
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
    let (shared, folder) = (Shared::new(), tempdir().unwrap());
    let (mut store, runtime) = (shared.open(folder.path()), runtime().unwrap());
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
    let (shared, source) = (Shared::new(), folder_with(FORMAT_2));
    let ([mut first, second], [folder, _other]) = shared.two_servers();
    for name in ["Ash", "Elm"] {
        first.open_character(OWNER, name);
    }
    drop(first);
    let (url, backup) = (shared.url.parse().ok(), source.path().join(DATABASE_FILE));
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
