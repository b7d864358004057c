//! A party: its members, its bots, and the players who may not join it.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_PARTY, PartyCode, PartyMember, PlayerId, Presence, Reunion};

/// How many removed players a party remembers.
const MAX_BARRED: usize = 16;

pub(super) struct Party {
    pub code: PartyCode,
    /// The members, of whom there is at least one. The first is the leader.
    pub members: Vec<(Identity, PartyMember)>,
    pub bots: u8,
    pub formed_at: Duration,
    /// The members who left another server together. It is set while any of them is still awaited.
    pub reunion: Option<Reunion>,
    /// The players who were removed. They can come back only by invitation.
    barred: VecDeque<Identity>,
}

impl Party {
    pub fn new(code: PartyCode, formed_at: Duration) -> Self {
        Self {
            code,
            members: Vec::new(),
            bots: 0,
            formed_at,
            reunion: None,
            barred: VecDeque::new(),
        }
    }

    /// Returns how many members have yet to arrive from another server.
    pub fn in_transit(&self) -> usize {
        let Some(reunion) = &self.reunion else { return 0 };
        reunion.members.iter().filter(|&&id| self.find(id).is_none()).count()
    }

    pub fn players(&self) -> impl Iterator<Item = Identity> + Clone {
        self.members.iter().map(|(player, _)| *player)
    }

    pub fn find(&self, id: PlayerId) -> Option<Identity> {
        self.players().find(|&player| PlayerId::from(player) == id)
    }

    pub fn free_places(&self) -> u8 {
        (MAX_PARTY - self.members.len()) as u8
    }

    pub fn check_entry(&self, player: Identity) -> Result<(), String> {
        if self.barred.contains(&player) {
            Err("You were removed from that party. Only an invitation gets you back.".to_owned())
        } else if self.free_places() == 0 {
            Err(format!("That party is full: it has {MAX_PARTY} members."))
        } else {
            Ok(())
        }
    }

    /// Adds a member, who takes a bot's place if necessary. Members who arrive from another server
    /// keep their earlier order, so the leader stays the same.
    pub fn add(&mut self, player: Identity, presence: Presence) {
        self.members.push((player, PartyMember { presence, last_run: None }));
        if let Some(reunion) = &self.reunion {
            let place =
                |player| reunion.members.iter().position(|id| *id == PlayerId::from(player));
            self.members.sort_by_key(|(member, _)| place(*member).unwrap_or(MAX_PARTY));
        }
        if self.in_transit() == 0 {
            self.reunion = None;
        }
        self.bots = self.bots.min(self.free_places());
    }

    pub fn bar(&mut self, player: Identity) {
        gloam_netcode::push_bounded(&mut self.barred, MAX_BARRED, player);
    }

    pub fn unbar(&mut self, player: Identity) {
        self.barred.retain(|&barred| barred != player);
    }
}
