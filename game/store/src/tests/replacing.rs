//! A SQLite file that is taken from under its server, and `restore`.

use std::path::PathBuf;

use super::files::crash_copy;
use super::*;
use crate::{OpenError, RestoreError, back_up, restore};

/// Adds characters, which stay in the write-ahead log while the store is open.
fn fill(store: &mut Store, characters: u8) {
    for owner in 0..characters {
        store.open_character(Identity([owner; 32]), "Bot");
    }
}

/// A stopped server's file, in a folder of its own.
fn database_of(characters: u8) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    fill(&mut open_store(folder.path()), characters);
    let path = folder.path().join(DATABASE_FILE);
    (folder, path)
}

fn characters_in(file: &Path) -> u64 {
    restore(tempdir().unwrap().path(), None, file).unwrap().totals.characters
}

fn files_named(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(prefix)).collect()
}

#[track_caller]
fn assert_saves_nothing(store: &mut Store, words: &str) {
    for _ in 0..2 {
        let Err(StoreError::Unavailable { cause }) = store.ask(open_query(OWNER, "Late")) else {
            panic!("it was confirmed");
        };
        assert!(cause.contains(words), "{cause}");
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
        match is_moved {
            true => fs::rename(&backup, &path).unwrap(),
            false => fs::write(&path, &bytes).unwrap(),
        }
        assert_saves_nothing(&mut store, if is_moved { "was replaced" } else { "was overwritten" });
        assert!(!folder.path().join("gloamrun.db-wal").exists());
        drop(store);

        assert!(fs::read(&path).unwrap() == bytes, "the new file was changed");
        assert_eq!(open_store(folder.path()).totals().characters, 20);
        let rescued = files_named(folder.path(), "rescued-");
        let rescued = Vec::from_iter(rescued.iter().map(|file| characters_in(file)));
        assert_eq!(rescued, &[8][..is_moved.into()]);
    }
}

#[test]
fn what_was_confirmed_outlives_any_removal() {
    let removals: [fn(&Path); 5] = [
        |folder| fs::remove_file(folder.join(DATABASE_FILE)).unwrap(),
        |folder| fs::remove_file(folder.join("gloamrun.db-wal")).unwrap(),
        |folder| files_named(folder, DATABASE_FILE).iter().for_each(|it| _ = fs::remove_file(it)),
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
        // Even the rescue can be had again.
        fs::remove_file(&files_named(&folder, "rescued-")[0]).unwrap();
        let backup = parent.path().join("backup.db");
        back_up(&store.handle().backup_source(PATIENCE).unwrap(), &backup, |_| ()).unwrap();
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
        let crashed = crash_copy(running.path());
        if is_replaced {
            fs::copy(&backup, crashed.path().join(DATABASE_FILE)).unwrap();
        }
        assert_eq!(open_store(crashed.path()).totals().characters, characters);
        assert_eq!(files_named(crashed.path(), "orphaned-").len(), usize::from(is_replaced));
    }
}

#[test]
fn another_program_s_writes_and_a_linked_file_alarm_nobody() {
    let folder = tempdir().unwrap();
    let (real_folder, real) = database_of(1);
    std::os::unix::fs::symlink(real, folder.path().join(DATABASE_FILE)).unwrap();
    let mut store = open_store(folder.path());
    tamper(real_folder.path(), "UPDATE characters SET gold = 5; VACUUM; PRAGMA wal_checkpoint");
    fill(&mut store, 3);
    assert_eq!(store.totals().characters, 3);
}

#[test]
fn each_restore_keeps_what_it_replaces_with_the_commits_of_a_crash() {
    let running = tempdir().unwrap();
    let (_other, backup) = database_of(4);
    let mut store = open_store(running.path());
    fill(&mut store, 10);
    assert!(matches!(restore(running.path(), None, &backup), Err(RestoreError::Running(_))));

    let crashed = crash_copy(running.path());
    let bytes = fs::read(&backup).unwrap();
    let kept = [(); 3].map(|()| restore(crashed.path(), None, &backup).unwrap().kept.unwrap());
    assert_eq!(kept.each_ref().map(|file| characters_in(file)), [10, 4, 4]);
    assert_eq!(files_named(crashed.path(), "replaced-").len(), 3);
    assert_eq!(open_store(crashed.path()).totals().characters, 4);
    assert!(fs::read(&backup).unwrap() == bytes, "the backup was changed");
}

