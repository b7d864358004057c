//! Bans and mutes: as a moderator imposes them, across a restore, and on the leaderboards.

use super::*;
use crate::calendar::now_s;
use crate::maintenance::backup::back_up;
use crate::tables::{audit_log, characters, sanctions};
use crate::{AuditEntry, ChangesSinceBackup, restore};

#[test]
fn a_moderator_s_action_is_logged_once_and_a_ban_ends_on_time() {
    on_both_databases(|store| {
        let wren = store.create_veteran();
        store.open_character(OWNER, "Ash");
        assert_eq!(
            store.moderate(1, &wren, Measure::Rename("ASH".into())),
            Err(StoreError::NameTaken)
        );
        for _ in 0..2 {
            store.moderate(2, &wren, Measure::Rename("Robin".into())).unwrap();
            store.moderate(3, &wren, Measure::Ban { minutes: Some(1) }).unwrap();
            store.moderate(4, &wren, Measure::Mute { minutes: 0 }).unwrap();
        }
        assert_eq!(store.open_character(OWNER, "robin").id, wren.id);
        let log = store.transact(async |db| audit_log::newest(db, 9).await);
        assert_eq!(log.len(), 3);
        for entry in log {
            assert_eq!(entry.by, MODERATOR.to_string());
            assert_eq!(entry.reason, "it's rude");
        }

        let in_force = store.take_bans().unwrap();
        let address = [192, 0, 2, 1].into();
        assert!(in_force.banned.find(OWNER, address).unwrap().contains("until"));
        assert!(in_force.muted.find(OWNER, address).is_none());

        let mut active = store.transact(ActiveSanctions::read);
        assert!(!active.drop_ended());
        active.bans[0].ends_s = Some(now_s());
        assert!(active.drop_ended());
        assert!(active.bans.is_empty());
    });
}

fn ban_of(target: &str) -> Sanction {
    Sanction { target: target.into(), ..fixture_ban() }
}

/// Backs up, changes the sanctions, restores, and then undoes the restore.
fn assert_sanctions_outlast_a_restore(data_dir: &Path, url: &DatabaseUrl) {
    let open = || Store::open_at(data_dir, url, || ()).unwrap();
    let mut store = open();
    let wren = store.create_veteran();
    store.open_character(MODERATOR, "Ida");
    store.visit(OWNER, "192.0.2.1", Some(wren.id));
    store.moderate(1, &wren, Measure::Ban { minutes: Some(10) }).unwrap();
    store.moderate(2, &wren, Measure::Mute { minutes: 10 }).unwrap();
    let backup = data_dir.join("monday.db");
    back_up(url, &backup, |_| ()).unwrap();

    store.moderate(3, &wren, Measure::Ban { minutes: None }).unwrap();
    store.moderate(4, &wren, Measure::Unmute).unwrap();
    store
        .transact(async |db| sanctions::add(db, SanctionKind::Mute, &ban_of("192.0.2.0/24")).await)
        .unwrap();
    store.delete(2);
    store.transact(async |db| {
        let by_host = AuditEntry::by_host("delete");
        AuditEntry { character: Some(2), ..by_host }.record(db).await
    });
    let newcomer = store.open_character(OWNER, "Ash");
    let rows_before = store.dump(vec!["bans", "mutes"]);
    drop(store);

    let restored = restore(data_dir, Some(url.clone()), &backup).unwrap();
    let ChangesSinceBackup { imposed, lifted, undeleted } = restored.changes;
    assert_eq!((imposed, lifted, undeleted[0].name.as_str()), (2, 1, "Ida"));
    let mut store = open();
    assert_eq!(store.dump(vec!["bans", "mutes"]), rows_before);
    let wren = store.transact(async |db| characters::by_id(db, 1).await).unwrap();
    assert_eq!(wren.last_address, "192.0.2.1".parse().ok());
    assert!(store.open_character(OWNER, "Elm").id.0 > newcomer.id.0);
    drop(store);

    let undone = restore(data_dir, Some(url.clone()), &restored.kept.unwrap()).unwrap();
    assert_eq!(undone.changes, ChangesSinceBackup::default());
    assert_eq!(open().dump(vec!["bans", "mutes"]), rows_before);
}

#[test]
fn what_was_imposed_or_lifted_since_a_backup_outlasts_its_restore() {
    let folder = tempdir().unwrap();
    assert_sanctions_outlast_a_restore(folder.path(), &DatabaseUrl::in_folder(folder.path()));
    #[cfg(unix)]
    {
        let postgres = PostgresDatabase::new();
        assert_sanctions_outlast_a_restore(
            tempdir().unwrap().path(),
            &postgres.url.parse().unwrap(),
        );
    }
}

#[test]
fn a_restore_keeps_the_bans_of_an_older_format_and_says_when_it_can_read_none() {
    let backup = folder_with(FORMAT_1);
    let backup = backup.path().join(DATABASE_FILE);
    let folder = folder_with(FORMAT_3);
    restore(folder.path(), None, &backup).unwrap();
    assert_holds_the_fixture(&mut open_store(folder.path()), &[fixture_ban()]);
    for unreadable in [folder_with(b"ruined"), tempdir().unwrap()] {
        assert_eq!(restore(unreadable.path(), None, &backup).unwrap().read_problems.len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_restore_keeps_the_bans_of_a_rescued_database_until_they_are_lifted() {
    for starts_afresh in [false, true] {
        let folder = folder_with(FORMAT_1);
        let backup = folder_with(FORMAT_1);
        let backup = backup.path().join(DATABASE_FILE);
        let mut store = open_store(folder.path());
        let wren = store.open_character(OWNER, "Wren");
        store.moderate(1, &wren, Measure::Ban { minutes: None }).unwrap();
        fs::remove_file(folder.path().join(DATABASE_FILE)).unwrap();
        drop(store);
        if starts_afresh {
            drop(open_store(folder.path()));
        }
        let restored = restore(folder.path(), None, &backup).unwrap();
        assert_eq!((restored.changes.imposed, restored.read_problems), (1, vec![]));

        open_store(folder.path()).moderate(2, &wren, Measure::Unban).unwrap();
        restore(folder.path(), None, &backup).unwrap();
        assert_eq!(open_store(folder.path()).dump(vec!["bans"]), [""; 0]);
    }
}

#[test]
fn a_leaderboard_looks_past_everyone_whose_last_address_is_banned() {
    on_both_databases(|store| {
        let banned_count = 2 * LEADERS as u8 + 1;
        for number in 0..=banned_count {
            let player = Identity([number; 32]);
            let tamer = store.open_character(player, &number.to_string());
            store.save(&veteran_save(&tamer)).unwrap();
            store.visit(
                player,
                if number < banned_count { "192.0.2.1" } else { "192.0.3.1" },
                None,
            );
        }
        let ban = async |db: &mut _| {
            sanctions::upsert(db, SanctionKind::Ban, &ban_of("192.0.2.0/24")).await
        };
        store.handle().transact_and_refresh(TIMEOUT, ban).unwrap();
        let viewer = store.open_character(MODERATOR, "Ida");
        let names = Vec::from_iter(store.records(&viewer).tamers.into_iter().map(|best| best.name));
        assert_eq!(names, [banned_count.to_string()]);
    });
}
