//! Lists of players, by identity or by network: who is banned, muted or allowed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;

use gloam_netcode::transport::{Identity, address_bucket};
use ipnet::IpNet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Identity(Identity),
    /// An IPv6 address stands for its whole /64.
    Address(IpAddr),
    /// With no bits set after its prefix.
    Network(IpNet),
}

impl Subject {
    /// Whether everyone whom `other` stands for is also covered by this.
    pub fn covers(self, other: Self) -> bool {
        match (self.as_looked_up(), other.as_looked_up()) {
            (Self::Network(outer), Self::Network(inner)) => outer.contains(&inner),
            (own, other) => own == other,
        }
    }

    fn as_looked_up(self) -> Self {
        let Self::Address(address) = self else { return self };
        match address_bucket(address) {
            Some(bucket @ IpAddr::V6(_)) => Self::Network(IpNet::new_assert(bucket, 64)),
            _ => Self::Network(address.to_canonical().into()),
        }
    }
}

/// Its one spelling, in which it is stored.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Identity(identity) => identity.fmt(f),
            Self::Address(address) => address.fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}

/// Each entry has a note for those whom it covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessList {
    notes: BTreeMap<Subject, String>,
    /// So that a lookup costs the same however many networks there are.
    prefix_lengths: BTreeSet<u8>,
}

impl AccessList {
    pub fn insert(&mut self, subject: Subject, note: String) {
        let subject = subject.as_looked_up();
        if let Subject::Network(network) = subject {
            self.prefix_lengths.insert(network.prefix_len());
        }
        self.notes.insert(subject, note);
    }

    /// Says whether the identity had an entry of its own.
    pub(crate) fn remove(&mut self, identity: Identity) -> bool {
        self.notes.remove(&Subject::Identity(identity)).is_some()
    }

    /// Whether the identity has an entry of its own, wherever it connects from.
    pub fn lists(&self, identity: Identity) -> bool {
        self.notes.contains_key(&Subject::Identity(identity))
    }

    /// The note of an entry that covers them.
    pub fn find(&self, identity: Identity, address: IpAddr) -> Option<&str> {
        let networks =
            self.prefix_lengths.iter().flat_map(|&it| IpNet::new(address.to_canonical(), it));
        let subjects = [Subject::Identity(identity)].into_iter();
        let mut subjects = subjects.chain(networks.map(|it| Subject::Network(it.trunc())));
        subjects.find_map(|subject| self.notes.get(&subject)).map(String::as_str)
    }
}

impl FromIterator<Subject> for AccessList {
    fn from_iter<T: IntoIterator<Item = Subject>>(subjects: T) -> Self {
        let mut list = Self::default();
        subjects.into_iter().for_each(|subject| list.insert(subject, String::new()));
        list
    }
}

/// A note says how long it lasts, such as " for 10 minutes", or is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sanctions {
    pub banned: AccessList,
    pub muted: AccessList,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_covers_its_first_and_last_address_and_no_neighbour() {
        let networks = ["192.0.2.128/25", "2001:db8::/32"].map(|it| it.parse().unwrap());
        let list = AccessList::from_iter(networks.map(Subject::Network));
        let covers = |at: &str| list.find(Identity([0; 32]), at.parse().unwrap()).is_some();
        assert!(["192.0.2.128", "::ffff:192.0.2.255", "2001:db8:ffff::1"].into_iter().all(covers));
        assert!(!["192.0.2.127", "192.0.3.0", "2001:db9::"].into_iter().any(covers));
    }
}
