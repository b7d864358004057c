//! A snapshot of every stored character, indexed by owner and by the owner's last address.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;

use gloam_server::{AccessList, Subject};
use gloam_store::{CharacterRow, Sanction, network_of};

use super::lookup::{MAX_LISTED, PlayerName};
use super::reports::Neighbour;

pub(super) struct CharacterIndex {
    /// The most recently seen come first.
    pub characters: Vec<CharacterRow>,
    /// For each identity, the position in `characters` of the one that it played last.
    by_owner: BTreeMap<String, usize>,
    /// The positions in `by_owner`, grouped by [`network_of`] their owner's last address.
    by_network: BTreeMap<IpAddr, Vec<usize>>,
}

impl CharacterIndex {
    pub fn new(mut characters: Vec<CharacterRow>) -> Self {
        characters.sort_by_cached_key(|row| Reverse((row.last_seen.clone(), row.id)));
        let mut by_owner = BTreeMap::new();
        let mut by_network = BTreeMap::<IpAddr, Vec<usize>>::new();
        for (position, row) in characters.iter().enumerate() {
            if by_owner.contains_key(&row.identity) {
                continue;
            }
            by_owner.insert(row.identity.clone(), position);
            if let Some(address) = row.last_address {
                by_network.entry(network_of(address)).or_default().push(position);
            }
        }
        Self { characters, by_owner, by_network }
    }

    pub fn names(&self) -> impl Iterator<Item = PlayerName<'_>> {
        self.characters.iter().map(PlayerName::from)
    }

    /// The names that are stored with `sanctions` (bans or mutes), and those of every character
    /// whose owner is covered by one of the sanctions.
    pub fn sanctioned_names<'a>(
        &'a self,
        sanctions: &'a [Sanction],
    ) -> impl Iterator<Item = PlayerName<'a>> {
        let stored_names = sanctions
            .iter()
            .filter(|sanction| !sanction.name.is_empty())
            .map(|sanction| PlayerName { identity: &sanction.target, name: &sanction.name });
        let list = AccessList::from_iter(sanctions.iter().filter_map(Sanction::subject));
        let covered = self.characters.iter().filter(move |row| row.owner_is_on(&list));
        stored_names.chain(covered.map(PlayerName::from))
    }

    /// The name of the character that `target` played last. It is empty if `target` is an address,
    /// a network, or an identity that has no character.
    pub fn name_of(&self, target: &str) -> &str {
        self.last_played_by(target).map_or("", |row| &row.name)
    }

    pub fn last_address_of(&self, identity: &str) -> Option<IpAddr> {
        self.last_played_by(identity)?.last_address
    }

    /// The last played character of each identity whose last address is in `network`.
    pub fn last_seen_in(&self, network: Subject) -> Vec<&CharacterRow> {
        let is_inside = |address| network.covers(Subject::Address(address));
        self.by_owner
            .values()
            .map(|&position| &self.characters[position])
            .filter(|row| row.last_address.is_some_and(is_inside))
            .collect()
    }

    /// Up to [`MAX_LISTED`] other identities that last came from the same address as `identity`,
    /// the most recent first.
    pub fn neighbours(&self, identity: &str, bans: &[Sanction]) -> Vec<Neighbour> {
        let Some(address) = self.last_address_of(identity) else { return Vec::new() };
        let neighbour = |row: &CharacterRow| Neighbour {
            identity: row.identity.clone(),
            name: row.name.clone(),
            banned: bans.iter().any(|ban| ban.target == row.identity),
        };
        // The identity itself is in the index under this network, so the entry exists.
        self.by_network[&network_of(address)]
            .iter()
            .map(|&position| &self.characters[position])
            .filter(|row| row.identity != identity)
            .take(MAX_LISTED)
            .map(neighbour)
            .collect()
    }

    /// The sanctions that cover `subject`. For an identity, these include the sanctions that cover
    /// its last address.
    pub fn sanctions_covering<'a>(
        &self,
        subject: Subject,
        sanctions: &'a [Sanction],
    ) -> Vec<&'a Sanction> {
        let address = self.last_address_of(&subject.to_string()).map(Subject::Address);
        let covers = |sanctioned: Subject| {
            sanctioned.covers(subject) || address.is_some_and(|address| sanctioned.covers(address))
        };
        sanctions.iter().filter(|sanction| sanction.subject().is_some_and(covers)).collect()
    }

    fn last_played_by(&self, identity: &str) -> Option<&CharacterRow> {
        self.by_owner.get(identity).map(|&position| &self.characters[position])
    }
}
