//! Links that stall, lose much or run narrow. The `links` benchmark does this over more seeds, and
//! on recordings.

use super::scenarios::trial;
use super::{link, secs};
use crate::{LinkFor, Links, Nettest, Report, Scenario};

fn report(scenario: Scenario, spec: &str, seconds: u32) -> Report {
    let trial = trial(scenario, spec, seconds, 1);
    assert_eq!(trial.failure, None);
    Report { per_client: Vec::new(), ..trial.report }
}

/// Plays a match in which the first `count` clients have this link, and the others are on `lan`.
fn match_with_some_on(spec: &str, count: usize, seed: u64) -> Vec<Report> {
    let own = (1..=count).map(|client| LinkFor { client, link: link(spec) }).collect();
    let scenario = Scenario::Robots;
    let links = Links { common: link("lan"), own, ..Links::default() };
    let test = Nettest::new(scenario, links, 120, seed);
    test.run().report.per_client
}

#[test]
fn neither_loss_nor_a_stall_of_800_ms_pulls_a_player_back_or_holds_them() {
    for spec in ["mobile", "rtt=60ms,stall=800ms/10s", "lte", "starlink"] {
        let report = report(Scenario::Crowd, spec, 30);
        assert!(report.late_inputs_pct > 0.0, "{spec} did nothing");
        let harm = [report.corrections_per_min, report.jumps_per_min, report.held_pct];
        assert_eq!((harm, report.connected), ([0.0; 3], 16), "{spec}");
    }
}

#[test]
fn a_longer_stall_holds_a_player_for_what_is_over_1200_ms() {
    let report = report(Scenario::Roam, "rtt=60ms,stall=3s/10s", 63);
    assert!((17.0..=23.0).contains(&report.held_pct), "{report:#?}");
    assert_eq!(report.jumps_per_min, 0.0);
}

#[test]
fn on_a_mobile_link_others_are_drawn_soon_and_near_and_no_queue_builds() {
    let report = report(Scenario::Crowd, "mobile", 60);
    assert!(report.world_age_ms.p50 <= 290.0, "{report:#?}");
    assert!((1.0..=26.0).contains(&report.others_error_px.p99), "{report:#?}");
    assert!((200.0..=260.0).contains(&report.rtt_ms.p99), "{report:#?}");
}

#[test]
fn on_a_mobile_link_a_match_throws_nobody_and_hits_count() {
    let report = report(Scenario::Robots, "mobile", 120);
    assert!(report.deaths >= 20 && report.jumps_per_min <= 1.0, "{report:#?}");
    assert!(report.hits_confirmed_pct >= 90.0 && report.hits_unseen_pct <= 5.0, "{report:#?}");
    assert!(report.world_age_ms.p50 <= 290.0, "{report:#?}");
    assert!(report.hits_dodged_pct <= 5.0 && report.hits_phantom_pct <= 5.0, "{report:#?}");
}

#[test]
fn players_on_a_bad_link_cost_the_rest_no_jump_and_can_be_hit() {
    let reports = match_with_some_on("rtt=40ms,stall=2s/7s", 4, 1);
    let (bad, good) = reports.split_at(4);
    assert!(bad.iter().all(|report| report.held_pct > 5.0));
    let jumps_per_min =
        good.iter().map(|report| report.jumps_per_min).sum::<f64>() / good.len() as f64;
    assert!(
        good.iter().all(|report| report.held_pct == 0.0) && jumps_per_min <= 0.2,
        "{jumps_per_min}"
    );
    let taken = |share: fn(&Report) -> f64| -> f64 {
        bad.iter().map(|report| f64::from(report.hits_taken) * share(report)).sum()
    };
    let seen = taken(|_| 1.0);
    let confirmed = taken(|report| report.hits_taken_confirmed_pct / 100.0);
    assert!(seen >= 50.0 && confirmed >= 0.9 * seen, "{confirmed} of {seen}");
}

#[test]
fn holding_packets_back_wins_no_more_fights() {
    let holders = |seed| match_with_some_on("lan,up.stall=900ms/1s", 8, seed).into_iter().take(8);
    let holders = Vec::from_iter((1..=3).flat_map(holders));
    let total = |figure: fn(&Report) -> u32| f64::from(holders.iter().map(figure).sum::<u32>());
    let kills = total(|report| report.kills);
    let deaths = total(|report| report.deaths);
    // Between equals the difference is chance, with a standard deviation of at most this.
    let deviation = (kills + deaths).sqrt();
    assert!(deaths >= 50.0 && kills - deaths <= deviation, "{kills} kills, {deaths} deaths");
}

#[test]
fn what_we_offer_never_rises_as_the_link_narrows() {
    let offered = [64, 24, 16, 12, 8].map(|kbit| {
        let mut sim = Scenario::Crowd.sim(link(&format!("rtt=100ms,rate={kbit}kbit")), 1);
        // The download of the content congests a narrow link, and snapshots are larger until the
        // rate control has lifted the cap that this causes.
        let tally = sim.warm_up().run(secs(30)).measure(secs(20));
        [tally.down_bytes, tally.up_bytes].map(|bytes| tally.per_second(bytes))
    });
    for [wider, narrower] in offered.array_windows() {
        // While the link has room, the bytes differ a little with the round trip and the play.
        assert!([0, 1].iter().all(|&way| narrower[way] <= 1.03 * wider[way]), "{offered:?}");
    }
}

#[test]
fn an_outage_that_disconnects_everyone_reports_worse_than_one_that_does_not() {
    let [short, long] =
        ["outage=8s/40s", "outage=11s/40s"].map(|spec| report(Scenario::Roam, spec, 120));
    assert_eq!((short.disconnects, long.disconnects), (0, 3));
    for figure in [
        |report: &Report| report.held_pct,
        |report: &Report| report.starved_frames_pct,
        |report: &Report| report.late_inputs_pct,
        |report: &Report| report.longest_gap_ms,
    ] {
        assert!(figure(&long) > figure(&short), "{short:#?} {long:#?}");
    }
}
