//! What a player feels: their own presses at once, and others moving smoothly.

use std::sync::Arc;

use gloam_client::Run;
use gloam_netcode::Switches;
use gloam_netcode::transport::{ClientApp, ClientEvent};
use gloam_protocol::{Message, Reply, SentContent};
use gloam_rules::extraction::{Temper, ThingKind};
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::units::px;

use super::*;

const LINKS: [&str; 4] = ["lan", "rough", "mobile", "satellite"];

#[test]
fn a_key_press_moves_the_player_on_the_next_frame_at_any_lag() {
    for spec in LINKS {
        let mut sim = standing(1, spec);
        // Presses fall at many points of a tick, and frames come 500 a second.
        for heading in [Angle::EAST, Angle::WEST].repeat(5) {
            let before = sim.run(millis(1507)).scene(FIRST).position_px[0];
            let moved = sim.hold(FIRST, walking(heading)).run(millis(2)).scene(FIRST).position_px
                [0]
                - before;
            let forward = if heading == Angle::EAST { moved } else { -moved };
            assert!((0.2..1.0).contains(&forward), "{spec}: {forward} px");
            sim.hold(FIRST, Input::default());
        }
    }
}

#[test]
fn without_prediction_a_key_press_takes_a_round_trip() {
    let mut sim = standing(1, "rtt=200ms");
    sim.client(FIRST).set_switches(Switches { prediction: false, ..Switches::default() });
    let before = sim.scene(FIRST).position_px;
    assert_eq!(
        sim.hold(FIRST, walking(Angle::EAST)).run(millis(199)).scene(FIRST).position_px,
        before
    );
    assert_ne!(sim.run(millis(100)).scene(FIRST).position_px, before);
}

#[test]
fn a_throw_shows_on_the_next_frame_and_only_once() {
    let chains_drawn = |sim: &mut Sim| {
        let things = sim.scene(FIRST).things;
        things.iter().filter(|seen| matches!(seen.thing.kind, ThingKind::Chain { .. })).count()
    };
    for spec in LINKS {
        let mut sim = standing(1, spec);
        sim.hold(FIRST, Input::default())
            .hold(FIRST, Input { primary_presses: 1, ..Input::default() });
        let drawn: Vec<_> = (0..150).map(|_| chains_drawn(sim.run(millis(10)))).collect();
        assert_eq!(drawn[0], 1, "{spec}");
        assert!(drawn.is_sorted_by(|a, b| a >= b) && drawn[149] == 0, "{spec}: {drawn:?}");
    }
}

#[test]
fn a_throw_is_judged_against_what_the_thrower_saw() {
    let mut sim = standing(2, "rtt=200ms");
    let hall = sim.position(FIRST);
    let rival = sim.seat(SECOND);
    // On the thrower's screen the rival stands in the chain's path; on the server they have left.
    let mut round = sim.server().staging().rounds().next().unwrap().stage();
    round.allow_fights().skip_to(gloam_rules::units::secs(100));
    round.place(rival, hall + Vec2::from_px(50, 0));
    sim.hold(FIRST, Input::default()).run(secs(1));
    sim.hold(SECOND, Input { sprint: true, ..walking(Angle::SOUTH) }).run(millis(200));
    sim.hold(FIRST, Input { primary_presses: 1, ..Input::default() }).run(millis(160));
    assert!(sim.position(SECOND).y - hall.y > px(36));
    assert!(sim.run(millis(500)).client(FIRST).round::<Run>().unwrap().fight.is_some());
}

#[test]
fn both_players_glide_at_a_high_frame_rate_on_a_rough_link() {
    let mut sim = standing(2, "rough");
    sim.hold(FIRST, walking(Angle::EAST)).hold(SECOND, walking(Angle::EAST)).run(millis(500));
    let mut draw = || {
        let scene = sim.run(millis(4)).scene(FIRST);
        [scene.position_px[0], scene.things[0].position_px[0]]
    };
    let frames: Vec<_> = (0..200).map(|_| draw()).collect();
    for pair in frames.windows(2) {
        for (before, after) in pair[0].iter().zip(pair[1]) {
            let step_px = after - before;
            assert!((0.4..1.2).contains(&step_px), "{step_px} px in 4 ms");
        }
    }
}

