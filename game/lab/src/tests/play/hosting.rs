//! The password, bans, a drain, and a room that fails.

use std::net::IpAddr;

use gloam_client::Stage;
use gloam_protocol::{Mode, Request};
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{Question, Resolver, Ruling, SpeciesId, Wild};
use gloam_server::{Sanctions, Subject};

use super::*;

const HOME: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));

fn locked() -> Sim {
    Sim::new(Config { password: Some("sésame".into()), ..config(1) })
}

fn add_at_home(sim: &mut Sim, player: Player) -> ClientId {
    let id = sim.add(player, link("lan"));
    sim.net.set_address(id, HOME);
    sim.run(millis(200));
    id
}

fn announcements(sim: &mut Sim, id: ClientId) -> String {
    std::iter::from_fn(|| sim.client(id).take_announcement()).collect()
}

#[test]
fn only_the_password_opens_a_locked_server() {
    let mut sim = locked();
    add_at_home(&mut sim, Player::manual());
    assert_eq!(sim.client(FIRST).stage(), &Stage::Password { wrong: false });
    assert!(sim.client(FIRST).content().is_none());
    sim.run(secs(30)).client(FIRST).give_password("sesame");
    assert_eq!(sim.run(secs(1)).client(FIRST).stage(), &Stage::Password { wrong: true });
    sim.client(FIRST).give_password(" sésame\r\n");
    assert_eq!(sim.run(secs(1)).client(FIRST).stage(), &Stage::Characters);

    add_at_home(&mut sim, Player::manual());
    sim.client(SECOND).request(Request::PlayAs { name: "Sneak".into() });
    assert_eq!(sim.run(secs(1)).client(SECOND).stage(), &Stage::Password { wrong: false });
    assert_eq!(sim.server().status().players, 1);
}

#[test]
fn an_address_gets_thirty_guesses() {
    let mut sim = locked();
    add_at_home(&mut sim, Player::manual());
    for guess in 0..30 {
        sim.client(FIRST).give_password(&guess.to_string());
        assert_eq!(sim.run(millis(50)).player(FIRST).close_reason(), None);
    }
    sim.client(FIRST).give_password("sésame");
    assert!(sim.run(secs(1)).player(FIRST).close_reason().unwrap().contains("Too many wrong"));
}

#[test]
fn an_address_makes_only_so_many_new_identities() {
    let mut sim = Sim::new(Config { new_identities_per_hour: 2, ..config(1) });
    let refusals = [(); 3].map(|()| {
        let id = add_at_home(&mut sim, Player::manual());
        sim.client(id).play_as("Newcomer");
        sim.run(secs(1)).client(id).take_refusal().is_some()
    });
    assert_eq!(refusals, [false, false, true]);
    sim.client(FIRST).play_as("A second character");
    assert_eq!(sim.run(secs(1)).client(FIRST).take_refusal(), None);
}

#[test]
fn a_ban_closes_those_present_and_those_who_come() {
    let mut sim = standing(2, "lan");
    let now = sim.net.now();
    let banned = sim.server().players()[0].identity;
    let listed = [Subject::Identity(banned), Subject::Address(HOME)].into_iter().collect();
    sim.server().set_sanctions(now, Sanctions { banned: listed, ..Sanctions::default() });
    let late = add_at_home(&mut sim, Player::manual());
    assert!(sim.player(late).close_reason().unwrap().contains("banned"));
    assert_eq!(sim.players().filter(|player| player.close_reason().is_some()).count(), 2);
    assert_ne!(sim.server().players()[0].identity, banned);
}

#[test]
fn a_drain_saves_the_runs_that_end_and_voids_the_rest() {
    let mut sim = standing(2, "lan");
    let queued = add_at_home(&mut sim, Player::still("Latecomer"));
    let now = sim.net.now();
    let profile = sim.client(SECOND).profile().cloned();
    sim.server().drain(now, secs(20));
    assert_eq!(sim.server().drain(now, secs(600)), secs(20));
    sim.run(secs(1)).client(FIRST).leave_run();
    assert!(announcements(&mut sim, SECOND).contains("20 s"));
    assert!(!sim.run(secs(18)).server().is_drained());
    assert_eq!(sim.client(queued).stage(), &Stage::Camp);

    assert!(sim.run(secs(2)).server().is_drained());
    assert!(announcements(&mut sim, SECOND).contains("void"));
    assert_eq!(sim.client(SECOND).stage(), &Stage::Camp);
    assert_eq!(sim.client(SECOND).profile(), profile.as_ref());
    assert_eq!(sim.net.server().store.runs().len(), 1);
}

#[test]
fn a_drain_that_is_cancelled_cuts_nothing_short_and_opens_the_queue_again() {
    let mut sim = standing(1, "lan");
    let now = sim.net.now();
    sim.server().drain(now, secs(5));
    sim.add(Player::still("Latecomer"), link("lan"));
    assert!(sim.run(secs(2)).server().cancel_drain());
    assert!(!sim.server().cancel_drain());
    assert!(sim.run(secs(10)).players().all(|player| *player.client.stage() == Stage::Round));
    assert_eq!(sim.server().counters().rooms_voided, 0);
}

#[test]
fn a_kick_or_a_ban_voids_a_run_and_costs_no_team() {
    let mut sim = standing(3, "lan");
    let mut players = sim.server().players();
    players.sort_by_key(|player| player.name.clone());
    sim.net.drop_client(THIRD);
    let now = sim.run(secs(15)).net.now();
    sim.server().expel(
        now,
        players[0].identity,
        "Mind your name.",
        gloam_server::Reach::ThisServer,
    );
    let banned = [Subject::Identity(players[1].identity), Subject::Address(players[2].address)];
    let banned = banned.into_iter().collect();
    sim.server().set_sanctions(now, Sanctions { banned, ..Sanctions::default() });
    assert!(sim.run(secs(1)).players().all(|player| player.close_reason().is_some()));
    let store = &sim.net.server().store;
    assert!(store.runs().is_empty() && store.characters().all(|stored| !stored.state.is_in_run));
}

#[test]
fn a_panic_in_one_room_voids_its_runs_and_no_others() {
    struct Faulty;
    impl Resolver for Faulty {
        fn rule(&mut self, _: &Question) -> Option<Ruling> {
            panic!("a fault, on purpose")
        }
    }
    let mut sim = standing(1, "lan");
    sim.server().set_judge(Box::new(Faulty));
    sim.add(Player::roamer("Bystander", 1), link("lan"));
    sim.warm_up().take_tally();

    let at = sim.position(FIRST);
    let profile = sim.client(FIRST).profile().cloned();
    sim.round().stage().allow_fights().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, at);
    assert!(sim.run_until(secs(60), |sim| sim.net.server().server.counters().rooms_voided == 1));
    sim.run(secs(1));
    assert!(announcements(&mut sim, FIRST).contains("void"));
    assert_eq!(sim.client(FIRST).profile(), profile.as_ref());
    assert!(sim.net.server().store.runs().is_empty());
    assert_eq!(sim.client(SECOND).stage(), &Stage::Round);
    let bystander = sim.tally_of(SECOND);
    assert_eq!((bystander.corrections, bystander.snapshots), (0, bystander.ticks));
}

#[test]
fn a_mode_that_is_not_offered_is_refused() {
    let mut sim = Sim::new(Config { modes: vec![Mode::Robots], ..config(1) });
    add_at_home(&mut sim, Player::manual());
    sim.client(FIRST).play_as("Tamer");
    sim.client(FIRST).queue(Mode::Extraction);
    assert!(sim.run(secs(1)).client(FIRST).take_refusal().unwrap().contains("does not offer"));
}
