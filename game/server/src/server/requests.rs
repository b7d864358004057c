//! Passes each of a player's requests to the part that decides on it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{ModeratorRequest, PartyRequest, Reply, Request};

use super::Server;
use crate::config::Config;
use crate::fleet_protocol::FleetMessage;
use crate::moderation::OrderOutcome;
use crate::population::Population;

impl Server {
    /// Routes a request. Each request gets one answer, which is sent after every reply that the
    /// request caused. Rooms and accounts send their own answers.
    pub(super) fn route_request(
        &mut self,
        now: Duration,
        player: Identity,
        address: IpAddr,
        request: Request,
    ) {
        let Population { accounts, rooms, .. } = &mut self.population;
        let result = match request {
            Request::InRoom(request) if rooms.is_in_room(player) => {
                rooms.request(player, request);
                return;
            }
            Request::LeaveRun if rooms.is_in_room(player) => {
                rooms.request_leave(player);
                return;
            }
            Request::Pause(is_paused) => {
                rooms.pause(player, is_paused);
                Ok(())
            }
            Request::TurnTicks(ticks) => self.set_turn_ticks(now, ticks),
            Request::Party(request) => self.route_party_request(now, player, request),
            Request::Say(channel, said) => {
                self.chat.say(now, player, channel, said, &self.population)
            }
            Request::Report(accused) => self
                .moderate(now, |moderation, context| moderation.report(player, accused, context)),
            Request::Moderate(request) => self.route_moderator_request(now, player, request),
            request => {
                accounts.request(now, player, address, request);
                return;
            }
        };
        self.route(now);
        self.population.connections.send(player, &Reply::answer(result));
    }

    /// Changes the time to choose in a solo game, and never in any other.
    fn set_turn_ticks(&mut self, now: Duration, ticks: u32) -> Result<(), String> {
        let config = &self.population.config;
        if !config.solo || config.tuning.taming.combat.turn_ticks == ticks {
            return Ok(());
        }
        let mut config = Config::clone(config);
        let tuning = Arc::make_mut(&mut config.tuning);
        tuning.taming.combat.turn_ticks = ticks;
        tuning.validate().map_err(|error| error.to_string())?;
        self.reload(now, config);
        Ok(())
    }

    /// Routes a request to the lobby, or to the fleet if the party or the invited player is on a
    /// sibling.
    fn route_party_request(
        &mut self,
        now: Duration,
        player: Identity,
        request: PartyRequest,
    ) -> Result<(), String> {
        let presence = self.population.presence(player)?;
        let lobby = &mut self.population.lobby;
        let result = match request {
            PartyRequest::Join(code)
                if !lobby.has_party(&code)
                    && let Some(sibling) = self.fleet.home_of_party(now, &code) =>
            {
                lobby.count_join_attempt(now, player)?;
                return self.fleet.send_to_party(now, player, &code, sibling, &self.population);
            }
            PartyRequest::Invite(guest)
                if lobby.find(guest).is_none() && self.fleet.has_siblings(now) =>
            {
                let invitation = lobby.invite_remote_guest(now, player, presence);
                invitation.map(|invitation| {
                    self.fleet.send_to_siblings(now, FleetMessage::Invite(guest, invitation));
                })
            }
            request => lobby.request(now, player, presence, request),
        };
        self.population.dismiss_stray_followers();
        self.population.publish_party(player);
        result
    }

    fn route_moderator_request(
        &mut self,
        now: Duration,
        player: Identity,
        request: ModeratorRequest,
    ) -> Result<(), String> {
        let outcome =
            self.moderate(now, |moderation, context| moderation.request(player, request, context));
        match outcome? {
            OrderOutcome::Done => Ok(()),
            OrderOutcome::FollowOnSibling(order) => {
                self.fleet.send_to_follow(now, player, order, &self.population)
            }
        }
    }
}
