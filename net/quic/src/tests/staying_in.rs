//! Moves, losses, restarts and redials.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::{ClientAction, CloseKind};

use super::games::{Echo, Network, Probe, assert_says, close, connected, link, secs};

#[test]
fn a_client_whose_address_changes_plays_on() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    let moves = ["::ffff:192.0.2.1", "::ffff:192.0.2.1", "2001:db8:ffff::1"];
    for address in moves {
        network.run(secs(2));
        network.set_address(client, address.parse().unwrap());
    }
    network.run(secs(2));

    let told = ["192.0.2.1", "2001:db8:ffff::1"].map(|text| text.parse::<IpAddr>().unwrap());
    assert_eq!(network.server().addresses[1..], told);
    assert_eq!((network.server().joined.len(), network.server_stats().migrations), (1, 3));
    let echoes = &network.client(client).echoes;
    assert!(echoes.len() >= 8 * 30 - 12, "{} echoes", echoes.len());
    assert!(echoes.iter().all(|(_, round_trip)| *round_trip <= Duration::from_millis(220)));
}

#[test]
fn a_handshake_ends_on_every_narrow_link() {
    for kbit in 6..=32 {
        let mut network = Network::new(Echo::default(), 1);
        network.add_client(Probe::default(), link(&format!("rtt=100ms,rate={kbit}kbit")));
        assert!(network.run_until(secs(30), |it| it.server().joined.len() == 1), "{kbit} kbit");
    }
}

#[test]
fn a_move_just_before_a_probe_is_due_breaks_nothing() {
    for silence_ms in (100..700).step_by(20) {
        let (mut network, client) = connected(Probe::ticking(30), "rtt=40ms");
        network.run(secs(1));
        network.set_link(client, link("rtt=40ms,down.loss=100%"));
        network.run(Duration::from_millis(silence_ms));
        network.stall_server(secs(2));
        network.set_address(client, "192.0.2.1".parse().unwrap());
        network.set_link(client, link("rtt=40ms"));
        network.run(secs(4));
        assert_eq!((network.server().addresses.len(), network.server().left.len()), (2, 0));
    }
}

#[test]
fn a_move_to_an_address_that_never_answers_is_not_passed_on() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(1));
    for forged in ["192.0.2.1", "192.0.2.1", "2001:db8:ffff::1"] {
        network.forge_source(client, forged.parse().unwrap());
        network.run(secs(3));
    }
    assert!(network.server_stats().migrations >= 3);
    assert_eq!(network.server().addresses.len(), 1);
}

#[test]
fn silence_is_a_loss_at_both_ends_and_a_goodbye_is_not() {
    let (mut network, cut_off) = connected(Probe::default(), "lan");
    let [kicked, leaver] = [(); 2].map(|()| network.add_client(Probe::default(), link("lan")));
    let unanswered = network.add_client(Probe::default(), link("loss=100%"));
    network.run(secs(1));
    network.set_link(cut_off, link("loss=100%"));
    network.server_mut().send(1, close("out"));
    network.close_client(leaver, "bye");
    network.run(secs(12));

    for (client, losses) in [(cut_off, 1), (unanswered, 1), (kicked, 0)] {
        assert!(network.client(client).closed.is_some());
        assert_eq!(network.client(client).losses, losses);
    }
    assert_eq!((network.server().left.len(), network.server().losses), (2, 1));
}

#[test]
fn every_client_notices_a_restart_within_three_seconds_whether_it_sends_or_not() {
    for downtime_s in [0, 5] {
        let mut network = Network::new(Echo::default(), downtime_s);
        let clients: Vec<_> = (0..40)
            .map(|index| network.add_client(Probe::ticking(index % 2 * 30), link("wifi")))
            .collect();
        network.run(secs(5));
        network.stall_server(secs(downtime_s));
        network.run(secs(downtime_s).saturating_sub(Duration::from_millis(1)));
        network.restart_server(Echo::default());
        network.run(secs(3));
        for client in clients {
            assert_says(network.client(client).closed.as_ref(), "restarted");
            assert_eq!(network.client(client).losses, 1);
        }
    }
}

#[test]
fn a_redial_drops_the_connection_without_a_word_and_returns_as_the_same_player() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(1));
    let requests =
        [ClientAction::Redial, ClientAction::Redial, ClientAction::Message(b"again".into())];
    network.client_mut(client).outbox.extend(requests);
    network.run(secs(2));

    let [(_, first), (_, second)] = network.server().joined[..] else { panic!("not two") };
    assert_eq!(first, second);
    assert_eq!(network.client(client).messages, [b"again"]);
    assert_eq!((&network.client(client).closed, network.server().left.len()), (&None, 0));
}

#[test]
fn a_client_that_redials_outlasts_a_long_blackout() {
    let (mut network, client) = connected(Probe::default(), "rough");
    network.client_mut(client).redials = true;
    network.set_link(client, link("loss=100%"));
    network.run(secs(45));
    assert_eq!(network.client(client).losses, 4);
    network.set_link(client, link("rough"));
    assert!(network.run_until(secs(10), |network| network.server().joined.len() == 2));
}

#[test]
fn dials_are_spaced_however_often_a_game_asks() {
    for period_ms in [10, 500] {
        let (mut network, client) = connected(Probe::default(), "lan");
        for _ in 0..5000 / period_ms {
            network.client_mut(client).outbox.push_back(ClientAction::Redial);
            network.run(Duration::from_millis(period_ms));
        }
        network.run(secs(1));
        assert!(network.is_connected(client));
        assert!((10..=12).contains(&network.server_stats().handshakes_started));
    }
}

#[test]
fn a_stopping_server_turns_nobody_away_for_good_at_any_point_of_a_handshake() {
    for stop_at_ms in (0..300).step_by(20) {
        let mut network = Network::new(Echo::default(), 1);
        let client = network.add_client(Probe::default(), link("rtt=100ms"));
        network.run(Duration::from_millis(stop_at_ms));
        network.close_all("stopping");
        network.run(secs(12));
        let kind = network.client(client).close_kind;
        assert!(kind.is_some_and(|kind| kind != CloseKind::Final), "{kind:?} at {stop_at_ms} ms");
    }
}
