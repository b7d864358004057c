//! Exports and imports of one character, in both databases.

use serde_json::{Value, json};

use super::*;
use crate::AuditEntry;
use crate::maintenance::export;
use crate::tables::schema::{CHARACTER_TABLES, OTHER_TABLES};

/// A committed export of the [`early_veteran`], in format 1.
const EXPORT_1: &str = include_str!("character-1.json");
/// A committed export of the [`veteran`], in format 2.
const EXPORT_2: &str = include_str!("character-2.json");

fn character_tables() -> Vec<&'static str> {
    CHARACTER_TABLES.map(|(table, _)| table).into()
}

#[test]
fn a_deleted_character_leaves_no_row_and_comes_back_the_same_in_every_field() {
    on_both_databases(|store| {
        let wren = store.create_veteran();
        store.moderate(1, &wren, Measure::Mute { minutes: 5 }).unwrap();
        store.transact(async |db| {
            let target = OWNER.to_string();
            let name = "Wren #3fa9".to_owned();
            AuditEntry { target, name, ..AuditEntry::by_host("ban") }.record(db).await
        });
        let before = store.dump(character_tables());
        let document = store.transact(async |db| export::export(db, 1).await);
        assert!(
            character_tables().iter().all(|table| before.iter().any(|row| row.starts_with(table)))
        );

        store.delete(1);
        assert_eq!(store.dump(character_tables()), [""; 0]);
        assert!(!store.dump(OTHER_TABLES.into()).concat().contains("Wren"));
        assert_eq!(store.save(&veteran_save(&wren)), Err(StoreError::Conflict));

        assert_eq!(store.import(&document, false), Ok(1));
        assert_eq!(store.dump(character_tables()), before);
    });
}

#[test]
fn an_id_is_not_used_again_and_a_replaced_character_refuses_a_late_save() {
    on_both_databases(|store| {
        let wren = store.create_veteran();
        let ash = store.open_character(OWNER, "Ash");
        store.delete(2);
        assert_ne!(store.open_character(MODERATOR, "Ida").id, ash.id);

        let document = store.transact(async |db| export::export(db, 1).await);
        assert!(store.import(&document, false).unwrap_err().contains("--replace"));
        assert_eq!(store.import(&document, true), Ok(1));
        assert_eq!(store.save(&veteran_save(&wren)), Err(StoreError::Conflict));
    });
}

#[test]
fn an_export_replaces_its_own_character_under_any_name_and_never_another_with_its_id() {
    on_both_databases(|store| {
        let document: Value = serde_json::from_str(EXPORT_1).unwrap();
        let ash = store.open_character(OWNER, "Ash");
        assert_eq!(json!(ash.id.0), document["id"]);
        assert!(store.import(&document, true).unwrap_err().contains("character 1, \"Ash\""));
        assert_eq!(store.import(&document, false), Ok(2));
        assert_eq!(store.open_character(OWNER, "Ash"), ash);

        let document = store.transact(async |db| export::export(db, 1).await);
        store.save(&veteran_save(&ash)).unwrap();
        store.moderate(1, &ash, Measure::Rename("Elm".into())).unwrap();
        let namesake = store.open_character(OWNER, "Ash");
        assert!(store.import(&document, false).unwrap_err().contains("character 1, \"Elm\""));
        assert_eq!(store.import(&document, true), Ok(1));
        assert_eq!(store.open_character(OWNER, "Elm").state, ash.state);
        assert_eq!(store.open_character(OWNER, "Ash"), namesake);
    });
}

#[test]
fn the_first_format_of_export_opens_whole_and_a_damaged_one_changes_nothing() {
    on_both_databases(|store| {
        let document: Value = serde_json::from_str(EXPORT_1).unwrap();
        for (field, value, expected) in [
            ("/gloamrun_character", json!(3), "newer"),
            ("/identity", json!("me"), "fingerprint"),
            ("/gold", json!(-1), "damaged"),
            ("/gold", json!("much"), "whole number"),
            ("/last_id", json!(1), "last_id"),
            ("/monsters", json!([]), "team"),
            ("/monsters/0/level", json!(4000), "damaged"),
            ("/monsters/1/id", document["monsters"][0]["id"].clone(), "damaged"),
            ("/chains", json!([{"id) --": 1}]), "no field"),
            ("/runs", json!(7), "cannot be read"),
        ] {
            let mut damaged = document.clone();
            *damaged.pointer_mut(field).unwrap() = value;
            let refusal = store.import(&damaged, false).unwrap_err();
            assert!(refusal.contains(expected), "{field}: {refusal}");
            assert_eq!(store.totals().characters, 0, "{field}");
        }
        store.import(&document, false).unwrap();
        assert_eq!(
            store.open_character(OWNER, "Wren").state,
            CharacterState { is_in_run: false, ..early_veteran(2) }
        );
        assert_eq!(store.totals().runs_recorded, 2);
    });
}

#[test]
fn the_second_format_of_export_opens_whole_and_is_what_both_databases_write() {
    on_both_databases(|store| {
        let document: Value = serde_json::from_str(EXPORT_2).unwrap();
        for (field, value) in [
            ("/runs_ended", json!(-1)),
            ("/monsters/3/potential_pct", json!(300)),
            ("/monsters/3/other_trait", json!("lucky")),
            ("/monsters/3/origin", json!("moon")),
            ("/monsters/3/caught_level", Value::Null),
            ("/monsters/3/chosen_moves", json!("[\"spark\"]")),
            ("/monsters/3/guardians_beaten", json!("warden")),
            ("/stash/0/quantity", json!(-1)),
            ("/bag/1/place", json!(0)),
            ("/contracts/0/times_passed", json!(1u64 << 40)),
        ] {
            let mut damaged = document.clone();
            *damaged.pointer_mut(field).unwrap() = value;
            let refusal = store.import(&damaged, false).unwrap_err();
            assert!(refusal.contains("damaged"), "{field}: {refusal}");
        }
        store.import(&document, false).unwrap();
        assert_eq!(store.transact(async |db| export::export(db, 1).await), document);
        assert_eq!(
            store.open_character(OWNER, "Wren").state,
            CharacterState { is_in_run: false, ..veteran() }
        );
    });
}
