//! A hub's quotas.

/// How many hosts and guests a hub serves, and how much it relays.
///
/// A guest counts until they have sent nothing through the hub for 30 s, so a guest on a direct
/// path soon takes no place. IPv6 addresses count by their /64 prefix, and loopback is exempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HubLimits {
    /// The most registered hosts.
    pub hosts: usize,
    /// The most hosts at one address.
    pub hosts_per_address: usize,
    /// The most guests in all.
    pub guests: usize,
    /// The most guests of one host.
    pub guests_per_host: usize,
    /// The most guests at one address.
    pub guests_per_address: usize,
    /// What is relayed for one guest, in both directions together.
    pub guest_bytes_per_s: u64,
    /// What is relayed for all guests together.
    pub relay_bytes_per_s: u64,
}

impl Default for HubLimits {
    fn default() -> Self {
        Self {
            hosts: 10_000,
            hosts_per_address: 64,
            guests: 4096,
            guests_per_host: 1024,
            guests_per_address: 64,
            guest_bytes_per_s: 64_000,
            relay_bytes_per_s: 25_000_000,
        }
    }
}
