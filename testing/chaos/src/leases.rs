//! The leases of the servers that share the database, with the rules of the store on PostgreSQL.
//!
//! While a server's lease is live, no other server may open a character that is in a run there.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_server::storage::{Character, CharacterId, LEASE_LIFE};

/// The lease of one server process. Its number is also the server's number in the fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lease {
    pub number: u64,
}

#[derive(Default)]
pub(crate) struct Leases {
    granted: u64,
    renewed_at: BTreeMap<Lease, Duration>,
    /// The lease of the server that last saved each character.
    last_savers: BTreeMap<CharacterId, Lease>,
}

impl Leases {
    pub fn grant(&mut self, now: Duration) -> Lease {
        self.granted += 1;
        let lease = Lease { number: self.granted };
        self.renew(now, lease);
        lease
    }

    pub fn renew(&mut self, now: Duration, lease: Lease) {
        self.renewed_at.insert(lease, now);
    }

    pub fn release(&mut self, lease: Lease) {
        self.renewed_at.remove(&lease);
    }

    /// Extends every lease by `length` of an outage, in which no server could have renewed its own.
    pub fn pause(&mut self, length: Duration) {
        for renewed_at in self.renewed_at.values_mut() {
            *renewed_at += length;
        }
    }

    pub fn is_live(&self, now: Duration, lease: Lease) -> bool {
        self.renewed_at.get(&lease).is_some_and(|&renewed_at| now < renewed_at + LEASE_LIFE)
    }

    pub fn note_save(&mut self, character: CharacterId, lease: Lease) {
        self.last_savers.insert(character, lease);
    }

    /// Returns the live lease of the server on which a character is in a run, if there is one.
    pub fn holder(&self, now: Duration, character: &Character) -> Option<Lease> {
        let lease = *self.last_savers.get(&character.id)?;
        (character.state.is_in_run && self.is_live(now, lease)).then_some(lease)
    }
}
