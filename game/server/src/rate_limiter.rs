//! Limits on how often something may come from one address.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::address_bucket;
use gloam_protocol::{Rate, TokenBucket};

/// The most addresses that are tracked. At the limit, the bucket with the most tokens is dropped.
const MAX_BUCKETS: usize = 4096;

/// A token bucket for each IPv4 address or IPv6 /64. Loopback has no limit.
pub(crate) struct RateLimiter {
    rate: Rate,
    buckets: BTreeMap<IpAddr, TokenBucket>,
}

impl RateLimiter {
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: BTreeMap::new() }
    }

    /// Whether the address has no token left. This takes no token.
    pub fn is_exhausted(&self, now: Duration, address: IpAddr) -> bool {
        let bucket = address_bucket(address).and_then(|key| self.buckets.get(&key).copied());
        bucket.is_some_and(|mut bucket| !bucket.take(self.rate, now))
    }

    /// Takes a token for the address, and returns whether there was one.
    pub fn allows(&mut self, now: Duration, address: IpAddr) -> bool {
        let Some(key) = address_bucket(address) else { return true };
        if self.buckets.len() >= MAX_BUCKETS
            && let Some((&least, _)) = self.buckets.iter().min_by_key(|(_, bucket)| **bucket)
        {
            self.buckets.remove(&least);
        }
        self.buckets.entry(key).or_default().take(self.rate, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn an_ipv6_subnet_shares_one_limit_and_loopback_has_none() {
        let mut limit = RateLimiter::new(Rate::new(1, SECOND));
        let addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1", "::1", "::1"];
        let allowed = addresses.map(|address| limit.allows(SECOND, address.parse().unwrap()));
        assert_eq!(allowed, [true, false, true, true, true]);
    }

    #[test]
    fn many_addresses_do_not_grow_the_table() {
        let mut limit = RateLimiter::new(Rate::new(1, SECOND));
        for host in 0..MAX_BUCKETS as u32 + 10 {
            assert!(limit.allows(SECOND, IpAddr::V4((0x0a00_0000 + host).into())));
        }
        assert_eq!(limit.buckets.len(), MAX_BUCKETS);
    }
}
