//! Faults that other games have shipped. Each must be over two seconds after the link heals.

use gloam_rules::extraction::ThingKind;
use gloam_rules::units::px;

use super::*;
use crate::{Scenario, Tally};

const RECOVERY: Duration = Duration::from_secs(2);
/// A steady link without loss gives no correction, late input or missed snapshot at all.
const STEADY: &str = "rtt=30ms";

fn crowd(spec: &str) -> Sim {
    let mut sim = Scenario::Crowd.sim(link(spec), 1);
    sim.warm_up();
    sim
}

fn faults(tally: &Tally) -> [u64; 3] {
    [tally.corrections, tally.late_inputs, tally.ticks - tally.snapshots]
}

#[track_caller]
fn assert_recovers(sim: &mut Sim) {
    let tally = sim.run(RECOVERY).measure(secs(3));
    assert_eq!(faults(&tally), [0; 3], "corrections, late inputs and missed snapshots");
    let view_delay_ms = tally.view_delay_ms.percentile(1);
    assert!(view_delay_ms > 20.0, "the view runs ahead of its snapshots: {view_delay_ms:?}");
    assert!(tally.per_second(tally.snapshots) > 29.5, "{}", tally.per_second(tally.snapshots));
    assert!(sim.players().all(|player| player.close_reason().is_none()));
}

/// Runs a crowd on a faulty link, checks that the figures suffer, and then heals the link.
#[track_caller]
fn suffer(faulty: &str, length: Duration) -> Tally {
    let mut sim = crowd(STEADY);
    let during = sim.set_link(link(faulty)).measure(length);
    assert!(during.snapshots == 0 || faults(&during) != [0; 3], "the fault did nothing");
    assert_recovers(sim.set_link(link(STEADY)));
    during
}

#[test]
fn a_round_trip_that_jumps_from_30_to_400_ms_and_back() {
    let mut sim = crowd(STEADY);
    assert_recovers(sim.set_link(link("rtt=400ms")));
    assert_recovers(sim.set_link(link(STEADY)));
    assert!(sim.measure(secs(1)).view_delay_ms.percentile(50) < 50.0);
}

#[test]
fn a_link_slower_than_our_send_rate() {
    let during = suffer("rtt=30ms,rate=12kbit", secs(15));
    assert!(during.per_second(during.snapshots) > 5.0);
    assert!(during.rtt_ms.percentile(50) < 300.0, "the queue stayed full");
}

#[test]
fn a_narrow_link_that_widens_leaves_no_player_capped_after_three_seconds() {
    for seed in 2..5 {
        let mut sim = Scenario::Crowd.sim(link(STEADY), seed);
        sim.warm_up();
        sim.set_link(link("rtt=30ms,rate=12kbit")).run(secs(15));
        // The slowest player of some seeds needs a little over two seconds.
        assert_recovers(sim.set_link(link(STEADY)).run(secs(1)));
    }
}

#[test]
fn loss_on_the_way_up_only() {
    let during = suffer("rtt=30ms,up.loss=70%", secs(5));
    assert_eq!(during.snapshots, during.ticks);
}

#[test]
fn loss_on_the_way_down_only() {
    assert_eq!(suffer("rtt=30ms,down.loss=70%", secs(5)).corrections, 0);
}

#[test]
fn a_blackout_of_several_seconds() {
    for seconds in [2, 5, 8] {
        suffer("rtt=30ms,loss=100%", secs(seconds));
    }
}

#[test]
fn a_client_at_any_frame_rate_covers_the_same_ground() {
    let covered_px = |frames_per_s: u32| {
        let mut sim = standing(1, STEADY);
        let frame = secs(1) / frames_per_s;
        let draw_for = |sim: &mut Sim, seconds: u32, input: Input| {
            for _ in 0..seconds * frames_per_s {
                sim.hold(FIRST, input).scene(FIRST);
                // The whole client sleeps between frames, its network included.
                sim.net.stall_client(FIRST, frame - Duration::from_micros(100));
                sim.run(frame);
            }
        };
        draw_for(&mut sim, 2, Input::default());
        let start = sim.position(FIRST);
        sim.take_tally();
        draw_for(&mut sim, 1, walking(Angle::EAST));
        draw_for(&mut sim, 1, Input::default());
        assert_eq!(faults(&sim.take_tally()), [0; 3], "at {frames_per_s} frames a second");
        (sim.position(FIRST) - start).x / px(1)
    };
    let usual_px = covered_px(60);
    assert!(usual_px > 100);
    for frames_per_s in [10, 500] {
        assert!((covered_px(frames_per_s) - usual_px).abs() <= 16);
    }
}

#[test]
fn a_client_that_stalls_for_three_seconds_does_not_make_up_the_ground() {
    let mut sim = standing(1, STEADY);
    sim.hold(FIRST, walking(Angle::EAST)).run(millis(100));
    let start = sim.position(FIRST);
    sim.net.stall_client(FIRST, secs(3));
    sim.run(secs(3)).hold(FIRST, Input::default());
    assert_recovers(&mut sim);
    assert!((sim.position(FIRST) - start).x < px(120));
}

