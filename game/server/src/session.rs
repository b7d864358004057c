//! One connection, and the limits on what it may send.

use std::time::Duration;

use gloam_netcode::transport::Identity;

pub(crate) const HELLO_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Session {
    pub identity: Identity,
    pub greeted: bool,
    pub round_trip: Duration,
    /// A player who clicks as fast as they can sends ten a second.
    pub messages: RateLimit<30, 120>,
    /// A client sends 30 a second, and a healed link may deliver many seconds' worth at once.
    pub datagrams: RateLimit<120, 600>,
}

impl Session {
    pub fn new(identity: Identity) -> Self {
        let (messages, datagrams) = Default::default();
        Self { identity, greeted: false, round_trip: Duration::ZERO, messages, datagrams }
    }
}

/// Allows `PER_S` events a second, and up to `BURST` at once.
#[derive(Default)]
pub(crate) struct RateLimit<const PER_S: u32, const BURST: u32> {
    /// When the events so far will have been paid for.
    paid_at: Duration,
}

impl<const PER_S: u32, const BURST: u32> RateLimit<PER_S, BURST> {
    pub fn allows(&mut self, now: Duration) -> bool {
        let price = Duration::from_secs(1) / PER_S;
        let paid_at = self.paid_at.max(now) + price;
        let allowed = paid_at <= now + price * BURST;
        if allowed {
            self.paid_at = paid_at;
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_allows_its_burst_and_then_its_rate() {
        let mut limit = RateLimit::<10, 25>::default();
        let mut allowed_at = |s| (0..100).filter(|_| limit.allows(Duration::from_secs(s))).count();
        assert_eq!([allowed_at(5), allowed_at(6), allowed_at(60)], [25, 10, 25]);
    }
}
