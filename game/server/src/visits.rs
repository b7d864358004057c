//! Tells the store which characters are in use, and from which addresses.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_netcode::transport::Identity;

use crate::storage::{Query, StoreReply, StoreRequest, Visit};
use crate::store_client::{StoreClient, StoreUser};

/// Keeps each transaction short.
const MAX_IN_A_REQUEST: usize = 128;

/// Has one request in flight at most, so the store learns of changes in order. No player waits for
/// it, and nor does a server that is stopping.
pub(crate) struct Visits {
    /// Only players with an open character get here, so it cannot grow while the store is down.
    unsent: BTreeMap<Identity, Visit>,
    store: StoreClient<()>,
}

impl Visits {
    pub fn new() -> Self {
        Self { unsent: BTreeMap::new(), store: StoreClient::new(StoreUser::Visits) }
    }

    pub fn note(&mut self, mut visit: Visit) {
        let earlier = self.unsent.get(&visit.player);
        visit.address = visit.address.or(earlier.and_then(|earlier| earlier.address));
        self.unsent.insert(visit.player, visit);
    }

    pub fn update(&mut self, now: Duration) {
        self.store.retry(now, |()| false);
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        if !self.unsent.is_empty() && !self.store.is_waiting() {
            let unsent = std::iter::from_fn(|| self.unsent.pop_first());
            let visits = unsent.take(MAX_IN_A_REQUEST).map(|(_, visit)| visit).collect();
            self.store.ask((), Query::Visits(visits));
        }
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        self.store.handle(now, reply);
    }
}