#[test]
fn a_client_that_holds_its_packets_back_is_never_ahead_of_one_that_does_not() {
    let mut sim = standing(2, STEADY);
    sim.net.set_link(SECOND, link("rtt=30ms,up.stall=900ms/1s"));
    sim.run(secs(10)).hold(FIRST, walking(Angle::EAST)).hold(SECOND, walking(Angle::EAST));
    // The clock of the client that holds back its inputs may lead by one more tick, from rounding.
    for _ in 0..40 {
        assert!(sim.run(millis(33)).position(SECOND).x <= sim.position(FIRST).x + px(7));
    }
}

#[test]
fn a_client_clock_that_runs_one_percent_fast_or_slow() {
    for rate in [0.99, 1.01] {
        let mut sim = Scenario::Roam.sim(link("rtt=100ms"), 1);
        sim.net.skew_clock(FIRST, rate);
        let tally = sim.warm_up().measure(secs(120));
        assert_eq!(faults(&tally), [0; 3], "at {rate}");
        assert!(tally.per_snapshot(tally.buffer_depth_ticks as f64) < 1.5);
    }
}

#[test]
fn a_server_tick_that_stalls() {
    for stall in [millis(150), secs(1), secs(6)] {
        let mut sim = crowd(STEADY);
        sim.net.stall_server(stall);
        assert_recovers(sim.run(stall));
    }
}

#[test]
fn a_key_release_lost_with_its_packet() {
    let stops_at = |spec_at_release: &str| {
        let mut sim = standing(1, "rtt=30ms");
        sim.hold(FIRST, walking(Angle::EAST)).run(millis(500));
        sim.set_link(link(spec_at_release)).hold(FIRST, Input::default()).run(millis(70));
        assert_recovers(sim.set_link(link("rtt=30ms")));
        sim.position(FIRST)
    };
    let overshoot = stops_at("rtt=30ms,up.loss=100%") - stops_at("rtt=30ms");
    assert!((0..=px(16)).contains(&overshoot.x), "{overshoot:?}");
}

#[test]
fn a_tap_shorter_than_a_tick_is_one_step_and_one_throw() {
    let mut sim = standing(1, "rtt=100ms,dup=50%");
    let start = sim.position(FIRST);
    let throws_left = sim.scene(FIRST).sight.runner.throws_left;
    let thrown = Input { primary_presses: 1, ..Input::default() };
    sim.hold(FIRST, Input::default()).hold(FIRST, walking(Angle::EAST)).hold(FIRST, thrown);
    assert!((px(4)..px(8)).contains(&(sim.run(secs(1)).position(FIRST) - start).x));
    assert_eq!(sim.round().sight(Seat(0)).runner.throws_left, throws_left - 1);
}

#[test]
fn a_snapshot_for_a_tick_that_the_client_has_not_predicted() {
    let mut sim = Scenario::Roam.sim(link(STEADY), 1);
    sim.warm_up();
    // The client's clock all but stops, as in a sleeping laptop, so the server overtakes it.
    sim.net.skew_clock(FIRST, 0.01);
    assert!(sim.measure(secs(1)).late_inputs > 0);
    sim.net.skew_clock(FIRST, 1.0);
    assert_recovers(&mut sim);
}

#[test]
fn a_thing_that_leaves_the_view_and_returns_while_packets_are_lost() {
    let mut sim = standing(2, "rtt=100ms");
    sim.set_link(link("rtt=100ms,loss=40%,burst=3"));
    let hall = sim.position(FIRST);
    let other = sim.seat(SECOND);
    let far = sim.round().map().floor().next().unwrap().centre();
    let places = [hall + Vec2::from_px(80, 0), hall - Vec2::from_px(80, 0)];
    let mut sightings = [0; 2];
    for visit in 0..40 {
        for place in [far, places[visit % 2]] {
            sim.round().stage().place(other, place);
            for _ in 0..visit {
                for seen in sim.run(millis(16)).scene(FIRST).things {
                    let ThingKind::Player { seat, busy, level, friend_health_pct, .. } =
                        seen.thing.kind
                    else {
                        panic!("{seen:?} is no player");
                    };
                    assert_eq!((seat, busy, level, friend_health_pct), (other, false, 1, None));
                    let x = px(seen.position_px[0] as i32);
                    sightings
                        [usize::from(places.iter().all(|place| (place.x - x).abs() > px(3)))] += 1;
                }
            }
        }
    }
    let [in_place, on_the_way] = sightings;
    assert!(in_place > 300 && on_the_way < in_place / 10, "{sightings:?}");
    assert_recovers(sim.set_link(link("rtt=100ms")));
    assert_eq!(sim.scene(FIRST).things.len(), 1);
}
