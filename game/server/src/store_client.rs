//! The requests that the store has yet to answer, and their retries.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::storage::{Answer, Query, RequestId, StoreError, StoreReply, StoreRequest};

const RETRY_DELAY: Duration = Duration::from_secs(1);

/// The parts that ask the store. Each numbers its requests from a range of its own.
#[derive(Clone, Copy)]
pub(crate) enum StoreUser {
    Accounts,
    Moderation,
    Fleet,
    Visits,
}

/// Keeps with each request the `K` that it was made for.
pub(crate) struct StoreClient<K> {
    requests_made: u64,
    unsent: VecDeque<StoreRequest>,
    /// Kept to be sent again, if the store is unavailable.
    unanswered: BTreeMap<RequestId, (K, Query)>,
    retries: VecDeque<(Duration, RequestId)>,
}

impl<K: Copy> StoreClient<K> {
    pub fn new(user: StoreUser) -> Self {
        let (unsent, unanswered, retries) = Default::default();
        Self { requests_made: (user as u64) << 56, unsent, unanswered, retries }
    }

    pub fn awaits(&self, id: RequestId) -> bool {
        self.unanswered.contains_key(&id)
    }

    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &Query> {
        self.unanswered.values().map(|(_, query)| query)
    }

    pub fn ask(&mut self, owner: K, query: Query) {
        self.requests_made += 1;
        let id = RequestId(self.requests_made);
        self.unsent.push_back(StoreRequest { id, query: query.clone() });
        self.unanswered.insert(id, (owner, query));
    }

    pub fn poll(&mut self) -> Option<StoreRequest> {
        self.unsent.pop_front()
    }

    /// Gives the query and its result, unless it is to be tried again.
    pub fn handle(
        &mut self,
        now: Duration,
        reply: StoreReply,
    ) -> Option<(K, Query, Result<Answer, StoreError>)> {
        if let Err(StoreError::Unavailable { cause }) = &reply.result {
            tracing::debug!(?cause, "the database is unavailable; trying again");
            self.retries.push_back((now + RETRY_DELAY, reply.id));
            return None;
        }
        let (owner, query) = self.unanswered.remove(&reply.id)?;
        Some((owner, query, reply.result))
    }

    /// Sends again what is due, and gives the owners whose requests it gave up. Only a save matters
    /// once its player has gone, so logins cannot pile up in an outage.
    pub fn retry(&mut self, now: Duration, is_gone: impl Fn(K) -> bool) -> Vec<K> {
        let mut given_up = Vec::new();
        while let Some((_, id)) = self.retries.pop_front_if(|(at, _)| *at <= now) {
            let Some((owner, query)) = self.unanswered.get(&id) else { continue };
            if is_gone(*owner) && !matches!(query, Query::Save(_)) {
                given_up.push(*owner);
                self.unanswered.remove(&id);
            } else {
                self.unsent.push_back(StoreRequest { id, query: query.clone() });
            }
        }
        given_up
    }

    pub fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }
}
