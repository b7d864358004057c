//! Paces the client's requests, so that nothing a player does can exceed the server's rate limit.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_protocol::{MAX_UNANSWERED_REQUESTS, REQUEST_PACE, Request, TokenBucket};

use crate::modes;

const MAX_QUEUED_REQUESTS: usize = 32;

#[derive(Default)]
pub(crate) struct RequestQueue {
    /// The requests that wait to be sent, oldest first.
    queued: VecDeque<Request>,
    /// How many requests have been sent and not answered.
    unanswered: usize,
    bucket: TokenBucket,
    now: Duration,
}

impl RequestQueue {
    /// Queues a request, in place of the last one if it makes that one needless. Returns false if the
    /// queue is full.
    pub fn push(&mut self, request: Request) -> bool {
        self.queued.pop_back_if(|last| supersedes(&request, last));
        if self.queued.len() >= MAX_QUEUED_REQUESTS {
            return false;
        }
        self.queued.push_back(request);
        true
    }

    /// Queues requests that are of no use apart. Together they may exceed the queue's limit. Returns
    /// false if the queue was full before them.
    pub fn push_together(&mut self, requests: impl IntoIterator<Item = Request>) -> bool {
        let has_room = self.queued.len() < MAX_QUEUED_REQUESTS;
        if has_room {
            self.queued.extend(requests);
        }
        has_room
    }

    pub fn update(&mut self, now: Duration) {
        self.now = now;
    }

    /// Returns the next request, if it may be sent now.
    pub fn poll(&mut self) -> Option<Request> {
        if !self.waits_only_for_pace() || !self.bucket.take(REQUEST_PACE, self.now) {
            return None;
        }
        self.unanswered += 1;
        self.queued.pop_front()
    }

    pub fn next_wake(&self) -> Option<Duration> {
        if self.waits_only_for_pace() { self.bucket.next_token(REQUEST_PACE) } else { None }
    }

    pub fn on_answer(&mut self) {
        self.unanswered = self.unanswered.saturating_sub(1);
    }

    /// Whether every request has been sent and answered.
    pub fn is_idle(&self) -> bool {
        self.queued.is_empty() && self.unanswered == 0
    }

    fn waits_only_for_pace(&self) -> bool {
        !self.queued.is_empty() && self.unanswered < MAX_UNANSWERED_REQUESTS
    }
}

/// Whether sending only `newer` has the same effect as sending `older` and then `newer`.
fn supersedes(newer: &Request, older: &Request) -> bool {
    match (newer, older) {
        (Request::InRoom(newer), Request::InRoom(older)) => modes::supersedes(newer, older),
        _ => newer == older,
    }
}
