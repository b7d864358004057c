//! Restoring a backup over a SQLite database.

use super::lost_files::{characters_in, database_of, files_named, fill};
use super::*;
use crate::{OpenError, RestoreError, restore};

#[test]
fn each_restore_keeps_what_it_replaces_with_the_commits_of_a_crash() {
    let running = tempdir().unwrap();
    let (_other, backup) = database_of(4);
    let mut store = open_store(running.path());
    fill(&mut store, 10);
    assert!(matches!(restore(running.path(), None, &backup), Err(RestoreError::Running(_))));

    let crashed = copy_as_after_a_crash(running.path());
    let bytes = fs::read(&backup).unwrap();
    let kept: [_; 3] =
        std::array::from_fn(|_| restore(crashed.path(), None, &backup).unwrap().kept.unwrap());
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
fn a_missing_or_damaged_backup_changes_nothing() {
    let (folder, path) = database_of(2);
    let before = fs::read(&path).unwrap();
    let backup = folder.path().join("backup");
    let refusal = || restore(folder.path(), None, &backup).err().unwrap().to_string();
    assert!(refusal().contains("No such file"));
    for bytes in [&b""[..], b"somebody's notes", &FORMAT_2[..FORMAT_2.len() / 2]] {
        fs::write(&backup, bytes).unwrap();
        assert!(refusal().contains("damaged or no backup"), "{}", refusal());
    }
    assert!(fs::read(&path).unwrap() == before, "the database was changed");
    assert!(files_named(folder.path(), "replaced-").is_empty());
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

/// This test proves something only when root runs it, since nobody else can change a file's owner.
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
