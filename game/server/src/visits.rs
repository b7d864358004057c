//! Tells the store which characters this server has open, and which addresses their players come
//! from. The host's commands use that to spare open characters in a prune, and to match bans of
//! addresses with players.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_netcode::transport::Identity;

use crate::storage::{Query, StoreReply, StoreRequest, Visit};
use crate::store_client::{StoreClient, StoreUser};

/// This limit keeps each transaction short.
const MAX_VISITS_PER_REQUEST: usize = 128;

/// Sends visits to the store in batches. At most one batch is in flight, so that the store learns of
/// changes in order. Nothing waits for a batch: neither a player, nor a server that is stopping.
pub(crate) struct Visits {
    /// Each player's latest visit. Only a player who has opened a character has one, and no character
    /// can be opened while the store is down, so this cannot grow without limit in an outage.
    unsent: BTreeMap<Identity, Visit>,
    store: StoreClient<()>,
}

impl Visits {
    pub fn new() -> Self {
        Self { unsent: BTreeMap::new(), store: StoreClient::new(StoreUser::Visits) }
    }

    /// Replaces the player's unsent visit, but keeps its address if the new visit has none.
    pub fn note(&mut self, mut visit: Visit) {
        if let Some(earlier) = self.unsent.get(&visit.player) {
            visit.address = visit.address.or(earlier.address);
        }
        self.unsent.insert(visit.player, visit);
    }

    /// Retries a batch that has failed, however long the outage lasts.
    pub fn update(&mut self, now: Duration) {
        self.store.retry(now, |()| false);
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        if !self.unsent.is_empty() && !self.store.is_waiting() {
            let unsent = std::iter::from_fn(|| self.unsent.pop_first());
            let visits = unsent.take(MAX_VISITS_PER_REQUEST).map(|(_, visit)| visit).collect();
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
