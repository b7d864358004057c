//! Opening a SQLite database, the files that are refused, and the queue in front of the store's
//! thread.

use std::sync::mpsc;

use parking_lot::Mutex;

use super::*;
use crate::OpenError;
use crate::store::MAX_QUEUED_REQUESTS;

/// Returns the error with which a folder's database is refused. Also checks that the error names
/// the file, and that the file and its write-ahead log are unchanged.
fn refusal(folder: &Path) -> OpenError {
    let contents =
        || ["gloamrun.db", "gloamrun.db-wal"].map(|name| fs::read(folder.join(name)).ok());
    let before = contents();
    let error = Store::open(folder, || ()).err().expect("the database was accepted");
    assert!(error.to_string().contains(folder.join(DATABASE_FILE).to_str().unwrap()), "{error}");
    assert!(before == contents(), "the database was changed");
    error
}

#[test]
fn a_damaged_database_is_refused_untouched() {
    let mut scribbled = FORMAT_1.to_vec();
    let half = scribbled.len() / 2;
    scribbled[half..].fill(0xA5);
    for bytes in [&b""[..], b"not a database, but somebody's notes", &FORMAT_1[..half], &scribbled]
    {
        assert!(matches!(refusal(folder_with(bytes).path()), OpenError::Damaged { .. }));
    }
}

#[test]
fn another_program_s_database_is_refused_untouched() {
    let folder = tempdir().unwrap();
    run_external_sql(folder.path(), "CREATE TABLE recipes (name TEXT)");
    assert!(matches!(refusal(folder.path()), OpenError::Damaged { .. }));
}

#[test]
fn a_newer_database_is_refused_untouched_even_after_a_crash() {
    let folder = folder_with(FORMAT_1);
    let mut running = open_store(folder.path());
    running.totals();
    run_external_sql(
        folder.path(),
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         VALUES (99, 'future', TRUE, x'00', 0)",
    );
    let crashed = copy_as_after_a_crash(folder.path());
    drop(running);
    for folder in [folder, crashed] {
        assert!(matches!(refusal(folder.path()), OpenError::Newer { format: 99, .. }));
    }
}

#[test]
fn a_log_without_its_database_is_refused() {
    let folder = tempdir().unwrap();
    let mut running = open_store(folder.path());
    running.open_character(OWNER, "Wren");
    let crashed = copy_as_after_a_crash(folder.path());
    fs::remove_file(crashed.path().join(DATABASE_FILE)).unwrap();
    assert!(matches!(refusal(crashed.path()), OpenError::Damaged { .. }));
}

#[test]
fn a_creation_that_stopped_halfway_starts_again() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("gloamrun.db.new"), &FORMAT_1[..5000]).unwrap();
    assert_eq!(open_store(folder.path()).totals(), Totals::default());
}

#[test]
fn a_folder_serves_one_store_at_a_time_whatever_its_name() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("100%41 mine? #1 é");
    let mut first = open_store(&folder);
    first.open_character(OWNER, "Wren");
    assert!(matches!(Store::open(&folder, || ()), Err(OpenError::InUse { .. })));
    let elsewhere = parent.path();
    let url = DatabaseUrl::in_folder(&folder);
    assert!(matches!(Store::open_at(elsewhere, &url, || ()), Err(OpenError::Shared { .. })));
    drop(first);
    assert_eq!(open_store(&folder).totals().characters, 1);
}

#[test]
fn a_save_that_fails_halfway_leaves_nothing_and_can_be_retried() {
    let folder = tempdir().unwrap();
    let mut store = open_store(folder.path());
    let before = store.open_character(OWNER, "Wren");
    let save = veteran_save(&before);
    let mut with_duplicate_monster = save.clone();
    with_duplicate_monster
        .state
        .profile
        .vault
        .push(with_duplicate_monster.state.profile.team[0].clone());
    assert!(matches!(store.save(&with_duplicate_monster), Err(StoreError::Rejected { .. })));
    assert_eq!(store.open_character(OWNER, "Wren"), before);
    assert_eq!(store.save(&save), Ok(Answer::Saved { revision: 1 }));
}

#[test]
fn commits_are_flushed_fully_on_every_system() {
    let folder = tempdir().unwrap();
    let settings = async |db: &mut sqlx::AnyConnection| {
        let sql = "SELECT * FROM pragma_fullfsync, pragma_synchronous";
        sqlx::query_as::<_, (i64, i64)>(sql).fetch_one(db).await
    };
    let (fullfsync, synchronous) = open_store(folder.path()).transact(settings);
    assert_eq!(fullfsync, 1);
    assert_eq!(synchronous, 2, "2 means FULL");
}

#[test]
fn a_bad_row_fails_only_its_own_character() {
    let folder = folder_with(FORMAT_1);
    run_external_sql(folder.path(), "UPDATE monsters SET level = 4000");
    let mut store = open_store(folder.path());
    assert_eq!(store.ask(open_query(OWNER, "Wren")), Err(StoreError::Unreadable));
    assert_eq!(store.open_character(OWNER, "Ash").revision, 0);
    let listed = store.ask(Query::List { owner: OWNER });
    assert!(matches!(listed, Ok(Answer::Characters(list)) if list.len() == 1));
}

#[test]
fn a_stalled_database_never_holds_up_the_caller() {
    let folder = tempdir().unwrap();
    let (woke, wakes) = mpsc::channel();
    let (release, stall) = mpsc::channel::<()>();
    let stall = Mutex::new(stall);
    // The store's thread calls this after its first reply, and is stuck until `release` is dropped.
    let stalling_wake = move || {
        let _ = woke.send(());
        let _ = stall.lock().recv();
    };
    let mut store = Store::open(folder.path(), stalling_wake).unwrap();
    store.submit(StoreRequest { id: RequestId(0), query: Query::Count });
    wakes.recv_timeout(TIMEOUT).unwrap();
    assert_eq!(store.poll().unwrap().id, RequestId(0));

    let last = MAX_QUEUED_REQUESTS as u64;
    for id in 1..=last + 1 {
        let query = if id == last { open_query(OWNER, "Wren") } else { Query::Count };
        store.submit(StoreRequest { id: RequestId(id), query });
    }
    let refused = store.poll().unwrap();
    drop(release);
    assert_eq!(refused.id, RequestId(last + 1));
    assert!(matches!(refused.result, Err(StoreError::Unavailable { .. })));

    drop(store);
    assert_eq!(open_store(folder.path()).totals().characters, 1, "the queue was not finished");
}
