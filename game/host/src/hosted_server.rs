//! The server as the real transport sees it: its lifecycle, with the timing of ticks and answers
//! to status queries.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use gloam_discovery::ServerStatus;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_server::Config;
use gloam_store::Store;
use prometheus_client::metrics::histogram::Histogram;

use crate::lifecycle::Lifecycle;

pub struct HostedServer {
    pub lifecycle: Lifecycle<Store>,
    pub tick_seconds: Histogram,
}

impl HostedServer {
    pub fn reload(&mut self, now: Duration, config: Config, drain_limit: Option<Duration>) {
        self.lifecycle.reload(now, config, drain_limit);
    }

    /// Sets the address to which the fleet's other servers redirect players.
    pub fn set_address(&mut self, address: &ServerAddress) {
        self.lifecycle.server.set_address(address.to_string(), address.is_loopback());
    }
}

impl ServerApp for HostedServer {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.lifecycle.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.lifecycle.update_with(now, |server| {
            let start = Instant::now();
            let ticks_before = server.counters().ticks;
            server.update(now);
            let ticks = server.counters().ticks - ticks_before;
            if ticks > 0 && server.status().rooms > 0 {
                self.tick_seconds.observe(start.elapsed().as_secs_f64() / ticks as f64);
            }
        });
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.lifecycle.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.lifecycle.next_wake()
    }

    fn hears(&self, from: IpAddr) -> bool {
        self.lifecycle.hears(from)
    }

    fn answer_query(&mut self, now: Duration, from: IpAddr, max_peers: usize) -> Option<Vec<u8>> {
        let server = &mut self.lifecycle.server;
        let players = server.status().players;
        let draining = server.is_draining();
        let password = server.needs_password(from);
        let config = server.admit_query(now, from)?;
        let status = ServerStatus {
            name: config.name.clone(),
            motd: config.motd.clone(),
            players,
            max_players: config.max_players.unwrap_or(max_peers),
            modes: config.modes.iter().map(ToString::to_string).collect(),
            password,
            draining,
            ..ServerStatus::of_this_release()
        };
        serde_json::to_vec(&status).ok()
    }
}
