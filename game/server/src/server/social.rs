//! Routes what concerns several players: parties, chat, idlers, and following a friend.

use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    ChatChannel, ChatLine, Mode, PartyRequest, PlayerId, Presence, Reply, Utterance, Whereabouts,
};
use gloam_rules::TICK_HZ;

use super::Server;
use crate::accounts::Accounts;
use crate::bulletin::FleetMessage;
use crate::chat::ChatRefusal;
use crate::counters::Refusal;
use crate::idlers::{IDLE_FAREWELL, IDLE_WARNING, IdleStep};
use crate::lobby::{Lobby, Sighting};
use crate::matchmaker::Muster;
use crate::rooms::Rooms;

/// How often parties are looked over for news.
const PARTY_PERIOD_TICKS: u64 = 5;

impl Server {
    pub(super) fn tend_lobby(&mut self, now: Duration) {
        if self.counters.ticks.is_multiple_of(PARTY_PERIOD_TICKS) {
            self.lobby.end_reunions(now);
            self.lobby.leaders().into_iter().for_each(|leader| self.publish_party(leader));
            self.dismiss_strangers();
        }
        if self.counters.ticks.is_multiple_of(TICK_HZ.into()) {
            self.publish_online(now);
            self.dismiss_idlers(now);
            self.lobby.forget_old_approaches(now);
        }
    }

    fn publish_online(&mut self, now: Duration) {
        let look = |player| look(&self.accounts, &self.rooms, player);
        self.lobby.publish_online(&look, self.fleet.online(now));
    }

    fn dismiss_idlers(&mut self, now: Duration) {
        let is_busy =
            |player| self.rooms.is_inside(player) || self.config.moderators.contains(&player);
        for (player, step) in self.idlers.review(now, self.config.idle_limit, is_busy) {
            match step {
                IdleStep::Warn => self.announce_to(player, IDLE_WARNING),
                IdleStep::Dismiss => self.eject(player, IDLE_FAREWELL.to_owned()),
            }
        }
    }

    pub(super) fn party_request(
        &mut self,
        now: Duration,
        player: Identity,
        request: PartyRequest,
    ) -> Result<(), String> {
        let presence = self.presence(player)?;
        let result = match request {
            PartyRequest::Join(ref code)
                if let Some(result) = self.go_to_party(now, player, code) =>
            {
                result
            }
            PartyRequest::Invite(guest)
                if self.lobby.find(guest).is_none() && self.fleet.has_siblings(now) =>
            {
                let invitation = self.lobby.invite_from_afar(now, player, presence);
                invitation.map(|it| self.fleet.write(now, FleetMessage::Invite(guest, it)))
            }
            request => self.lobby.request(now, player, presence, request),
        };
        self.dismiss_strangers();
        self.publish_party(player);
        self.route(now);
        result
    }

    pub(super) fn follow(
        &mut self,
        now: Duration,
        player: Identity,
        friend: PlayerId,
    ) -> Result<(), String> {
        let mut members = self.lobby.members_with(player).into_iter();
        let friend = members.find(|&member| PlayerId::from(member) == friend);
        let friend = friend.ok_or("Only a member of your party can be followed.")?;
        if !matches!(self.presence(friend)?.whereabouts, Whereabouts::Playing(mode) if self.rooms.is_run(mode))
            || !self.rooms.has_seat(friend)
        {
            return Err("They are not in the cave.".to_owned());
        }
        self.rooms.follow(player, friend)?;
        self.route(now);
        Ok(())
    }

