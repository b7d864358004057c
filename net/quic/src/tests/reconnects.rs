//! Tests connecting, changes of address, lost connections and restarts, in virtual time. A *dial*
//! is one attempt to connect, and a *redial* drops the connection and makes another attempt.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use gloam_netcode::transport::{ClientAction, CloseKind};

use super::loopback::{dial, perfect_link};
use super::support::{assert_contains, connected, final_close, link, new_network, secs};
use super::toy_games::{Echo, Probe};
use crate::ClientEnd;

#[test]
fn a_client_whose_address_changes_plays_on() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    let moves = ["::ffff:192.0.2.1", "::ffff:192.0.2.1", "2001:db8:ffff::1"];
    for address in moves {
        network.run(secs(2));
        network.set_address(client, address.parse().unwrap());
    }
    network.run(secs(2));

    // The second move changed only the port, of which the game is not told.
    let told = ["192.0.2.1", "2001:db8:ffff::1"].map(|text| text.parse::<IpAddr>().unwrap());
    assert_eq!(network.server().addresses[1..], told);
    assert_eq!(network.server().joined.len(), 1);
    assert_eq!(network.server_stats().migrations, 3);
    let echoes = &network.client(client).echoes;
    assert!(echoes.len() >= 8 * 30 - 12, "{} echoes", echoes.len());
    assert!(echoes.iter().all(|echo| echo.round_trip <= Duration::from_millis(220)));
}

#[test]
fn a_handshake_finishes_on_every_narrow_link() {
    for kbit in 6..=32 {
        let mut network = new_network(1);
        network.add_client(Probe::default(), link(&format!("rtt=100ms,rate={kbit}kbit")));
        assert!(
            network.run_until(secs(30), |network| network.server().joined.len() == 1),
            "{kbit} kbit"
        );
    }
}

#[test]
fn a_connection_survives_a_migration_just_before_quic_s_probe_timeout() {
    for silence_ms in (100..700).step_by(20) {
        let (mut network, client) = connected(Probe::ticking(30), "rtt=40ms");
        network.run(secs(1));
        network.set_link(client, link("rtt=40ms,down.loss=100%"));
        network.run(Duration::from_millis(silence_ms));
        network.stall_server(secs(2));
        network.set_address(client, "192.0.2.1".parse().unwrap());
        network.set_link(client, link("rtt=40ms"));
        network.run(secs(4));
        assert_eq!(network.server().addresses.len(), 2);
        assert_eq!(network.server().close_reasons.len(), 0);
    }
}

#[test]
fn the_game_is_not_told_of_a_migration_to_an_address_that_never_answers() {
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
fn silence_is_a_lost_connection_at_both_ends_and_a_close_is_not() {
    let (mut network, cut_off) = connected(Probe::default(), "lan");
    let kicked = network.add_client(Probe::default(), link("lan"));
    let leaver = network.add_client(Probe::default(), link("lan"));
    let unanswered = network.add_client(Probe::default(), link("loss=100%"));
    network.run(secs(1));
    network.set_link(cut_off, link("loss=100%"));
    network.server_mut().send(1, final_close("out"));
    network.close_client(leaver, "bye");
    network.run(secs(12));

    for (client, lost_connections) in [(cut_off, 1), (unanswered, 1), (kicked, 0)] {
        assert!(network.client(client).close_reason.is_some());
        assert_eq!(network.client(client).lost_connections, lost_connections);
    }
    assert_eq!(network.server().close_reasons.len(), 2);
    assert_eq!(network.server().lost_connections, 1);
}

#[test]
fn every_client_notices_a_restart_within_three_seconds_whether_it_sends_or_not() {
    for downtime_s in [0, 5] {
        let seed = downtime_s;
        let mut network = new_network(seed);
        // Every second client sends 30-byte datagrams, and the others only QUIC's keep-alives.
        let clients: Vec<_> = (0..40)
            .map(|index| network.add_client(Probe::ticking(index % 2 * 30), link("wifi")))
            .collect();
        network.run(secs(5));
        network.stall_server(secs(downtime_s));
        network.run(secs(downtime_s).saturating_sub(Duration::from_millis(1)));
        network.restart_server(Echo::default());
        network.run(secs(3));
        for client in clients {
            assert_contains(network.client(client).close_reason.as_ref(), "restarted");
            assert_eq!(network.client(client).lost_connections, 1);
        }
    }
}

#[test]
fn a_redial_drops_the_connection_silently_and_returns_as_the_same_player() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(1));
    let actions =
        [ClientAction::Redial, ClientAction::Redial, ClientAction::Message(b"again".into())];
    network.client_mut(client).outbox.extend(actions);
    network.run(secs(2));

    let [first, second] = network.server().joined[..] else { panic!("expected two connections") };
    assert_eq!(first.key, second.key);
    assert_eq!(network.client(client).messages, [b"again"]);
    assert_eq!(network.client(client).close_reason, None);
    assert_eq!(network.server().close_reasons.len(), 0);
}

