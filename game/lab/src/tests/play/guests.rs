//! A game that a player hosts: who gets in, and what its guests read when it ends.

use gloam_client::Stage;
use gloam_netcode::transport::{ClientApp, ClientEvent, Identity};
use gloam_protocol::{HOST_ENDED, STOPPING};
use gloam_server::GuestPolicy;

use super::*;

const SECRET: &str = "00112233445566778899aabbccddeeff";
const NEIGHBOURS: [&str; 3] = ["192.168.1.9", "::ffff:192.168.1.10", "2001:db8:aaaa:1::9"];
const STRANGERS: [&str; 3] = ["192.168.2.9", "::ffff:203.0.113.7", "2001:db8:aaaa:2::9"];
const ROUTER: &str = "192.168.1.1";

fn policy(is_open_to_internet: bool) -> GuestPolicy {
    GuestPolicy {
        is_open_to_internet,
        host_player: Identity([0; 32]),
        own_networks: ["192.168.1.7/24", "2001:db8:aaaa:1::7/64"]
            .map(|net| net.parse().unwrap())
            .into(),
        routers: vec![ROUTER.parse().unwrap()],
    }
}

fn hosted(is_open_to_internet: bool, password: Option<&str>) -> Sim {
    let mut sim = Sim::new(Config { password: password.map(str::to_owned), ..config(1) });
    sim.server().set_guest_policy(policy(is_open_to_internet));
    sim.server().set_invite_secret(SECRET.to_owned());
    sim
}

impl Sim {
    fn dial_from(&mut self, address: &str, password: Option<&str>) -> ClientId {
        let player = Player::manual().with_password(password.map(str::to_owned));
        let id = self.add(player, link("lan"));
        self.net.set_address(id, address.parse().unwrap());
        self.run(secs(1));
        id
    }

    fn stage_from(&mut self, address: &str, password: Option<&str>) -> Stage {
        let id = self.dial_from(address, password);
        self.client(id).stage().clone()
    }
}

#[test]
fn a_closed_game_lets_neighbours_in_and_sends_strangers_nothing() {
    let mut sim = hosted(false, None);
    for neighbour in NEIGHBOURS {
        assert_eq!(sim.stage_from(neighbour, None), Stage::Characters, "{neighbour}");
    }
    for stranger in STRANGERS {
        let id = sim.dial_from(stranger, Some(SECRET));
        assert_eq!(sim.net.stats(id).down.sent_packets, 0, "{stranger}");
    }
}

#[test]
fn an_open_game_takes_strangers_only_with_the_invite() {
    let mut sim = hosted(true, None);
    assert_eq!(sim.stage_from(NEIGHBOURS[0], None), Stage::Characters);
    for stranger in STRANGERS.into_iter().chain([ROUTER]) {
        assert_eq!(sim.stage_from(stranger, None), Stage::Password { wrong: false });
        for guess in ["", &SECRET[1..]] {
            assert_eq!(sim.stage_from(stranger, Some(guess)), Stage::Password { wrong: true });
        }
        assert_eq!(sim.stage_from(stranger, Some(SECRET)), Stage::Characters);
    }
}

#[test]
fn with_a_password_everyone_needs_that_or_the_invite() {
    let mut sim = hosted(true, Some("sesame"));
    for address in [NEIGHBOURS[0], STRANGERS[0]] {
        assert_eq!(sim.stage_from(address, None), Stage::Password { wrong: false });
        assert_eq!(sim.stage_from(address, Some("sesame")), Stage::Characters);
        assert_eq!(sim.stage_from(address, Some(SECRET)), Stage::Characters);
    }
}

#[test]
fn a_neighbour_who_moves_outside_is_a_stranger_from_then_on() {
    for is_open in [false, true] {
        let mut sim = hosted(is_open, None);
        let id = sim.dial_from(NEIGHBOURS[2], None);
        sim.net.set_address(id, STRANGERS[2].parse().unwrap());
        sim.run(secs(2)).client(id).play_as("Sneak");
        assert_eq!(sim.run(secs(15)).client(id).character_name(), None);
        assert_eq!(sim.server().status().players, 0);
    }
}

#[test]
fn an_invited_guest_may_move_anywhere() {
    let mut sim = hosted(true, None);
    let id = sim.dial_from(STRANGERS[0], Some(SECRET));
    sim.net.set_address(id, STRANGERS[2].parse().unwrap());
    sim.run(secs(2)).client(id).play_as("Bea");
    assert_eq!(sim.run(secs(1)).client(id).stage(), &Stage::Camp);
    assert_eq!(sim.client(id).reconnects(), 0);
}

fn guest_in_a_round() -> Sim {
    let mut sim = hosted(false, None);
    let id = sim.dial_from(NEIGHBOURS[0], None);
    sim.client(id).play_as("Bea");
    sim.run(secs(1)).client(id).queue(Mode::Extraction);
    assert_eq!(sim.run(secs(7)).client(id).stage(), &Stage::Round);
    sim
}

/// The client's system reports a closed port every 100 ms for this long.
fn refuse_for(sim: &mut Sim, length: Duration) {
    for _ in 0..length.as_millis() / 100 {
        let now = sim.net.client_now(FIRST);
        sim.client(FIRST).handle(now, ClientEvent::PortRefused);
        sim.run(millis(100));
    }
}

#[test]
fn a_guest_reads_at_once_that_the_host_ended_the_game() {
    let mut sim = guest_in_a_round();
    let now = sim.net.now();
    sim.server().shut_down(now, STOPPING);
    sim.net.close_all(STOPPING);
    assert_eq!(sim.run(millis(100)).player(FIRST).close_reason(), Some(HOST_ENDED));
}

#[test]
fn a_refused_port_tells_a_guest_the_same_but_only_while_the_host_is_silent() {
    let mut sim = guest_in_a_round();
    refuse_for(&mut sim, secs(5));
    assert_eq!(sim.client(FIRST).stage(), &Stage::Round);
    sim.set_link(link("loss=100%"));
    refuse_for(&mut sim, millis(1500));
    assert_eq!(sim.player(FIRST).close_reason(), Some(HOST_ENDED));
}

#[test]
fn a_dedicated_server_whose_port_refuses_is_waited_for() {
    let mut sim = standing(1, "lan");
    sim.set_link(link("loss=100%"));
    refuse_for(&mut sim, secs(15));
    assert!(sim.client(FIRST).is_cut_off());
}
