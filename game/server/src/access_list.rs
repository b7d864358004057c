//! Lists of players, by identity or by network: who is banned, muted or allowed.

mod subject;

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use gloam_netcode::transport::Identity;
use ipnet::IpNet;

pub use self::subject::Subject;

/// A set of subjects. Each entry has a note, which is shown to the players that it covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessList {
    notes: BTreeMap<Subject, String>,
    /// The prefix lengths in use. A lookup tries each length once, so its cost does not grow with
    /// the number of networks.
    prefix_lengths: BTreeSet<u8>,
}

impl AccessList {
    pub fn insert(&mut self, subject: Subject, note: String) {
        let subject = subject.normalized();
        if let Subject::Network(network) = subject {
            self.prefix_lengths.insert(network.prefix_len());
        }
        self.notes.insert(subject, note);
    }

    /// Removes the identity's own entry, and returns whether there was one.
    pub(crate) fn remove(&mut self, identity: Identity) -> bool {
        self.notes.remove(&Subject::Identity(identity)).is_some()
    }

    /// Whether the identity has an entry of its own, wherever it connects from.
    pub fn lists(&self, identity: Identity) -> bool {
        self.notes.contains_key(&Subject::Identity(identity))
    }

    /// Returns the note of an entry that covers this identity or this address.
    pub fn find(&self, identity: Identity, address: IpAddr) -> Option<&str> {
        let address = address.to_canonical();
        let networks = self.prefix_lengths.iter().flat_map(|&length| IpNet::new(address, length));
        let networks = networks.map(|network| Subject::Network(network.trunc()));
        let mut subjects = [Subject::Identity(identity)].into_iter().chain(networks);
        subjects.find_map(|subject| self.notes.get(&subject)).map(String::as_str)
    }
}

impl FromIterator<Subject> for AccessList {
    fn from_iter<T: IntoIterator<Item = Subject>>(subjects: T) -> Self {
        let mut list = Self::default();
        for subject in subjects {
            list.insert(subject, String::new());
        }
        list
    }
}

/// The bans and mutes that are in force. An entry's note says how long it lasts, such as " for 10
/// minutes", and is empty if it has no end.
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
        let networks = ["192.0.2.128/25", "2001:db8::/32"].map(|text| text.parse().unwrap());
        let list = AccessList::from_iter(networks.map(Subject::Network));
        let covers = |at: &str| list.find(Identity([0; 32]), at.parse().unwrap()).is_some();
        assert!(["192.0.2.128", "::ffff:192.0.2.255", "2001:db8:ffff::1"].into_iter().all(covers));
        assert!(!["192.0.2.127", "192.0.3.0", "2001:db9::"].into_iter().any(covers));
    }
}
