//! Sends players the list of who is online and their party's state, when either has changed.

use std::sync::Arc;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_LISTED, Online, PartyStatus, Presence, Reply, Whereabouts};

use super::Lobby;

/// Where a player who has chosen a character is.
pub(crate) struct PlayerLocation {
    pub presence: Presence,
    /// The time left in the round in which the player has a seat.
    pub round_ends_in_s: Option<u32>,
}

/// Finds out where a player is. It returns `None` for a player who has no character.
type Locate<'a> = &'a dyn Fn(Identity) -> Option<PlayerLocation>;

impl Lobby {
    /// Returns the leader of each party.
    pub fn leaders(&self) -> Vec<Identity> {
        self.parties.values().filter_map(|party| party.players().next()).collect()
    }

    /// Sends the status of a player's party to each member for whom it has changed.
    pub fn publish_party(&mut self, player: Identity, locate: Locate<'_>) {
        let id = self.entries.get(&player).and_then(|entry| entry.party);
        let Some(party) = id.and_then(|id| self.parties.get_mut(&id)) else { return };
        let mut round_ends_in_s = None;
        for (player, member) in &mut party.members {
            member.presence.whereabouts = Whereabouts::Camp;
            if let Some(location) = locate(*player) {
                member.presence = location.presence;
                round_ends_in_s = round_ends_in_s.or(location.round_ends_in_s);
            }
            if self.entries.get(player).is_some_and(|entry| entry.kept_until.is_some()) {
                member.presence.whereabouts = Whereabouts::Away;
            }
        }
        for (player, member) in &party.members {
            let Some(entry) = self.entries.get_mut(player) else { continue };
            // Players in the room see its clock already.
            let round_ends_in_s = round_ends_in_s.filter(|_| !is_in_a_room(&member.presence));
            let members = party.members.iter().map(|(_, member)| member);
            // The status seldom changes, so it is compared before it is copied.
            let is_known = entry.told_party.as_ref().is_some_and(|told| {
                told.code == party.code
                    && told.members.iter().eq(members.clone())
                    && told.bots == party.bots
                    && told.round_ends_in_s == round_ends_in_s
            });
            if is_known {
                continue;
            }
            let status = PartyStatus {
                code: party.code.clone(),
                members: members.cloned().collect(),
                bots: party.bots,
                round_ends_in_s,
            };
            entry.told_party = Some(status.clone());
            self.replies.push_back((*player, Reply::Party(Some(status))));
        }
    }

    /// Sends the list of online players to each player in camp who does not have the latest list.
    /// `elsewhere` gives the lists of the siblings.
    pub fn publish_online<'a>(
        &mut self,
        locate: Locate<'_>,
        elsewhere: impl Iterator<Item = &'a Online>,
    ) {
        let connected = self.entries.iter().filter(|(_, entry)| entry.kept_until.is_none());
        let located = connected.filter_map(|(&player, _)| Some((player, locate(player)?.presence)));
        let (playing, in_camp): (Vec<_>, Vec<_>) =
            located.partition(|(_, presence)| is_in_a_room(presence));
        let listed =
            in_camp.iter().chain(&playing).take(MAX_LISTED).map(|(_, presence)| presence.clone());
        self.own_online = Online {
            count: (in_camp.len() + playing.len()) as u32,
            listed: listed.collect(),
            offers_bots: self.config.fill > 0,
        };
        let mut online = self.own_online.clone();
        for sibling in elsewhere {
            online.count += sibling.count;
            // A player who is being handed over is on two servers' lists for a moment.
            let is_new =
                |presence: &&Presence| online.listed.iter().all(|known| known.id != presence.id);
            let more = Vec::from_iter(sibling.listed.iter().filter(is_new).cloned());
            online.listed.extend(more);
            online.listed.sort_by_key(is_in_a_room);
            online.listed.truncate(MAX_LISTED);
        }
        if online != *self.online {
            self.online = online.into();
        }
        for (player, _) in in_camp {
            if let Some(entry) = self.entries.get_mut(&player)
                && !entry.told_online.as_ref().is_some_and(|told| Arc::ptr_eq(told, &self.online))
            {
                entry.told_online = Some(self.online.clone());
                self.replies.push_back((player, Reply::Online(Online::clone(&self.online))));
            }
        }
    }
}

fn is_in_a_room(presence: &Presence) -> bool {
    matches!(presence.whereabouts, Whereabouts::Playing(_) | Whereabouts::Following)
}
