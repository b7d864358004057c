//! What only PostgreSQL has: leases, races between servers, and outages.

use std::sync::mpsc::{Sender, channel};
use std::thread;

use gloam_mocks::postgres::{Cluster, PASSWORD};
use sqlx::{Connection, PgConnection};

use super::postgres_database::{execute, open_url};
use super::*;
use crate::runtime::runtime;
use crate::tables::sanctions;
use crate::{RestoreError, restore};

/// A save that only marks `character` as being in a run, or as being in camp.
fn set_in_run(character: &Character, is_in_run: bool) -> Save {
    let state = CharacterState { is_in_run, ..character.state.clone() };
    Save { state, finished: None, ..veteran_save(character) }
}

#[test]
fn a_character_in_a_run_is_kept_from_other_servers_until_the_run_or_its_server_ends() {
    let postgres = PostgresDatabase::new();
    let ([mut first, mut second], _folders) = postgres.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&set_in_run(&in_camp, true)).unwrap();
    let in_run = first.open_character(OWNER, "Wren");
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    assert_eq!(second.save(&set_in_run(&in_run, true)), Err(StoreError::InRunElsewhere));
    assert_eq!(second.open_character(OWNER, "Ash").revision, 0);

    first.save(&set_in_run(&in_run, false)).unwrap();
    let back = second.open_character(OWNER, "Wren");
    second.save(&set_in_run(&back, true)).unwrap();
    assert_eq!(first.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    drop(second);
    assert_eq!(first.open_character(OWNER, "Wren").revision, 3);
}

/// Blocks a store's thread, so that its lease is not renewed, until the result is dropped.
fn stall(store: &Store) -> Sender<()> {
    let (release, released) = channel();
    let (stalling, stalled) = channel();
    let block = move |_: &mut _| {
        stalling.send(()).unwrap();
        let _ = released.recv();
    };
    store.handle().enqueue(block).unwrap();
    stalled.recv().unwrap();
    release
}

/// Replaces PostgreSQL's `now()` for one store's connection. The fake time counts from the last
/// renewal by the server that has a character in a run.
struct FakeClock<'a> {
    postgres: &'a PostgresDatabase,
}

impl<'a> FakeClock<'a> {
    fn install(postgres: &'a PostgresDatabase, store: &Store) -> Self {
        let sql = "CREATE TABLE last_renewal AS
                   SELECT renewed_s FROM leases JOIN characters ON leases.id = lease_id";
        execute(&postgres.url, sql);
        let clock = Self { postgres };
        clock.set(0);
        let shadow = async |db: &mut sqlx::AnyConnection| {
            sqlx::raw_sql("SET search_path = public, pg_catalog").execute(db).await.map(drop)
        };
        store.handle().transact(TIMEOUT, shadow).unwrap();
        clock
    }

    fn set(&self, seconds: u32) {
        let sql = format!(
            "CREATE OR REPLACE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql AS
                 $$ SELECT to_timestamp(MAX(renewed_s) + {seconds}) FROM last_renewal $$"
        );
        execute(&self.postgres.url, &sql);
    }

    /// Sets the clock to each of these times in turn, and has `store` renew its lease at each.
    fn renew_at(&self, times_s: &[u32], store: &Store) {
        for &seconds in times_s {
            self.set(seconds);
            store.handle().call(TIMEOUT, |worker| worker.renew_and_refresh()).unwrap();
        }
    }
}

#[test]
fn after_an_outage_that_was_no_restart_every_lease_has_its_30_s_again() {
    let postgres = PostgresDatabase::new();
    let ([mut first, mut second], _folders) = postgres.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&set_in_run(&in_camp, true)).unwrap();
    let _stalled = stall(&first);
    let clock = FakeClock::install(&postgres, &second);

    clock.set(1000);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.renew_at(&[1000, 1010, 1020, 1029], &second);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.set(1030);
    assert_eq!(second.open_character(OWNER, "Wren").revision, 1);
}

#[test]
fn a_restore_just_after_an_outage_waits_for_the_servers_to_come_back() {
    let postgres = PostgresDatabase::new();
    let source = folder_with(FORMAT_2);
    let served = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let _server = postgres.open(served.path());
    execute(&postgres.url, "UPDATE leases SET renewed_s = renewed_s - 1000");
    let backup = source.path().join(DATABASE_FILE);
    let restored = restore(elsewhere.path(), postgres.url.parse().ok(), &backup);
    assert!(matches!(restored, Err(RestoreError::Shared(_))));
}

#[test]
fn a_lease_expires_after_30_s_and_its_late_result_is_refused() {
    let postgres = PostgresDatabase::new();
    let ([mut first, mut second], _folders) = postgres.two_servers();
    let in_camp = first.open_character(OWNER, "Wren");
    first.save(&set_in_run(&in_camp, true)).unwrap();
    let in_run = first.open_character(OWNER, "Wren");

    let release = stall(&first);
    let clock = FakeClock::install(&postgres, &second);
    clock.renew_at(&[0, 10, 20, 29], &second);
    assert_eq!(second.ask(open_query(OWNER, "Wren")), Err(StoreError::InRunElsewhere));
    clock.set(30);
    assert_eq!(second.open_character(OWNER, "Wren"), in_run);

    second.save(&set_in_run(&in_run, false)).unwrap();
    drop(release);
    assert_eq!(first.save(&veteran_save(&in_run)), Err(StoreError::Conflict));
    assert_eq!(first.totals().runs_recorded, 0);
}

