//! Tests the messages, datagrams and closing of connections, in virtual time.

use std::time::Duration;

use gloam_netcode::transport::{
    ClientAction, MAX_DATAGRAM_BYTES, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, ServerAction,
};

use super::TEST_GAME;
use super::support::{
    Network, assert_contains, connected, final_close, last_close_reason, link, new_network, secs,
};
use super::toy_games::Probe;
use crate::Credentials;

#[test]
fn messages_arrive_whole_once_and_in_order_on_a_terrible_link() {
    let (mut network, client) = connected(Probe::default(), "mobile,dup=10%,reorder=20%");
    let sent: Vec<_> =
        (0..=MAX_REQUEST_BYTES).step_by(8).map(|length| vec![length as u8; length]).collect();
    network.client_mut(client).outbox.extend(sent.iter().cloned().map(ClientAction::Message));
    network.run(secs(30));
    assert!(network.client(client).messages == sent);
}

#[test]
fn the_longest_reply_arrives_and_a_longer_one_ends_the_connection() {
    let (mut network, client) = connected(Probe::default(), "broadband");
    for length in [MAX_REPLY_BYTES, MAX_REPLY_BYTES + 1] {
        network.server_mut().send(0, ServerAction::Message(vec![7; length]));
        network.run(secs(5));
    }
    assert!(network.client(client).messages == [vec![7; MAX_REPLY_BYTES]]);
    assert_contains(network.client(client).close_reason.as_ref(), "over the limit");
}

#[test]
fn a_long_message_fills_a_narrow_link_without_flooding_it() {
    const MESSAGE_BYTES: usize = 500_000;
    for (spec, bytes_per_s) in [("rate=256kbit", 32_000), ("rtt=100ms,rate=2mbit", 250_000)] {
        let (mut network, client) = connected(Probe::default(), spec);
        let replies = [vec![1; 20_000], vec![7; MESSAGE_BYTES]];
        for reply in replies {
            network.server_mut().send(0, ServerAction::Message(reply));
        }
        let allowed =
            Duration::from_secs_f64(1.0 + 1.5 * MESSAGE_BYTES as f64 / f64::from(bytes_per_s));
        assert!(
            network.run_until(allowed, |network| network.client(client).messages.len() == 2),
            "{spec}"
        );
        let sent_bytes = network.server_stats().sent_bytes;
        assert!(sent_bytes < MESSAGE_BYTES as u64 * 5 / 4, "{sent_bytes} bytes over {spec}");
    }
}

#[test]
fn an_oversized_request_closes_only_its_sender() {
    let (mut network, sender) = connected(Probe::default(), "lan");
    let bystander = network.add_client(Probe::ticking(30), link("lan"));
    network
        .client_mut(sender)
        .outbox
        .push_back(ClientAction::Message(vec![0; MAX_REQUEST_BYTES + 1]));
    network.run(secs(2));
    assert_contains(
        network.client(sender).close_reason.as_ref(),
        "1025 bytes is over the limit of 1024",
    );
    assert_contains(last_close_reason(&network), "over the limit");
    assert_eq!(network.client(bystander).echoes.len(), 60);
}

#[test]
fn a_close_reason_reaches_the_peer_as_plain_text_after_the_last_message() {
    let (mut network, client) = connected(Probe::default(), "rtt=100ms");
    let reason = format!("kicked\x1b[2J\n{}", "é".repeat(2000));
    network.server_mut().send(0, ServerAction::Message(b"bye".into()));
    network.server_mut().send(0, final_close(&reason));
    network.run(secs(5));
    assert_contains(network.client(client).close_reason.as_ref(), "kicked [2J éé");
    assert_eq!(network.client(client).messages, [b"bye"]);
    assert_eq!(last_close_reason(&network), None);
    assert_eq!(network.server_connections(), 0);
}

#[test]
fn a_lost_close_is_repeated() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.set_link(client, link("rtt=100ms,down.loss=100%"));
    network.server_mut().send(0, final_close("kicked"));
    network.run(Duration::from_millis(100));
    network.set_link(client, link("rtt=100ms"));
    network.run(secs(1));
    assert_contains(network.client(client).close_reason.as_ref(), "kicked");
}

