//! Whom a ban, a mute or an entry of the allow-list applies to.

use std::fmt;
use std::net::IpAddr;

use gloam_netcode::transport::{Identity, address_bucket};
use ipnet::IpNet;

/// The player or players that an entry of an [`AccessList`] applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Identity(Identity),
    /// An IPv6 address stands for its whole /64.
    Address(IpAddr),
    /// A network whose address has no bits set after the prefix.
    Network(IpNet),
}

impl Subject {
    /// Whether this subject includes everyone that `other` includes.
    pub fn covers(self, other: Self) -> bool {
        match (self.normalized(), other.normalized()) {
            (Self::Network(outer), Self::Network(inner)) => outer.contains(&inner),
            (own, other) => own == other,
        }
    }

    /// Returns the form in which a list keeps the subject, where an address becomes a network.
    pub(super) fn normalized(self) -> Self {
        let Self::Address(address) = self else { return self };
        match address_bucket(address) {
            Some(bucket @ IpAddr::V6(_)) => Self::Network(IpNet::new_assert(bucket, 64)),
            _ => Self::Network(address.to_canonical().into()),
        }
    }
}

/// Writes the canonical spelling, which is also the one that the database keeps.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Identity(identity) => identity.fmt(f),
            Self::Address(address) => address.fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}
