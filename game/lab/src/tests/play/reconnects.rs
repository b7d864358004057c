//! A link that drops, an address that changes, and a server that restarts.

use gloam_client::{Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_protocol::{Mode, STOPPING};
use gloam_quic::{Credentials, ServerLimits};
use gloam_rules::extraction::{Action, Temper};
use gloam_rules::taming::{FightAction, MoveChoice, RunEnd, SpeciesId, Wild};
use gloam_server::Server;
use gloam_server::storage::StoreError;

use super::*;
use crate::MemoryServer;

const LINK: &str = "rtt=60ms";
const DEAD: &str = "rtt=60ms,loss=100%";
/// How long either end takes to call a silent link lost.
const TIMEOUT: Duration = Duration::from_secs(10);

fn cut_off(sim: &mut Sim, length: Duration) {
    sim.set_link(link(DEAD)).run(length).set_link(link(LINK));
}

fn is_back(sim: &Sim) -> bool {
    let client = &sim.player(FIRST).client;
    !client.is_cut_off() && *client.stage() != Stage::Loading
}

fn restart(sim: &mut Sim) {
    let store = std::mem::take(&mut sim.net.server_mut().store);
    sim.net.restart_server(MemoryServer::with_store(Server::new(Config::new(2)), store));
}

/// Shuts the server down as a host does. Until its process ends, the server then refuses every
/// connection.
fn stop(sim: &mut Sim) {
    let now = sim.net.now();
    sim.server().shut_down(now, STOPPING);
    sim.net.close_all(STOPPING);
}

/// A player who has joined a round by hand, and so does not queue again.
fn in_a_run() -> Sim {
    let mut sim = Sim::new(config(1)).staged(|round| _ = round.stage().roam());
    sim.net.add_client_as(Player::manual(), link(LINK), Credentials::from_seed(&GLOAMRUN, [7; 32]));
    sim.run(secs(1)).client(FIRST).play_as("Wanderer");
    sim.run(secs(1)).client(FIRST).queue(Mode::Extraction);
    sim.warm_up();
    sim
}

#[test]
fn a_dropped_player_comes_back_into_the_same_body() {
    let mut sim = standing(1, LINK);
    // A new connection counts presses from zero, which from 200 would look like one more press.
    for primary_presses in [0, 100, 200] {
        sim.hold(FIRST, Input { primary_presses, ..Input::default() }).run(secs(2));
    }
    let before = sim.round().sight(Seat(0)).runner;
    sim.set_link(link(DEAD)).run(secs(2));
    let now = sim.net.client_now(FIRST);
    assert!(sim.client(FIRST).take_frame(now).is_stalled, "no banner");
    cut_off(&mut sim, secs(60));
    assert!(sim.run_until(secs(4), is_back));

    let now = sim.net.client_now(FIRST);
    assert_eq!(
        (sim.client(FIRST).take_frame(now).reconnecting, sim.client(FIRST).reconnects()),
        (None, 1)
    );
    assert!(sim.run(secs(1)).client(FIRST).round::<Run>().unwrap().inventory.is_some());
    let after = sim.scene(FIRST).sight.runner;
    assert_eq!((after.body, after.throws_left), (before.body, before.throws_left));
    let tally = sim.run(secs(3)).hold(FIRST, walking(Angle::EAST)).measure(secs(1));
    assert_eq!(tally.corrections, 0);
    assert!(sim.position(FIRST).x > before.body.position.x);
}

#[test]
fn a_dropped_player_comes_back_into_the_same_fight() {
    let mut sim = standing(1, LINK);
    let at = sim.position(FIRST);
    let wild = Wild::new(SpeciesId(0), 5);
    sim.round().stage().allow_fights().add_monster(wild, Temper::Placid, at);
    assert!(sim.run(secs(1)).client(FIRST).round::<Run>().unwrap().fight.is_some());
    cut_off(&mut sim, secs(15));
    assert!(sim.run_until(secs(4), is_back));

    let client = sim.client(FIRST);
    let turn = client.round::<Run>().unwrap().fight.as_ref().expect("the fight was not shown").turn;
    client.act(Action::Fight { turn, action: FightAction::Attack(MoveChoice::Known(0)) });
    let client = sim.run(secs(1)).client(FIRST);
    assert_eq!((client.reconnects(), client.take_refusal()), (1, None));
    let fight = client.round::<Run>().unwrap().fight.as_ref().unwrap();
    assert!(fight.turn > turn || fight.outcome.is_some());
}

#[test]
fn a_seat_is_kept_for_120_seconds_and_then_it_is_a_disconnect() {
    let mut sim = in_a_run();
    sim.net.drop_client(FIRST);
    assert!(sim.run_until(2 * TIMEOUT, |sim| sim.net.server().server.status().players == 0));
    assert_eq!(sim.run(millis(119_900)).round().outcome(Seat(0)), None);
    sim.run(millis(200));
    let ends: Vec<_> = sim.net.server().store.runs().iter().map(|run| run.1.end).collect();
    assert_eq!(ends, [RunEnd::Disconnect]);
}

#[test]
fn a_client_gives_up_with_the_reason() {
    let mut sim = in_a_run();
    sim.set_link(link(DEAD)).run(TIMEOUT + secs(115));
    assert!(sim.client(FIRST).is_cut_off());
    assert!(sim.run(secs(10)).player(FIRST).close_reason().is_some());
}

#[test]
fn the_newest_connection_takes_over_the_run() {
    let mut sim = in_a_run();
    let at = sim.position(FIRST);
    sim.net.add_client_as(Player::manual(), link(LINK), Credentials::from_seed(&GLOAMRUN, [7; 32]));
    sim.run(secs(5));
    assert!(sim.player(FIRST).close_reason().unwrap().contains("connected again"));
    assert_eq!(sim.client(SECOND).character_name(), Some("Wanderer"));
    assert_eq!(sim.scene(SECOND).sight.runner.body.position, at);
    assert!(sim.net.server().store.runs().is_empty());
}

#[test]
fn after_a_restart_a_client_is_in_camp_within_three_seconds_with_the_run_void() {
    let mut sim = in_a_run();
    let profile = sim.client(FIRST).profile().cloned();
    restart(&mut sim);
    let client = sim.run(secs(3)).client(FIRST);
    assert_eq!((client.stage(), client.profile()), (&Stage::Camp, profile.as_ref()));
    assert!(client.take_announcement().unwrap().contains("void"));
}

#[test]
fn a_client_waits_for_a_server_that_said_it_was_stopping() {
    let mut sim = in_a_run();
    stop(&mut sim);
    sim.run(millis(40)).net.stall_server(secs(3600));
    assert_eq!(sim.run(secs(30)).client(FIRST).take_announcement().as_deref(), Some(STOPPING));
    restart(&mut sim);
    assert_eq!(sim.run(secs(5)).client(FIRST).stage(), &Stage::Camp);
}

#[test]
fn a_client_outwaits_a_stopping_server_that_refuses_its_dials() {
    let mut sim = in_a_run();
    stop(&mut sim);
    sim.run(secs(100));
    let refusals = sim.net.server_stats().refusals().find(|(cause, _)| *cause == "stopping");
    assert!((50..=100).contains(&refusals.unwrap().1), "{refusals:?}");
    restart(&mut sim);
    assert_eq!(sim.run(secs(3)).client(FIRST).stage(), &Stage::Camp);
}

#[test]
fn a_client_outwaits_a_server_that_comes_back_full() {
    for handshakes_before_retry in [64, 0] {
        let mut sim = in_a_run();
        sim.net.set_limits(ServerLimits {
            connections: 1,
            handshakes_before_retry,
            ..Default::default()
        });
        sim.net.stall_client(FIRST, secs(2));
        restart(&mut sim);
        sim.add(Player::manual(), link(LINK));
        assert!(sim.run(secs(60)).client(FIRST).is_cut_off());
        sim.net.close_client(SECOND, "done");
        assert_eq!(sim.run(secs(4)).client(FIRST).stage(), &Stage::Camp);
    }
}

#[test]
fn a_client_follows_a_name_to_another_address() {
    let mut sim = in_a_run();
    sim.net.move_server();
    restart(&mut sim);
    assert_eq!(sim.run(TIMEOUT + secs(5)).client(FIRST).stage(), &Stage::Camp);
}

#[test]
fn a_second_restart_gets_all_the_patience_of_the_first() {
    let mut sim = in_a_run();
    restart(&mut sim);
    break_database(&mut sim);
    sim.run(secs(150));
    restart(&mut sim);
    assert_eq!(sim.run(secs(5)).client(FIRST).stage(), &Stage::Camp);
}

fn break_database(sim: &mut Sim) {
    sim.net.server_mut().store_error = Some(StoreError::Unavailable { cause: "down".into() });
}

#[test]
fn a_client_that_is_back_outwaits_a_database_that_is_down() {
    let mut sim = Sim::new(config(1));
    sim.add(Player::manual(), link(LINK));
    sim.run(secs(1)).client(FIRST).play_as("Wren");
    break_database(sim.run(secs(1)));
    cut_off(&mut sim, secs(15));
    sim.run(secs(150)).net.server_mut().store_error = None;
    let client = sim.run(secs(3)).client(FIRST);
    assert_eq!((client.stage(), client.reconnects()), (&Stage::Camp, 1));
}

#[test]
fn a_login_that_is_abandoned_while_the_database_is_down_is_forgotten() {
    let mut sim = Sim::new(config(1));
    break_database(&mut sim);
    sim.add(Player::manual(), link(LINK));
    assert!(sim.run(secs(3)).server().is_saving());
    sim.net.drop_client(FIRST);
    assert!(!sim.run(secs(15)).server().is_saving());
}

#[test]
fn a_new_password_or_allow_list_keeps_nobody_from_their_seat() {
    let mut sim = in_a_run();
    let password = Some("new".to_owned());
    let closed = Config { password, allowed: Some(Default::default()), ..config(1) };
    let now = sim.net.now();
    sim.server().reload(now, closed);
    cut_off(&mut sim, secs(15));
    assert!(sim.run_until(secs(4), is_back));
    assert_eq!(sim.client(FIRST).stage(), &Stage::Round);
}

#[test]
fn a_freeze_that_outlasts_the_client_s_patience_voids_the_run() {
    let mut sim = in_a_run();
    sim.net.stall_server(secs(200));
    assert!(sim.run(secs(400)).player(FIRST).close_reason().is_some());
    let store = &sim.net.server().store;
    assert!(store.runs().is_empty() && store.characters().all(|stored| !stored.state.is_in_run));
}

/// In each case the server gives up on a handshake that the client takes to be done, or never
/// receives it.
#[test]
fn a_first_dial_that_fails_is_tried_again() {
    for heard_for in [millis(45), Duration::ZERO] {
        let first_dial = || {
            let mut sim = Sim::new(config(1));
            sim.add(Player::manual(), link(if heard_for.is_zero() { DEAD } else { LINK }));
            sim.run(heard_for).set_link(link("rtt=60ms,up.loss=100%"));
            sim
        };
        let mut sim = first_dial();
        sim.run(secs(11)).set_link(link(LINK)).run(secs(25));
        let client = sim.client(FIRST);
        assert_eq!((client.stage(), client.reconnects()), (&Stage::Characters, 0), "{heard_for:?}");

        let mut sim = first_dial();
        let reason = sim.run(secs(60)).player(FIRST).close_reason().unwrap();
        assert!(!reason.contains("restarted"), "{reason}");
    }
}

#[test]
fn every_client_gets_in_where_a_handshake_is_lost() {
    let mut sim = crate::Scenario::Robots.sim(link("mobile,rtt=300ms"), 9041);
    assert!(sim.join_round());
}
