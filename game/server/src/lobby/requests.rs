//! Handles a player's requests about parties. Each error here is the refusal that the player reads.

use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    Invitation, MAX_PARTY, PartyCode, PartyRequest, PlayerId, Presence, Rate, Reply, Reunion,
    Whereabouts,
};
use rand::seq::IndexedRandom;

use super::Lobby;
use super::party::Party;
use crate::entrant::PartyId;

/// The limit on invitations and attempts to join, so that nobody can pester others or guess codes.
const JOIN_ATTEMPTS: Rate = Rate::new(10, Duration::from_secs(60));
/// The characters of a party's code. No two locate alike, and with no vowels they spell no word.
const CODE_LETTERS: &[u8] = b"CDFGHJKMNPQRTVWX34679";
const CODE_LENGTH: usize = 6;
const NO_PARTY: &str = "You are not in a party.";

impl Lobby {
    pub fn request(
        &mut self,
        now: Duration,
        player: Identity,
        presence: Presence,
        request: PartyRequest,
    ) -> Result<(), String> {
        match request {
            PartyRequest::Create => self.ensure_party(now, player, presence).map(drop),
            PartyRequest::Join(code) if self.code_of(player) == Some(&code) => Ok(()),
            PartyRequest::Join(code) => {
                self.count_join_attempt(now, player)?;
                self.join(now, player, presence, code, None)
            }
            PartyRequest::Rejoin(reunion) => {
                self.count_join_attempt(now, player)?;
                self.join(now, player, presence, reunion.code.clone(), Some(reunion))
            }
            PartyRequest::Invite(guest) => {
                self.count_join_attempt(now, player)?;
                self.invite(now, player, presence, guest)
            }
            PartyRequest::Remove(member) => self.remove(player, member),
            PartyRequest::SetBots(_) if self.config.fill == 0 => {
                Err("This server plays no bots.".to_owned())
            }
            PartyRequest::SetBots(count) => {
                let party = self.ensure_party(now, player, presence)?;
                party.bots = count.min(party.free_places());
                Ok(())
            }
            PartyRequest::Leave => {
                let was_in_party = self.leave_party(player);
                if was_in_party { Ok(()) } else { Err(NO_PARTY.to_owned()) }
            }
        }
    }

    /// Counts an invitation or an attempt to join against the player's limit.
    pub fn count_join_attempt(&mut self, now: Duration, player: Identity) -> Result<(), String> {
        let is_allowed = self.join_attempts.entry(player).or_default().take(JOIN_ATTEMPTS, now);
        if is_allowed { Ok(()) } else { Err("That is too many tries. Wait a moment.".to_owned()) }
    }

    pub fn forget_old_join_attempts(&mut self, now: Duration) {
        self.join_attempts.retain(|_, bucket| !bucket.is_full(now));
    }

    /// Returns the player's party, and first creates one with an unused code if they have none.
    pub(super) fn ensure_party(
        &mut self,
        now: Duration,
        player: Identity,
        presence: Presence,
    ) -> Result<&mut Party, String> {
        while self.party(player).is_none() {
            let letters = CODE_LETTERS.choose_iter(&mut self.rng).into_iter().flatten();
            let code =
                String::from_iter(letters.take(CODE_LENGTH).map(|&letter| char::from(letter)));
            if let Some(code) = code.parse().ok().filter(|code| !self.codes.contains_key(code)) {
                self.join(now, player, presence.clone(), code, None)?;
            }
        }
        self.party_mut(player).ok_or_else(|| NO_PARTY.to_owned())
    }

    /// Adds a player to the party with this code, and creates the party if there is none. `reunion`
    /// is used only in that case. A player cannot join from inside a room, so a party is never
    /// spread over two rooms.
    pub(super) fn join(
        &mut self,
        now: Duration,
        player: Identity,
        presence: Presence,
        code: PartyCode,
        reunion: Option<Reunion>,
    ) -> Result<(), String> {
        if !matches!(presence.whereabouts, Whereabouts::Camp | Whereabouts::Ready(_)) {
            return Err("A party is formed in camp.".to_owned());
        }
        if let Some(party) = self.codes.get(&code).and_then(|id| self.parties.get(id)) {
            party.check_entry(player)?;
        }
        self.leave_party(player);
        let id = *self.codes.entry(code.clone()).or_insert(self.next_party);
        self.next_party = PartyId(self.next_party.0 + 1);
        let party = self.parties.entry(id).or_insert_with(|| {
            let mut party = Party::new(code, now);
            party.reunion = reunion.filter(|reunion| reunion.members.len() <= MAX_PARTY);
            if let Some(reunion) = &party.reunion
                && self.config.fill > 0
            {
                party.bots = reunion.bots;
            }
            party
        });
        party.add(player, presence);
        self.entries.entry(player).or_default().party = Some(id);
        Ok(())
    }

    /// Invites a guest who is on this server. An invitation only carries the party's code, so the
    /// lobby keeps no record of it.
    fn invite(
        &mut self,
        now: Duration,
        player: Identity,
        from: Presence,
        guest: PlayerId,
    ) -> Result<(), String> {
        let guest = self
            .find(guest)
            .filter(|&guest| guest != player)
            .ok_or("They are no longer online.")?;
        let party = self.ensure_party(now, player, from.clone())?;
        if party.players().any(|member| member == guest) {
            return Err("They are in your party already.".to_owned());
        }
        party.unbar(guest);
        party.check_entry(guest)?;
        let code = party.code.clone();
        self.replies.push_back((guest, Reply::Invited(Invitation { from, code })));
        Ok(())
    }

    /// Makes an invitation that the caller sends to a guest on another server.
    pub fn invite_remote_guest(
        &mut self,
        now: Duration,
        player: Identity,
        from: Presence,
    ) -> Result<Invitation, String> {
        self.count_join_attempt(now, player)?;
        let code = self.ensure_party(now, player, from.clone())?.code.clone();
        Ok(Invitation { from, code })
    }

    /// Removes a member. The leader may remove anyone. Any member may remove a disconnected member,
    /// so that the party need not wait for them.
    fn remove(&mut self, player: Identity, member: PlayerId) -> Result<(), String> {
        let party = self.party(player).ok_or(NO_PARTY)?;
        let member = party.find(member).ok_or("They are not in your party.")?;
        if self.entries.get(&member).is_some_and(|entry| entry.kept_until.is_some()) {
            self.forget(member);
        } else if party.players().next() == Some(player) {
            if let Some(party) = self.party_mut(player) {
                party.bar(member);
            }
            self.leave_party(member);
            self.replies.push_back((
                member,
                Reply::Announcement("You were removed from the party.".to_owned()),
            ));
        } else {
            return Err("Only the party's leader can remove someone who is here.".to_owned());
        }
        Ok(())
    }
}
