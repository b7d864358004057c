//! Counts the hosts or the guests at each address.

use std::collections::HashMap;
use std::net::IpAddr;

use gloam_netcode::transport::address_bucket;
use gloam_udp::Route;

use crate::hub_refusal::HubRefusal;

/// IPv6 addresses count by their /64 prefix, and loopback is exempt.
#[derive(Default)]
pub(super) struct BucketCounts(HashMap<IpAddr, usize>);

impl BucketCounts {
    /// Counts one at `new` in place of one at `old`, unless `new` already has `limit`.
    pub fn replace(
        &mut self,
        old: Option<Route>,
        new: Route,
        limit: usize,
    ) -> Result<(), HubRefusal> {
        if old.is_some_and(|old| bucket_of(old) == bucket_of(new)) {
            return Ok(());
        }
        if let Some(bucket) = bucket_of(new) {
            if self.0.get(&bucket).copied().unwrap_or(0) >= limit {
                return Err(HubRefusal::AddressFull);
            }
            *self.0.entry(bucket).or_default() += 1;
        }
        if let Some(old) = old {
            self.remove(old);
        }
        Ok(())
    }

    pub fn remove(&mut self, route: Route) {
        if let Some(bucket) = bucket_of(route)
            && let Some(count) = self.0.get_mut(&bucket)
        {
            *count -= 1;
            if *count == 0 {
                self.0.remove(&bucket);
            }
        }
    }
}

fn bucket_of(route: Route) -> Option<IpAddr> {
    address_bucket(route.remote.ip())
}
