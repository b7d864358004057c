//! Tests that what a victim sees agrees with what the server rules, and that the world on screen is
//! recent.

use std::time::Duration;

use gloam_client::{Raid, Run, distance_px};
use gloam_protocol::Mode;
use gloam_replay::{Recorder, Replay, ReplayFolder};
use gloam_rules::extraction::Temper;
use gloam_rules::robots::{Team, ThingKind};
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::{Angle, Input, Vec2};
use gloam_server::Config;

use super::scenarios::trial;
use super::{link, secs};
use crate::{
    ClientId, Diagnosis, Dodging, LinkFor, Links, Nettest, Player, Report, Scenario, Sim, Tally,
};

const ATTACKER: ClientId = ClientId(0);
const VICTIM: ClientId = ClientId(1);
const FRAME: Duration = Duration::from_micros(16_667);

#[test]
fn up_to_a_rough_link_both_screens_agree_and_others_are_young_and_smooth() {
    for (spec, age_ms) in [("lan", 40.0), ("broadband", 85.0), ("wifi", 150.0), ("rough", 210.0)] {
        let trial = trial(Scenario::Robots, spec, 60, 1);
        let report = Report { per_client: Vec::new(), ..trial.report };
        assert!(trial.total.bolts.harms >= 100 && trial.total.bolts.touches >= 100, "{spec}");
        assert!(report.world_age_ms.p50 <= age_ms, "{report:#?}");
        assert!(report.hits_dodged_pct <= 2.0 && report.hits_phantom_pct <= 5.0, "{report:#?}");
        assert!(report.others_error_px.p99 <= 13.0, "{report:#?}");
        assert!((0.01..=1.0).contains(&report.others_stutter_pct), "{report:#?}");
    }
}

#[test]
fn past_the_rewind_limit_others_are_extrapolated_so_that_hits_count() {
    let report =
        Report { per_client: Vec::new(), ..trial(Scenario::Robots, "satellite", 60, 1).report };
    assert!(report.screen_hits >= 100 && report.hits_confirmed_pct >= 60.0, "{report:#?}");
    assert!(report.world_age_ms.p50 <= 501.0, "{report:#?}");
}

#[test]
fn slow_shooters_do_not_hit_players_on_a_good_link_unseen() {
    let own = (1..=4).map(|client| LinkFor { client, link: link("rtt=400ms") }).collect();
    let links = Links { common: link("lan"), own, ..Links::default() };
    let trial = Nettest::new(Scenario::Robots, links, 60, 1).run();
    assert!(trial.total.bolts.harms >= 100);
    assert!(trial.report.per_client[4..].iter().all(|good| good.hits_dodged_pct <= 5.0));
}

#[test]
fn the_world_goes_on_ageing_in_a_stall() {
    let age_ms = trial(Scenario::Roam, "rtt=60ms,stall=2s/10s", 30, 1).report.world_age_ms;
    assert!(age_ms.p50 < 110.0 && age_ms.p99 > 1400.0, "{age_ms:?}");
}

#[test]
fn a_bot_that_dodges_what_it_sees_takes_fewer_far_hits_than_one_that_sidesteps_at_random() {
    let [seen, random] = [Dodging::Seen, Dodging::Random].map(|dodging| {
        let test = Nettest::new(Scenario::Robots, link("lan").into(), 90, 1);
        Nettest { dodging: Some(dodging), ..test }.run().total
    });
    assert!(seen.sidesteps > 100 && 2 * random.sidesteps > seen.sidesteps);
    let far_hits = [seen.far_hits_taken, random.far_hits_taken];
    assert!(3 * far_hits[0] < 2 * far_hits[1], "{far_hits:?}");
}

