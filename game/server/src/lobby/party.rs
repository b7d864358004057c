//! One party.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{MAX_PARTY, PartyCode, PartyMember, PlayerId, Presence, Reunion};

/// How many of those who were removed are remembered.
const MAX_BARRED: usize = 16;

pub(super) struct Party {
    pub code: PartyCode,
    /// The first leads. There is always one.
    pub members: Vec<(Identity, PartyMember)>,
    pub bots: u8,
    pub formed_at: Duration,
    /// All who set out from another server, for as long as they are waited for.
    pub reunion: Option<Reunion>,
    /// Were removed, and come back only by invitation.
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

    pub fn on_their_way(&self) -> usize {
        self.reunion
            .iter()
            .flat_map(|it| &it.members)
            .filter(|id| self.find(**id).is_none())
            .count()
    }

    pub fn players(&self) -> impl Iterator<Item = Identity> + Clone {
        self.members.iter().map(|member| member.0)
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

    /// A bot gives up its place to a person.
    pub fn add(&mut self, player: Identity, presence: Presence) {
        self.members.push((player, PartyMember { presence, last_run: None }));
        if let Some(reunion) = &self.reunion {
            let place =
                |player| reunion.members.iter().position(|id| *id == PlayerId::from(player));
            self.members.sort_by_key(|member| place(member.0).unwrap_or(MAX_PARTY));
        }
        self.reunion = self.reunion.clone().filter(|_| self.on_their_way() > 0);
        self.bots = self.bots.min(self.free_places());
    }

    pub fn bar(&mut self, player: Identity) {
        gloam_netcode::push_bounded(&mut self.barred, MAX_BARRED, player);
    }

    pub fn pardon(&mut self, player: Identity) {
        self.barred.retain(|&barred| barred != player);
    }
}
