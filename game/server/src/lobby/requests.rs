//! What a player may ask about parties. An error is the refusal that they read.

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

/// Invitations and tries at a code, so that nobody pesters or guesses.
const APPROACHES: Rate = Rate::new(10, Duration::from_secs(60));
/// None of these is mistaken for another, and they spell no word.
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
                self.count_approach(now, player)?;
                self.join(now, player, presence, code, None)
            }
            PartyRequest::Rejoin(reunion) => {
                self.count_approach(now, player)?;
                self.join(now, player, presence, reunion.code.clone(), Some(reunion))
            }
            PartyRequest::Invite(guest) => {
                self.count_approach(now, player)?;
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
            PartyRequest::Leave => self.leave_party(player).ok_or_else(|| NO_PARTY.to_owned()),
        }
    }

    pub fn count_approach(&mut self, now: Duration, player: Identity) -> Result<(), String> {
        let is_allowed = self.approaches.entry(player).or_default().take(APPROACHES, now);
        is_allowed.then_some(()).ok_or_else(|| "That is too many tries. Wait a moment.".to_owned())
    }

    pub fn forget_old_approaches(&mut self, now: Duration) {
        self.approaches.retain(|_, bucket| !bucket.is_full(now));
    }

    fn ensure_party(
        &mut self,
        now: Duration,
        player: Identity,
        presence: Presence,
    ) -> Result<&mut Party, String> {
        while self.party(player).is_none() {
            let letters = CODE_LETTERS.choose_iter(&mut self.dice).into_iter().flatten();
            let code = String::from_iter(letters.take(CODE_LENGTH).map(|&it| char::from(it)));
            if let Some(code) = code.parse().ok().filter(|code| !self.codes.contains_key(code)) {
                self.join(now, player, presence.clone(), code, None)?;
            }
        }
        self.party_mut(player).ok_or_else(|| NO_PARTY.to_owned())
    }

    /// Nobody joins from inside a room, so a party is never in two. Only the first to come says
    /// who else is coming.
    fn join(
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
        let known = self.codes.get(&code).and_then(|id| self.parties.get(id));
        known.map_or(Ok(()), |party| party.check_entry(player))?;
        self.leave_party(player);
        let id = *self.codes.entry(code.clone()).or_insert(self.next_party);
        self.next_party = PartyId(self.next_party.0 + 1);
        let party = self.parties.entry(id).or_insert_with(|| {
            let mut party = Party::new(code, now);
            party.reunion = reunion.filter(|it| it.members.len() <= MAX_PARTY);
            party.bots =
                party.reunion.as_ref().filter(|_| self.config.fill > 0).map_or(0, |it| it.bots);
            party
        });
        party.add(player, presence);
        self.visitors.entry(player).or_default().party = Some(id);
        Ok(())
    }

    /// An invitation is only the party's code, so none has to be kept.
    fn invite(
        &mut self,
        now: Duration,
        player: Identity,
        from: Presence,
        guest: PlayerId,
    ) -> Result<(), String> {
        let guest =
            self.find(guest).filter(|&it| it != player).ok_or("They are no longer online.")?;
        let party = self.ensure_party(now, player, from.clone())?;
        if party.players().any(|member| member == guest) {
            return Err("They are in your party already.".to_owned());
        }
        party.pardon(guest);
        party.check_entry(guest)?;
        let code = party.code.clone();
        self.replies.push_back((guest, Reply::Invited(Invitation { from, code })));
        Ok(())
    }

    /// For a guest who is on another server.
    pub fn invite_from_afar(
        &mut self,
        now: Duration,
        player: Identity,
        from: Presence,
    ) -> Result<Invitation, String> {
        self.count_approach(now, player)?;
        let code = self.ensure_party(now, player, from.clone())?.code.clone();
        Ok(Invitation { from, code })
    }

    /// Anyone may remove a member who is away, so that nobody has to wait for them.
    fn remove(&mut self, player: Identity, member: PlayerId) -> Result<(), String> {
        let party = self.party(player).ok_or(NO_PARTY)?;
        let member = party.find(member).ok_or("They are not in your party.")?;
        if self.visitors.get(&member).is_some_and(|visitor| visitor.kept_until.is_some()) {
            self.forget(member);
        } else if party.players().next() == Some(player) {
            self.party_mut(player).into_iter().for_each(|party| party.bar(member));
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
