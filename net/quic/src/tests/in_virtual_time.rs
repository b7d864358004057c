use std::time::Duration;

use gloam_netcode::transport::{
    ClientAction, MAX_DATAGRAM_BYTES, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, ServerAction,
};

use super::games::{Echo, Network, Probe, assert_says, close, connected, last_goodbye, link, secs};
use crate::Credentials;
use crate::framing::{Deframer, TooLong, frame};

#[test]
fn messages_arrive_whole_once_and_in_order_on_a_terrible_link() {
    let (mut network, client) = connected(Probe::default(), "mobile,dup=10%,reorder=20%");
    let sent: Vec<_> = (0..=MAX_REQUEST_BYTES).step_by(8).map(|n| vec![n as u8; n]).collect();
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
    assert_says(network.client(client).closed.as_ref(), "over the limit");
}

#[test]
fn a_long_message_fills_a_narrow_link_without_flooding_it() {
    const LENGTH: usize = 500_000;
    for (spec, bytes_per_s) in [("rate=256kbit", 32_000), ("rtt=100ms,rate=2mbit", 250_000)] {
        let (mut network, client) = connected(Probe::default(), spec);
        let replies = [vec![1; 20_000], vec![7; LENGTH]];
        for reply in replies {
            network.server_mut().send(0, ServerAction::Message(reply));
        }
        let allowed = Duration::from_secs_f64(1.0 + 1.5 * LENGTH as f64 / f64::from(bytes_per_s));
        assert!(network.run_until(allowed, |it| it.client(client).messages.len() == 2), "{spec}");
        let sent_bytes = network.server_stats().sent_bytes;
        assert!(sent_bytes < LENGTH as u64 * 5 / 4, "{sent_bytes} bytes over {spec}");
    }
}

#[test]
fn an_oversized_request_closes_only_its_sender() {
    let (mut network, rude) = connected(Probe::default(), "lan");
    let polite = network.add_client(Probe::ticking(30), link("lan"));
    network
        .client_mut(rude)
        .outbox
        .push_back(ClientAction::Message(vec![0; MAX_REQUEST_BYTES + 1]));
    network.run(secs(2));
    assert_says(network.client(rude).closed.as_ref(), "1025 bytes is over the limit of 1024");
    assert_says(last_goodbye(&network), "over the limit");
    assert_eq!(network.client(polite).echoes.len(), 60);
}

#[test]
fn a_length_is_refused_from_its_header_alone() {
    let refusal = Deframer::new(10).feed(&[0xff; 4], |_| panic!("no message has arrived"));
    assert_eq!(refusal, Err(TooLong { length: u32::MAX as usize, limit: 10 }));
}

#[test]
fn messages_survive_any_split() {
    let sent = [&b""[..], b"a", b"", b"0123456789"];
    let stream = sent.map(frame).concat();
    for chunk_bytes in 1..=stream.len() {
        let mut deframer = Deframer::new(10);
        let mut found = Vec::new();
        for chunk in stream.chunks(chunk_bytes) {
            deframer.feed(chunk, |message| found.push(message.to_vec())).unwrap();
        }
        assert_eq!(found, sent);
    }
}

#[test]
fn a_close_reason_reaches_the_peer_as_plain_text_after_the_last_message() {
    let (mut network, client) = connected(Probe::default(), "rtt=100ms");
    let reason = format!("kicked\x1b[2J\n{}", "é".repeat(2000));
    network.server_mut().send(0, ServerAction::Message(b"bye".into()));
    network.server_mut().send(0, close(&reason));
    network.run(secs(5));
    assert_says(network.client(client).closed.as_ref(), "kicked [2J éé");
    assert_eq!(network.client(client).messages, [b"bye"]);
    assert_eq!((last_goodbye(&network), network.server_connections()), (None, 0));
}

#[test]
fn a_lost_goodbye_is_repeated() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.set_link(client, link("rtt=100ms,down.loss=100%"));
    network.server_mut().send(0, close("kicked"));
    network.run(Duration::from_millis(100));
    network.set_link(client, link("rtt=100ms"));
    network.run(secs(1));
    assert_says(network.client(client).closed.as_ref(), "kicked");
}

