//! Exports, deletion and moderators' acts, in both databases.

use gloam_protocol::Measure;
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::*;
use crate::calendar::now_s;
use crate::schema::{CHARACTER_TABLES, OTHER_TABLES};
use crate::{acts, characters, erasure, export, rows};

const FORMAT_5: &[u8] = include_bytes!("format-5.db");
const FORMAT_6: &[u8] = include_bytes!("format-6.db");
const EXPORT_1: &str = include_str!("character-1.json");
pub const MODERATOR: Identity = Identity([9; 32]);

pub fn on_both_databases(test: impl Fn(&mut Store)) {
    let folder = tempdir().unwrap();
    test(&mut open_store(folder.path()));
    #[cfg(unix)]
    test(&mut postgres::Shared::new().open(folder.path()));
}

impl Store {
    pub(super) fn sql<T: Send + 'static>(
        &self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> T {
        self.handle.transact(PATIENCE, work).unwrap()
    }

    pub(super) fn with_veteran(&mut self) -> Character {
        let new = self.open_character(OWNER, "Wren");
        self.save(&veteran_save(&new)).unwrap();
        self.save(&Save {
            state: CharacterState { is_in_run: false, ..veteran() },
            from_revision: 1,
            ..veteran_save(&new)
        })
        .unwrap();
        self.open_character(OWNER, "Wren")
    }

    /// Every row of these tables, in order.
    pub(super) fn dump(&self, tables: Vec<&'static str>) -> Vec<String> {
        self.sql(async move |db| {
            let mut lines = Vec::new();
            for table in &tables {
                for row in sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}")))
                    .fetch_all(&mut *db)
                    .await?
                {
                    lines.push(format!("{table} {:?}", rows::cells(&row)?));
                }
            }
            lines.sort();
            Ok(lines)
        })
    }

    fn import(&self, document: &Value, replaces: bool) -> Result<i64, String> {
        let document = document.clone();
        let data_dir = tempdir().unwrap();
        let imported = self
            .sql(async move |db| export::import(db, &document, replaces, data_dir.path()).await);
        imported.map(|imported| imported.character.id)
    }

    pub(super) fn delete(&self, id: i64) {
        self.sql(async move |db| {
            let row = characters::by_id(db, id).await?.unwrap();
            erasure::delete_on_request(db, &row).await
        });
    }

    /// `character` is the one that the server now holds open for the owner.
    pub(super) fn visit(
        &mut self,
        player: Identity,
        address: &str,
        character: Option<CharacterId>,
    ) {
        let visit = Visit { player, address: address.parse().ok(), character };
        self.ask(Query::Visits(vec![visit])).unwrap();
    }

    pub(super) fn act(
        &mut self,
        operation: u64,
        character: &Character,
        measure: Measure,
    ) -> Result<Answer, StoreError> {
        let character = Some((character.id, character.name.clone()));
        let operation = OperationId(operation);
        let by_name = "Ida".into();
        let reason = "it's rude".into();
        self.ask(Query::Act(
            Act { operation, by: MODERATOR, by_name, target: OWNER, character, measure, reason }
                .into(),
        ))
    }
}

fn own_tables() -> Vec<&'static str> {
    CHARACTER_TABLES.map(|it| it.0).into()
}

#[test]
fn a_deleted_character_leaves_no_row_and_comes_back_the_same_in_every_field() {
    on_both_databases(|store| {
        let wren = store.with_veteran();
        store.act(1, &wren, Measure::Mute { minutes: 5 }).unwrap();
        store.sql(async |db| {
            let target = OWNER.to_string();
            let name = "Wren #3fa9".to_owned();
            acts::ActRow { target, name, ..acts::ActRow::by_host("ban") }.record(db).await
        });
        let before = store.dump(own_tables());
        let document = store.sql(async |db| export::export(db, 1).await);
        assert!(own_tables().iter().all(|table| before.iter().any(|row| row.starts_with(table))));

        store.delete(1);
        assert_eq!(store.dump(own_tables()), [""; 0]);
        assert!(!store.dump(OTHER_TABLES.into()).concat().contains("Wren"));
        assert_eq!(store.save(&veteran_save(&wren)), Err(StoreError::Conflict));

        assert_eq!(store.import(&document, false), Ok(1));
        assert_eq!(store.dump(own_tables()), before);
    });
}

