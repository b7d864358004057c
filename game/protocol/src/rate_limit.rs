//! A token bucket for limiting how often something may happen, and the limits on requests that
//! client and server both know.

use std::time::Duration;

/// The rate of messages that a server accepts from one connection.
pub const MESSAGE_LIMIT: Rate = Rate::new(120, Duration::from_secs(4));
/// The rate at which a client sends requests, however fast its player acts. It is lower than
/// [`MESSAGE_LIMIT`], in case the client's clock runs fast.
pub const REQUEST_PACE: Rate = Rate::new(20, Duration::from_secs(1));
/// A client holds further requests back while this many are unanswered. A stalled link can
/// therefore deliver only this many at once.
pub const MAX_UNANSWERED_REQUESTS: usize = 8;

/// A limit of `burst` events at once, and of as many again in each `period`.
#[derive(Clone, Copy)]
pub struct Rate {
    burst: u32,
    period: Duration,
}

impl Rate {
    pub const fn new(burst: u32, period: Duration) -> Self {
        Self { burst, period }
    }
}

/// A token bucket, stored as the time at which it will be full again. A fuller bucket sorts first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TokenBucket {
    full_at: Duration,
}

impl TokenBucket {
    /// Returns when the bucket next has a token, which may be in the past. Returns `None` for a
    /// rate of zero.
    pub fn next_token(self, rate: Rate) -> Option<Duration> {
        let time_per_token = rate.period.checked_div(rate.burst)?;
        Some((self.full_at + time_per_token).saturating_sub(rate.period))
    }

    pub fn is_full(self, now: Duration) -> bool {
        self.full_at <= now
    }

    /// Takes a token if there is one, and returns whether there was.
    pub fn take(&mut self, rate: Rate, now: Duration) -> bool {
        let has_token = self.next_token(rate).is_some_and(|at| at <= now);
        if has_token {
            self.full_at = self.full_at.max(now) + rate.period / rate.burst;
        }
        has_token
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_bucket_allows_its_burst_and_then_its_rate() {
        let rate = Rate::new(40, 4 * SECOND);
        let mut bucket = TokenBucket::default();
        let mut allowed_at =
            |seconds| (0..100).filter(|_| bucket.take(rate, seconds * SECOND)).count();
        assert_eq!([allowed_at(5), allowed_at(6), allowed_at(60)], [40, 10, 40]);
        assert!(!TokenBucket::default().take(Rate::new(0, SECOND), SECOND));
    }
}
