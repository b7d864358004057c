//! Tests that no amount of fast input from an honest player trips a rate limit.

use gloam_client::{Client, Raid, Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_protocol::Mode;
use gloam_protocol::robots::RoomRequest;
use gloam_quic::Credentials;
use gloam_rules::extraction::Action;
use gloam_rules::robots::Kit;
use gloam_rules::seeded;
use gloam_rules::taming::{Chain, ChainId, Profile, Rules};
use gloam_server::storage::{Query, RequestId, StoreError, StoreRequest};

use super::*;

const LINK: &str = "rtt=60ms";

/// A player with three chains.
fn in_camp() -> Sim {
    let config = config(1);
    let credentials = Credentials::from_seed(&GLOAMRUN, [7; 32]);
    let mut fresh =
        Box::new(Profile::new(Rules::new(&config.tuning, &config.content), &mut seeded(1)));
    fresh.chains.extend([90, 91].map(|id| Chain::new(ChainId(id), config.content.basic_chain())));
    let owner = credentials.fingerprint().0;
    let name = "Hasty".parse().unwrap();
    let mut sim = Sim::new(config).staged(|round| _ = round.stage().roam());
    let query = Query::Open { owner, name, starting_profile: fresh };
    sim.net.server_mut().store.serve(StoreRequest { id: RequestId(0), query });
    sim.net.add_client_as(Player::manual(), link(LINK), credentials);
    sim.run(secs(1)).client(FIRST).play_as("Hasty");
    sim.run(secs(1));
    sim
}

fn playing(mode: Mode) -> Sim {
    let mut sim = in_camp();
    sim.client(FIRST).queue(mode);
    sim.warm_up();
    sim
}

/// Calls `act` in each of 250 frames a second: on a good link, on a link that stalls and then
/// delivers everything at once, and against a server that stalls.
fn hammer(sim: &mut Sim, mut act: impl FnMut(&mut Client, usize)) {
    let mut frames = 0..;
    for (spec, server_stall_s) in [("lan", 0), ("loss=100%", 0), (LINK, 0), (LINK, 6)] {
        sim.set_link(link(spec)).net.stall_server(secs(server_stall_s));
        for frame in frames.by_ref().take(6 * 250) {
            act(sim.run(millis(4)).client(FIRST), frame);
        }
    }
    sim.run(secs(5));
    let refusals =
        Vec::from_iter(sim.server().counters().refusals().filter(|&(_, count)| count > 0));
    assert_eq!(refusals, []);
    let client = sim.client(FIRST);
    assert!(client.reconnects() == 0 && !client.is_waiting());
}

#[test]
fn a_spinning_wheel_ends_on_the_chain_that_it_counted_to() {
    let mut sim = playing(Mode::Extraction);
    let hand = |client: &mut Client| {
        let inventory = client.round::<Run>().unwrap().inventory.as_ref().unwrap();
        let chains: Vec<ChainId> =
            inventory.chains.iter().map(|carried| carried.chain.id).collect();
        (chains.iter().position(|&id| Some(id) == inventory.in_hand).unwrap(), chains.len())
    };
    let (first, count) = hand(sim.client(FIRST));
    assert_eq!(count, 3);
    hammer(&mut sim, |client, frame| {
        let step = client.round::<Run>().unwrap().step_chain(if frame == 0 { 2 } else { 1 });
        client.act(step.unwrap());
    });
    assert_eq!(hand(sim.client(FIRST)).0, (first + 1) % count);
}

#[test]
fn a_spinning_wheel_ends_on_the_last_kit() {
    let mut sim = playing(Mode::Robots);
    hammer(&mut sim, |client, frame| client.act(RoomRequest::ChooseKit(Kit::ALL[frame % 4])));
    assert_eq!(sim.client(FIRST).sight::<Raid>().unwrap().raider.kit, Kit::ALL[3]);
}

#[test]
fn requests_that_cannot_be_merged_are_paced() {
    let mut sim = playing(Mode::Extraction);
    hammer(&mut sim, |client, _| client.act(Action::NextChain));
    assert_eq!(sim.client(FIRST).stage(), &Stage::Round);
}

#[test]
fn menus_can_be_hammered_while_the_database_is_down() {
    let mut sim = in_camp();
    sim.net.server_mut().store_error = Some(StoreError::Unavailable { cause: "down".into() });
    sim.client(FIRST).leave_character();
    let press = |client: &mut Client, frame| match frame % 3 {
        0 => client.queue(Mode::Robots),
        1 => client.leave_queue(),
        _ => client.play_as("Hasty"),
    };
    (0..1000).for_each(|frame| press(sim.run(millis(4)).client(FIRST), frame));
    sim.net.server_mut().store_error = None;
    hammer(&mut sim, press);
}
