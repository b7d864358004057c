//! Playing by way of a hub: joining, moving between routes, faults, and who gets in.

use gloam_client::Stage;
use gloam_connect::{GLOAMRUN, InviteSecret};
use gloam_netcode::transport::RouteKind::{self, Direct, Relayed};
use gloam_quic::NatKind::{self, Cone, Symmetric};
use gloam_quic::{Credentials, HubPlan};
use gloam_server::{AccessList, GuestPolicy, Sanctions, Subject};

use super::*;

const SECRET: &str = "00112233445566778899aabbccddeeff";

fn with_hub(mut sim: Sim, plan: HubPlan) -> Sim {
    sim.net.add_hub(plan, SECRET.parse::<InviteSecret>().unwrap().token());
    sim.server().set_invite_secret(SECRET.to_owned());
    sim.run(secs(2));
    sim
}

fn behind(nat: NatKind, config: Config) -> Sim {
    with_hub(Sim::new(config), HubPlan::new(nat, millis(40)))
}

fn host_key() -> Credentials {
    Credentials::from_seed(&GLOAMRUN, [1; 32])
}

/// A game that a player hosts behind a symmetric NAT, with no port open.
fn hosted(config: Config) -> Sim {
    let mut sim = behind(Symmetric, config);
    sim.server().set_guest_policy(GuestPolicy {
        is_open_to_internet: false,
        host_player: host_key().fingerprint().0,
        own_networks: vec!["192.168.1.7/24".parse().unwrap()],
        routers: Vec::new(),
    });
    sim
}

fn invited(player: Player) -> Player {
    player.with_password(Some(SECRET.to_owned()))
}

impl Sim {
    fn relay_from(&mut self, address: &str, player: Player) -> ClientId {
        let id = self.net.add_guest(player, link("rtt=0ms"), Symmetric);
        self.net.set_address(id, address.parse().unwrap());
        self.run(secs(2));
        id
    }

    fn routes(&mut self) -> Vec<RouteKind> {
        self.server().players().iter().map(|player| player.route).collect()
    }

    fn party_size(&mut self, id: ClientId) -> usize {
        self.client(id).social().party.as_ref().map_or(0, |party| party.members.len())
    }
}

/// Each path has a round trip of 100 ms and loses 2% of its packets. The server has a password, so
/// that the invite's secret costs its round trip too.
#[test]
fn an_invite_leads_to_the_characters_within_three_seconds() {
    let mut times = Vec::from_iter((0..100).map(|seed| {
        let [host_nat, guest_nat] = [seed % 5, seed / 5 % 5].map(|index| NatKind::ALL[index]);
        let config = Config { password: Some("other".to_owned()), ..config(seed as u64) };
        let plan = HubPlan { loss: 0.02, ..HubPlan::new(host_nat, millis(100)) };
        let mut sim = with_hub(Sim::new(config), plan);
        let guest = sim.net.add_guest(invited(Player::manual()), link("rtt=0ms"), guest_nat);
        let pasted_at = sim.net.now();
        sim.net.run_until(secs(20), |net| *net.client(guest).client.stage() == Stage::Characters);
        sim.net.now() - pasted_at
    }));
    times.sort();
    println!("median {:?}, 95th {:?}, slowest {:?}", times[49], times[94], times[99]);
    assert!(times[94] <= secs(3) && times[99] < secs(20), "{times:?}");
}

#[test]
fn moving_from_the_relay_to_a_direct_path_causes_no_jump_and_holds_no_frame() {
    for (seed, hub_ms, direct_ms) in [(1, 100, 100), (2, 100, 20), (3, 30, 50), (4, 20, 80)] {
        let plan =
            HubPlan { direct_round_trip: millis(direct_ms), ..HubPlan::new(Cone, millis(hub_ms)) };
        let mut sim = with_hub(Sim::new(Config { fill: 16, ..config(seed) }), plan);
        sim.net.block_direct_paths(true);
        for index in 0..4 {
            let player = Player::bot("Wren", seed * 10 + index).in_mode(Mode::Robots);
            sim.net.add_guest(player, link("rtt=0ms"), Cone);
        }
        // By then the teams have met.
        sim.warm_up().run(secs(15));
        assert_eq!(sim.routes(), [Relayed; 4]);
        sim.net.block_direct_paths(false);
        let tally = sim.measure(secs(15));
        assert_eq!(sim.routes(), [Direct; 4]);
        let now = sim.net.client_now(FIRST);
        assert_eq!(sim.client(FIRST).take_frame(now).path.route, Direct);
        assert!(tally.screen_hits > 0 && tally.frames > 1000, "{}", tally.screen_hits);
        assert_eq!((tally.jumps, tally.held_frames), (0, 0), "{hub_ms} ms, then {direct_ms} ms");
    }
}

/// One guest on a direct path and one on the relay, both in a run.
fn running() -> Sim {
    let sim = Sim::new(config(1)).staged(|round| _ = round.stage().roam());
    let mut sim = with_hub(sim, HubPlan::new(Cone, millis(40)));
    for nat in [Cone, Symmetric] {
        sim.net.add_guest(Player::still("Wren"), link("rtt=0ms"), nat);
    }
    sim.warm_up();
    assert!(sim.routes().contains(&Direct) && sim.routes().contains(&Relayed));
    sim
}

#[track_caller]
fn assert_still_running(sim: &mut Sim) {
    sim.measure(secs(1));
    assert!(sim.measure(secs(1)).snapshots >= 58);
    assert!(sim.players().all(|player| player.run_ends().is_empty()));
    assert!(sim.net.server().store.runs().is_empty());
}

