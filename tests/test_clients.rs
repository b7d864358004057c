//! Real clients on real sockets, which a test drives step by step.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_client::{Client, Stage};
use gloam_connect::{GLOAMRUN, ServerAddress};
use gloam_link::{Link, LinkSpec};
use gloam_protocol::Mode;
use gloam_quic::udp::ClientPool;
use gloam_quic::{Credentials, Dial};

use crate::harness::Server;

const PATIENCE: Duration = Duration::from_secs(20);

pub fn credentials(player: u8) -> Credentials {
    Credentials::from_seed(&GLOAMRUN, [player; 32])
}

pub fn dial(server: &Server, player: u8) -> Dial {
    let address: ServerAddress = server.address.parse().unwrap();
    Dial {
        credentials: credentials(player),
        trust: Arc::new(address.trust()),
        addresses: Arc::new(vec![server.process.socket.parse().unwrap()]),
        hub: None,
        seed: None,
    }
}

pub struct TestClients(ClientPool<Client>);

impl TestClients {
    /// Connects with the identity of each of `players`, and returns without waiting.
    pub fn dial(server: &Server, players: impl IntoIterator<Item = u8>) -> Self {
        let mut pool = ClientPool::new().unwrap();
        for player in players {
            pool.add(Client::new(), Link::new(LinkSpec::PERFECT, 0, 0), dial(server, player));
        }
        Self(pool)
    }

    /// Connects each of `players`, and waits until each plays a character called `name`.
    pub fn log_in(server: &Server, players: impl IntoIterator<Item = u8>, name: &str) -> Self {
        let mut test_clients = Self::dial(server, players);
        test_clients.wait_for_all(|client| *client.stage() == Stage::Characters);
        test_clients.clients().for_each(|client| client.play_as(name));
        test_clients.wait_for_all(|client| !client.is_waiting());
        test_clients
    }

    pub fn clients(&mut self) -> impl Iterator<Item = &mut Client> {
        self.0.clients_mut().map(|end| &mut end.app)
    }

    pub fn first(&mut self) -> &mut Client {
        self.clients().next().unwrap()
    }

    /// Sends what is queued, and takes what has arrived.
    pub fn turn(&mut self) {
        self.0.turn(Duration::ZERO).unwrap();
    }

    /// Runs the clients until `done` holds for all of them at once.
    #[track_caller]
    pub fn wait_for_all(&mut self, mut done: impl FnMut(&mut Client) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while let Some(stage) = self.first_not(&mut done) {
            let is_stuck = Instant::now() > deadline || matches!(stage, Stage::Closed(_));
            if is_stuck {
                let refusals = Vec::from_iter(self.clients().filter_map(Client::take_refusal));
                panic!("a player is at {stage:?}, after the refusals {refusals:?}");
            }
            self.0.turn(Duration::from_millis(10)).unwrap();
        }
    }

    #[track_caller]
    pub fn wait_for_close(&mut self, words: &str) {
        self.wait_for_all(
            |client| matches!(client.stage(), Stage::Closed(why) if why.contains(words)),
        );
    }

    /// Waits for an announcement. Use it with a single client only, since it consumes the
    /// announcement.
    #[track_caller]
    pub fn wait_for_announcement(&mut self, words: &str) {
        self.wait_for_all(|client| {
            client.take_announcement().is_some_and(|text| text.contains(words))
        });
    }

    pub fn enter_cave(&mut self) {
        self.clients().for_each(|client| client.queue(Mode::Extraction));
        self.wait_for_all(|client| *client.stage() == Stage::Round);
    }

    fn first_not(&mut self, done: &mut impl FnMut(&mut Client) -> bool) -> Option<Stage> {
        self.clients().find_map(|client| (!done(client)).then(|| client.stage().clone()))
    }
}