#[test]
fn an_id_is_not_used_again_and_a_replaced_character_refuses_a_late_save() {
    on_both_databases(|store| {
        let wren = store.with_veteran();
        let ash = store.open_character(OWNER, "Ash");
        store.delete(2);
        assert_ne!(store.open_character(MODERATOR, "Ida").id, ash.id);

        let document = store.sql(async |db| export::export(db, 1).await);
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

        let document = store.sql(async |db| export::export(db, 1).await);
        store.save(&veteran_save(&ash)).unwrap();
        store.act(1, &ash, Measure::Rename("Elm".into())).unwrap();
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
        for (field, value, words) in [
            ("/gloamrun_character", json!(2), "newer"),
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
            assert!(
                refusal.contains(words) && store.totals().characters == 0,
                "{field}: {refusal}"
            );
        }
        store.import(&document, false).unwrap();
        assert_eq!(
            store.open_character(OWNER, "Wren").state,
            CharacterState { is_in_run: false, ..veteran() }
        );
        assert_eq!(store.totals().runs_recorded, 2);
    });
}

#[test]
fn an_act_is_recorded_once_and_a_ban_ends_on_time() {
    on_both_databases(|store| {
        let wren = store.with_veteran();
        let _ = store.open_character(OWNER, "Ash");
        assert_eq!(store.act(1, &wren, Measure::Rename("ASH".into())), Err(StoreError::NameTaken));
        for _ in 0..2 {
            store.act(2, &wren, Measure::Rename("Robin".into())).unwrap();
            store.act(3, &wren, Measure::Ban { minutes: Some(1) }).unwrap();
            store.act(4, &wren, Measure::Mute { minutes: 0 }).unwrap();
        }
        assert_eq!(store.open_character(OWNER, "robin").id, wren.id);
        let log = store.sql(async |db| acts::newest(db, 9).await);
        assert!(
            log.len() == 3
                && log.iter().all(|it| it.by == MODERATOR.to_string() && it.reason == "it's rude")
        );

        let now = store.take_bans().unwrap();
        let home = [192, 0, 2, 1].into();
        assert!(
            now.banned.find(OWNER, home).unwrap().contains("until")
                && now.muted.find(OWNER, home).is_none()
        );
        let mut bans = store.sql(AllBans::read);
        assert!(!bans.drop_ended());
        bans.playing[0].ends_s = Some(now_s());
        assert!(bans.drop_ended() && bans.playing.is_empty());
    });
}

#[test]
fn a_database_of_format_5_opens_with_its_mutes_acts_and_visits() {
    let folder = folder_with(FORMAT_5);
    let mut store = open_store(folder.path());
    let seen = store.sql(async |db| characters::by_id(db, 1).await).unwrap().last_seen;
    assert_eq!(seen.as_deref(), Some("2026-12-30T00:00:00Z"));
    assert_eq!(
        store.open_character(OWNER, "Wren").state,
        CharacterState { is_in_run: false, ..veteran() }
    );
    assert!(store.take_bans().unwrap().muted.find(OWNER, [192, 0, 2, 1].into()).is_some());
    assert_eq!(store.sql(async |db| acts::newest(db, 9).await)[0].by_name, "Ida");
}

#[test]
fn a_database_of_format_6_opens_with_its_addresses() {
    let folder = folder_with(FORMAT_6);
    let mut store = open_store(folder.path());
    let wren = store.sql(async |db| characters::by_id(db, 1).await).unwrap();
    assert_eq!(wren.last_address, "2001:db8::7".parse().ok());
    assert_eq!(
        store.open_character(OWNER, "Wren").state,
        CharacterState { is_in_run: false, ..veteran() }
    );
    assert_eq!(store.dump(vec!["open_characters"]), [""; 0]);
}
