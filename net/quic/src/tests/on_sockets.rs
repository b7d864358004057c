//! Tests the drivers on real loopback sockets.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_netcode::transport::ClientAction;

use super::loopback::{EchoServer, ProofList, TURN, dial, new_key, perfect_link};
use super::support::assert_contains;
use super::toy_games::Probe;
use crate::udp::{ClientHandle, ClientPool};
use crate::{ClientEnd, Dial, DnsResolver, Fingerprint, LookupError, Proof, ServerTrust};

fn spawn(dial: Dial) -> ClientHandle<Probe> {
    ClientHandle::spawn(Probe::default(), LinkSpec::PERFECT, move || Ok(dial.clone())).unwrap()
}

/// Connects a client that remembers proofs in `proofs`, and returns the reason if that fails.
fn visit(
    server: &mut EchoServer,
    pinned: Option<Fingerprint>,
    proofs: &ProofList,
) -> Option<String> {
    let trust = ServerTrust::new(server.address.into(), pinned).with_store(proofs.clone());
    let client = spawn(Dial { trust: Arc::new(trust), ..dial(vec![server.address]) });
    server.serve_until(|_| client.with(|probe, _| probe.has_connected_or_failed()));
    client.with(|probe, _| probe.close_reason.clone())
}

#[test]
fn a_handle_exchanges_messages_and_closes_when_it_is_dropped() {
    let mut server = EchoServer::start(&new_key());
    let dial = dial(vec![server.address]);
    let client = spawn(dial.clone());
    client.with(|probe, _| probe.outbox.push_back(ClientAction::Message(b"hello".into())));
    server.serve_until(|_| client.with(|probe, _| probe.messages == [b"hello"]));
    drop(client);
    server.serve_until(|echo| !echo.close_reasons.is_empty());

    let echo = server.game();
    assert_eq!(echo.close_reasons, ["the player left"]);
    assert_eq!(echo.final_closes, 1);
    assert_eq!(echo.joined[0].key, dial.credentials.fingerprint());
}

#[test]
fn the_close_of_a_program_that_has_failed_is_not_final() {
    let mut server = EchoServer::start(&new_key());
    let client = spawn(dial(vec![server.address]));
    server.serve_until(|echo| !echo.joined.is_empty());
    client.note_failure();
    drop(client);
    server.serve_until(|echo| !echo.close_reasons.is_empty());
    assert_eq!(server.game().final_closes, 0);
}

#[test]
fn a_server_is_remembered_and_a_changed_key_is_refused_until_it_is_pinned() {
    let first = new_key();
    let second = new_key();
    let proofs = ProofList::default();
    let mut server = EchoServer::start(&first);
    assert_eq!(visit(&mut server, None, &proofs), None);
    assert_eq!(visit(&mut server, None, &proofs), None);
    assert_eq!(proofs.all(), [Proof::Key(first.fingerprint())]);

    server.restart(&second);
    let refusal = visit(&mut server, None, &proofs);
    assert_contains(refusal.as_ref(), "has changed");
    assert_contains(refusal.as_ref(), "delete the server from the test's list");
    let refusal = visit(&mut server, Some(first.fingerprint()), &proofs);
    assert_contains(refusal.as_ref(), "does not match the fingerprint");
    assert_eq!(server.game().joined, []);

    assert_eq!(visit(&mut server, Some(second.fingerprint()), &proofs), None);
    assert_eq!(visit(&mut server, None, &proofs), None);
}

#[test]
fn a_server_without_the_key_of_its_certificate_is_refused_and_not_remembered() {
    let victim = new_key();
    let mut server = EchoServer::start(&new_key().posing_as(&victim));
    let proofs = ProofList::default();
    for pinned in [None, Some(victim.fingerprint())] {
        assert!(visit(&mut server, pinned, &proofs).is_some());
    }
    assert_eq!(proofs.all(), []);
}

