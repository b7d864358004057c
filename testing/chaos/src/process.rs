//! A server's process: the host's real lifecycle, with stand-ins for the threads around it.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gloam_host::lifecycle::Lifecycle;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_server::{Config, Membership};

use crate::store_connection::StoreConnection;

/// New maps are finished only this often, so that faults can strike while a room waits for one.
const MAP_PERIOD: Duration = Duration::from_millis(400);

pub(crate) struct Process {
    pub lifecycle: Lifecycle<StoreConnection>,
    map_jobs: Receiver<Box<dyn FnOnce() + Send>>,
    maps_finished_at: Duration,
}

impl Process {
    /// Starts a server, which joins the fleet if it has a `fleet_address`.
    pub fn start(
        config: Config,
        drain_limit: Option<Duration>,
        fleet_address: Option<String>,
        store: StoreConnection,
    ) -> Self {
        let mut lifecycle = Lifecycle::new(config, drain_limit, store);
        if let Some(address) = fleet_address {
            let number = lifecycle.store.lease.number;
            lifecycle.server.join_fleet(Membership { name: "chaos".to_owned(), number });
            lifecycle.server.set_address(address, false);
        }
        let (sender, map_jobs) = mpsc::channel();
        lifecycle.server.set_map_worker(Box::new(move |job| {
            sender.send(job).expect("the process outlives its server");
        }));
        Self { lifecycle, map_jobs, maps_finished_at: Duration::ZERO }
    }
}

impl ServerApp for Process {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.lifecycle.store.advance(now);
        self.lifecycle.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.lifecycle.store.advance(now);
        if now >= self.maps_finished_at + MAP_PERIOD {
            self.maps_finished_at = now;
            for generate_map in self.map_jobs.try_iter() {
                generate_map();
            }
        }
        self.lifecycle.update(now);
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.lifecycle.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        let server_wake = self.lifecycle.next_wake().unwrap_or(Duration::MAX);
        Some(server_wake.min(self.lifecycle.store.next_wake()))
    }
}
