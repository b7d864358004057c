//! What a server turns away, at the boundary of each limit.

use std::time::Duration;

use gloam_netcode::transport::CloseKind;

use super::games::{Echo, Network, Probe, assert_says, connected, link, secs};
use crate::{ClientId, ServerLimits};

fn limited(change: impl FnOnce(&mut ServerLimits)) -> Network {
    let mut limits = ServerLimits::default();
    change(&mut limits);
    Network::with_limits(Echo::default(), 1, limits)
}

fn add_at(network: &mut Network, address: &str, spec: &str) -> ClientId {
    let client = network.add_client(Probe::default(), link(spec));
    network.set_address(client, address.parse().unwrap());
    client
}

/// Connects from `address`, and gives the reason if the server will not have it.
fn refusal_at(network: &mut Network, address: &str) -> Option<String> {
    let client = add_at(network, address, "lan");
    network.run(secs(1));
    assert!(network.client(client).close_kind.is_none_or(|kind| kind == CloseKind::Temporary));
    network.client(client).closed.clone()
}

fn refusals(network: &Network) -> Vec<(&'static str, u64)> {
    network.server_stats().refusals().filter(|(_, total)| *total > 0).collect()
}

#[test]
fn a_full_server_says_so_and_has_room_again_when_someone_leaves() {
    for handshakes_before_retry in [64, 0] {
        let mut network = limited(|limits| {
            limits.connections = 2;
            limits.handshakes_before_retry = handshakes_before_retry;
        });
        assert_eq!([(); 2].map(|()| refusal_at(&mut network, "::1")), [None, None]);
        assert_says(refusal_at(&mut network, "::1").as_ref(), "is full");
        assert_eq!((network.server().joined.len(), refusals(&network)), (2, vec![("full", 1)]));

        network.close_client(ClientId(0), "done");
        network.run(secs(1));
        assert_eq!(refusal_at(&mut network, "::1"), None);
    }
}

#[test]
fn an_address_has_its_share_by_ipv4_address_or_ipv6_64_and_loopback_is_exempt() {
    for handshakes_before_retry in [64, 0] {
        for (first, second, third, neighbour) in [
            ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
            ("2001:db8:a::1", "2001:db8:a::2", "2001:db8:a:0:ffff::", "2001:db8:a:1::1"),
        ] {
            let mut network = limited(|limits| {
                limits.connections_per_address = 2;
                limits.handshakes_before_retry = handshakes_before_retry;
            });
            let loopbacks = ["::1", "::ffff:127.0.0.1"].repeat(3);
            for address in [first, second, neighbour].iter().chain(&loopbacks) {
                assert_eq!(refusal_at(&mut network, address), None);
            }
            // Moving away frees nothing, or one address could gather any number.
            network.set_address(ClientId(0), "198.51.100.1".parse().unwrap());
            network.run(secs(2));
            assert_says(refusal_at(&mut network, third).as_ref(), "connections from");
            assert_eq!(refusals(&network), [("address_full", 1)]);

            network.close_client(ClientId(0), "done");
            network.run(secs(2));
            assert_eq!(refusal_at(&mut network, third), None);
        }
    }
}

#[test]
fn under_load_a_client_must_prove_its_address_and_forged_packets_cost_that_address_nothing() {
    let mut network = limited(|limits| {
        limits.handshakes_before_retry = 4;
        limits.connections_per_address = 1;
    });
    for _ in 0..20 {
        add_at(&mut network, "192.0.2.1", "down.loss=100%");
    }
    assert_eq!(refusal_at(&mut network, "192.0.2.1"), None);
    let stats = network.server_stats();
    assert_eq!((stats.handshakes, stats.connections), (4, 1));
    assert!(stats.retries >= 17);

    network.run(secs(20));
    assert_eq!(network.server_connections(), 1);
    assert_says(network.client(ClientId(0)).closed.as_ref(), "there was no answer");
}

#[test]
fn handshakes_past_the_limit_wait_and_those_that_never_find_room_are_told_why() {
    let mut network =
        limited(|limits| (limits.handshakes, limits.handshakes_before_retry) = (3, 0));
    let clients = [(); 30].map(|()| network.add_client(Probe::default(), link("lan")));
    network.run(Duration::from_millis(990));
    assert_eq!(network.server().joined.len(), 3);
    network.run(secs(10));
    assert!(network.server().joined.len() >= 12);
    let unlucky = clients.into_iter().find(|client| !network.is_connected(*client)).unwrap();
    assert_says(network.client(unlucky).closed.as_ref(), "too busy");
}

#[test]
fn a_lan_party_that_arrives_at_once_gets_in_at_32_a_second() {
    let mut network = limited(|limits| limits.handshakes_before_retry = 0);
    for _ in 0..64 {
        add_at(&mut network, "192.0.2.1", "broadband");
    }
    network.run(Duration::from_millis(990));
    assert_eq!(network.server().joined.len(), 32);
    network.run(secs(5));
    assert_eq!(network.server().joined.len(), 64);
}

#[test]
fn the_totals_agree_with_the_link() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms,down.loss=10%");
    network.run(secs(30));
    network.inject("192.0.2.1:9".parse().unwrap(), vec![0; 100]);
    network.close_client(client, "done");
    network.run(secs(5));

    let server = network.server_stats();
    let link = network.stats(client);
    assert_eq!(
        (server.sent_packets, server.sent_bytes),
        (link.down.sent_packets, link.down.sent_bytes)
    );
    assert_eq!(server.received_packets, link.up.sent_packets + 1);
    assert_eq!(server.received_bytes, link.up.sent_bytes + 100);
    assert!(server.lost_packets.abs_diff(link.down.dropped_packets) <= 5);
    assert_eq!((server.handshakes_completed, server.connections, server.handshakes), (1, 0, 0));
    assert_eq!(refusals(&network), [("junk", 1)]);
}
