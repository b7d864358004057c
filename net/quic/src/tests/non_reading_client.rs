//! Tests the limit on the messages that a server keeps for a client that does not read them.

use std::time::Duration;

use gloam_mocks::NonReadingClient;
use gloam_netcode::transport::ServerAction;

use super::TEST_GAME;
use super::support::{assert_contains, refusals};
use super::toy_games::Echo;
use crate::{Credentials, Route, ServerEnd, ServerLimits};

/// A server and a client that exchange their packets once a millisecond, in virtual time.
struct Pair {
    now: Duration,
    server: ServerEnd<Echo>,
    client: NonReadingClient,
}

impl Pair {
    fn run_ms(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds {
            self.now += Duration::from_millis(1);
            let now = self.now;
            while let Some(packet) = self.client.transmit(now) {
                let route = Route { remote: "192.0.2.2:2".parse().unwrap(), local_ip: None };
                self.server
                    .receive(now, route, &packet, |_, reply| self.client.receive(now, reply));
            }
            self.server.update(now, |_, packet| self.client.receive(now, packet));
        }
    }

    /// Has the server send messages that are 1 KiB each with their framing.
    fn send_kib(&mut self, count: u32) {
        for _ in 0..count {
            self.server.app.send(0, ServerAction::Message(vec![0; 1020]));
            self.run_ms(2);
        }
    }
}

#[test]
fn a_client_that_does_not_read_is_dropped_when_its_queue_fills() {
    let credentials = Credentials::from_seed(&TEST_GAME, [1; 32]);
    let mut pair = Pair {
        now: Duration::ZERO,
        server: ServerEnd::new(
            Echo::default(),
            &credentials,
            ServerLimits::default(),
            Some([1; 32]),
        ),
        client: NonReadingClient::connect("192.0.2.1:1".parse().unwrap(), TEST_GAME.alpn),
    };
    pair.run_ms(100);
    assert_eq!(pair.server.app.joined.len(), 1);

    // This much fills the client's window, then the one message that the limit leaves out, and then
    // the server's backlog of 128 KiB.
    pair.send_kib(NonReadingClient::WINDOW_BYTES / 1024 + 1 + 128);
    assert_eq!(pair.server.app.close_reasons.len(), 0);
    pair.send_kib(1);
    assert_contains(pair.server.app.close_reasons.last(), "waiting to be read");
    assert_eq!(refusals(pair.server.stats()), [("not_reading", 1)]);
}