#[test]
fn a_quiet_connection_lives_and_a_dead_one_ends_after_ten_seconds() {
    let (mut network, client) = connected(Probe::default(), "rough");
    network.run(secs(120));
    network.drop_client(client);
    network.run(secs(8));
    assert_eq!(last_goodbye(&network), None);
    network.run(secs(4));
    assert_says(last_goodbye(&network), "nothing was heard from the client for 10 s");
    assert_eq!(network.server_connections(), 0);
}

#[test]
fn a_client_that_dies_while_the_server_is_frozen_is_not_kept_for_minutes() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(2));
    network.stall_server(secs(60));
    network.run(secs(1));
    network.drop_client(client);
    network.run(secs(59 + 29));
    assert_eq!(last_goodbye(&network), None, "the freeze counts as a round trip");
    network.run(secs(2));
    assert_eq!(network.server().losses, 1);
}

#[test]
fn a_client_is_known_by_the_key_that_it_proves() {
    let mut network = Network::new(Echo::default(), 1);
    let owner = Credentials::from_seed([1; 32]);
    let forged = Credentials::from_seed([2; 32]).posing_as(&owner);
    network.add_client_as(Probe::default(), link("lan"), owner.clone());
    let impostor = network.add_client_as(Probe::default(), link("lan"), forged);
    network.run(secs(1));
    let joined = network.server().joined.iter().map(|(_, identity)| *identity);
    assert_eq!(Vec::from_iter(joined), [owner.fingerprint().0]);
    assert!(network.client(impostor).closed.is_some());
}

#[test]
fn random_loss_does_not_make_the_largest_datagrams_queue() {
    let (mut network, client) = connected(Probe::ticking(MAX_DATAGRAM_BYTES), "rtt=200ms,loss=10%");
    network.run(secs(60));
    let echoes = &network.client(client).echoes;
    assert!(echoes.len() > 1400);
    assert!(echoes.iter().all(|(_, round_trip)| *round_trip == Duration::from_millis(200)));
}

#[test]
fn acknowledgements_ride_on_data() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    network.run(secs(3));
    let before = network.stats(client);
    network.run(secs(10));
    let after = network.stats(client);
    for (before, after, most_overhead_bytes) in
        [(before.up, after.up, 35), (before.down, after.down, 27)]
    {
        let packets = after.sent_packets - before.sent_packets;
        assert!((299..=303).contains(&packets), "{packets} packets");
        let overhead_bytes = (after.sent_bytes - before.sent_bytes) / 300 - 30;
        assert!(overhead_bytes <= most_overhead_bytes, "{overhead_bytes} bytes");
    }
    assert!(after.rtt.abs_diff(Duration::from_millis(100)) < Duration::from_millis(1));
}

#[test]
fn a_seed_fixes_every_packet() {
    let run = |seed| {
        let mut network = Network::new(Echo::default(), seed);
        let spec = link("mobile,rate=64kbit,dup=2%,reorder=2%");
        let clients = [(); 8].map(|()| network.add_client(Probe::ticking(40), spec.clone()));
        network.run(secs(20));
        clients.map(|client| (network.stats(client), network.client(client).echoes.clone()))
    };
    assert!(run(1) == run(1));
    assert!(run(1) != run(2));
}

#[test]
fn stalls_hold_packets_and_a_skewed_clock_ticks_faster() {
    let (mut network, client) = connected(Probe::ticking(30), "rtt=100ms");
    let longest = |network: &Network| {
        network.client(client).echoes.iter().map(|echo| echo.1.as_millis()).max().unwrap()
    };
    network.stall_server(secs(1));
    network.run(secs(2));
    assert!((1050..=1100).contains(&longest(&network)));
    network.stall_client(client, secs(3));
    network.run(secs(4));
    assert!((3050..=3100).contains(&longest(&network)));

    network.skew_clock(client, 1.1);
    network.client_mut(client).echoes.clear();
    network.run(secs(10));
    assert!((329..=331).contains(&network.client(client).echoes.len()));
}
