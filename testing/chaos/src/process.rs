//! A server's process: the server, its requests on their way to the database, and its lease.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_server::storage::{LEASE_RENEWAL_PERIOD, StoreRequest};
use gloam_server::{Config, Membership, Server};

use super::database::{Database, Health};
use super::leases::Lease;

/// Caves are finished at these intervals, so that much can happen while one is made.
const DIGGING: Duration = Duration::from_millis(400);

pub(super) struct Process {
    pub server: Server,
    pub lease: Lease,
    pub database: Rc<RefCell<Database>>,
    /// Each with the time at which it is served.
    requests: VecDeque<(Duration, StoreRequest)>,
    next_renewal: Duration,
    caves: Receiver<Box<dyn FnOnce() + Send>>,
    dug_at: Duration,
}

impl Process {
    /// A server of a fleet has a `fleet_address`.
    pub fn start(
        now: Duration,
        config: Config,
        fleet_address: Option<String>,
        database: &Rc<RefCell<Database>>,
    ) -> Self {
        let mut server = Server::new(config);
        let lease = database.borrow_mut().leases.grant(now);
        if let Some(address) = fleet_address {
            server.join_fleet(Membership { name: "chaos".to_owned(), number: lease.0 });
            server.set_address(address, false);
        }
        let (workshop, caves) = mpsc::channel();
        server.set_workshop(Box::new(move |job| _ = workshop.send(job)));
        Self {
            server,
            lease,
            database: database.clone(),
            requests: VecDeque::new(),
            next_renewal: now,
            caves,
            dug_at: now,
        }
    }

    /// The oldest request commits with nobody to hear of it, and the rest are lost.
    pub fn die_in_a_transaction(&mut self, now: Duration) {
        if let Some((_, request)) = std::mem::take(&mut self.requests).pop_front() {
            self.database.borrow_mut().serve(now, self.lease, request);
        }
    }

    pub fn release_lease(&self) {
        self.database.borrow_mut().leases.release(self.lease);
    }
}

impl ServerApp for Process {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        let mut database = self.database.borrow_mut();
        if now >= self.next_renewal {
            self.next_renewal = now + LEASE_RENEWAL_PERIOD;
            if database.health != Health::Down {
                database.leases.renew(now, self.lease);
            }
        }
        while let Some((_, request)) = self.requests.pop_front_if(|(due, _)| *due <= now) {
            self.server.handle_store(now, database.serve(now, self.lease, request));
        }
        if now >= self.dug_at + DIGGING {
            self.dug_at = now;
            self.caves.try_iter().for_each(|dig| dig());
        }
        self.server.update(now);
        while let Some(request) = self.server.poll_store() {
            self.requests.push_back((now + database.latency(), request));
        }
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.server.poll()
    }

    fn next_wake(&self) -> Option<Duration> {
        let next_request = self.requests.front().map(|(due, _)| *due);
        [self.server.next_wake(), next_request, Some(self.next_renewal)].into_iter().flatten().min()
    }
}
