//! Checks that the stored types still write every name and value that the fixtures hold. A field
//! that has a default would otherwise be lost without an error if it were renamed.

use serde_json::{Value, json};

use super::*;
use crate::format::common_note::CommonNote;
use crate::format::modes::{RaidNote, RunNote};
use crate::format::record::{ByteReader, ByteWriter, RecordKind};
use crate::format::{Ending, RecordedRules};

/// Whether `rewritten` holds all that `original` does. It may have more fields.
fn holds_all(rewritten: &Value, original: &Value) -> bool {
    match (rewritten, original) {
        (Value::Object(rewritten), Value::Object(original)) => original
            .iter()
            .all(|(key, value)| rewritten.get(key).is_some_and(|kept| holds_all(kept, value))),
        (Value::Array(rewritten), Value::Array(original)) => {
            rewritten.len() == original.len()
                && rewritten.iter().zip(original).all(|(kept, value)| holds_all(kept, value))
        }
        _ => rewritten == original,
    }
}

/// Reads a record into the format's types, and writes it again. Returns `None` if it is not JSON.
fn rewrite(kind: RecordKind, record: ByteReader) -> Option<Value> {
    Some(match kind {
        RecordKind::Rules => {
            let (tuning, content) = record.json::<RecordedRules>().unwrap().restore().unwrap();
            json!(RecordedRules::store(&tuning, &content))
        }
        RecordKind::CommonNote => json!(record.json::<CommonNote>().unwrap()),
        RecordKind::ModeNote => match record.json::<RunNote>() {
            Ok(note) => json!(note),
            Err(_) => json!(record.json::<RaidNote>().unwrap()),
        },
        RecordKind::Ending => {
            let mut out = ByteWriter::default();
            Ending::read(record).unwrap().write(&mut out);
            ByteReader::new(&out.bytes).expect_record(kind).unwrap().json().unwrap()
        }
        _ => return None,
    })
}

#[test]
fn no_name_or_value_of_a_fixture_is_lost() {
    for file in [RUN, MATCH, OLD_HOSTS_RUN, OLD_HOSTS_MATCH, HOSTS_RUN, HOSTS_MATCH] {
        let replay = open(file);
        let mut records = ByteReader::new(&replay.records);
        let mut checked = 0;
        while let Ok((kind, record)) = records.record() {
            if let Some(rewritten) = rewrite(kind, record) {
                let original: Value = record.json().unwrap();
                assert!(holds_all(&rewritten, &original), "{original}\nbecame\n{rewritten}");
                checked += 1;
            }
        }
        assert!(checked > 3);
    }
}

/// The keys of the tuning that were added after the newest fixture was recorded, as `section.key`.
/// Older releases refuse a file that has a key which they do not know.
const NEWER_TUNING_KEYS: &[&str] = &[
    "round.chest_item_pct",
    "landmark.guardian_highest_level",
    "landmark.guardian_curve_pct",
    "landmark.last_guardian_level",
    "landmark.guardian_rise_ticks",
    "landmark.badge_share_px",
    "landmark.hoard_items",
    "wild.rest_ticks",
    "throw.rivals",
    "taming.traits.shifting_pct",
    "taming.traits.last_guardian_health_pct",
    "taming.catch.highest_level",
    "taming.catch.levels_per_badge",
    "taming.rewards.level_xp_step",
    "taming.rewards.late_bonus_pct",
    "taming.rewards.late_from_round_pct",
    "taming.growth.wild_potential_pct",
    "taming.growth.bond_potential_pct",
    "taming.growth.highest_potential_pct",
    "taming.growth.other_trait_pct",
    "taming.growth.rare_colouring_pct",
    "taming.growth.release_essence_per_rarity",
    "taming.growth.satchel_size",
    "taming.growth.bag_slots",
    "taming.growth.contracts_offered",
    "taming.growth.newcomer_runs",
];

#[test]
fn no_key_of_the_tuning_joins_the_format_unnoticed() {
    let replay = open(HOSTS_MATCH);
    let mut records = ByteReader::new(&replay.records);
    records.expect_record(RecordKind::Heading).unwrap();
    let rules: Value = records.expect_record(RecordKind::Rules).unwrap().json().unwrap();
    let is_stored =
        |key: &str| rules.pointer(&format!("/tuning/{}", key.replace('.', "/"))).is_some();
    let tunables = gloam_rules::Tuning::default().tunables();
    let keys = tunables.iter().map(|tunable| tunable.name);
    assert_eq!(keys.filter(|key| !is_stored(key)).collect::<Vec<_>>(), NEWER_TUNING_KEYS);
}

#[test]
fn the_check_notices_a_lost_name_or_a_changed_value() {
    let original = json!({ "team": [{ "level": 3 }] });
    assert!(holds_all(&json!({ "team": [{ "level": 3, "xp": 0 }] }), &original));
    assert!(!holds_all(&json!({ "team": [{ "rank": 3 }] }), &original));
    assert!(!holds_all(&json!({ "team": [{ "level": 4 }] }), &original));
}
