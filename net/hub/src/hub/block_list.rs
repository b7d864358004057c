//! The keys and the networks that a hub's owner has blocked.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use gloam_netcode::transport::Identity;
use ipnet::IpNet;

/// A blocked host is neither listed nor reachable by the hub, and a blocked address gets no service.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockList {
    keys: BTreeSet<Identity>,
    /// The networks in order, none of which overlaps another.
    networks: Vec<IpNet>,
}

impl BlockList {
    /// Returns a list of these servers' fingerprints and these networks.
    pub fn new(keys: BTreeSet<Identity>, networks: Vec<IpNet>) -> Self {
        let mut networks = IpNet::aggregate(&networks);
        networks.sort();
        Self { keys, networks }
    }

    pub(super) fn has_key(&self, key: Identity) -> bool {
        self.keys.contains(&key)
    }

    pub(super) fn has_any_of(&self, addresses: &[SocketAddr]) -> bool {
        addresses.iter().map(SocketAddr::ip).any(|address| {
            let before = self.networks.partition_point(|network| network.network() <= address);
            self.networks[..before].last().is_some_and(|network| network.contains(&address))
        })
    }
}
