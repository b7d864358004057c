//! The committed database of each released format opens with all of its data.

use super::*;
use crate::tables::{audit_log, characters};

#[test]
fn a_database_of_format_1_2_or_3_opens_whole() {
    for (database, bans) in
        [(FORMAT_1, vec![]), (FORMAT_2, vec![fixture_ban()]), (FORMAT_3, vec![fixture_ban()])]
    {
        let folder = folder_with(database);
        assert_holds_the_fixture(&mut open_store(folder.path()), &bans);
    }
}

#[test]
fn a_database_of_format_4_opens_with_its_locked_monster_and_a_save_keeps_the_lock() {
    let folder = folder_with(FORMAT_4);
    let mut store = open_store(folder.path());
    let mut state = early_veteran(1);
    state.profile.team[0].is_locked = true;
    let wren = store.open_character(OWNER, "Wren");
    assert_eq!(wren.state, state);
    store.save(&Save { state: state.clone(), ..veteran_save(&wren) }).unwrap();
    assert_eq!(store.open_character(OWNER, "Wren").state, state);
}

#[test]
fn a_database_of_format_5_opens_with_its_mutes_audit_log_and_visits() {
    let folder = folder_with(FORMAT_5);
    let mut store = open_store(folder.path());
    let seen = store.transact(async |db| characters::by_id(db, 1).await).unwrap().last_seen;
    assert_eq!(seen.as_deref(), Some("2026-12-30T00:00:00Z"));
    assert_eq!(
        store.open_character(OWNER, "Wren").state,
        CharacterState { is_in_run: false, ..early_veteran(2) }
    );
    assert!(store.take_bans().unwrap().muted.find(OWNER, [192, 0, 2, 1].into()).is_some());
    assert_eq!(store.transact(async |db| audit_log::newest(db, 9).await)[0].by_name, "Ida");
}

#[test]
fn a_database_of_format_6_opens_with_its_addresses() {
    let folder = folder_with(FORMAT_6);
    let mut store = open_store(folder.path());
    let wren = store.transact(async |db| characters::by_id(db, 1).await).unwrap();
    assert_eq!(wren.last_address, "2001:db8::7".parse().ok());
    assert_eq!(
        store.open_character(OWNER, "Wren").state,
        CharacterState { is_in_run: false, ..early_veteran(2) }
    );
    assert_eq!(store.dump(vec!["open_characters"]), [""; 0]);
}

#[test]
fn a_database_of_format_7_opens_with_its_items_goals_and_outfit() {
    let folder = folder_with(FORMAT_7);
    assert_eq!(
        open_store(folder.path()).open_character(OWNER, "Wren").state,
        CharacterState { is_in_run: false, ..veteran() }
    );
}

#[test]
fn the_migration_to_format_7_fills_each_journal_from_its_own_record() {
    let folder = folder_with(FORMAT_6);
    let sql = "UPDATE records SET matches = 12, wins = 5;
               INSERT INTO characters (id, owner, name, folded_name, last_id)
               SELECT 2, owner, 'Ash', 'ash', 1 FROM characters;
               INSERT INTO monsters VALUES (2, 1, 0, 0, 'tinmite', NULL, 1, 0, 0, 0)";
    run_external_sql(folder.path(), sql);
    let mut store = open_store(folder.path());
    let [wren, ash] = ["Wren", "Ash"].map(|name| store.open_character(OWNER, name).state.profile);
    assert_eq!(wren.journal, Journal { runs: 2, matches: 12, match_wins: 5, ..Journal::default() });
    assert_eq!(ash.journal, Journal::default());
}
