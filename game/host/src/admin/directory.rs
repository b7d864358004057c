//! Every stored character at one moment, by owner and by the address that they last came from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;

use gloam_server::{AccessList, Subject};

use super::lookup::{MAX_LISTED, Named, unmasked};
use super::reports::Neighbour;
use gloam_store::bans::{self, Ban};
use gloam_store::characters::CharacterRow;
use gloam_store::visits::network_of;

#[derive(Default)]
pub(super) struct Directory {
    /// Those seen last come first.
    pub characters: Vec<CharacterRow>,
    /// For each identity, the place in `characters` of the one that it played last.
    by_owner: BTreeMap<String, usize>,
    /// The same places, by the network of their owners' last addresses.
    by_network: BTreeMap<IpAddr, Vec<usize>>,
}

impl Directory {
    pub fn new(mut characters: Vec<CharacterRow>) -> Self {
        characters.sort_by_cached_key(|row| Reverse((row.last_seen.clone(), row.id)));
        let mut directory = Self::default();
        for (place, row) in characters.iter().enumerate() {
            let first_place = *directory.by_owner.entry(row.identity.clone()).or_insert(place);
            if let Some(address) = row.last_address.filter(|_| first_place == place) {
                directory.by_network.entry(network_of(address)).or_default().push(place);
            }
        }
        Self { characters, ..directory }
    }

    pub fn names(&self) -> impl Iterator<Item = Named<'_>> {
        self.characters.iter().map(Named::from)
    }

    /// The names on `bans`, and those of every character whose owner one of them covers.
    pub fn names_under<'a>(&'a self, bans: &'a [Ban]) -> impl Iterator<Item = Named<'a>> {
        let list = AccessList::from_iter(bans.iter().filter_map(Ban::subject));
        let covered = self
            .characters
            .iter()
            .filter(move |row| bans::covers(&list, &row.identity, row.last_address));
        let named = bans.iter().filter(|ban| !ban.name.is_empty());
        let on_bans = named.map(|ban| Named { identity: &ban.target, name: &ban.name });
        on_bans.chain(covered.map(Named::from))
    }

    /// The character that an identity played last.
    fn latest_of(&self, identity: &str) -> Option<&CharacterRow> {
        self.by_owner.get(identity).map(|&place| &self.characters[place])
    }

    /// Empty for an address, and for an identity that has no character.
    pub fn name_of(&self, identity: &str) -> &str {
        self.latest_of(identity).map_or("", |row| &row.name)
    }

    pub fn last_address_of(&self, identity: &str) -> Option<IpAddr> {
        self.latest_of(identity)?.last_address
    }

    /// One character for each identity whose last address is in `network`.
    pub fn last_seen_in(&self, network: Subject) -> Vec<&CharacterRow> {
        let latest = self.by_owner.values().map(|&place| &self.characters[place]);
        let is_inside = |address| network.covers(Subject::Address(address));
        latest.filter(|row| row.last_address.is_some_and(is_inside)).collect()
    }

    /// The other identities that last came from the same address, the newest first.
    pub fn neighbours(&self, identity: &str, bans: &[Ban]) -> Vec<Neighbour> {
        let network = self.last_address_of(identity).map(network_of);
        let places = network.and_then(|network| self.by_network.get(&network));
        let rows = places.into_iter().flatten().map(|&place| &self.characters[place]);
        let neighbour = |row: &CharacterRow| Neighbour {
            identity: row.identity.clone(),
            name: row.name.clone(),
            banned: bans.iter().any(|ban| ban.target == row.identity),
        };
        rows.filter(|row| row.identity != identity).take(MAX_LISTED).map(neighbour).collect()
    }

    /// The bans that cover a subject. Those of an identity's last address count too.
    pub fn applying<'a>(&self, subject: Subject, bans: &'a [Ban]) -> Vec<&'a Ban> {
        let address = self.last_address_of(&subject.to_string()).map(Subject::Address);
        let covers = |banned: Subject| {
            banned.covers(subject) || address.is_some_and(|address| banned.covers(address))
        };
        bans.iter().filter(|ban| ban.subject().is_some_and(covers)).collect()
    }
}

/// A target with its name, if it has one, as the outcome of a command says whom it touched.
pub(super) fn labelled(target: &str, name: &str) -> String {
    match name {
        "" => target.to_owned(),
        name => format!("{target} ({})", unmasked(name)),
    }
}
