//! Logs attempts to join by banned or unlisted players, at a rate that cannot flood the log.

use std::time::Duration;

use gloam_protocol::{Rate, TokenBucket};

use super::connection::Connection;
use super::violation::Violation;
use crate::counters::Refusal;
use crate::rate_limiter::RateLimiter;

const LINES: Rate = Rate::new(10, Duration::from_secs(60));
/// Each address has its own lower limit, so that it cannot hide the attempts of others.
const LINES_FOR_ONE_ADDRESS: Rate = Rate::new(3, Duration::from_secs(180));

pub(super) struct RefusalLog {
    lines: TokenBucket,
    lines_by_address: RateLimiter,
    /// The attempts that were not logged since the last line. The next line gives this count.
    unlogged: u64,
}

impl RefusalLog {
    pub fn new() -> Self {
        let lines_by_address = RateLimiter::new(LINES_FOR_ONE_ADDRESS);
        Self { lines: TokenBucket::default(), lines_by_address, unlogged: 0 }
    }

    pub fn note(&mut self, now: Duration, connection: &Connection, violation: &Violation) {
        let message = match violation.cause {
            Refusal::Banned => "a banned player tried to join",
            Refusal::NotAllowed => "a player who is not allowed tried to join",
            _ => return,
        };
        let Connection { identity, address, .. } = *connection;
        if self.lines_by_address.allows(now, address) && self.lines.take(LINES, now) {
            tracing::warn!(%identity, %address, unlogged = self.unlogged, "{message}");
            self.unlogged = 0;
        } else {
            self.unlogged += 1;
        }
    }
}