#[test]
fn a_quiet_connection_lives_and_a_dead_one_ends_after_ten_seconds() {
    let (mut network, client) = connected(Probe::default(), "rough");
    network.run(secs(120));
    network.drop_client(client);
    network.run(secs(8));
    assert_eq!(last_close_reason(&network), None);
    network.run(secs(4));
    assert_contains(last_close_reason(&network), "nothing was heard from the client for 10 s");
    assert_eq!(network.server_connections(), 0);
}

#[test]
fn a_client_that_dies_while_the_server_is_frozen_is_not_kept_for_minutes() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(2));
    network.stall_server(secs(60));
    network.run(secs(1));
    network.drop_client(client);
    // QUIC measures the freeze as a round trip, so its own idle timer would take minutes. The
    // connection ends at MAX_SILENCE instead, which is 30 s after the server wakes.
    network.run(secs(59 + 29));
    assert_eq!(last_close_reason(&network), None);
    network.run(secs(2));
    assert_eq!(network.server().lost_connections, 1);
}

#[test]
fn a_client_is_known_by_the_key_that_it_proves() {
    let mut network = new_network(1);
    let owner = Credentials::from_seed(&TEST_GAME, [1; 32]);
    let forged = Credentials::from_seed(&TEST_GAME, [2; 32]).posing_as(&owner);
    network.add_client_as(Probe::default(), link("lan"), owner.clone());
    let impostor = network.add_client_as(Probe::default(), link("lan"), forged);
    network.run(secs(1));
    let joined = network.server().joined.iter().map(|joined| joined.key);
    assert_eq!(Vec::from_iter(joined), [owner.fingerprint()]);
    assert!(network.client(impostor).close_reason.is_some());
}

#[test]
fn random_loss_does_not_make_the_largest_datagrams_queue() {
    let (mut network, client) = connected(Probe::ticking(MAX_DATAGRAM_BYTES), "rtt=200ms,loss=10%");
    network.run(secs(60));
    let echoes = &network.client(client).echoes;
    assert!(echoes.len() > 1400);
    assert!(echoes.iter().all(|echo| echo.round_trip == Duration::from_millis(200)));
}

#[test]
fn acknowledgements_share_the_packets_of_datagrams() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(3));
    let before = network.stats(client);
    network.run(secs(10));
    let after = network.stats(client);
    for (before, after, max_overhead_bytes) in
        [(before.up, after.up, 35), (before.down, after.down, 27)]
    {
        // Ten seconds have 300 ticks, each with a datagram of 30 bytes.
        let packets = after.sent_packets - before.sent_packets;
        assert!((299..=303).contains(&packets), "{packets} packets");
        let overhead_bytes = (after.sent_bytes - before.sent_bytes) / 300 - 30;
        assert!(overhead_bytes <= max_overhead_bytes, "{overhead_bytes} bytes");
    }
    assert!(after.rtt.abs_diff(Duration::from_millis(100)) < Duration::from_millis(1));
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let run = |seed| {
        let mut network = new_network(seed);
        let spec = link("mobile,rate=64kbit,dup=2%,reorder=2%");
        let clients = [(); 8].map(|()| network.add_client(Probe::ticking(40), spec.clone()));
        network.run(secs(20));
        clients.map(|client| (network.stats(client), network.client(client).echoes.clone()))
    };
    assert!(run(1) == run(1));
    assert!(run(1) != run(2));
}

#[test]
fn stalls_delay_packets_and_a_skewed_clock_ticks_faster() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    let longest_round_trip_ms = |network: &Network| {
        network.client(client).echoes.iter().map(|echo| echo.round_trip.as_millis()).max().unwrap()
    };
    network.stall_server(secs(1));
    network.run(secs(2));
    assert!((1050..=1100).contains(&longest_round_trip_ms(&network)));
    network.stall_client(client, secs(3));
    network.run(secs(4));
    assert!((3050..=3100).contains(&longest_round_trip_ms(&network)));

    network.skew_clock(client, 1.1);
    network.client_mut(client).echoes.clear();
    network.run(secs(10));
    assert!((329..=331).contains(&network.client(client).echoes.len()));
}
