//! Who may join a game that a player hosts.

use std::net::IpAddr;

use gloam_netcode::transport::Identity;
use ipnet::IpNet;

/// Anyone on the host's own networks may join. Packets from elsewhere are read only if the host
/// opened the game to the internet, and their sender must give the invite's secret or the password.
/// A guest who comes by a hub must always give one of those.
#[derive(Clone)]
pub struct GuestPolicy {
    pub is_open_to_internet: bool,
    /// The player who hosts, whose party invited guests join.
    pub host_player: Identity,
    /// The networks that the host's computer is on.
    pub own_networks: Vec<IpNet>,
    /// The routers of those networks.
    pub routers: Vec<IpAddr>,
}

impl GuestPolicy {
    /// Whether packets from this address are read at all.
    pub(crate) fn hears(&self, address: IpAddr) -> bool {
        self.is_open_to_internet || self.is_on_own_network(address)
    }

    /// Whether a player at this address may be outside the host's networks. A router's address
    /// counts as outside, because some routers put it on the packets that they forward from the
    /// internet.
    pub(crate) fn is_stranger(&self, address: IpAddr) -> bool {
        let may_be_forwarded = self.is_open_to_internet && self.routers.contains(&address);
        may_be_forwarded || !self.is_on_own_network(address)
    }

    fn is_on_own_network(&self, address: IpAddr) -> bool {
        address.is_loopback() || self.own_networks.iter().any(|network| network.contains(&address))
    }
}