#[test]
fn a_replay_gives_the_figures_of_its_players_screen() {
    let folder = tempfile::TempDir::new().unwrap();
    let recorder = Recorder::start(ReplayFolder::chosen(folder.path(), None).unwrap()).unwrap();
    let test = Nettest::new(Scenario::Robots, link("wifi").into(), 40, 1);
    let live = test.run_recorded(Some(&recorder));
    recorder.finish().unwrap();
    let replayed =
        Vec::from_iter(std::fs::read_dir(folder.path()).unwrap().map(|file| {
            Diagnosis::of(Replay::open(&file.unwrap().path()).unwrap().into(), "").total
        }));
    let replayed = Tally::sum(&replayed);
    let counts = |tally: &Tally| [tally.bolts.harms, tally.bolts.touches, tally.strides];
    for (live, replayed) in counts(&live.total).into_iter().zip(counts(&replayed)) {
        assert!(live > 50 && live.abs_diff(replayed) <= live / 10, "{live} live, then {replayed}");
    }
    let report = Report::new(&replayed, []);
    assert!((report.world_age_ms.p50 - live.report.world_age_ms.p50).abs() <= 1.0);
    assert!(report.hits_dodged_pct <= 2.0 && report.hits_harmful_pct > 80.0, "{report:#?}");
}

/// Two players who stand still, both on one link.
fn pair(mode: Mode, spec: &str) -> Sim {
    let mut sim = Sim::new(Config::new(1)).staged(|round| _ = round.stage().roam());
    for name in ["Attacker", "Victim"] {
        sim.add(Player::still(name).in_mode(mode), link(spec));
    }
    sim.compare_screens().warm_up().hold(ATTACKER, Input::default());
    sim
}

/// Enemies, with the victim this far east of the attacker on open ground.
fn duel(spec: &str, distance_px: i32) -> Sim {
    let mut sim = pair(Mode::Robots, spec);
    let seats = [ATTACKER, VICTIM].map(|id| sim.client(id).round::<Raid>().unwrap().seat);
    let game = sim.server().staging().matches().next().unwrap();
    let map = game.arena().map_for(Team::Ember);
    let is_open = |start: &Vec2| {
        let is_far_from_robots = (start.x - map.middle().x).abs() < 15_000;
        let is_clear = |y| {
            let from = *start + Vec2::from_px(0, y);
            (0..15).all(|step| map.is_walkable((from + Vec2::from_px(40 * step, 0)).tile()))
        };
        is_far_from_robots && [0, 80].into_iter().all(is_clear)
    };
    let start = map.floor().map(|tile| tile.centre()).find(is_open).unwrap();
    game.stage().place(seats[0], start).place(seats[1], start + Vec2::from_px(distance_px, 0));
    sim.run(secs(2));
    sim
}

/// What the victim's screen shows of one bolt.
struct Shown {
    /// The bolt in each frame that has it.
    bolt_px: Vec<[f32; 2]>,
    /// How near the bolt came, up to and including the frame in which the victim's health fell.
    closest_px: f32,
    muzzle_px: [f32; 2],
    is_hurt: bool,
}

/// Fires one bolt east. The victim starts to run south this many frames after the shot.
fn shoot(sim: &mut Sim, runs_after_frames: usize) -> Shown {
    let scene_of = |sim: &mut Sim, id| {
        let now = sim.net.client_now(id);
        sim.client(id).scene::<Raid>(now).unwrap()
    };
    let muzzle_px = scene_of(sim, ATTACKER).position_px;
    let mut shown = Shown { bolt_px: Vec::new(), closest_px: f32::MAX, muzzle_px, is_hurt: false };
    sim.hold(ATTACKER, Input { primary_presses: 1, ..Input::default() });
    for frame in 0..90 {
        if frame == runs_after_frames {
            sim.hold(
                VICTIM,
                Input { heading: Some(Angle::SOUTH), sprint: true, ..Input::default() },
            );
        }
        let scene = scene_of(sim.run(FRAME), VICTIM);
        let is_bolt = |kind| matches!(kind, ThingKind::Bolt { .. });
        for bolt in scene.things.iter().filter(|seen| is_bolt(seen.thing.kind)) {
            shown.bolt_px.push(bolt.position_px);
            if !shown.is_hurt {
                let gap_px = distance_px(bolt.position_px, scene.position_px);
                shown.closest_px = shown.closest_px.min(gap_px);
            }
        }
        shown.is_hurt = scene.sight.health_points < 120;
    }
    shown
}

