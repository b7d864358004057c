//! The server as the real transport sees it: its lifecycle, with the timing of ticks and answers
//! to status queries.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use gloam_discovery::ServerStatus;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_server::Config;
use gloam_store::Store;
use prometheus_client::metrics::histogram::Histogram;

use crate::lifecycle::Lifecycle;

/// A listing has only this much of the message of the day, so that it always fits in a packet.
const LISTED_MOTD_CHARS: usize = 100;

pub struct HostedServer {
    pub lifecycle: Lifecycle<Store>,
    pub tick_seconds: Histogram,
    /// Whether the server asks its hub to list it.
    pub is_listed: bool,
}

impl HostedServer {
    pub fn reload(&mut self, now: Duration, config: Config, drain_limit: Option<Duration>) {
        self.lifecycle.reload(now, config, drain_limit);
    }

    /// Sets the address to which the fleet's other servers redirect players.
    pub fn set_address(&mut self, address: &ServerAddress) {
        self.lifecycle.server.set_address(address.to_string(), address.is_loopback());
    }

    /// Returns the status as a player at this address is told it.
    fn status_for(&self, address: IpAddr, max_peers: usize) -> ServerStatus {
        let server = &self.lifecycle.server;
        let config = server.config();
        ServerStatus {
            name: config.name.clone(),
            motd: config.motd.clone(),
            players: server.status().players,
            max_players: config.max_players.unwrap_or(max_peers),
            modes: config.modes.iter().map(ToString::to_string).collect(),
            password: server.needs_password(address),
            draining: server.is_draining(),
            ..ServerStatus::of_this_release()
        }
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
        if !self.lifecycle.server.admit_query(now, from) {
            return None;
        }
        serde_json::to_vec(&self.status_for(from, max_peers)).ok()
    }

    fn listing(&self, max_peers: usize) -> Option<Vec<u8>> {
        if !self.is_listed {
            return None;
        }
        let mut status = self.status_for(Ipv4Addr::UNSPECIFIED.into(), max_peers);
        status.motd = status.motd.chars().take(LISTED_MOTD_CHARS).collect();
        serde_json::to_vec(&status).ok()
    }
}