/// A roaming player whose client predicts with this walking speed, whatever the server's is.
fn believing(walk_px_per_s: i32, player: Player) -> Sim {
    let mut sim = Sim::new(config(1)).staged(|round| {
        let hall = empty_hall(round);
        round.stage().place(Seat(0), hall);
    });
    sim.add(player, link("rtt=100ms"));
    let client = sim.run(secs(1)).client(FIRST);
    let mut tuning = gloam_rules::Tuning::clone(client.tuning().unwrap());
    tuning.movement.walk_px_per_s = walk_px_per_s;
    let content = SentContent::Kept(client.packed_content().unwrap().hash());
    let modes = client.modes().to_vec();
    let grace = secs(120);
    let welcome = Reply::Welcome { tuning: Arc::new(tuning), content, modes, grace };
    client.handle(secs(1), ClientEvent::Message(&welcome.encode()));
    sim.warm_up();
    sim
}

#[test]
fn a_client_with_a_wrong_speed_is_corrected() {
    let corrections =
        |speed| believing(speed, Player::roamer("Hasty", 1)).measure(secs(10)).corrections;
    assert_eq!(corrections(200), 0);
    assert!(corrections(202) > 10);
}

#[test]
fn a_fight_that_begins_is_an_interruption_that_pulls_nobody_back() {
    let mut sim = standing(1, "rtt=150ms");
    let ahead = sim.position(FIRST) + Vec2::from_px(120, 0);
    sim.round().stage().allow_fights().add_monster(
        Wild::new(SpeciesId(0), 1),
        Temper::Placid,
        ahead,
    );
    let tally = sim.hold(FIRST, walking(Angle::EAST)).measure(secs(2));
    assert_eq!((tally.interruptions, tally.corrections, tally.jumps), (1, 0, 0));
}

#[test]
fn without_delta_coding_snapshots_are_whole() {
    let mut sim = standing(8, "rtt=100ms");
    let with_deltas = sim.measure(secs(1)).snapshot_bytes / 8;
    sim.client(FIRST).set_switches(Switches { delta_coding: false, ..Switches::default() });
    sim.run(secs(1)).take_tally();
    assert!(sim.run(secs(1)).tally_of(FIRST).snapshot_bytes > 10 * with_deltas);
}

#[test]
fn without_interpolation_others_jump_from_snapshot_to_snapshot() {
    let mut sim = standing(2, "lan");
    sim.client(FIRST).set_switches(Switches { interpolation: false, ..Switches::default() });
    let other = sim.hold(SECOND, walking(Angle::EAST)).run(millis(310)).scene(FIRST).things[0];
    assert!((other.position_px[0] - other.newest_px.unwrap()[0]).abs() < 0.01);
}

#[test]
fn without_reconciliation_an_error_stays() {
    let drift_px = |reconciliation| {
        let mut sim = believing(400, Player::still("Hasty"));
        sim.client(FIRST).set_switches(Switches { reconciliation, ..Switches::default() });
        sim.hold(FIRST, walking(Angle::EAST)).run(millis(500));
        let scene = sim.hold(FIRST, Input::default()).run(secs(2)).scene(FIRST);
        gloam_client::distance_px(scene.position_px, scene.server_position_px)
    };
    let [with, without] = [true, false].map(drift_px);
    assert!(with < 0.1 && without > 50.0, "{with} and {without} px");
}

#[test]
fn a_jump_in_the_round_trip_leaves_no_snapshot_out() {
    let mut sim = standing(1, "lan");
    sim.set_link(link("rtt=300ms"));
    for _ in 0..100 {
        sim.net.run(millis(40));
        assert!(sim.client(FIRST).take_snapshot_stats().all(|stats| stats.ticks == 1));
    }
}
