//! The leases of the servers that share the database, by the rules of the store on PostgreSQL.

use std::collections::BTreeMap;
use std::time::Duration;

use gloam_server::storage::{Character, CharacterId, LEASE_LIFE};

/// One life of a server. The number is also its number in the fleet.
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

    /// No lease can be renewed while the database is down, so none ages.
    pub fn pause(&mut self, length: Duration) {
        self.renewed_at.values_mut().for_each(|renewed_at| *renewed_at += length);
    }

    pub fn is_live(&self, now: Duration, lease: Lease) -> bool {
        self.renewed_at.get(&lease).is_some_and(|&renewed_at| now < renewed_at + LEASE_LIFE)
    }

    pub fn note_save(&mut self, character: CharacterId, lease: Lease) {
        self.last_savers.insert(character, lease);
    }

    /// The live server on which a character is in a run.
    pub fn holder(&self, now: Duration, character: &Character) -> Option<Lease> {
        let lease = *self.last_savers.get(&character.id)?;
        (character.state.is_in_run && self.is_live(now, lease)).then_some(lease)
    }
}