#[test]
fn whenever_the_victim_runs_a_bolt_hurts_only_if_it_is_seen_to_strike() {
    for spec in ["lan", "rtt=100ms", "rtt=300ms"] {
        let outcomes = [0, 10, 16, 22, 40].map(|frames| {
            let shown = shoot(&mut duel(spec, 480), frames);
            assert_eq!(shown.is_hurt, shown.closest_px <= 26.0, "{spec}, after {frames} frames");
            assert!(distance_px(shown.bolt_px[0], shown.muzzle_px) <= 45.0, "{spec}");
            assert!(shown.bolt_px.is_sorted_by(|a, b| a[0] <= b[0] + 1.0), "it never flies back");
            shown.is_hurt
        });
        assert!(!outcomes[0] && outcomes[4], "{spec}: {outcomes:?}");
    }
}

#[test]
fn a_bolt_that_can_still_be_dodged_keeps_to_its_line() {
    let shown = shoot(&mut duel("rtt=100ms", 480), 8);
    assert!(!shown.is_hurt && shown.bolt_px.len() > 10);
    assert!(shown.bolt_px.iter().all(|px| (px[1] - shown.muzzle_px[1]).abs() < 0.1));
}

#[test]
fn a_bolt_that_hits_before_any_snapshot_has_it_in_flight_is_still_drawn() {
    let shown = shoot(&mut duel("rtt=100ms", 20), usize::MAX);
    assert!(shown.is_hurt && shown.closest_px <= 26.0);
}

#[test]
fn a_player_is_marked_while_their_link_stalls() {
    let mut sim = duel("lan", 300);
    let is_marked = |sim: &mut Sim| {
        let things = sim.client(ATTACKER).sight::<Raid>().unwrap().things;
        things.iter().any(|thing| matches!(thing.kind, ThingKind::Raider { is_stalled: true, .. }))
    };
    sim.net.set_link(VICTIM, link("up.loss=100%"));
    assert!(!is_marked(sim.run(12 * FRAME)));
    assert!(is_marked(sim.run(12 * FRAME)) && is_marked(sim.run(secs(2))));
    sim.net.set_link(VICTIM, link("lan"));
    assert!(!is_marked(sim.run(secs(1))));
}

/// The attacker and the victim in Extraction, this far apart, where fights and duels may start.
fn cave(spec: &str, distance_px: i32) -> (Sim, Vec2) {
    let mut sim = pair(Mode::Extraction, spec);
    let seats = [ATTACKER, VICTIM].map(|id| sim.client(id).round::<Run>().unwrap().briefing.seat);
    let mut stage = sim.server().staging().rounds().next().unwrap().stage();
    let hall = stage.crowd();
    stage.clear().allow_fights().skip_to(gloam_rules::units::secs(100));
    stage.place(seats[0], hall - Vec2::from_px(distance_px, 0)).place(seats[1], hall);
    sim.run(secs(5)).take_tally();
    (sim, hall)
}

#[test]
fn a_lunge_that_starts_a_fight_is_seen_to_reach_the_player() {
    let (mut sim, hall) = cave("rtt=300ms", 200);
    let mut stage = sim.server().staging().rounds().next().unwrap().stage();
    stage.add_monster(Wild::new(SpeciesId(0), 1), Temper::Ambusher, hall + Vec2::from_px(210, 0));
    let monsters = sim.measure(secs(4)).monsters;
    assert_eq!([monsters.harms, monsters.dodged, monsters.phantoms], [1, 0, 0]);
}

#[test]
fn a_chain_that_starts_a_duel_is_seen_to_strike_a_rival_who_has_run_on() {
    let (mut sim, _) = cave("rtt=300ms", 120);
    sim.hold(ATTACKER, Input { primary_presses: 1, ..Input::default() }).run(3 * FRAME);
    sim.hold(VICTIM, Input { heading: Some(Angle::SOUTH), sprint: true, ..Input::default() });
    let chains = sim.measure(secs(4)).chains;
    assert_eq!([chains.harms, chains.dodged, chains.phantoms], [1, 0, 0]);
}
