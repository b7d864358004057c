//! Tests of reports, and of the flags that choose what goes in them.

use serde_json::{Value, json};

use super::link;
use crate::{Condition, Histogram, Percentiles, Player, Report, Sweep, Tally};

#[test]
fn the_json_has_the_fields_that_scripts_rely_on() {
    let pair = json!({ "p50": 0.0, "p99": 0.0 });
    let sizes = json!({ "p50": 0.0, "p99": 0.0, "max": 0.0 });
    let mut expected = json!({
        "clients": 0, "connected": 0, "disconnects": 0, "reconnects": 0,
        "snapshots_per_s": 0.0, "snapshot_bytes": 0.0,
        "down_bytes_per_s": 0.0, "up_bytes_per_s": 0.0,
        "corrections_per_min": 0.0, "interruptions_per_min": 0.0,
        "late_inputs_pct": 0.0, "starved_frames_pct": 0.0,
        "rtt_ms": pair, "view_delay_ms": pair, "correction_px": pair, "longest_gap_ms": 0.0,
        "screen_hits": 0, "hits_confirmed_pct": 0.0, "hits_too_late_pct": 0.0,
        "outcomes": {
            "extracted": 0, "zone": 0, "timeout": 0, "wipe": 0, "disconnect": 0, "won": 0, "lost": 0,
        },
        "jumps_per_min": 0.0, "jump_px": sizes, "held_pct": 0.0, "others_error_px": pair,
        "hits_unseen_pct": 0.0, "hits_taken": 0, "hits_taken_confirmed_pct": 0.0,
        "hit_behind_px": sizes, "kills": 0, "deaths": 0,
    });
    let both_screens = json!({
        "world_age_ms": pair, "warning_ms": { "p50": 0.0 }, "far_hits_taken": 0, "sidesteps": 0,
        "hits_dodged_pct": 0.0, "hits_phantom_pct": 0.0,
        "hits_phantom_blocked_pct": 0.0, "hits_phantom_guessed_pct": 0.0,
        "hits_harmful_pct": 0.0, "others_stutter_pct": 0.0,
        "monsters_dodged_pct": 0.0, "monsters_phantom_pct": 0.0,
        "chains_dodged_pct": 0.0, "chains_phantom_pct": 0.0,
    });
    expected.as_object_mut().unwrap().extend(both_screens.as_object().unwrap().clone());
    expected["clients"] = json!(1);
    expected["per_client"] = json!([expected]);
    assert_eq!(json!(Report::of_clients(&[(&Tally::default(), &Player::manual())])), expected);
}

#[test]
fn every_number_in_the_json_is_a_figure() {
    let json = json!(Report::default());
    let mut paths = Vec::new();
    for (name, value) in json.as_object().unwrap() {
        match value {
            Value::Object(parts) => paths.extend(parts.keys().map(|part| format!("{name}.{part}"))),
            _ => paths.push(name.clone()),
        }
    }
    let mut names: Vec<_> = Report::default().figures().into_iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    paths.sort_unstable();
    assert_eq!(names, paths);
}

#[test]
fn one_late_input_in_a_million_is_not_rounded_away() {
    let tally = Tally { late_inputs: 1, ticks: 1_000_000, ..Tally::default() };
    assert!(Report::new(&tally, []).late_inputs_pct > 0.0);
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let mut low = Histogram::default();
    let mut high = Histogram::default();
    (1..=50).for_each(|value| low.record(value.into(), 1));
    high.record(70.25, 49);
    high.record(5000.0, 1);
    low.add(&high);
    assert_eq!(Percentiles::from(&low), Percentiles { p50: 50.0, p99: 70.25 });
    assert!((4998.5..=5000.0).contains(&low.percentile(100)));
}

#[test]
fn a_condition_holds_exactly_at_its_boundary() {
    let report = Report { rtt_ms: Percentiles { p50: 1.0, p99: 260.0 }, ..Report::default() };
    for (text, met) in [
        ("rtt_ms.p99>260", false),
        ("rtt_ms.p99>259.9", true),
        (" RTT_ms.P99 >= 260 ", true),
        ("rtt_ms.p99<260", false),
        ("rtt_ms.p99<=260", true),
        ("connected!=16", true),
        ("connected==16", false),
        ("outcomes.zone=0", true),
    ] {
        assert_eq!(text.parse::<Condition>().unwrap().met_by(&report).is_some(), met, "{text}");
    }
}

#[test]
fn a_bad_condition_names_the_word_at_fault() {
    for (text, word) in
        [("rtt>1", "rtt"), ("clients>1ms", "1ms"), ("clients>NaN", "NaN"), ("clients", "clients")]
    {
        let error = text.parse::<Condition>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{word:?}")), "{error}");
    }
}

#[test]
fn a_sweep_changes_one_setting_of_the_link() {
    let sweep: Sweep = " down.loss = 0%, 20% ".parse().unwrap();
    let expected = [
        ("down.loss=0%".to_owned(), link("wifi,down.loss=0%")),
        ("down.loss=20%".to_owned(), link("wifi,down.loss=20%")),
    ];
    assert_eq!(sweep.links(&link("wifi")).unwrap(), expected);
    for bad in ["loss", "loss=", "los=1%", "loss=1%,fast", &format!("rtt={}", "0,".repeat(33))] {
        assert!(bad.parse::<Sweep>().is_err(), "{bad}");
    }
}
