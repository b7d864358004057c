//! What a deletion leaves behind, and what a prune deletes and spares.

use super::*;
use crate::maintenance::{kept_copies, pruning};
use crate::runtime::runtime;
use crate::tables::schema::{self, OTHER_TABLES};
use crate::tables::{characters, sanctions};
use crate::{PruneOptions, sqlite};

/// Whether the raw bytes of the SQLite file or its write-ahead log contain `text`, which must be in
/// lower case.
fn files_hold(folder: &Path, text: &str) -> bool {
    let files = ["gloamrun.db", "gloamrun.db-wal"].map(|file| fs::read(folder.join(file)));
    let holds = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).to_lowercase().contains(text);
    files.iter().flatten().any(holds)
}

#[test]
fn no_row_keeps_an_earlier_name_a_name_in_a_reason_or_the_address() {
    on_both_databases(|store| {
        let wren = store.create_veteran();
        store.visit(OWNER, "192.0.2.1", Some(wren.id));
        store.moderate(1, &wren, Measure::Rename("Robin".into())).unwrap();
        let ban = Sanction {
            target: OWNER.to_string(),
            name: "Robin".into(),
            reason: "wren, now ROBIN, cheats".into(),
            ends_s: None,
        };
        store.transact(async move |db| sanctions::add(db, SanctionKind::Ban, &ban).await).unwrap();
        store.delete(1);

        let rows = store.dump([&OTHER_TABLES[..], &["open_characters"]].concat()).concat();
        assert!(rows.contains("[deleted], now [deleted], cheats"), "{rows}");
        assert!(["Wren", "Robin", "192.0.2.1"].iter().all(|text| !rows.contains(text)), "{rows}");
    });
}

#[test]
fn a_name_that_an_earlier_release_deleted_is_scrubbed_at_the_first_start() {
    let folder = folder_with(FORMAT_5);
    run_external_sql(
        folder.path(),
        "INSERT INTO characters (id, owner, name, folded_name) VALUES (2, 'x', 'Quillon', 'quillon');
         DELETE FROM characters WHERE id = 2;
         INSERT OR REPLACE INTO marks (name, number) VALUES ('highest_deleted_id', 2)",
    );
    assert!(files_hold(folder.path(), "quillon"));
    let mut store = open_store(folder.path());
    assert_eq!(store.totals().characters, 1);
    assert!(!files_hold(folder.path(), "quillon"));
}

#[test]
fn pruning_deletes_what_is_older_and_keeps_a_record_s_totals() {
    on_both_databases(|store| {
        let wren = store.create_veteran();
        for name in ["Abandoned", "Not seen since the upgrade"] {
            store.open_character(OWNER, name);
        }
        store.execute(
            "UPDATE runs SET ended_unix_s = 99 + revision - 1;
             UPDATE characters SET last_seen_s = 99 WHERE id = 2;
             UPDATE characters SET last_seen_s = NULL WHERE id = 3",
        );
        let pruned = [true, false, false].map(|is_dry_run| {
            let options = PruneOptions {
                runs_before_s: Some(100),
                characters_before_s: Some(100),
                is_dry_run,
            };
            let pruned =
                store.transact(async move |db| pruning::prune_page(db, 0, options).await).unwrap();
            (pruned.runs, pruned.characters.len())
        });
        assert_eq!(pruned, [(1, 1), (1, 1), (0, 0)]);
        let totals = store.totals();
        assert_eq!((totals.characters, totals.runs_recorded), (2, 1));
        assert_eq!(store.records(&wren).own.runs, 2);
    });
}

#[test]
fn a_prune_spares_a_character_that_is_open_or_in_a_run() {
    on_both_databases(|store| {
        let [camper, runner, _] =
            ["Camper", "Runner", "Gone"].map(|name| store.open_character(OWNER, name));
        store.visit(OWNER, "192.0.2.1", Some(camper.id));
        store.save(&veteran_save(&runner)).unwrap();
        assert_eq!(store.prune_characters(), ["Gone"]);

        store.execute("UPDATE characters SET last_seen_s = 99");
        assert_eq!(store.prune_characters(), ["Runner"], "no run lasts for years");
        store.visit(OWNER, "", None);
        let seen = store.transact(async |db| characters::by_id(db, 1).await).unwrap().last_seen;
        assert!(seen.unwrap().starts_with("20"), "leaving counts as being seen");
        assert_eq!(store.prune_characters(), ["Camper"]);
    });
}