#[test]
fn a_backup_of_each_format_replaces_even_a_damaged_database() {
    for (bytes, bans) in
        [(FORMAT_1, vec![]), (FORMAT_2, vec![fixture_ban()]), (FORMAT_3, vec![fixture_ban()])]
    {
        let folder = folder_with(b"ruined");
        let backup = folder_with(bytes);
        let restored = restore(folder.path(), None, &backup.path().join(DATABASE_FILE)).unwrap();
        assert_eq!(fs::read(restored.kept.unwrap()).unwrap(), b"ruined");
        assert_holds_the_fixture(&mut open_store(folder.path()), &bans);
    }
}

#[test]
fn an_unfit_backup_changes_nothing() {
    let (folder, path) = database_of(2);
    let before = fs::read(&path).unwrap();
    let backup = folder.path().join("backup");
    let refusal = || restore(folder.path(), None, &backup).err().unwrap().to_string();
    assert!(refusal().contains("No such file"));
    for bytes in [&b""[..], b"somebody's notes", &FORMAT_2[..FORMAT_2.len() / 2]] {
        fs::write(&backup, bytes).unwrap();
        assert!(refusal().contains("damaged or no backup"), "{}", refusal());
    }
    assert!(fs::read(&path).unwrap() == before && files_named(folder.path(), "repl").is_empty());
}

#[test]
fn neither_a_restore_nor_a_server_guesses_at_a_database_that_is_elsewhere() {
    let folder = tempdir().unwrap();
    let (elsewhere, _) = database_of(1);
    let (_other, backup) = database_of(4);
    let url = DatabaseUrl::in_folder(elsewhere.path());
    drop(Store::open_at(folder.path(), &url, || ()).unwrap());
    let guessed = restore(folder.path(), None, &backup);
    assert!(matches!(guessed, Err(RestoreError::Database(OpenError::Elsewhere { .. }))));
    assert!(matches!(Store::open(folder.path(), || ()), Err(OpenError::Elsewhere { .. })));
    restore(folder.path(), Some(url), &backup).unwrap();
    assert_eq!(open_store(elsewhere.path()).totals().characters, 4);

    let roundabout = folder.path().join("..").join(folder.path().file_name().unwrap());
    drop(Store::open_at(folder.path(), &DatabaseUrl::in_folder(&roundabout), || ()).unwrap());
    assert_eq!(open_store(folder.path()).totals().characters, 0);
}

#[test]
fn a_restore_refuses_the_backup_itself_another_kind_of_file_and_a_missing_folder() {
    let folder = tempdir().unwrap();
    let (_other, backup) = database_of(1);
    let onto =
        |file: &Path| restore(folder.path(), Some(DatabaseUrl::Sqlite(file.into())), &backup);
    let [link, export, typo] =
        ["link.db", "wren.json", "typo"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&backup, &link).unwrap();
    assert!(matches!(onto(&link), Err(RestoreError::OntoItself(_))));
    fs::write(&export, "{}").unwrap();
    assert!(matches!(onto(&export), Err(RestoreError::NoDatabase(_))));
    assert!(matches!(restore(&typo, None, &backup), Err(RestoreError::NoFolder(_))));
    assert!(fs::read(export).unwrap() == b"{}" && !typo.exists());
}

/// It proves something only as root, who alone can give a folder away.
#[test]
fn what_root_restores_belongs_to_the_folder_s_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = tempdir().unwrap();
    let (_other, backup) = database_of(1);
    let _ = chown(&folder, Some(65534), Some(65534));
    for _ in 0..2 {
        restore(folder.path(), None, &backup).unwrap();
    }
    let owner = |path: &Path| fs::metadata(path).unwrap().uid();
    for file in files_named(folder.path(), "") {
        assert_eq!(owner(&file), owner(folder.path()), "{file:?}");
    }
}
