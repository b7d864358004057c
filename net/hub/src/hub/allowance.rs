//! Holds a flow of bytes or requests to a rate, and allows a burst.

use std::time::Duration;

/// A token bucket, kept as the time at which it is full again.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    full_at_ns: u64,
}

impl Allowance {
    /// Takes `amount` if the bucket has that much. The bucket gains `per_second`, and holds what it
    /// gains in `burst`.
    pub fn take(&mut self, now: Duration, amount: u64, per_second: u64, burst: Duration) -> bool {
        let now_ns = now.as_nanos() as u64;
        let full_at_ns = self.full_at_ns.max(now_ns) + amount * 1_000_000_000 / per_second.max(1);
        let has_enough = full_at_ns <= now_ns + burst.as_nanos() as u64;
        if has_enough {
            self.full_at_ns = full_at_ns;
        }
        has_enough
    }

    pub fn is_full(&self, now: Duration) -> bool {
        u128::from(self.full_at_ns) <= now.as_nanos()
    }
}