    pub(super) fn speak(
        &mut self,
        now: Duration,
        player: Identity,
        channel: ChatChannel,
        said: Utterance,
    ) -> Result<(), String> {
        let Presence { id, name, .. } = self.presence(player)?;
        if matches!(said, Utterance::Ping(_)) && channel != ChatChannel::Team {
            return Err("A ping is for your own side.".to_owned());
        }
        let audience = self.audience(player, channel)?;
        self.connections.address(player).map_or(Ok(()), |it| self.chat.check_voice(player, it))?;
        let said =
            self.chat.admit(now, player, channel, said, self.config.chat).map_err(|refusal| {
                if matches!(refusal, ChatRefusal::TooFast | ChatRefusal::CampIsBusy) {
                    self.counters.refuse(Refusal::ChatRate);
                }
                refusal.to_string()
            })?;
        if let Utterance::Ping(ping) = said {
            self.rooms.ping(player, ping.position);
        }
        let line = ChatLine { speaker: Some(id), name, channel, said };
        match channel {
            ChatChannel::Camp => self.circulate(now, FleetMessage::CampLine(line)),
            _ => self.deliver(now, audience, line),
        }
        Ok(())
    }

    pub(super) fn deliver(&mut self, now: Duration, audience: Vec<Identity>, line: ChatLine) {
        let channel = line.channel;
        let reply = Reply::Chat(line);
        for listener in audience {
            if self.connections.path(listener).is_some()
                && self.chat.may_hear(now, listener, channel)
            {
                self.connections.send(listener, &reply);
            }
        }
    }

    pub(super) fn announce_to(&mut self, player: Identity, text: &str) {
        self.connections.send(player, &Reply::Announcement(text.to_owned()));
    }

    pub(super) fn those_in_camp(&self) -> Vec<Identity> {
        let everyone = self.connections.players().map(|(player, ..)| player);
        everyone.filter(|&it| !self.rooms.is_inside(it)).collect()
    }

    fn audience(
        &self,
        player: Identity,
        channel: ChatChannel,
    ) -> Result<Vec<Identity>, &'static str> {
        let (audience, refusal) = match channel {
            ChatChannel::Party => (self.lobby.members_with(player), "You are not in a party."),
            ChatChannel::Team | ChatChannel::Room => (
                self.rooms.audience(player, channel == ChatChannel::Team),
                "You are not playing in a round.",
            ),
            ChatChannel::Camp => (self.those_in_camp(), "You are not in camp."),
        };
        if audience.contains(&player) { Ok(audience) } else { Err(refusal) }
    }

    /// Whoever is no longer in the party of the one whom they follow stops, unless they moderate.
    fn dismiss_strangers(&mut self) {
        for (follower, followed) in self.rooms.followers() {
            if !self.lobby.members_with(follower).contains(&followed)
                && !self.config.moderators.contains(&follower)
            {
                self.rooms.leave(follower);
            }
        }
    }

    fn publish_party(&mut self, player: Identity) {
        self.lobby.publish_party(player, &|member| look(&self.accounts, &self.rooms, member));
    }

    pub(super) fn presence(&self, player: Identity) -> Result<Presence, &'static str> {
        let sighting = look(&self.accounts, &self.rooms, player);
        Ok(sighting.ok_or("Choose a character first.")?.presence)
    }
}

/// Bots come along only on a run.
pub(super) fn muster(lobby: &Lobby, rooms: &Rooms, mode: Mode, player: Identity) -> Option<Muster> {
    let muster = lobby.muster(player, |member| rooms.has_seat(member))?;
    Some(Muster { bots: if rooms.is_run(mode) { muster.bots } else { 0 }, ..muster })
}

fn look(accounts: &Accounts, rooms: &Rooms, player: Identity) -> Option<Sighting> {
    let (name, whereabouts) = accounts.name_and_whereabouts(player)?;
    let seat = rooms.seat_info(player);
    let whereabouts = if rooms.is_inside(player) && seat.is_none() {
        Whereabouts::Following
    } else {
        whereabouts
    };
    Some(Sighting {
        presence: Presence { id: player.into(), name: name?.to_owned(), whereabouts },
        round_ends_in_s: seat.and_then(|seat| seat.ticks_left).map(|ticks| ticks.div_ceil(TICK_HZ)),
    })
}
