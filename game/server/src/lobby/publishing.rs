//! Tells players who is online and how their party stands, when that has changed.

use std::sync::Arc;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_LISTED, Online, PartyStatus, Presence, Reply, Whereabouts};

use super::Lobby;

/// Where a player with a character is.
pub(crate) struct Sighting {
    pub presence: Presence,
    /// Of the round that they have a seat in.
    pub round_ends_in_s: Option<u32>,
}

type Look<'a> = &'a dyn Fn(Identity) -> Option<Sighting>;

impl Lobby {
    /// One member of each party.
    pub fn leaders(&self) -> Vec<Identity> {
        self.parties.values().filter_map(|party| party.players().next()).collect()
    }

    pub fn publish_party(&mut self, player: Identity, look: Look<'_>) {
        let id = self.visitors.get(&player).and_then(|visitor| visitor.party);
        let Some(party) = id.and_then(|id| self.parties.get_mut(&id)) else { return };
        let mut round_ends_in_s = None;
        for (player, member) in &mut party.members {
            member.presence.whereabouts = Whereabouts::Camp;
            if let Some(sighting) = look(*player) {
                member.presence = sighting.presence;
                round_ends_in_s = round_ends_in_s.or(sighting.round_ends_in_s);
            }
            if self.visitors.get(player).is_some_and(|visitor| visitor.kept_until.is_some()) {
                member.presence.whereabouts = Whereabouts::Away;
            }
        }
        for (player, member) in &party.members {
            let Some(visitor) = self.visitors.get_mut(player) else { continue };
            // Players in the room see its clock already.
            let round_ends_in_s = round_ends_in_s.filter(|_| !is_in_a_room(&member.presence));
            let members = party.members.iter().map(|(_, member)| member);
            // The status seldom changes, so it is compared before it is copied.
            let is_known = visitor.told_party.as_ref().is_some_and(|told| {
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
            visitor.told_party = Some(status.clone());
            self.replies.push_back((*player, Reply::Party(Some(status))));
        }
    }

    /// To those who are in no room. It takes in who is on other servers.
    pub fn publish_online<'a>(
        &mut self,
        look: Look<'_>,
        elsewhere: impl Iterator<Item = &'a Online>,
    ) {
        let connected = self.visitors.iter().filter(|(_, visitor)| visitor.kept_until.is_none());
        let sighted = connected.filter_map(|(&player, _)| Some((player, look(player)?.presence)));
        let (playing, in_camp): (Vec<_>, Vec<_>) = sighted.partition(|it| is_in_a_room(&it.1));
        let listed = in_camp.iter().chain(&playing).take(MAX_LISTED).map(|it| it.1.clone());
        self.own_online = Online {
            count: (in_camp.len() + playing.len()) as u32,
            listed: listed.collect(),
            offers_bots: self.config.fill > 0,
        };
        let mut online = self.own_online.clone();
        for sibling in elsewhere {
            online.count += sibling.count;
            // One who is being handed over is on two lists for a moment.
            let is_new = |it: &&Presence| online.listed.iter().all(|known| known.id != it.id);
            let more = Vec::from_iter(sibling.listed.iter().filter(is_new).cloned());
            online.listed.extend(more);
            online.listed.sort_by_key(is_in_a_room);
            online.listed.truncate(MAX_LISTED);
        }
        if online != *self.online {
            self.online = online.into();
        }
        for (player, _) in in_camp {
            if let Some(visitor) = self.visitors.get_mut(&player)
                && !visitor.told_online.as_ref().is_some_and(|told| Arc::ptr_eq(told, &self.online))
            {
                visitor.told_online = Some(self.online.clone());
                self.replies.push_back((player, Reply::Online(Online::clone(&self.online))));
            }
        }
    }
}

fn is_in_a_room(presence: &Presence) -> bool {
    matches!(presence.whereabouts, Whereabouts::Playing(_) | Whereabouts::Following)
}
