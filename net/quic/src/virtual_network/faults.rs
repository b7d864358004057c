//! The faults that a test can cause in a [`VirtualNetwork`]: freezes, crashes, moves and bad clocks.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use gloam_netcode::transport::{ClientApp, ServerApp};
use rand::RngExt;

use super::skewed_app::LocalClock;
use super::{ClientId, SERVER_PREFIX, VirtualNetwork};
use crate::server_end::{ServerEnd, ServerLimits};

impl<S: ServerApp, C: ClientApp> VirtualNetwork<S, C> {
    /// Freezes the server for `length`. Packets wait in its socket meanwhile.
    pub fn stall_server(&mut self, length: Duration) {
        self.server_stalled_until = self.now + length;
    }

    /// Moves the server to a new address, to which its name then resolves. Nothing answers at the
    /// old address.
    pub fn move_server(&mut self) {
        let interface_id = u128::from(self.rng.random::<u64>());
        self.server_address.lock().set_ip(Ipv6Addr::from_bits(SERVER_PREFIX | interface_id).into());
    }

    /// Sets the limits that the server has after its next [restart](Self::restart_server).
    pub fn set_limits(&mut self, limits: ServerLimits) {
        self.server_limits = limits;
    }

    /// Kills the server without telling its clients, starts `server` with the same key, and returns
    /// the old game. For a time in which nothing answers, [stall](Self::stall_server) it first.
    pub fn restart_server(&mut self, server: S) -> S {
        let seed = Some(self.rng.random());
        let end = ServerEnd::new(server, &self.server_credentials, self.server_limits, seed);
        self.server_wake = Some(self.now);
        self.server_stalled_until = self.now;
        self.server_inbox.clear();
        let old_end = std::mem::replace(&mut self.server, end);
        self.register_server();
        old_end.app
    }

    /// Freezes a client for `length`. The packets that it has already sent still arrive.
    pub fn stall_client(&mut self, id: ClientId, length: Duration) {
        self.wake_client(id).stalled_until = self.now + length;
    }

    /// Removes a client without telling the server, as a crash would, and returns its game.
    pub fn drop_client(&mut self, id: ClientId) -> C {
        let client = self.clients[id.0].take().expect("the client was dropped");
        self.clients_by_socket.remove(&client.socket);
        client.end.app.game
    }

    /// Gives a client another address and port without its knowledge, as a NAT would.
    pub fn set_address(&mut self, id: ClientId, address: IpAddr) {
        self.reopen_socket(id, address);
    }

    /// Gives a client's packets a forged source address, at which nothing receives the replies.
    pub fn forge_source(&mut self, id: ClientId, address: IpAddr) {
        self.wake_client(id).socket.set_ip(address);
    }

    /// Tells a client that its server's port is closed, as the operating system would.
    pub fn report_unreachable(&mut self, id: ClientId) {
        let now = self.now;
        self.wake_client(id).end.report_unreachable(now, "nothing listens there");
    }

    /// Makes a client's clock run at `rate` times virtual time from now on: 1.01 is 1% fast.
    pub fn skew_clock(&mut self, id: ClientId, rate: f64) {
        assert!(rate > 0.0, "a clock must run forwards");
        let clock = LocalClock { true_start: self.now, local_start: self.client_now(id), rate };
        self.wake_client(id).end.app.clock = clock;
    }

    /// Sets a client's clock to `local_now`. A game that was moved here from another network needs
    /// this, so that its time does not jump.
    pub fn set_clock(&mut self, id: ClientId, local_now: Duration) {
        let clock = LocalClock { true_start: self.now, local_start: local_now, rate: 1.0 };
        self.wake_client(id).end.app.clock = clock;
    }
}
