//! The server, joined to the store that works on a thread of its own.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use gloam_discovery::ServerStatus;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_replay::HostRecorder;
use gloam_rules::TICK_HZ;
use gloam_server::{Config, FAREWELL, Server};
use prometheus_client::metrics::histogram::Histogram;

use gloam_store::Store;

pub struct HostedServer {
    pub server: Server,
    pub store: Store,
    pub recorder: Option<HostRecorder>,
    pub tick_seconds: Histogram,
    /// How long a drain may take, unless its command says otherwise.
    pub drain_limit: Option<Duration>,
    /// Of all that have been set, since a round outlasts a reload.
    pub longest_round: Duration,
}

pub fn round_length(config: &Config) -> Duration {
    Duration::from_secs(config.tuning.round.length_ticks.div_ceil(TICK_HZ).into())
}

impl HostedServer {
    pub fn reload(&mut self, now: Duration, config: Config, drain_limit: Option<Duration>) {
        self.longest_round = self.longest_round.max(round_length(&config));
        self.drain_limit = drain_limit;
        self.recorder.iter_mut().for_each(|it| it.set_content(config.content.clone()));
        self.server.reload(now, Config { wants_stamps: self.recorder.is_some(), ..config });
    }

    /// Whether results are on their way to a database that may still take them.
    pub fn is_saving(&self) -> bool {
        self.server.is_saving() && !self.store.is_lost()
    }

    /// Gives the server the bans, if they have changed.
    pub fn apply_bans(&mut self, now: Duration) {
        if let Some(sanctions) = self.store.take_bans() {
            self.server.set_sanctions(now, sanctions);
        }
    }

    pub fn set_address(&mut self, address: &ServerAddress) {
        self.server.set_address(address.to_string(), address.is_loopback());
    }

    pub fn drain(&mut self, now: Duration, limit: Option<Duration>) -> Duration {
        let limit = match self.store.is_lost() {
            // No round is worth the wait, since none can be saved.
            true => Duration::ZERO,
            false => limit.or(self.drain_limit).unwrap_or(self.longest_round + FAREWELL),
        };
        let limit = self.server.drain(now, limit);
        tracing::info!(rooms = self.server.status().rooms, limit_s = limit.as_secs(), "draining");
        limit
    }

    fn submit_requests(&mut self) {
        while let Some(request) = self.server.poll_store() {
            self.store.submit(request);
        }
    }
}

impl ServerApp for HostedServer {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.recorder.iter_mut().for_each(|it| it.hear(now, peer, event));
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.recorder.iter_mut().for_each(|it| it.update(now));
        while let Some(reply) = self.store.poll() {
            self.server.handle_store(now, reply);
        }
        let start = Instant::now();
        let ticks_before = self.server.counters().ticks;
        self.server.update(now);
        let ticks = self.server.counters().ticks - ticks_before;
        if ticks > 0 && self.server.status().rooms > 0 {
            self.tick_seconds.observe(start.elapsed().as_secs_f64() / ticks as f64);
        }
        self.submit_requests();
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        let Some((peer, outgoing)) = self.server.poll() else {
            // The transport polls after it reports a closed connection, which may end a run.
            self.submit_requests();
            return None;
        };
        self.recorder.iter_mut().for_each(|it| it.say(peer, &outgoing));
        Some((peer, outgoing))
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }

    fn hears(&self, from: IpAddr) -> bool {
        self.server.hears(from)
    }

    fn answer_query(&mut self, now: Duration, from: IpAddr, max_peers: usize) -> Option<Vec<u8>> {
        let players = self.server.status().players;
        let draining = self.server.is_draining();
        let password = self.server.needs_password(from);
        let config = self.server.admit_query(now, from)?;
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
