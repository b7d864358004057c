//! Tests of the hub's promises, with packets passed by hand. Whole connections through models of NATs
//! are tested with the transport.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use ring::signature::Ed25519KeyPair;

use crate::address_proof::AddressProof;
use crate::claim::Claim;
use crate::message::{HELLO_PADDING_BYTES, Message};
use crate::{
    BlockList, HostKey, Hub, HubLimits, HubRefusal, InviteToken, ListedServer, Lister,
    MAX_STATUS_BYTES, RELAY_HEADER_BYTES, relayed,
};

const NONCE: u64 = 7;

/// A hub with a clock.
struct Bench {
    hub: Hub,
    now: Duration,
}

fn address(number: u32) -> SocketAddr {
    (Ipv4Addr::from_bits(0x0a00_0000 + number), 4000).into()
}

fn key(number: u32) -> Ed25519KeyPair {
    let seed: [u8; 32] = std::array::from_fn(|index| number.to_le_bytes()[index % 4]);
    Ed25519KeyPair::from_seed_unchecked(&seed).unwrap()
}

fn token() -> Option<InviteToken> {
    Some(InviteToken::of_secret(b"secret"))
}

fn data(session: u64, payload_bytes: usize) -> Vec<u8> {
    let mut packet = Vec::new();
    relayed::wrap(session, &vec![9; payload_bytes], &mut packet);
    packet
}

fn refused(nonce: u64, refusal: HubRefusal) -> Message {
    Message::Refused { nonce, refusal }
}

impl Bench {
    fn new(limits: HubLimits) -> Self {
        Self { hub: Hub::new(limits, [1; 32]), now: Duration::ZERO }
    }

    fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.hub.update(self.now);
    }

    fn send(&mut self, from: SocketAddr, packet: &[u8]) -> Vec<(SocketAddr, Vec<u8>)> {
        let mut sent = Vec::new();
        self.hub.receive(self.now, from.into(), packet, |route, packet| {
            sent.push((route.remote, packet.to_vec()));
        });
        sent
    }

    fn ask(&mut self, from: SocketAddr, request: &Message) -> Message {
        let (to, answer) = self.send(from, &request.encode()).pop().unwrap();
        assert_eq!(to, from);
        Message::decode(&answer).unwrap()
    }

    fn prove(&mut self, from: SocketAddr) -> Vec<AddressProof> {
        let hello = Message::Hello { nonce: NONCE, padding: [0; HELLO_PADDING_BYTES] };
        let Message::Challenge { proof, .. } = self.ask(from, &hello) else { panic!() };
        vec![proof]
    }

    /// Returns the claim of an unlisted host that has the key and the address of this number.
    fn claim(&mut self, number: u32) -> Claim {
        let proofs = self.prove(address(number));
        let public_key = key(number).public_key();
        Claim { nonce: NONCE, proofs, public_key, instance: 0, token: token(), status: None }
    }

    fn register(&mut self, claim: Claim, signer: u32) -> Message {
        let from = claim.proofs[0].address;
        self.ask(from, &registration(claim, signer))
    }

    fn add_host(&mut self, number: u32, status: Option<Vec<u8>>) -> Identity {
        let claim = Claim { status, ..self.claim(number) };
        let key = claim.key();
        assert_eq!(self.register(claim, number), Message::Registered { nonce: NONCE });
        key
    }

    fn join(&mut self, from: SocketAddr, session: u64, key: Identity) -> Message {
        let proofs = self.prove(from);
        self.ask(from, &Message::Join { session, proofs, key, token: token(), instance: None })
    }

    /// Returns the list, and how many round trips it took if every `lose_each`th page is lost.
    fn list(&mut self, lose_each: u32) -> (Vec<ListedServer>, u32) {
        let hub = address(0xff_ffff);
        let mut lister = Lister::new(Arc::new(vec![hub]), NONCE);
        let mut round_trips = 0;
        let mut answers = 0;
        while !lister.is_done() {
            lister.update(Duration::from_millis(50) * round_trips);
            round_trips += 1;
            for (_, request) in Vec::from_iter(std::iter::from_fn(|| lister.poll_transmit())) {
                let (_, answer) = self.send(address(0xff_fffe), &request).pop().unwrap();
                answers += 1;
                if answers % lose_each != 0 {
                    lister.receive(Duration::from_millis(50) * round_trips, hub, &answer);
                }
            }
        }
        (lister.finish().unwrap(), round_trips)
    }
}

fn registration(claim: Claim, signer: u32) -> Message {
    Message::Register { signature: claim.sign(&key(signer)), claim, round_trip_ms: 0 }
}

fn bench() -> Bench {
    Bench::new(HubLimits::default())
}

