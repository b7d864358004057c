//! A client that breaks the protocol is told why it is closed, and disturbs nobody.

use std::collections::VecDeque;

use gloam_client::Stage;
use gloam_connect::GLOAMRUN;
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent};
use gloam_protocol::{Message, Mode, Request, VERSION, hello};
use gloam_quic::VirtualNetwork;
use gloam_server::Server;

use super::*;
use crate::MemoryServer;

/// A real player, with packets slipped in or put in place of its own.
pub(super) struct Tampered {
    pub player: Player,
    pub extra: VecDeque<ClientAction>,
    pub muted: bool,
    /// Every message and datagram from the server.
    pub received: Vec<Vec<u8>>,
}

impl From<Player> for Tampered {
    fn from(player: Player) -> Self {
        Self { player, extra: VecDeque::new(), muted: false, received: Vec::new() }
    }
}

impl ClientApp for Tampered {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        if let ClientEvent::Message(bytes) | ClientEvent::Datagram(bytes) = event {
            self.received.push(bytes.to_vec());
        }
        self.player.handle(now, event);
    }

    fn update(&mut self, now: Duration) {
        self.player.update(now);
    }

    fn poll(&mut self) -> Option<ClientAction> {
        let own = self.player.poll().filter(|own| !self.muted || *own == ClientAction::Redial);
        own.or_else(|| self.extra.pop_front())
    }

    fn next_wake(&self) -> Option<Duration> {
        self.player.next_wake()
    }
}

pub(super) type Network = VirtualNetwork<MemoryServer, Tampered>;

pub(super) fn network(config: Config, staging: impl FnMut(&mut Round) + Send + 'static) -> Network {
    let seed = config.seed;
    let server = Server::new(config);
    VirtualNetwork::new(&GLOAMRUN, MemoryServer::new(server).staged(staging), seed)
}

/// Returns why the offending client was closed, after checking that a bystander played on
/// undisturbed.
fn close_reason(culprit: Tampered, in_round: Vec<ClientAction>) -> String {
    let mut net = network(config(1), |round| _ = round.stage().roam());
    let bystander = net.add_client(Player::roamer("Bystander", 1).into(), link("rtt=50ms"));
    let culprit = net.add_client(culprit, link("rtt=50ms"));
    net.run(secs(7));
    net.client_mut(culprit).extra.extend(in_round);
    net.run(secs(5));

    let readings: Vec<_> = net.client_mut(bystander).player.client.take_snapshot_stats().collect();
    assert!(readings.len() > 180);
    assert!(readings.iter().all(|reading| reading.ticks == 1 && reading.mismatch.is_none()));
    // A game that is merely late with its greeting dials three times.
    net.run_until(secs(25), |net| net.client(culprit).player.close_reason().is_some());
    net.client(culprit).player.close_reason().expect("the culprit is still connected").to_owned()
}

fn greeting_with(messages: &[&[u8]]) -> String {
    let extra = messages.iter().map(|message| ClientAction::Message(message.to_vec())).collect();
    close_reason(Tampered { extra, muted: true, ..Player::manual().into() }, Vec::new())
}

fn sending_in_a_round(packets: Vec<ClientAction>) -> String {
    close_reason(Player::still("Culprit").into(), packets)
}

#[test]
fn a_wrong_greeting_is_named() {
    assert!(
        greeting_with(&[&hello(VERSION + 1, &Default::default())]).contains("Update the server")
    );
    assert!(greeting_with(&[b"GET / HTTP/1.1"]).contains("not a Gloamrun greeting"));
    assert!(greeting_with(&[]).contains("did not greet the server in time"));
}

#[test]
fn a_request_in_place_of_the_password_is_named() {
    let mut net = network(Config { password: Some("moth".to_owned()), ..config(1) }, |_| {});
    let sneak = net.add_client(Player::manual().into(), link("rtt=50ms"));
    net.run(secs(1));
    let request = Request::PlayAs { name: "Sneak".into() };
    net.client_mut(sneak).extra.push_back(ClientAction::Message(request.encode()));
    net.run(secs(1));
    assert!(net.client(sneak).player.close_reason().unwrap().contains("password first"));
    assert_eq!(net.server().server.status().players, 0);
}

#[test]
fn a_truncated_or_random_message_is_named() {
    let whole = Request::PlayAs { name: "Culprit".into() }.encode();
    for message in [&whole[..whole.len() - 1], &[0xC7, 0x01, 0x9E, 0xFF], &[]] {
        let reason = sending_in_a_round(vec![ClientAction::Message(message.to_vec())]);
        assert!(reason.contains("could not be read"), "{reason}");
    }
}

#[test]
fn a_truncated_or_random_input_is_named() {
    for datagram in [vec![0x12], vec![0; 40], vec![0xFF; 900]] {
        let reason = sending_in_a_round(vec![ClientAction::Datagram(datagram)]);
        assert!(reason.contains("an input that cannot be read"), "{reason}");
    }
}

#[test]
fn a_flood_of_requests_is_named_and_its_sender_keeps_their_seat() {
    let mut net = network(config(1), |round| _ = round.stage().roam());
    let culprit = net.add_client(Player::still("Culprit").into(), link("rtt=50ms"));
    net.run(secs(7));
    let flood = vec![ClientAction::Message(Request::Queue(Mode::Extraction).encode()); 200];
    net.client_mut(culprit).extra.extend(flood);
    net.run(secs(3));
    let client = &mut net.client_mut(culprit).player.client;
    assert!(client.take_announcement().unwrap().contains("too many messages"));
    assert_eq!((client.stage(), client.reconnects()), (&Stage::Round, 1));
    assert!(net.server().store.runs().is_empty());
}

#[test]
fn guesses_from_a_forged_address_cost_that_address_nothing() {
    let mut net = network(Config { password: Some("right".into()), ..config(1) }, |_| {});
    let home = "192.0.2.1".parse().unwrap();
    let culprit = net.add_client(Player::manual().into(), link("rtt=50ms"));
    net.run(secs(1));
    net.forge_source(culprit, home);
    let guesses = vec![ClientAction::Message(Request::Password("wrong".into()).encode()); 40];
    net.client_mut(culprit).extra.extend(guesses);
    net.run(secs(1));
    let mut refusals = net.server().server.counters().refusals();
    assert!(refusals.any(|(cause, total)| cause == "password" && total > 30));

    let player = Player::manual().with_password(Some("right".into()));
    let resident = net.add_client(player.into(), link("lan"));
    net.set_address(resident, home);
    net.run(secs(1));
    assert_eq!(net.client(resident).player.client.stage(), &Stage::Characters);
}

#[test]
fn a_client_closes_on_a_reply_that_it_cannot_read() {
    let mut sim = standing(1, "lan");
    let now = sim.net.client_now(FIRST);
    sim.client(FIRST).handle(now, ClientEvent::Message(&[0xFF; 3]));
    assert!(sim.player(FIRST).close_reason().unwrap().contains("could not be read"));
    assert_eq!(sim.run(secs(1)).server().status().players, 0);
}
