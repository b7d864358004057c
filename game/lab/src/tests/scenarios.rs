//! The scenarios of `nettest`, and the figures that the netcode must keep in them.

use std::sync::Arc;

use gloam_client::{Run, Stage};
use gloam_rules::Tuning;
use gloam_server::Config;

use super::{link, secs};
use crate::{Nettest, Player, Report, Scenario, Sim, Trial, html_page};

pub(super) fn trial(scenario: Scenario, spec: &str, seconds: u32, seed: u64) -> Trial {
    Nettest::new(scenario, link(spec).into(), seconds, seed).run()
}

fn minute_of(scenario: Scenario, spec: &str) -> Report {
    let trial = trial(scenario, spec, 60, 1);
    assert_eq!(trial.failure, None);
    trial.report
}

#[test]
fn roaming_without_loss_has_no_correction_and_no_late_input() {
    for rtt_ms in [0, 1, 30, 100, 250, 500] {
        let report = minute_of(Scenario::Roam, &format!("rtt={rtt_ms}ms"));
        assert_eq!((report.corrections_per_min, report.late_inputs_pct), (0.0, 0.0), "{rtt_ms} ms");
        assert!((29.9..=30.1).contains(&report.snapshots_per_s), "{report:#?}");
        assert!((report.rtt_ms.p50 - f64::from(rtt_ms)).abs() < 1.0, "{report:#?}");
    }
}

#[test]
fn a_crowd_on_a_rough_link_stays_smooth() {
    let report = minute_of(Scenario::Crowd, "rough");
    assert!(report.corrections_per_min <= 1.0, "{report:#?}");
    assert!(report.others_stutter_pct <= 1.0 && report.others_error_px.p99 <= 13.0, "{report:#?}");
    assert!(report.world_age_ms.p50 <= 210.0, "{report:#?}");
}

#[test]
fn a_crowd_on_a_lan_is_drawn_promptly() {
    let report = trial(Scenario::Crowd, "lan", 20, 1).report;
    assert!((1.0..=50.0).contains(&report.view_delay_ms.p50), "{report:#?}");
}

#[test]
fn a_crowd_fits_its_budget_of_bytes() {
    let report = minute_of(Scenario::Crowd, "rtt=100ms");
    assert!((5.0..=18.0).contains(&report.snapshot_bytes), "{report:#?}");
    assert!(report.down_bytes_per_s <= 2000.0 && report.up_bytes_per_s <= 1500.0, "{report:#?}");
    assert!(minute_of(Scenario::Crowd, "satellite").snapshot_bytes <= 60.0);
}

#[test]
fn on_a_rough_link_a_bolt_that_hits_on_screen_hits_on_the_server() {
    let trial = trial(Scenario::Robots, "rough", 200, 1);
    let report = Report { per_client: Vec::new(), ..trial.report };
    assert!(report.screen_hits >= 300 && report.hits_confirmed_pct >= 95.0, "{report:#?}");
    assert!(report.corrections_per_min <= 1.0 && report.down_bytes_per_s <= 3500.0, "{report:#?}");

    let without = Nettest { compensates_lag: false, seconds: Some(30), ..trial.test }.run().report;
    assert!(without.screen_hits >= 50 && without.hits_confirmed_pct < 80.0, "{without:#?}");
}

#[test]
fn everyone_in_a_crowd_sees_15_players_4_chasers_and_8_still_things() {
    let mut sim = Scenario::Crowd.sim(link("lan"), 1);
    sim.warm_up();
    let loses_sight =
        |player: &Player| player.client.sight::<Run>().unwrap().things.len() != 15 + 4 + 8;
    assert!(!sim.run_until(secs(30), |sim| sim.players().any(loses_sight)));
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let run = |seed| trial(Scenario::Crowd, "mobile,outage=1s/5s", 8, seed).timeline;
    let first = run(1);
    assert!(first.iter().any(|(_, tally)| tally.late_inputs > 0));
    assert!(first == run(1));
    assert!(first != run(2));
}

#[test]
fn a_link_that_dies_shows_in_the_report() {
    let report = trial(Scenario::Roam, "outage=190s/200s", 180, 1).report;
    assert_eq!((report.connected, report.disconnects, report.outcomes.disconnect), (0, 1, 1));
    assert!(report.longest_gap_ms > 9000.0 && report.starved_frames_pct > 40.0, "{report:#?}");
}

#[test]
fn a_link_that_comes_back_shows_in_the_report() {
    let report = trial(Scenario::Roam, "outage=20s/50s", 70, 1).report;
    assert_eq!((report.connected, report.disconnects, report.reconnects), (1, 1, 1));
    assert!(report.longest_gap_ms > 19_000.0 && report.starved_frames_pct > 25.0, "{report:#?}");
}

#[test]
fn a_link_that_never_works_is_a_failure() {
    let trial = trial(Scenario::Roam, "loss=100%", 5, 1);
    assert!(trial.failure.unwrap().contains("no answer"));
    assert_eq!((trial.report.connected, trial.report.disconnects), (0, 0));
}

#[test]
fn bots_play_round_after_round_and_every_result_is_stored() {
    let tuning = Tuning::default().with_round_seconds(30).unwrap().with_map_tiles(64).unwrap();
    let mut sim = Sim::new(Config { tuning: Arc::new(tuning), ..Config::new(3) });
    for seed in 0..4 {
        sim.add(Player::bot("Bot", seed).for_rounds(3), link("wifi"));
    }
    let is_done = |player: &Player| player.run_ends().len() == 3;
    assert!(sim.run_until(secs(150), |sim| sim.players().all(is_done)));
    assert!(sim.players().all(|player| matches!(player.client.stage(), Stage::Results(_))));
    assert_eq!(sim.net.server().store.runs().len(), 12);
}

#[test]
fn the_page_stands_alone_and_keeps_text_as_text() {
    let trials = [("<script>".to_owned(), trial(Scenario::Roam, "wifi", 10, 1))];
    let page = html_page(&trials, &Default::default());
    assert_eq!(page.matches("<svg").count(), 15);
    assert!(page.contains("gloamrun nettest --scenario roam --lag wifi --seconds 10 --seed 1"));
    for outside in ["<script", "http", "src=", "href=", "NaN"] {
        assert!(!page.contains(outside), "{outside}");
    }
}