#[test]
fn a_client_that_redials_outlasts_a_long_blackout() {
    let (mut network, client) = connected(Probe::default(), "rough");
    network.client_mut(client).redials_when_lost = true;
    network.set_link(client, link("loss=100%"));
    network.run(secs(45));
    assert_eq!(network.client(client).lost_connections, 4);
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
fn the_close_of_a_stopping_server_is_not_final_at_any_point_of_a_handshake() {
    for stop_at_ms in (0..300).step_by(20) {
        let mut network = new_network(1);
        let client = network.add_client(Probe::default(), link("rtt=100ms"));
        network.run(Duration::from_millis(stop_at_ms));
        network.close_all("stopping");
        network.run(secs(12));
        let kind = network.client(client).close_kind;
        assert!(kind.is_some_and(|kind| kind != CloseKind::Final), "{kind:?} at {stop_at_ms} ms");
    }
}

#[test]
fn redials_that_cut_a_dial_short_still_try_every_address() {
    let addresses = [1, 2, 3].map(|port| SocketAddr::from(([192, 0, 2, 1], port)));
    let mut end = ClientEnd::new(Probe::default(), perfect_link());
    end.connect(Duration::ZERO, dial(addresses.to_vec()));
    let mut tried = Vec::new();
    for second in 1..=3 {
        end.update(secs(second) - Duration::from_millis(1));
        tried.push(end.remote().unwrap());
        end.app.outbox.push_back(ClientAction::Redial);
        end.update(secs(second));
    }
    assert_eq!(tried, addresses);
}

#[test]
fn a_redirect_needs_a_host_a_port_and_a_fingerprint() {
    let digits = "1".repeat(64);
    let remote_after_redirect = |address: String| {
        let mut end = ClientEnd::new(Probe::default(), perfect_link());
        end.connect(Duration::ZERO, dial(vec!["192.0.2.1:1".parse().unwrap()]));
        end.app.outbox.push_back(ClientAction::DialElsewhere(address));
        end.update(Duration::ZERO);
        match end.app.close_reason.take() {
            Some(reason) => Err(reason),
            None => Ok(end.remote().unwrap().to_string()),
        }
    };
    for socket in ["192.0.2.2:2", "[2001:db8::2]:2"] {
        assert_eq!(remote_after_redirect(format!("{socket}#{digits}")), Ok(socket.to_owned()));
    }
    for bad in ["192.0.2.2:2".to_owned(), format!("192.0.2.2#{digits}"), format!(":2#{digits}")] {
        assert_contains(remote_after_redirect(bad).err().as_ref(), "cannot be read");
    }
}

#[test]
fn a_peer_that_speaks_another_protocol_is_reported_as_another_program() {
    let mut client = ClientEnd::new(Probe::default(), perfect_link());
    client.connect(Duration::ZERO, dial(vec!["192.0.2.1:1".parse().unwrap()]));
    while !client.has_ended()
        && let Some(now) = client.next_wake()
    {
        client.update(now);
        while client.transmit(now).is_some() {
            client.receive(now, b"400 Bad Request");
        }
    }
    assert_contains(client.app.close_reason.as_ref(), "is not a Testgame server");
}