#[test]
fn a_client_moves_on_from_a_silent_address_and_is_told_when_the_server_stops() {
    let mut server = EchoServer::start(&new_key());
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut pool = ClientPool::new().unwrap();
    let addresses = vec![silent.local_addr().unwrap(), server.address];
    pool.add(Probe::default(), perfect_link(), dial(addresses));
    server.serve_until(|echo| {
        pool.turn(TURN).unwrap();
        !echo.joined.is_empty()
    });

    server.udp.end.close_all("closing time");
    server.serve_until(|_| {
        pool.turn(TURN).unwrap();
        pool.clients().all(ClientEnd::has_ended)
    });
    assert_contains(pool.clients().next().unwrap().app.close_reason.as_ref(), "closing time");
}

#[test]
fn a_handle_redials_through_a_restart_as_the_same_player() {
    let credentials = new_key();
    let mut server = EchoServer::start(&credentials);
    let client = spawn(dial(vec![server.address]));
    client.with(|probe, _| probe.redials_when_lost = true);
    server.serve_until(|echo| !echo.joined.is_empty());

    let old_game = server.restart(&credentials);
    server.serve_until(|echo| !echo.joined.is_empty());
    assert_eq!(server.game().joined, old_game.joined);
    assert_eq!(client.with(|probe, _| probe.lost_connections), 1);
}

#[test]
fn one_port_serves_both_ip_versions() {
    let mut server = EchoServer::start_on("[::]:0".parse().unwrap(), &new_key());
    let mut loopbacks: Vec<IpAddr> = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    // Some containers have no IPv6 loopback.
    loopbacks.retain(|address| UdpSocket::bind((*address, 0)).is_ok());
    for (joined_before, &loopback) in loopbacks.iter().enumerate() {
        let _client = spawn(dial(vec![(loopback, server.address.port()).into()]));
        server.serve_until(|echo| echo.joined.len() > joined_before);
    }
    assert_eq!(server.game().addresses, loopbacks);
}

#[test]
fn junk_packets_do_not_disturb_a_player() {
    let mut server = EchoServer::start(&new_key());
    let client = spawn(dial(vec![server.address]));
    server.serve_until(|echo| !echo.joined.is_empty());
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in (0..1500).chain([60_000]) {
        let junk: Vec<u8> = (0..length).map(|index| (index * 31 + length * 7) as u8).collect();
        stranger.send_to(&junk, server.address).unwrap();
        server.udp.turn(Duration::ZERO).unwrap();
    }
    client.with(|probe, _| probe.outbox.push_back(ClientAction::Message(b"still here".into())));
    server.serve_until(|_| client.with(|probe, _| probe.messages == [b"still here"]));
}

#[test]
fn a_redial_looks_the_name_up_again_without_waiting_for_the_answer() {
    let credentials = new_key();
    let mut old_server = EchoServer::start(&credentials);
    let mut new_server = EchoServer::start(&credentials);
    // Each lookup blocks until the test sends it an answer.
    let (answers, unread_answers) = mpsc::channel();
    answers.send(vec![old_server.address]).unwrap();
    let resolver = DnsResolver::start_with(move || {
        let no_answer = |error| LookupError { host: "test".into(), cause: io::Error::other(error) };
        unread_answers.recv().map_err(no_answer)
    });
    let dial = Dial { addresses: Arc::new(resolver.unwrap()), ..dial(vec![old_server.address]) };
    let mut pool = ClientPool::new().unwrap();
    pool.add(Probe::ticking(30), perfect_link(), dial);
    let mut redial_until = |server: &mut EchoServer, joins: usize| {
        server.serve_until(|echo| {
            let end = pool.clients_mut().next().unwrap();
            if end.is_connected() {
                end.app.outbox.push_back(ClientAction::Redial);
            }
            pool.turn(TURN).unwrap();
            echo.joined.len() >= joins
        });
    };

    // The second lookup hangs, so the client dials the address that it already has.
    redial_until(&mut old_server, 2);
    answers.send(vec![new_server.address]).unwrap();
    let has_moved = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| old_server.serve_until(|_| has_moved.load(Ordering::Relaxed)));
        redial_until(&mut new_server, 1);
        has_moved.store(true, Ordering::Relaxed);
    });
}
