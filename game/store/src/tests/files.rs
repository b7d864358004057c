//! The database on disk, and the thread in front of it.

use std::{fs, sync::mpsc};

use parking_lot::Mutex;

use super::*;
use crate::{MAX_QUEUED_REQUESTS, OpenError};

/// Also checks that the error names the file, and that it and its log are as they were.
fn refusal(folder: &Path) -> OpenError {
    let contents = || ["gloamrun.db", "gloamrun.db-wal"].map(|it| fs::read(folder.join(it)).ok());
    let before = contents();
    let error = Store::open(folder, || ()).err().expect("the database was accepted");
    assert!(error.to_string().contains(folder.join(DATABASE_FILE).to_str().unwrap()), "{error}");
    assert!(before == contents(), "the database was changed");
    error
}

/// The files of a running store, as a crash would leave them.
pub fn crash_copy(running: &Path) -> TempDir {
    let copy = tempdir().unwrap();
    for file in ["gloamrun.db", "gloamrun.db-wal", "gloamrun.db.lock"] {
        fs::copy(running.join(file), copy.path().join(file)).unwrap();
    }
    copy
}

#[test]
fn a_database_of_each_format_opens_whole() {
    for (database, bans) in
        [(FORMAT_1, vec![]), (FORMAT_2, vec![fixture_ban()]), (FORMAT_3, vec![fixture_ban()])]
    {
        let folder = folder_with(database);
        assert_holds_the_fixture(&mut open_store(folder.path()), &bans);
    }
}

#[test]
fn a_database_of_format_4_opens_with_its_lock_and_a_save_keeps_it() {
    let folder = folder_with(FORMAT_4);
    let mut store = open_store(folder.path());
    let mut state = veteran();
    state.profile.team[0].is_locked = true;
    let wren = store.open_character(OWNER, "Wren");
    assert_eq!(wren.state, state);
    store.save(&Save { state: state.clone(), ..veteran_save(&wren) }).unwrap();
    assert_eq!(store.open_character(OWNER, "Wren").state, state);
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
    tamper(folder.path(), "CREATE TABLE recipes (name TEXT)");
    assert!(matches!(refusal(folder.path()), OpenError::Damaged { .. }));
}

#[test]
fn a_newer_database_is_refused_untouched_even_after_a_crash() {
    let folder = folder_with(FORMAT_1);
    let mut running = open_store(folder.path());
    running.totals();
    tamper(
        folder.path(),
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         VALUES (99, 'future', TRUE, x'00', 0)",
    );
    let crashed = crash_copy(folder.path());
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
    let crashed = crash_copy(folder.path());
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
    let mut twins = save.clone();
    twins.state.profile.vault.push(twins.state.profile.team[0].clone());
    assert!(matches!(store.save(&twins), Err(StoreError::Rejected { .. })));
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
    assert_eq!(open_store(folder.path()).handle.transact(PATIENCE, settings), Ok((1, 2)));
}

#[test]
fn a_bad_row_fails_only_its_own_character() {
    let folder = folder_with(FORMAT_1);
    tamper(folder.path(), "UPDATE monsters SET level = 4000");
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
    let stalling_wake = move || {
        let _ = woke.send(());
        let _ = stall.lock().recv();
    };
    let mut store = Store::open(folder.path(), stalling_wake).unwrap();
    store.submit(StoreRequest { id: RequestId(0), query: Query::Count });
    wakes.recv_timeout(PATIENCE).unwrap();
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
