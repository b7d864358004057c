//! Tracks the requests that one part of the server has sent to the store, and retries them while
//! the store is unavailable.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::storage::{Answer, Query, RequestId, StoreError, StoreReply, StoreRequest};

const RETRY_DELAY: Duration = Duration::from_secs(1);

/// The parts of the server that use the store. The top byte of a request's id is that of the part
/// that sent it, so that the ids of different parts never collide.
#[derive(Clone, Copy)]
pub(crate) enum StoreUser {
    Accounts,
    Moderation,
    Fleet,
    Visits,
}

/// Each request carries a `Tag` of the caller's choice, such as the player whom the request is for.
/// The tag is returned with the request's result.
pub(crate) struct StoreClient<Tag> {
    last_id: u64,
    unsent: VecDeque<StoreRequest>,
    /// Every request without a final answer, whether it is unsent, in flight or awaiting a retry.
    unanswered: BTreeMap<RequestId, Unanswered<Tag>>,
    /// The earliest retry comes first.
    retries: VecDeque<Retry>,
}

struct Unanswered<Tag> {
    tag: Tag,
    query: Query,
}

struct Retry {
    due_at: Duration,
    id: RequestId,
}

impl<Tag: Copy> StoreClient<Tag> {
    pub fn new(user: StoreUser) -> Self {
        Self {
            last_id: (user as u64) << 56,
            unsent: VecDeque::new(),
            unanswered: BTreeMap::new(),
            retries: VecDeque::new(),
        }
    }

    /// Queues a request, which [`Self::poll`] then returns.
    pub fn ask(&mut self, tag: Tag, query: Query) {
        self.last_id += 1;
        let id = RequestId(self.last_id);
        self.unsent.push_back(StoreRequest { id, query: query.clone() });
        self.unanswered.insert(id, Unanswered { tag, query });
    }

    /// Returns the next request to send to the store.
    pub fn poll(&mut self) -> Option<StoreRequest> {
        self.unsent.pop_front()
    }

    /// Takes a reply, and returns its request's tag and query with the result. If the store was
    /// unavailable, schedules a retry and returns `None`.
    pub fn handle(
        &mut self,
        now: Duration,
        reply: StoreReply,
    ) -> Option<(Tag, Query, Result<Answer, StoreError>)> {
        if let Err(StoreError::Unavailable { cause }) = &reply.result {
            tracing::debug!(?cause, "the database is unavailable; trying again");
            self.retries.push_back(Retry { due_at: now + RETRY_DELAY, id: reply.id });
            return None;
        }
        let Unanswered { tag, query } = self.unanswered.remove(&reply.id)?;
        Some((tag, query, reply.result))
    }

    /// Queues again the requests whose retry is due.
    ///
    /// A request for which `is_unwanted` is true is dropped instead, and its tag is returned. That
    /// keeps the logins of players who have left from piling up during an outage. A save is never
    /// dropped.
    pub fn retry(&mut self, now: Duration, is_unwanted: impl Fn(Tag) -> bool) -> Vec<Tag> {
        let mut dropped = Vec::new();
        while let Some(Retry { id, .. }) = self.retries.pop_front_if(|retry| retry.due_at <= now) {
            let Some(Unanswered { tag, query }) = self.unanswered.get(&id) else { continue };
            if is_unwanted(*tag) && !matches!(query, Query::Save(_)) {
                dropped.push(*tag);
                self.unanswered.remove(&id);
            } else {
                self.unsent.push_back(StoreRequest { id, query: query.clone() });
            }
        }
        dropped
    }

    /// Whether the request with this id is this client's, and has no final answer yet.
    pub fn awaits(&self, id: RequestId) -> bool {
        self.unanswered.contains_key(&id)
    }

    /// The queries that have no final answer yet.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &Query> {
        self.unanswered.values().map(|request| &request.query)
    }

    pub fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }
}
