//! What each moderator sees on their desk: the latest reports, and the result of their last search.

use std::collections::{BTreeMap, VecDeque};

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{Desk, MAX_ON_DESK, OfflinePlayer, PlayerId, PlayerReport, Presence};
use gloam_rules::taming::Likeness;

use crate::population::Population;
use crate::storage::StoredPlayer;

#[derive(Default)]
pub(super) struct Desks {
    /// The latest reports, oldest first, each with the player that it is about.
    reports: VecDeque<(Identity, PlayerReport)>,
    /// The last search of each moderator who is connected.
    searches: BTreeMap<Identity, Search>,
}

#[derive(Default)]
struct Search {
    text: String,
    online_matches: Vec<Presence>,
    stored_matches: Vec<StoredPlayer>,
}

impl Desks {
    pub fn has(&self, player: Identity) -> bool {
        self.searches.contains_key(&player)
    }

    pub fn open(&mut self, moderator: Identity) {
        self.searches.insert(moderator, Search::default());
    }

    pub fn close(&mut self, moderator: Identity) {
        self.searches.remove(&moderator);
    }

    pub fn moderators(&self) -> Vec<Identity> {
        self.searches.keys().copied().collect()
    }

    /// Returns a moderator's desk as their screen shows it, or `None` for any other player.
    pub fn view(&self, moderator: Identity) -> Option<Desk> {
        let search = self.searches.get(&moderator)?;
        let stored = search.stored_matches.iter().map(|player| OfflinePlayer {
            id: player.owner.into(),
            name: player.name.clone(),
            is_banned: player.is_banned,
            is_muted: player.is_muted,
        });
        let is_online = |id| search.online_matches.iter().any(|presence| presence.id == id);
        Some(Desk {
            reports: self.reports.iter().map(|(_, report)| report.clone()).collect(),
            found: search.online_matches.clone(),
            offline: stored.filter(|player| !is_online(player.id)).collect(),
        })
    }

    pub fn add_report(&mut self, accused: Identity, report: PlayerReport) {
        push_bounded(&mut self.reports, MAX_ON_DESK, (accused, report));
    }

    /// Clears a moderator's last search. The matches come later, from each server and the store.
    pub fn begin_search(&mut self, moderator: Identity, text: &str) {
        if let Some(search) = self.searches.get_mut(&moderator) {
            *search = Search { text: text.to_owned(), ..Search::default() };
        }
    }

    pub fn add_online_matches(&mut self, moderator: Identity, players: Vec<Presence>) {
        if let Some(search) = self.searches.get_mut(&moderator) {
            search.online_matches.extend(players);
            search.online_matches.truncate(MAX_ON_DESK);
        }
    }

    /// Returns false, and changes nothing, if the moderator has since left or searched again.
    pub fn set_stored_matches(
        &mut self,
        moderator: Identity,
        text: &str,
        players: Vec<StoredPlayer>,
    ) -> bool {
        match self.searches.get_mut(&moderator) {
            Some(search) if search.text == text => {
                search.stored_matches = players;
                true
            }
            _ => false,
        }
    }

    /// Finds a player whom some desk lists.
    pub fn find(&self, id: PlayerId) -> Option<Identity> {
        self.listed().map(|(player, _)| player).find(|&player| PlayerId::from(player) == id)
    }

    pub fn name_of(&self, player: Identity) -> Option<&str> {
        self.listed().find(|(listed, _)| *listed == player).map(|(_, name)| name)
    }

    /// Returns the players who were reported or whom a search found in the store, with their names.
    fn listed(&self) -> impl Iterator<Item = (Identity, &str)> {
        let reported = self.reports.iter().map(|(player, report)| (*player, report.name.as_str()));
        let stored = self.searches.values().flat_map(|search| &search.stored_matches);
        reported.chain(stored.map(|player| (player.owner, player.name.as_str())))
    }
}

/// Returns the connected players whose names look like they contain `text`. A blank text matches all.
pub(super) fn find_online(text: &str, population: &Population) -> Vec<Presence> {
    let wanted = Likeness::of(text);
    let is_match = |name: &str| text.trim().is_empty() || Likeness::of(name).holds(&wanted);
    let connected = population.connections.players().map(|(player, ..)| player);
    let named = connected.filter_map(|player| population.presence(player).ok());
    named.filter(|presence| is_match(&presence.name)).take(MAX_ON_DESK).collect()
}
