//! A SQLite file that is removed or replaced while its server runs, or after its server has crashed.

use std::path::PathBuf;

use super::*;
use crate::maintenance::backup::back_up;
use crate::restore;
use crate::worker::Worker;

/// Adds characters, which stay in the write-ahead log while the store is open.
pub fn fill(store: &mut Store, characters: u8) {
    for owner in 0..characters {
        store.open_character(Identity([owner; 32]), "Bot");
    }
}

/// A stopped server's database with this many characters, and the folder that holds it.
pub fn database_of(characters: u8) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    fill(&mut open_store(folder.path()), characters);
    let path = folder.path().join(DATABASE_FILE);
    (folder, path)
}

/// Counts the characters in a database file, by restoring it into an empty folder.
pub fn characters_in(file: &Path) -> u64 {
    restore(tempdir().unwrap().path(), None, file).unwrap().totals.characters
}

pub fn files_named(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(prefix)).collect()
}

/// Checks that the store has stopped saving for good, with a cause that contains `expected`.
#[track_caller]
fn assert_saves_nothing(store: &mut Store, expected: &str) {
    for _ in 0..2 {
        let Err(StoreError::Unavailable { cause }) = store.ask(open_query(OWNER, "Late")) else {
            panic!("the store confirmed a change");
        };
        assert!(cause.contains(expected), "{cause}");
    }
    assert_eq!((store.health.up.get(), store.is_lost()), (0, true));
}

#[test]
fn a_file_that_is_moved_or_copied_over_the_database_is_left_as_it_is() {
    for is_moved in [true, false] {
        let folder = tempdir().unwrap();
        let (_other, backup) = database_of(20);
        let path = folder.path().join(DATABASE_FILE);
        let bytes = fs::read(&backup).unwrap();
        let mut store = open_store(folder.path());
        fill(&mut store, 8);
        if is_moved {
            fs::rename(&backup, &path).unwrap();
            assert_saves_nothing(&mut store, "was replaced");
        } else {
            fs::write(&path, &bytes).unwrap();
            assert_saves_nothing(&mut store, "was overwritten");
        }
        assert!(!folder.path().join("gloamrun.db-wal").exists());
        drop(store);

        assert!(fs::read(&path).unwrap() == bytes, "the new file was changed");
        assert_eq!(open_store(folder.path()).totals().characters, 20);
        let rescued = files_named(folder.path(), "rescued-");
        let rescued = Vec::from_iter(rescued.iter().map(|file| characters_in(file)));
        assert_eq!(rescued, if is_moved { vec![8] } else { vec![] });
    }
}

#[test]
fn what_was_confirmed_outlives_any_removal() {
    let removals: [fn(&Path); 5] = [
        |folder| fs::remove_file(folder.join(DATABASE_FILE)).unwrap(),
        |folder| fs::remove_file(folder.join("gloamrun.db-wal")).unwrap(),
        |folder| {
            for file in files_named(folder, DATABASE_FILE) {
                fs::remove_file(file).unwrap();
            }
        },
        |folder| fs::rename(folder.join(DATABASE_FILE), folder.join("moved.db")).unwrap(),
        |folder| fs::rename(folder, folder.with_extension("old")).unwrap(),
    ];
    for remove in removals {
        let parent = tempdir().unwrap();
        let folder = parent.path().join("100%41 mine? #1");
        let mut store = open_store(&folder);
        fill(&mut store, 8);
        remove(&folder);
        assert_saves_nothing(&mut store, "rescued-");
        // If the rescued copy is removed too, a backup rescues the database again.
        fs::remove_file(&files_named(&folder, "rescued-")[0]).unwrap();
        let backup = parent.path().join("backup.db");
        back_up(&store.handle().call(TIMEOUT, Worker::backup_source).unwrap(), &backup, |_| ())
            .unwrap();
        drop(store);

        let survivors = [folder.join(DATABASE_FILE), folder.join("moved.db"), backup];
        for file in survivors.iter().filter(|file| file.exists()) {
            assert_eq!(characters_in(file), 8, "{file:?}");
        }
    }
}

#[test]
fn after_a_crash_a_log_is_replayed_over_its_own_file_and_no_other() {
    let running = tempdir().unwrap();
    let (_other, backup) = database_of(4);
    let mut store = open_store(running.path());
    fill(&mut store, 10);
    for (is_replaced, characters) in [(false, 10), (true, 4)] {
        let crashed = copy_as_after_a_crash(running.path());
        if is_replaced {
            fs::copy(&backup, crashed.path().join(DATABASE_FILE)).unwrap();
        }
        assert_eq!(open_store(crashed.path()).totals().characters, characters);
        assert_eq!(files_named(crashed.path(), "orphaned-").len(), usize::from(is_replaced));
    }
}

#[test]
fn another_program_s_writes_and_a_linked_file_do_not_count_as_a_loss() {
    let folder = tempdir().unwrap();
    let (real_folder, real) = database_of(1);
    std::os::unix::fs::symlink(real, folder.path().join(DATABASE_FILE)).unwrap();
    let mut store = open_store(folder.path());
    run_external_sql(
        real_folder.path(),
        "UPDATE characters SET gold = 5; VACUUM; PRAGMA wal_checkpoint",
    );
    fill(&mut store, 3);
    assert_eq!(store.totals().characters, 3);
}
