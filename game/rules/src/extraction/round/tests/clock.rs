//! Tests of the clock, the zone, the danger meter and the portals, each at its boundary.

use super::*;

#[test]
fn a_second_is_thirty_ticks_and_the_round_ends_at_600_s() {
    let mut scene = Scene::at(17_998);
    let centre = scene.centre();
    assert_eq!(scene.place(PLAYER, centre).run(1).outcome(), None);
    assert_eq!(scene.run(1).outcome(), Some(RunEnd::Timeout));
    assert!(scene.round.is_over());
}

#[test]
fn the_zone_closes_from_300_s_in_step_with_the_time_left() {
    let radius_at = |ticks| Scene::at(ticks).sight().zone_radius_px;
    let full = radius_at(0);
    assert_eq!(radius_at(secs(300)), full);
    assert!(radius_at(secs(300) + 1) < full);
    assert_eq!(radius_at(secs(450)), full / 2);
    assert_eq!(radius_at(secs(570)), full / 10);
    assert_eq!(radius_at(secs(600)), 0);
}

#[test]
fn the_last_stretch_starts_at_450_s() {
    let phase = |ticks| Phase::at(ticks, &Tuning::default());
    assert_eq!(phase(secs(300) - 1), Phase::Exploring);
    assert_eq!(phase(secs(300)), Phase::Closing);
    assert_eq!(phase(secs(450) - 1), Phase::Closing);
    assert_eq!(phase(secs(450)), Phase::LastStretch);
}

#[test]
fn no_corner_is_dangerous_before_the_zone_closes() {
    let mut scene = Scene::at(secs(290));
    let corner = scene.outside();
    assert_eq!(scene.place(PLAYER, corner).run(secs(10)).sight().danger_permille, 0);
}

#[test]
fn thirty_seconds_outside_lose_the_run() {
    let mut scene = Scene::at(secs(420));
    let outside = scene.outside();
    assert_eq!(scene.place(PLAYER, outside).run(secs(30) - 1).outcome(), None);
    assert_eq!(scene.run(1).outcome(), Some(RunEnd::Zone));
    assert_eq!(scene.sight().danger_permille, 1000);
}

#[test]
fn danger_drains_three_times_as_fast_as_it_fills() {
    let mut scene = Scene::at(secs(420));
    let outside = scene.outside();
    let inside = scene.centre();
    assert_eq!(scene.place(PLAYER, outside).run(secs(15)).sight().danger_permille, 500);
    assert_eq!(scene.place(PLAYER, inside).run(secs(5) - 1).sight().danger_permille, 3);
    assert_eq!(scene.run(1).sight().danger_permille, 0);
}

#[test]
fn a_portal_opens_every_30_s_from_300_s_to_570_s() {
    let mut scene = Scene::new();
    let mut opened_at = Vec::new();
    while scene.round.elapsed_ticks() < secs(600) {
        if scene.run(1).sight().portals.len() > opened_at.len() {
            opened_at.push(scene.round.elapsed_ticks());
        }
    }
    assert_eq!(opened_at, (300..=570).step_by(30).map(secs).collect::<Vec<_>>());
}

#[test]
fn a_portal_reaches_48_px_and_serves_everyone() {
    let mut scene = Scene::at(secs(400));
    let portal = scene.sight().portals[3];
    assert_eq!(scene.place(PLAYER, portal + east(px(48) + 1)).run(1).outcome(), None);
    scene.place(PLAYER, portal + east(px(48))).place(RIVAL, portal).run(1);
    assert_eq!(scene.outcome(), Some(RunEnd::Extracted));
    assert_eq!(scene.round.outcome(RIVAL), Some(RunEnd::Extracted));
}

#[test]
fn extraction_wins_over_the_zone_and_the_clock_on_the_same_tick() {
    let mut scene = Scene::at(secs(570));
    let outside = scene.outside();
    let passed_portal = scene.sight().portals[0];
    scene.place(PLAYER, outside).run(secs(30) - 1).place(PLAYER, passed_portal).run(1);
    assert_eq!(scene.sight().danger_permille, 1000);
    assert_eq!(scene.outcome(), Some(RunEnd::Extracted));
}

#[test]
fn the_compass_shows_the_nearest_portal_even_outside_the_circle() {
    let mut scene = Scene::at(secs(299));
    let zone = scene.round.zone;
    assert_eq!(scene.sight().compass(&zone), None);

    scene.round.stage().skip_to(secs(570));
    let portals = scene.sight().portals;
    for (portal, outside_zone) in [(portals[0], true), (portals[9], false)] {
        scene.place(PLAYER, portal + east(px(10)));
        assert_eq!(scene.sight().compass(&zone), Some(Compass { portal, outside_zone }));
    }
}

#[test]
fn leaving_ends_a_run_once_and_takes_the_player_out_of_sight() {
    let mut scene = Scene::new();
    let centre = scene.centre();
    scene.place(PLAYER, centre).place(RIVAL, centre);
    for seat in [RIVAL, RIVAL, Seat(200)] {
        scene.round.leave(seat);
    }
    assert_eq!(scene.round.outcome(RIVAL), Some(RunEnd::Disconnect));
    let ends = scene.round.drain_events().filter(|event| matches!(event, Event::RunEnded { .. }));
    assert_eq!(ends.count(), 1);
    assert_eq!(scene.sight().things, []);
}

#[test]
fn a_player_sees_900_px() {
    let mut scene = Scene::new();
    let centre = scene.centre();
    scene.place(PLAYER, centre).place(RIVAL, centre + east(px(900)));
    assert_eq!(scene.sight().things.len(), 1);
    assert_eq!(scene.place(RIVAL, centre + east(px(900) + 1)).sight().things, []);
}