#[test]
fn of_two_servers_that_race_one_saves_and_both_create() {
    let postgres = PostgresDatabase::new();
    let ([mut first, mut second], _folders) = postgres.two_servers();
    for round in 0..10 {
        let wren = first.open_character(OWNER, "Wren");
        let race = |store: &mut Store, server: u8| {
            let saved = store.save(&set_in_run(&wren, false));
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
    let postgres = PostgresDatabase::new();
    let folder = tempdir().unwrap();
    let refusal = |url: &str| {
        let error = open_url(folder.path(), url).err().unwrap().to_string();
        assert!(error.contains("gloamrun@localhost") && !error.contains(PASSWORD), "{error}");
        error
    };
    assert!(refusal(&postgres.url.replace('@', "x@")).contains("authentication failed"));
    assert!(refusal(&postgres.url.replace("/test_", "/none_")).contains("does not exist"));
    assert!(
        refusal(&format!("{}&sslmode=verify-full", postgres.url)).contains("over verified TLS")
    );
    drop(postgres.open(folder.path()));
    let future = "INSERT INTO _sqlx_migrations VALUES (99, 'future', now(), TRUE, '', 0)";
    execute(&postgres.url, future);
    assert!(refusal(&postgres.url).contains("newer Gloamrun (format 99"));
    execute(&postgres.url, "UPDATE _sqlx_migrations SET checksum = ''");
    assert!(refusal(&postgres.url).contains("does not hold Gloamrun's tables"));
}

#[test]
fn a_ban_on_one_server_reaches_the_other() {
    let postgres = PostgresDatabase::new();
    let ([first, second], _folders) = postgres.two_servers();
    first
        .handle()
        .transact_and_refresh(TIMEOUT, async |db| {
            sanctions::upsert(db, SanctionKind::Ban, &fixture_ban()).await
        })
        .unwrap();
    second.handle().call(TIMEOUT, |worker| worker.renew_and_refresh()).unwrap();
    let expected = ActiveSanctions { bans: vec![fixture_ban()], mutes: vec![] }.for_server();
    assert_eq!(first.take_bans().unwrap(), expected);
    assert_eq!(second.take_bans().unwrap(), expected);
}

#[test]
fn a_request_that_can_never_succeed_fails_alone_and_says_why() {
    let postgres = PostgresDatabase::new();
    let folder = tempdir().unwrap();
    let mut store = postgres.open(folder.path());
    let save = veteran_save(&store.open_character(OWNER, "Wren"));
    let mut with_duplicate_monster = save.clone();
    with_duplicate_monster
        .state
        .profile
        .vault
        .push(with_duplicate_monster.state.profile.team[0].clone());
    let mut assert_rejected = |save: &Save, expected: &str| {
        let result = store.save(save);
        let is_named =
            matches!(&result, Err(StoreError::Rejected { cause }) if cause.contains(expected));
        assert!(is_named && store.health.up.get() == 1, "{result:?}");
        assert_eq!(store.open_character(OWNER, "Wren").revision, 0);
    };
    assert_rejected(&with_duplicate_monster, "monsters_pkey");
    execute(&postgres.url, "ALTER TABLE characters ADD CONSTRAINT poor CHECK (gold < 9)");
    assert_rejected(&save, "poor");
    execute(&postgres.url, "ALTER TABLE characters DROP CONSTRAINT poor; DROP TABLE runs");
    assert_rejected(&save, "runs");
}

#[test]
fn a_locked_table_fails_its_own_requests_and_stores_none_of_them_later() {
    let postgres = PostgresDatabase::new();
    let folder = tempdir().unwrap();
    let mut store = postgres.open(folder.path());
    let runtime = runtime().unwrap();
    let mut holder = runtime.block_on(PgConnection::connect(&postgres.url)).unwrap();
    let lock = sqlx::raw_sql("BEGIN; LOCK TABLE bans IN EXCLUSIVE MODE");
    runtime.block_on(lock.execute(&mut holder)).unwrap();
    let ban = store
        .handle()
        .transact(TIMEOUT, async |db| sanctions::add(db, SanctionKind::Ban, &fixture_ban()).await);
    assert!(matches!(ban, Err(StoreError::Unavailable { cause }) if cause.contains("locked")));
    assert_eq!(store.open_character(OWNER, "Wren").revision, 0);
    runtime.block_on(holder.close()).unwrap();
    assert_eq!(
        store
            .handle()
            .transact(TIMEOUT, async |db| sanctions::in_force(db, SanctionKind::Ban).await),
        Ok(vec![])
    );
}

#[test]
fn a_restore_waits_for_every_server_and_keeps_the_rows_that_it_replaces() {
    let postgres = PostgresDatabase::new();
    let source = folder_with(FORMAT_2);
    let ([mut first, second], [folder, _other]) = postgres.two_servers();
    for name in ["Ash", "Elm"] {
        first.open_character(OWNER, name);
    }
    drop(first);
    let url = postgres.url.parse().ok();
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
    assert_holds_the_fixture(&mut postgres.open(folder.path()), &[fixture_ban()]);
}