#[test]
fn a_host_must_hold_its_key_and_a_claim_is_of_no_use_elsewhere_or_later() {
    let mut bench = bench();
    let posing = Claim { public_key: key(1).public_key(), ..bench.claim(2) };
    assert_eq!(bench.register(posing, 2), refused(NONCE, HubRefusal::BadSignature));

    let genuine = registration(bench.claim(1), 1);
    assert!(matches!(bench.ask(address(2), &genuine), Message::Challenge { .. }));
    let mut moved = genuine.clone();
    let Message::Register { claim, .. } = &mut moved else { panic!() };
    claim.proofs = bench.prove(address(2));
    assert_eq!(bench.ask(address(2), &moved), refused(NONCE, HubRefusal::BadSignature));
    bench.wait(120);
    assert!(matches!(bench.ask(address(1), &genuine), Message::Challenge { .. }));
    assert_eq!(bench.hub.stats().hosts, 0);
}

#[test]
fn the_relay_serves_only_a_registered_host_and_a_guest_who_has_joined_it() {
    let mut bench = bench();
    let [host, guest, stranger] = [1, 2, 3].map(address);
    let unknown = Message::Unknown { session: 5 }.encode();
    let packet = data(5, 100);
    let key = bench.claim(1).key();
    assert_eq!(bench.join(guest, 5, key), refused(5, HubRefusal::NotFound));
    assert_eq!(bench.send(guest, &packet), [(guest, unknown.clone())]);

    bench.add_host(1, None);
    assert_eq!(bench.send(host, &packet), [(host, unknown.clone())]);
    assert!(matches!(bench.join(guest, 5, key), Message::Joined { .. }));
    assert_eq!(bench.send(guest, &packet), [(host, packet.clone())]);
    assert_eq!(bench.send(host, &packet), [(guest, packet.clone())]);
    assert_eq!(bench.send(stranger, &packet), [(stranger, unknown.clone())]);
    assert_eq!(packet.len() - 100, RELAY_HEADER_BYTES);
    const { assert!(RELAY_HEADER_BYTES <= 16) };

    bench.wait(15);
    assert_eq!(bench.send(guest, &packet), [(guest, unknown)]);
    assert_eq!((bench.hub.stats().hosts, bench.hub.stats().guests), (0, 0));
}

#[test]
fn an_unproved_address_never_gets_more_than_it_sent_and_causes_nothing_else() {
    let mut bench = bench();
    let key = bench.add_host(1, Some(vec![b'x'; MAX_STATUS_BYTES]));
    bench.join(address(2), 5, key);
    let mut packets = vec![data(5, 100), data(6, 100), Message::Unknown { session: 5 }.encode()];
    for proofs in [Vec::new(), bench.prove(address(2))] {
        let claim = Claim { proofs: proofs.clone(), ..bench.claim(3) };
        let requests = [
            Message::Hello { nonce: NONCE, padding: [0; HELLO_PADDING_BYTES] },
            Message::List { nonce: NONCE, proofs: proofs.clone(), first: 0, last: u64::MAX },
            Message::Join { session: 5, proofs, key, token: token(), instance: None },
            registration(claim, 3),
        ];
        packets.extend(requests.iter().map(Message::encode));
    }
    let before = bench.hub.stats();
    let mut replies = 0;
    for forged in [address(9), "[2001:db8::9]:9".parse().unwrap()] {
        for packet in packets.iter().flat_map(|whole| (0..=whole.len()).map(|end| &whole[..end])) {
            let sent = bench.send(forged, packet);
            assert!(sent.len() <= 1);
            for (to, reply) in sent {
                assert!(to == forged && reply.len() <= packet.len(), "{packet:?}");
                assert_eq!(bench.send(forged, &reply), [], "two hubs would answer each other");
                replies += 1;
            }
        }
    }
    assert!(replies > 10);
    assert_eq!((bench.hub.stats().hosts, bench.hub.stats().guests), (before.hosts, before.guests));
}

#[test]
fn an_unlisted_host_is_never_shown_and_siblings_are_shown_once() {
    let mut bench = bench();
    bench.add_host(1, None);
    let key = bench.add_host(2, Some(b"fleet".to_vec()));
    let proofs = bench.prove(address(3));
    let status = Some(b"fleet".to_vec());
    let sibling = Claim { proofs, instance: 1, status, ..bench.claim(2) };
    bench.register(sibling, 2);
    assert_eq!(bench.hub.stats().hosts, 3);
    let (list, _) = bench.list(u32::MAX);
    assert_eq!(Vec::from_iter(list.iter().map(|server| server.key)), [key]);

    for (instance, host) in [(0, address(2)), (1, address(3))] {
        let proofs = bench.prove(address(4));
        let join = Message::Join { session: 5, proofs, key, token: None, instance: Some(instance) };
        let joined = Message::Joined { session: 5, instance, addresses: vec![host] };
        assert_eq!(bench.ask(address(4), &join), joined);
    }
}

