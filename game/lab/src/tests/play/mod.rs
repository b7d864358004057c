//! The real client and server together, over real QUIC in virtual time.

mod audited_saves;
mod chat;
mod community;
mod downloads;
mod fast_input;
mod faults;
mod following;
mod guests;
mod host_recordings;
mod hosting;
mod hubs;
mod parties;
mod pausing;
mod protocol_violations;
mod raids;
mod reconnects;
mod reloads;
mod replays;
mod responsiveness;
mod rounds;
mod secrets;

use std::time::Duration;

use gloam_client::Run;
use gloam_client::extraction::Scene;
use gloam_netcode::Tick;
use gloam_protocol::{Mode, PartyRequest, PlayerId, Request};
use gloam_rules::extraction::Round;
use gloam_rules::{Angle, Input, Seat, Vec2};
use gloam_server::Config;

use super::{link, secs};
use crate::{ClientId, Player, Sim};

const FIRST: ClientId = ClientId(0);
const SECOND: ClientId = ClientId(1);
const THIRD: ClientId = ClientId(2);

fn millis(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Every test also crosses the wrap of the server's tick, a few seconds into its round.
fn config(seed: u64) -> Config {
    Config { first_tick: Tick(u32::MAX - 300), ..Config::new(seed) }
}

fn walking(heading: Angle) -> Input {
    Input { heading: Some(heading), ..Input::default() }
}

/// Empties the cave, and gives the middle of its widest hall.
fn empty_hall(round: &mut Round) -> Vec2 {
    let hall = round.stage().crowd();
    round.stage().roam();
    hall
}

/// Players who stand in the middle of an empty hall, with the controls left to the test.
fn standing(players: u8, spec: &str) -> Sim {
    let mut sim = Sim::new(config(1)).staged(move |round| {
        let hall = empty_hall(round);
        for seat in 0..players {
            round.stage().place(Seat(seat), hall);
        }
    });
    for index in 0..players {
        sim.add(Player::still(&format!("Player {index}")), link(spec));
    }
    sim.warm_up();
    sim
}

impl Sim {
    fn round(&mut self) -> &mut Round {
        self.server().staging().rounds().next().unwrap()
    }

    fn scene(&mut self, id: ClientId) -> Scene {
        let now = self.net.client_now(id);
        self.client(id).scene::<Run>(now).unwrap()
    }

    fn seat(&mut self, id: ClientId) -> Seat {
        self.client(id).round::<Run>().unwrap().briefing.seat
    }

    /// Where the server has a player.
    fn position(&mut self, id: ClientId) -> Vec2 {
        let seat = self.seat(id);
        self.round().sight(seat).runner.body.position
    }
}

/// Players in camp who do only what a test tells them to, in a cave without monsters.
fn in_camp(config: Config, players: usize) -> Sim {
    let mut sim =
        Sim::new(Config { countdown: secs(1), ..config }).staged(|round| _ = round.stage().roam());
    let ids = Vec::from_iter((0..players).map(|_| sim.add(Player::manual(), link("rtt=20ms"))));
    sim.run(secs(1));
    ids.into_iter().for_each(|id| sim.client(id).play_as(&format!("Player {}", id.0)));
    sim.run(secs(2));
    sim
}

impl Sim {
    fn ask(&mut self, id: ClientId, request: Request) -> &mut Self {
        self.client(id).request(request);
        self.run(millis(300))
    }

    fn join_party(&mut self, code: &str, members: &[ClientId]) -> &mut Self {
        let join = Request::Party(PartyRequest::Join(code.parse().unwrap()));
        members.iter().for_each(|&id| _ = self.ask(id, join.clone()));
        self
    }

    /// Queues them all, and waits out the countdown.
    fn play(&mut self, mode: Mode, players: &[ClientId]) -> &mut Self {
        players.iter().for_each(|&id| self.client(id).queue(mode));
        self.run(secs(2))
    }

    fn player_id(&mut self, id: ClientId) -> PlayerId {
        self.client(id).social().own_id.unwrap()
    }

    #[track_caller]
    fn assert_refused(&mut self, id: ClientId, words: &str) -> &mut Self {
        let refusal = self.client(id).take_refusal();
        assert!(refusal.as_ref().is_some_and(|text| text.contains(words)), "{refusal:?}");
        self
    }
}
