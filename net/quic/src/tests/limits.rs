//! Tests each of a server's limits at its boundary, in virtual time.

use std::time::Duration;

use gloam_netcode::transport::CloseKind;

use super::TEST_GAME;
use super::support::{Network, assert_contains, connected, link, refusals, secs};
use super::toy_games::{Echo, Probe};
use crate::{ClientId, ServerLimits};

/// Returns a network whose server has the default limits, with `change` applied.
fn network_with_limits(change: impl FnOnce(&mut ServerLimits)) -> Network {
    let mut limits = ServerLimits::default();
    change(&mut limits);
    Network::with_limits(&TEST_GAME, Echo::default(), 1, limits)
}

fn add_client_at(network: &mut Network, address: &str, spec: &str) -> ClientId {
    let client = network.add_client(Probe::default(), link(spec));
    network.set_address(client, address.parse().unwrap());
    client
}

/// Connects a client from `address`, and returns the reason if the server refuses it.
fn refusal_at(network: &mut Network, address: &str) -> Option<String> {
    let client = add_client_at(network, address, "lan");
    network.run(secs(1));
    assert!(network.client(client).close_kind.is_none_or(|kind| kind == CloseKind::Temporary));
    network.client(client).close_reason.clone()
}

#[test]
fn a_full_server_says_so_and_has_room_again_when_someone_leaves() {
    for handshakes_before_retry in [64, 0] {
        let mut network = network_with_limits(|limits| {
            limits.connections = 2;
            limits.handshakes_before_retry = handshakes_before_retry;
        });
        assert_eq!(refusal_at(&mut network, "::1"), None);
        assert_eq!(refusal_at(&mut network, "::1"), None);
        assert_contains(refusal_at(&mut network, "::1").as_ref(), "is full");
        assert_eq!(network.server().joined.len(), 2);
        assert_eq!(refusals(network.server_stats()), [("full", 1)]);

        network.close_client(ClientId(0), "done");
        network.run(secs(1));
        assert_eq!(refusal_at(&mut network, "::1"), None);
    }
}

#[test]
fn connections_are_limited_by_ipv4_address_or_ipv6_prefix_and_loopback_is_exempt() {
    for handshakes_before_retry in [64, 0] {
        // The first three addresses count as one, and the neighbour counts as another.
        for (first, second, third, neighbour) in [
            ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
            ("2001:db8:a::1", "2001:db8:a::2", "2001:db8:a:0:ffff::", "2001:db8:a:1::1"),
        ] {
            let mut network = network_with_limits(|limits| {
                limits.connections_per_address = 2;
                limits.handshakes_before_retry = handshakes_before_retry;
            });
            let loopbacks = ["::1", "::ffff:127.0.0.1"].repeat(3);
            for address in [first, second, neighbour].iter().chain(&loopbacks) {
                assert_eq!(refusal_at(&mut network, address), None);
            }
            // A client that migrates still counts against its first address.
            network.set_address(ClientId(0), "198.51.100.1".parse().unwrap());
            network.run(secs(2));
            assert_contains(refusal_at(&mut network, third).as_ref(), "connections from");
            assert_eq!(refusals(network.server_stats()), [("address_full", 1)]);

            network.close_client(ClientId(0), "done");
            network.run(secs(2));
            assert_eq!(refusal_at(&mut network, third), None);
        }
    }
}

#[test]
fn under_load_a_client_must_validate_its_address_and_forged_packets_do_not_count_against_it() {
    let mut network = network_with_limits(|limits| {
        limits.handshakes_before_retry = 4;
        limits.connections_per_address = 1;
    });
    // A client that receives nothing is the same to the server as a forged source.
    for _ in 0..20 {
        add_client_at(&mut network, "192.0.2.1", "down.loss=100%");
    }
    assert_eq!(refusal_at(&mut network, "192.0.2.1"), None);
    let stats = network.server_stats();
    assert_eq!(stats.handshakes, 4);
    assert_eq!(stats.connections, 1);
    assert!(stats.retries >= 17);

    network.run(secs(20));
    assert_eq!(network.server_connections(), 1);
    assert_contains(network.client(ClientId(0)).close_reason.as_ref(), "there was no answer");
}

#[test]
fn handshakes_past_the_limit_wait_and_those_that_never_find_room_are_told_why() {
    let mut network = network_with_limits(|limits| {
        limits.handshakes = 3;
        limits.handshakes_before_retry = 0;
    });
    let clients = [(); 30].map(|()| network.add_client(Probe::default(), link("lan")));
    network.run(Duration::from_millis(990));
    assert_eq!(network.server().joined.len(), 3);
    network.run(secs(10));
    assert!(network.server().joined.len() >= 12);
    let unlucky = clients.into_iter().find(|client| !network.is_connected(*client)).unwrap();
    assert_contains(network.client(unlucky).close_reason.as_ref(), "too busy");
}

#[test]
fn a_lan_party_that_arrives_at_once_gets_in_at_32_a_second() {
    let mut network = network_with_limits(|limits| limits.handshakes_before_retry = 0);
    for _ in 0..64 {
        add_client_at(&mut network, "192.0.2.1", "broadband");
    }
    network.run(Duration::from_millis(990));
    assert_eq!(network.server().joined.len(), 32);
    network.run(secs(5));
    assert_eq!(network.server().joined.len(), 64);
}

#[test]
fn the_server_s_counters_agree_with_the_link_s() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms,down.loss=10%");
    network.run(secs(30));
    network.inject("192.0.2.1:9".parse().unwrap(), vec![0; 100]);
    network.close_client(client, "done");
    network.run(secs(5));

    let server = network.server_stats();
    let link = network.stats(client);
    assert_eq!(server.sent_packets, link.down.sent_packets);
    assert_eq!(server.sent_bytes, link.down.sent_bytes);
    assert_eq!(server.received_packets, link.up.sent_packets + 1);
    assert_eq!(server.received_bytes, link.up.sent_bytes + 100);
    assert!(server.lost_packets.abs_diff(link.down.dropped_packets) <= 5);
    assert_eq!(server.handshakes_completed, 1);
    assert_eq!(server.connections, 0);
    assert_eq!(server.handshakes, 0);
    assert_eq!(refusals(network.server_stats()), [("junk", 1)]);
}