#[test]
fn a_long_list_arrives_whole_in_few_round_trips_and_despite_loss() {
    let mut bench = bench();
    for number in 1..=1000 {
        let status_bytes = if number % 100 == 0 { MAX_STATUS_BYTES } else { 170 };
        bench.add_host(number, Some(vec![b'x'; status_bytes]));
    }
    let (list, round_trips) = bench.list(u32::MAX);
    assert_eq!(list.len(), 1000);
    assert!(round_trips <= 7, "{round_trips}");
    assert_eq!(bench.list(5).0, list);
}

#[test]
fn each_quota_of_hosts_and_guests_refuses_with_its_reason() {
    let mut bench = Bench::new(HubLimits {
        hosts: 2,
        hosts_per_address: 1,
        guests: 3,
        guests_per_host: 2,
        guests_per_address: 1,
        ..HubLimits::default()
    });
    let first = bench.add_host(1, None);
    let neighbour = Claim { proofs: bench.prove(address(1)), ..bench.claim(2) };
    assert_eq!(bench.register(neighbour, 2), refused(NONCE, HubRefusal::AddressFull));
    let second = bench.add_host(2, None);
    let third = bench.claim(3);
    assert_eq!(bench.register(third, 3), refused(NONCE, HubRefusal::Full));
    bench.add_host(1, None);

    for (guest, session, host, refusal) in [
        (11, 1, first, None),
        (11, 1, first, None),
        (11, 2, first, Some(HubRefusal::AddressFull)),
        (12, 2, first, None),
        (13, 3, first, Some(HubRefusal::HostFull)),
        (13, 1, second, Some(HubRefusal::NotFound)),
        (13, 3, second, None),
        (14, 4, second, Some(HubRefusal::Full)),
    ] {
        match (bench.join(address(guest), session, host), refusal) {
            (answer, Some(refusal)) => assert_eq!(answer, refused(session, refusal)),
            (answer, None) => assert!(matches!(answer, Message::Joined { .. }), "{answer:?}"),
        }
    }
    bench.wait(30);
    let first = bench.add_host(1, None);
    assert!(matches!(bench.join(address(11), 2, first), Message::Joined { .. }));
}

#[test]
fn a_guest_over_the_byte_quota_takes_nothing_from_another() {
    let mut bench = Bench::new(HubLimits { guest_bytes_per_s: 1000, ..HubLimits::default() });
    let key = bench.add_host(1, None);
    bench.join(address(2), 5, key);
    bench.join(address(3), 6, key);
    // Each of these counts as 1000 bytes, with its IP and UDP headers.
    let flood = |bench: &mut Bench, guest, session| -> usize {
        (0..100).map(|_| bench.send(address(guest), &data(session, 943)).len()).sum()
    };
    assert_eq!(flood(&mut bench, 2, 5), 30);
    bench.join(address(2), 5, key);
    assert_eq!(flood(&mut bench, 2, 5), 0);
    assert_eq!(flood(&mut bench, 3, 6), 30);
    bench.wait(2);
    assert_eq!(flood(&mut bench, 2, 5), 2);
}

#[test]
fn one_address_cannot_use_up_the_hub_s_requests() {
    let mut bench = bench();
    let proofs = bench.prove(address(2));
    let request = Message::List { nonce: NONCE, proofs, first: 0, last: 0 }.encode();
    let answers: usize = (0..6000).map(|_| bench.send(address(2), &request).len()).sum();
    assert_eq!(answers, 5000);
    bench.add_host(1, None);
}

#[test]
fn a_blocked_network_leaves_the_list_and_gets_no_service() {
    let mut bench = bench();
    let kept = bench.add_host(1, Some(Vec::new()));
    bench.add_host(256, Some(Vec::new()));
    let networks = ["10.0.1.0/24", "10.0.1.0/30", "9.0.0.0/8", "2001:db8::/32"];
    let networks = networks.map(|network| network.parse().unwrap()).into();
    bench.hub.set_blocked(bench.now, BlockList::new([].into(), networks));
    assert_eq!(bench.list(u32::MAX).0.len(), 1);
    assert_eq!(bench.join(address(300), 5, kept), refused(5, HubRefusal::Blocked));
}

#[test]
fn a_new_token_keeps_out_new_guests_but_not_one_who_is_relayed_already() {
    let mut bench = bench();
    let key = bench.add_host(1, None);
    bench.join(address(2), 5, key);
    let replaced = Claim { token: Some(InviteToken::of_secret(b"new")), ..bench.claim(1) };
    bench.register(replaced, 1);
    assert!(matches!(bench.join(address(3), 5, key), Message::Joined { .. }));
    assert_eq!(bench.join(address(2), 6, key), refused(6, HubRefusal::NotFound));
}

#[test]
fn a_host_is_given_a_new_proof_while_its_old_one_still_works() {
    let mut bench = bench();
    let claim = bench.claim(1);
    bench.wait(60);
    assert!(matches!(bench.register(claim, 1), Message::Challenge { .. }));
    assert_eq!(bench.hub.stats().hosts, 1);
}
