//! Bans and mutes across a restore, and on the leaderboards.

use gloam_protocol::Measure;

use super::community::{MODERATOR, on_both_databases};
use super::*;
use crate::acts::ActRow;
use crate::{CarriedOver, back_up, characters, restore};

fn ban_of(target: &str) -> Ban {
    Ban { target: target.into(), ..fixture_ban() }
}

/// Backs up, changes the sanctions, restores, and then undoes the restore.
fn assert_sanctions_outlast_a_restore(data_dir: &Path, url: &DatabaseUrl) {
    let open = || Store::open_at(data_dir, url, || ()).unwrap();
    let mut store = open();
    let wren = store.with_veteran();
    store.open_character(MODERATOR, "Ida");
    store.visit(OWNER, "192.0.2.1", Some(wren.id));
    store.act(1, &wren, Measure::Ban { minutes: Some(10) }).unwrap();
    store.act(2, &wren, Measure::Mute { minutes: 10 }).unwrap();
    let backup = data_dir.join("monday.db");
    back_up(url, &backup, |_| ()).unwrap();

    store.act(3, &wren, Measure::Ban { minutes: None }).unwrap();
    store.act(4, &wren, Measure::Unmute).unwrap();
    store.sql(async |db| BanKind::Speaking.add(db, &ban_of("192.0.2.0/24")).await).unwrap();
    store.delete(2);
    store.sql(async |db| {
        let by_host = ActRow::by_host("delete");
        ActRow { character: Some(2), ..by_host }.record(db).await
    });
    let newcomer = store.open_character(OWNER, "Ash");
    let sanctions = store.dump(vec!["bans", "mutes"]);
    drop(store);

    let restored = restore(data_dir, Some(url.clone()), &backup).unwrap();
    let CarriedOver { imposed, lifted, undeleted } = restored.carried;
    assert_eq!((imposed, lifted, undeleted[0].name.as_str()), (2, 1, "Ida"));
    let mut store = open();
    assert_eq!(store.dump(vec!["bans", "mutes"]), sanctions);
    let wren = store.sql(async |db| characters::by_id(db, 1).await).unwrap();
    assert_eq!(wren.last_address, "192.0.2.1".parse().ok());
    assert!(store.open_character(OWNER, "Elm").id.0 > newcomer.id.0);
    drop(store);

    let undone = restore(data_dir, Some(url.clone()), &restored.kept.unwrap()).unwrap();
    assert_eq!(undone.carried, CarriedOver::default());
    assert_eq!(open().dump(vec!["bans", "mutes"]), sanctions);
}

#[test]
fn what_was_imposed_or_lifted_since_a_backup_outlasts_its_restore() {
    let folder = tempdir().unwrap();
    assert_sanctions_outlast_a_restore(folder.path(), &DatabaseUrl::in_folder(folder.path()));
    #[cfg(unix)]
    {
        let shared = postgres::Shared::new();
        assert_sanctions_outlast_a_restore(tempdir().unwrap().path(), &shared.url.parse().unwrap());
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
        assert_eq!(restore(unreadable.path(), None, &backup).unwrap().gaps.len(), 1);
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
        store.act(1, &wren, Measure::Ban { minutes: None }).unwrap();
        fs::remove_file(folder.path().join(DATABASE_FILE)).unwrap();
        drop(store);
        if starts_afresh {
            drop(open_store(folder.path()));
        }
        let restored = restore(folder.path(), None, &backup).unwrap();
        assert_eq!((restored.carried.imposed, restored.gaps), (1, vec![]));

        open_store(folder.path()).act(2, &wren, Measure::Unban).unwrap();
        restore(folder.path(), None, &backup).unwrap();
        assert_eq!(open_store(folder.path()).dump(vec!["bans"]), [""; 0]);
    }
}

#[test]
fn a_leaderboard_looks_past_everyone_whose_last_address_is_banned() {
    on_both_databases(|store| {
        let banned = 2 * LEADERS as u8 + 1;
        for number in 0..=banned {
            let player = Identity([number; 32]);
            let tamer = store.open_character(player, &number.to_string());
            store.save(&veteran_save(&tamer)).unwrap();
            store.visit(player, if number < banned { "192.0.2.1" } else { "192.0.3.1" }, None);
        }
        let ban = async |db: &mut _| BanKind::Playing.put(db, &ban_of("192.0.2.0/24")).await;
        store.handle.transact_on_bans(PATIENCE, ban).unwrap();
        let viewer = store.open_character(MODERATOR, "Ida");
        let names = Vec::from_iter(store.records(&viewer).tamers.into_iter().map(|best| best.name));
        assert_eq!(names, [banned.to_string()]);
    });
}