#[test]
fn a_restart_of_the_hub_drops_no_direct_player_and_relayed_ones_get_their_seats_back() {
    for downtime in [secs(0), secs(25)] {
        let mut sim = running();
        sim.net.stop_hub();
        sim.take_tally();
        sim.run(downtime).net.start_hub();
        sim.run(secs(8));
        assert_eq!((sim.tally_of(FIRST).held_frames, sim.client(FIRST).reconnects()), (0, 0));
        assert_still_running(&mut sim);
    }
}

#[test]
fn nats_that_forget_their_mappings_cost_no_run() {
    let mut sim = running();
    sim.net.reset_host_nat();
    sim.net.reset_nat(FIRST);
    sim.net.reset_nat(SECOND);
    assert_still_running(sim.run(secs(8)));
}

#[test]
fn a_banned_address_stays_out_through_the_relay_even_with_the_invite() {
    let mut sim = behind(Symmetric, config(1));
    let playing = sim.relay_from("203.0.113.7", invited(Player::manual()));
    assert_eq!(sim.routes(), [Relayed]);
    let address = sim.server().players()[0].address;
    assert_eq!(address.to_string(), "203.0.113.7");

    let banned = [Subject::Address(address)].into_iter().collect();
    let now = sim.net.now();
    sim.server().set_sanctions(now, Sanctions { banned, ..Sanctions::default() });
    let returning = sim.relay_from("203.0.113.7", invited(Player::manual()));
    for id in [playing, returning] {
        assert!(sim.player(id).close_reason().unwrap().contains("banned"));
    }
    let other = sim.relay_from("203.0.113.8", invited(Player::manual()));
    assert_eq!(sim.client(other).stage(), &Stage::Characters);
}

#[test]
fn a_relayed_player_is_never_local_whatever_address_the_hub_reports() {
    for claimed in ["192.168.1.9", "127.0.0.1", "::1"] {
        let mut sim = hosted(config(1));
        let id = sim.relay_from(claimed, Player::manual());
        assert!(matches!(sim.client(id).stage(), Stage::Password { .. }), "{claimed}");

        let local = ["192.168.1.0/24", "127.0.0.0/8", "::1/128", "203.0.113.0/24"];
        let allowed: AccessList =
            local.into_iter().map(|network| Subject::Network(network.parse().unwrap())).collect();
        let mut sim = behind(Symmetric, Config { allowed: Some(allowed), ..config(1) });
        let id = sim.relay_from(claimed, invited(Player::manual()));
        assert!(sim.player(id).close_reason().unwrap().contains("on its list"), "{claimed}");
        let id = sim.relay_from("203.0.113.7", invited(Player::manual()));
        assert_eq!(sim.client(id).stage(), &Stage::Characters);
    }
}

#[test]
fn an_invite_puts_friends_in_the_host_s_party_until_it_is_full_and_a_password_does_not() {
    let mut sim = hosted(Config { password: Some("mellon".to_owned()), ..config(1) });
    let join = |sim: &mut Sim, player: Player| {
        let id = sim.relay_from("203.0.113.7", player);
        sim.client(id).play_as(&format!("Friend {}", id.0));
        sim.run(secs(1));
        id
    };
    // The first friend is in camp before the host has a character.
    let early = join(&mut sim, invited(Player::manual()));
    let host = sim.net.add_client_as(Player::manual(), link("lan"), host_key());
    sim.net.set_address(host, "127.0.0.1".parse().unwrap());
    sim.run(secs(1)).client(host).play_as("Host");
    sim.run(secs(1));
    let party = sim.client(early).social().party.clone().unwrap();
    let names = Vec::from_iter(party.members.iter().map(|member| &member.presence.name));
    assert_eq!(names, ["Host", "Friend 0"]);

    let uninvited = join(&mut sim, Player::manual().with_password(Some("mellon".to_owned())));
    assert_eq!((sim.party_size(uninvited), sim.party_size(host)), (0, 2));
    for (guest_sees, host_sees) in [(3, 3), (4, 4), (0, 4)] {
        let friend = join(&mut sim, invited(Player::manual()));
        assert_eq!(sim.client(friend).stage(), &Stage::Camp);
        assert_eq!((sim.party_size(friend), sim.party_size(host)), (guest_sees, host_sees));
    }
}

#[test]
fn an_invite_puts_a_neighbour_who_needs_neither_hub_nor_password_in_the_party() {
    let mut sim = hosted(config(1));
    let mut join = |name: &str, address: &str, player: Player, key: Credentials| {
        let id = sim.net.add_client_as(player, link("lan"), key);
        sim.net.set_address(id, address.parse().unwrap());
        sim.run(secs(1)).client(id).play_as(name);
        assert_eq!(sim.run(secs(1)).client(id).stage(), &Stage::Camp);
        assert!(!sim.client(id).is_waiting());
        sim.party_size(id)
    };
    let key = |seed| Credentials::from_seed(&GLOAMRUN, [seed; 32]);
    assert_eq!(join("Host", "127.0.0.1", invited(Player::manual()), host_key()), 0);
    let with_old_invite = Player::manual().with_password(Some(InviteSecret::random().reveal()));
    assert_eq!(join("Late", "192.168.1.8", with_old_invite, key(2)), 0);
    assert_eq!(join("Friend", "192.168.1.9", invited(Player::manual()), key(3)), 2);
}

#[test]
fn a_replaced_secret_lets_nobody_in() {
    let mut sim = hosted(config(1));
    sim.server().set_invite_secret(InviteSecret::random().reveal());
    let id = sim.relay_from("203.0.113.7", invited(Player::manual()));
    assert!(matches!(sim.client(id).stage(), Stage::Password { .. }));
}
