//! Limits the rate of requests from each proved address, and from all of them together.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::address_bucket;

use super::allowance::Allowance;

/// Rates count lookups. A signature takes about as long to verify as this many.
const SIGNATURE_LOOKUPS: u64 = 10;
const LOOKUPS_PER_ADDRESS_PER_S: u64 = 500;
/// This is enough to fetch the longest list at once.
const ADDRESS_BURST: Duration = Duration::from_secs(10);
const LOOKUPS_PER_S: u64 = 20_000;
const TOTAL_BURST: Duration = Duration::from_secs(5);
/// While this many addresses are being counted, requests from any other are dropped.
const MAX_ADDRESSES: usize = 65_536;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cost {
    /// A join, or a page of the list.
    Lookup,
    Registration,
    /// A registration from where its host already is. It is exempt from the shared limit, so that a
    /// flood cannot make hosts expire.
    Refresh,
}

#[derive(Default)]
pub(super) struct RequestLimiter {
    by_bucket: HashMap<IpAddr, Allowance>,
    total: Allowance,
}

impl RequestLimiter {
    /// An address that is over its own limit takes nothing from the shared one.
    pub fn allows(&mut self, now: Duration, address: IpAddr, cost: Cost) -> bool {
        let lookups = if cost == Cost::Lookup { 1 } else { SIGNATURE_LOOKUPS };
        if let Some(bucket) = address_bucket(address) {
            let has_room = self.by_bucket.len() < MAX_ADDRESSES || cost == Cost::Refresh;
            if !has_room && !self.by_bucket.contains_key(&bucket) {
                return false;
            }
            let allowance = self.by_bucket.entry(bucket).or_default();
            if !allowance.take(now, lookups, LOOKUPS_PER_ADDRESS_PER_S, ADDRESS_BURST) {
                return false;
            }
        }
        cost == Cost::Refresh || self.total.take(now, lookups, LOOKUPS_PER_S, TOTAL_BURST)
    }

    pub fn sweep(&mut self, now: Duration) {
        self.by_bucket.retain(|_, allowance| !allowance.is_full(now));
    }
}
