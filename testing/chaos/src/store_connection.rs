//! One server's connection to the shared database, in place of the real store's thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use gloam_host::lifecycle::StoreQueue;
use gloam_server::Sanctions;
use gloam_server::storage::{LEASE_RENEWAL_PERIOD, StoreError, StoreReply, StoreRequest};

use crate::database::{Database, Health};
use crate::leases::Lease;

/// Serves a server's requests in order, each after the database's latency, and renews its lease.
pub(crate) struct StoreConnection {
    pub database: Rc<RefCell<Database>>,
    pub lease: Lease,
    /// Whether the database's file has been taken from under this server. Every request then fails.
    pub is_lost: bool,
    now: Duration,
    requests: VecDeque<QueuedRequest>,
    next_renewal: Duration,
}

struct QueuedRequest {
    due: Duration,
    request: StoreRequest,
}

impl StoreConnection {
    /// Connects, and takes out a new lease.
    pub fn open(now: Duration, database: &Rc<RefCell<Database>>) -> Self {
        Self {
            database: database.clone(),
            lease: database.borrow_mut().leases.grant(now),
            is_lost: false,
            now,
            requests: VecDeque::new(),
            next_renewal: now,
        }
    }

    /// Moves the connection's clock on, and renews the lease if that is due.
    pub fn advance(&mut self, now: Duration) {
        self.now = now;
        if now >= self.next_renewal {
            self.next_renewal = now + LEASE_RENEWAL_PERIOD;
            if self.can_reach_database() {
                self.database.borrow_mut().leases.renew(now, self.lease);
            }
        }
    }

    pub fn next_wake(&self) -> Duration {
        let next_request = self.requests.front().map_or(Duration::MAX, |queued| queued.due);
        next_request.min(self.next_renewal)
    }

    /// Ends as the store does at a clean exit: serves what is queued, and releases the lease. If the
    /// database cannot be reached, the lease is left to expire.
    pub fn close(&mut self, now: Duration) {
        self.now = now;
        while let Some(queued) = self.requests.pop_front() {
            self.serve(queued.request);
        }
        if self.can_reach_database() {
            self.release_lease();
        }
    }

    /// Ends as a killed process does: the oldest request commits, but nobody hears of that, and the
    /// other requests are lost.
    pub fn break_off(&mut self, now: Duration) {
        self.now = now;
        if let Some(queued) = self.requests.pop_front() {
            self.serve(queued.request);
        }
        self.requests.clear();
    }

    pub fn release_lease(&self) {
        self.database.borrow_mut().leases.release(self.lease);
    }

    fn can_reach_database(&self) -> bool {
        !self.is_lost && self.database.borrow().health != Health::Down
    }

    fn serve(&self, request: StoreRequest) -> StoreReply {
        if self.is_lost {
            let cause = "the database was removed".to_owned();
            return StoreReply { id: request.id, result: Err(StoreError::Unavailable { cause }) };
        }
        self.database.borrow_mut().serve(self.now, self.lease, request)
    }
}

impl StoreQueue for StoreConnection {
    fn submit(&mut self, request: StoreRequest) {
        let due = self.now + self.database.borrow().latency();
        self.requests.push_back(QueuedRequest { due, request });
    }

    fn poll(&mut self) -> Option<StoreReply> {
        let queued = self.requests.pop_front_if(|queued| queued.due <= self.now)?;
        Some(self.serve(queued.request))
    }

    /// Nobody is banned in a chaos run.
    fn take_bans(&mut self) -> Option<Sanctions> {
        None
    }

    fn is_lost(&self) -> bool {
        self.is_lost
    }
}