#[cfg(unix)]
#[test]
fn a_prune_spares_a_character_that_is_open_on_another_server_while_that_lives() {
    let postgres = PostgresDatabase::new();
    let ([pruner, mut sibling], _folders) = postgres.two_servers();
    let ida = sibling.open_character(MODERATOR, "Ida");
    sibling.visit(MODERATOR, "192.0.2.1", Some(ida.id));
    assert_eq!(pruner.prune_characters(), [""; 0]);
    drop(sibling);
    assert_eq!(pruner.prune_characters(), ["Ida"]);
}

#[test]
fn an_address_is_kept_only_for_a_character_s_owner_and_only_for_a_time() {
    on_both_databases(|store| {
        store.open_character(OWNER, "Wren");
        store.visit(OWNER, "::ffff:192.0.2.1", None);
        store.visit(MODERATOR, "192.0.2.2", None);
        let rows = store.dump(vec!["addresses"]);
        assert!(rows.len() == 1 && rows[0].contains("\"192.0.2.1\""), "{rows:?}");
        store.execute("UPDATE addresses SET seen_s = seen_s - 91 * 86400");
        store.visit(MODERATOR, "192.0.2.2", None);
        assert_eq!(store.dump(vec!["addresses"]), [""; 0]);
    });
}

#[test]
fn a_name_is_redacted_from_other_players_reasons_once_no_character_has_it() {
    on_both_databases(|store| {
        store.open_character(OWNER, "Wren");
        store.open_character(MODERATOR, "Wren");
        let ban = Sanction { reason: "harassed wren in Wrenfield".into(), ..fixture_ban() };
        store.transact(async move |db| sanctions::add(db, SanctionKind::Ban, &ban).await).unwrap();
        for (id, reason) in [(1, "harassed wren in"), (2, "harassed [deleted] in Wrenfield")] {
            store.delete(id);
            assert!(store.dump(vec!["bans"])[0].contains(reason), "{reason}");
        }
    });
}

#[test]
fn a_prune_spares_the_characters_of_a_player_while_a_ban_or_a_mute_lasts() {
    on_both_databases(|store| {
        let wren = store.open_character(OWNER, "Wren");
        store.moderate(1, &wren, Measure::Ban { minutes: None }).unwrap();
        assert_eq!(store.prune_characters(), [""; 0]);
        store.moderate(2, &wren, Measure::Unban).unwrap();
        store.moderate(3, &wren, Measure::Mute { minutes: 5 }).unwrap();
        assert_eq!(store.prune_characters(), [""; 0]);
        store.execute("UPDATE mutes SET ends_s = 99");
        assert_eq!(store.prune_characters(), ["Wren"]);
    });
}

#[test]
fn an_upgrade_keeps_a_copy_and_a_deletion_clears_it_and_the_file_that_was_left_behind() {
    let folder = folder_with(FORMAT_4);
    let elsewhere = tempdir().unwrap();
    let name_history =
        open_store(folder.path()).transact(async |db| characters::name_history(db, 1).await);
    let kept = folder.path().join("before-upgrade-gloamrun-4.db");
    let format = runtime().unwrap().block_on(async {
        schema::stored_format(&mut sqlite::connect_read_only(&kept).await.unwrap(), "").await
    });
    assert_eq!(format.unwrap(), 4);

    fs::write(folder.path().join("orphaned-1.db-wal"), "Wren").unwrap();
    let live = DatabaseUrl::in_folder(elsewhere.path());
    let failures = kept_copies::erase_character(folder.path(), &live, 1, &name_history);
    assert!(
        matches!(&failures[..], [failure] if failure.path.ends_with("orphaned-1.db-wal")),
        "{failures:?}"
    );
    assert!(!files_hold(folder.path(), "wren"));
    assert!(!String::from_utf8_lossy(&fs::read(kept).unwrap()).contains("Wren"));
}

#[test]
fn a_server_removes_the_copies_that_have_expired() {
    let folder = tempdir().unwrap();
    let copies = [("before-prune-1.db", 15), ("before-prune-2.db", 13), ("replaced-1.db", 15)];
    for (name, age_days) in copies {
        let made = std::time::SystemTime::now() - Duration::from_secs(age_days * 86_400);
        fs::File::create(folder.path().join(name)).unwrap().set_modified(made).unwrap();
    }
    drop(open_store(folder.path()));
    assert_eq!(copies.map(|(name, _)| folder.path().join(name).exists()), [false, true, true]);
}
