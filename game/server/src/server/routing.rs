//! Passes each part's events to the parts that they concern.

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Reply, Whereabouts};

use super::Server;

use crate::accounts::AccountEvent;
use crate::chat::ChatEvent;
use crate::connections::ConnectionEvent;
use crate::entrant::Exit;
use crate::fleet::{FleetEvent, LoginDecision};
use crate::fleet_protocol::FleetMessage;
use crate::matchmaker::MatchmakerEvent;
use crate::moderation::{Moderation, ModerationContext, ModerationEvent};
use crate::population::Population;
use crate::rooms::RoomEvent;

impl Server {
    /// Routes events until no part has one left.
    ///
    /// A part that reacts to another's events is polled before it. So all the effects of one event
    /// are complete before the next event of the same part is routed.
    pub(super) fn route(&mut self, now: Duration) {
        loop {
            let Population { connections, accounts, lobby, rooms, .. } = &mut self.population;
            if let Some(event) = accounts.poll_event() {
                self.route_from_accounts(now, event);
            } else if let Some(event) = rooms.poll_event() {
                self.route_from_rooms(now, event);
            } else if let Some(event) = self.matchmaker.poll_event() {
                self.route_from_matchmaker(now, event);
            } else if let Some((player, reply)) = lobby.poll_reply() {
                connections.send(player, &reply);
            } else if let Some(player) = lobby.poll_departure() {
                rooms.leave_party(player);
            } else if let Some(event) = self.chat.poll_event() {
                self.route_from_chat(now, event);
            } else if let Some(event) = connections.poll_event() {
                self.route_from_connections(now, event);
            } else if let Some(event) = self.moderation.poll_event() {
                self.route_from_moderation(now, event);
            } else if let Some(event) = self.fleet.poll_event() {
                self.route_from_fleet(now, event);
            } else {
                return;
            }
        }
    }

    fn route_from_connections(&mut self, now: Duration, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Joined { player, address } => self.on_joined(now, player, address),
            ConnectionEvent::PasswordAccepted(player) => {
                self.population.connections.send(player, &Reply::Done);
            }
            ConnectionEvent::Invited { guest, host } => {
                self.population.lobby.expect_guest(guest, host);
            }
            ConnectionEvent::Request { player, address, request } => {
                self.idlers.note_activity(now, player);
                self.route_request(now, player, address, request);
            }
            ConnectionEvent::Left { player, address, grace, reason } => {
                let Population { accounts, lobby, rooms, .. } = &mut self.population;
                let name = accounts.name_and_whereabouts(player).and_then(|(name, _)| name);
                tracing::info!(identity = %player, name, %address, reason, "player left");
                self.chat.disconnect(player, name);
                accounts.disconnect(now, player);
                lobby.disconnect(now, player, grace);
                self.idlers.forget(player);
                self.fleet.note_disconnect(player);
                self.moderation.disconnect(player);
                self.matchmaker.leave(player);
                rooms.disconnect(now, player, grace);
            }
            ConnectionEvent::Refused(cause) => self.counters.refuse(cause),
        }
    }

    fn on_joined(&mut self, now: Duration, player: Identity, address: IpAddr) {
        tracing::info!(identity = %player, %address, "player joined");
        let failures = self.population.connections.take_failed_hand_overs(player);
        match self.fleet.place(now, player, &failures, &self.population) {
            LoginDecision::Here => self.admit(now, player, address),
            // The ticket must be sent before the answer to the password, which is the next event.
            LoginDecision::OnSibling => self.route_fleet_events(now),
            LoginDecision::Nowhere => self.population.connections.refuse_as_full(player),
        }
    }

    /// Tells each part about a player who will play on this server.
    fn admit(&mut self, now: Duration, player: Identity, address: IpAddr) {
        self.counters.joins += 1;
        self.idlers.note_activity(now, player);
        self.moderation.review_player(player, &self.population);
        self.fleet.send_fallbacks(now, player, &self.population);
        let Population { connections, accounts, lobby, .. } = &mut self.population;
        connections.observe(player);
        lobby.connect(player);
        accounts.connect(now, player, address);
        self.population.send_motd(player);
    }

    fn route_from_accounts(&mut self, now: Duration, event: AccountEvent) {
        let Population { connections, lobby, rooms, .. } = &mut self.population;
        match event {
            AccountEvent::Send(player, reply) => connections.send(player, &reply),
            AccountEvent::Welcome(player, welcome) => connections.welcome(player, &welcome),
            AccountEvent::WelcomeRevised => rooms.end_backfill(),
            AccountEvent::JoinQueue(mode, entrant) => {
                let entrant = *entrant;
                let player = entrant.player;
                let entry = self.matchmaker.check_open(mode);
                let entry = entry.and_then(|()| rooms.check_entry(mode, &entrant));
                let readiness_of = |player| self.population.readiness(mode, player);
                let answer =
                    entry.map(|()| self.matchmaker.join(now, mode, entrant, &readiness_of));
                self.fleet.note_queued(now, player, mode, self.matchmaker.waiting(mode));
                self.population.accounts.handle_queue_answer(now, player, answer);
            }
            AccountEvent::LeaveQueue(player) => self.matchmaker.leave(player),
            AccountEvent::Follow(player, friend) => {
                let answer = self.population.follow_friend(player, friend);
                self.route(now);
                self.population.accounts.handle_follow_answer(now, player, answer);
            }
            AccountEvent::RunSaved(player, summary) => lobby.note_run_saved(player, summary),
            AccountEvent::Resume(player) => self.connect_to_seat(player),
            AccountEvent::SaveRefused(player, reason) => {
                rooms.evict(player);
                connections.force_reconnect(player, reason);
            }
            AccountEvent::Refused(cause) => self.counters.refuse(cause),
            AccountEvent::Visit(visit) => self.visits.note(visit),
        }
    }

    fn route_from_matchmaker(&mut self, now: Duration, event: MatchmakerEvent) {
        let Population { connections, accounts, rooms, load, .. } = &mut self.population;
        match event {
            MatchmakerEvent::Send(player, reply) => connections.send(player, &reply),
            MatchmakerEvent::Start(mode, entrants) => {
                load.note_room(now);
                rooms.open(mode, &entrants);
            }
            MatchmakerEvent::Backfill(mode, room, entrants) => {
                rooms.backfill(mode, room, &entrants)
            }
            MatchmakerEvent::Dismissed(player) => accounts.return_to_camp(now, player),
        }
    }

    fn route_from_rooms(&mut self, now: Duration, event: RoomEvent) {
        let Population { connections, accounts, lobby, .. } = &mut self.population;
        match event {
            RoomEvent::Send(player, reply) => connections.send(player, &reply),
            RoomEvent::Seated { player, mode, is_run } => {
                if is_run {
                    lobby.note_run_began(player);
                }
                accounts.enter_room(now, player, mode, is_run);
                self.fleet.send_fallbacks(now, player, &self.population);
                self.connect_to_seat(player);
            }
            RoomEvent::NeedsLink(player) => self.connect_to_seat(player),
            RoomEvent::Exited(player, exit) => {
                if matches!(exit, Exit::RunEnded { .. } | Exit::Finished(..))
                    && let Some((_, Whereabouts::Playing(mode))) =
                        accounts.name_and_whereabouts(player)
                {
                    self.counters.finished[mode as usize] += 1;
                }
                self.fleet.note_room_exit(now, player);
                accounts.exit_room(now, player, exit);
            }
            RoomEvent::BotSaid(audience, line) => {
                self.chat.deliver(now, audience, &line, &self.population);
            }
            RoomEvent::Voided => self.counters.rooms_voided += 1,
        }
    }

    fn route_from_chat(&mut self, now: Duration, event: ChatEvent) {
        match event {
            ChatEvent::Send(player, reply) => self.population.connections.send(player, &reply),
            ChatEvent::Ping(player, place) => self.population.rooms.ping(player, place),
            ChatEvent::SaidInCamp(line) => {
                self.fleet.send_to_siblings(now, FleetMessage::CampLine(line))
            }
            ChatEvent::Refused(cause) => self.counters.refuse(cause),
        }
    }

    fn route_from_moderation(&mut self, now: Duration, event: ModerationEvent) {
        let Population { connections, rooms, .. } = &mut self.population;
        match event {
            ModerationEvent::Send(player, reply) => connections.send(player, &reply),
            ModerationEvent::ToSiblings(message) => self.fleet.send_to_siblings(now, message),
            ModerationEvent::Broadcast(message) => self.broadcast(now, message),
            ModerationEvent::Follow { moderator, target } => rooms.follow(moderator, target),
            ModerationEvent::Eject(player, reason) => self.population.eject(player, reason),
            ModerationEvent::Ban(player, how_long) => connections.ban(player, how_long),
            ModerationEvent::Unban(player) => connections.unban(player),
            ModerationEvent::Reported => self.counters.reports += 1,
        }
    }

    fn route_fleet_events(&mut self, now: Duration) {
        while let Some(event) = self.fleet.poll_event() {
            self.route_from_fleet(now, event);
        }
    }

    fn route_from_fleet(&mut self, now: Duration, event: FleetEvent) {
        match event {
            FleetEvent::Send(player, reply) => self.population.connections.send(player, &reply),
            FleetEvent::Redirect(player, ticket) => {
                self.population.connections.redirect(now, player, *ticket);
                self.counters.redirects += 1;
            }
            FleetEvent::HoldQueue(mode, until) => self.matchmaker.hold(mode, until),
            FleetEvent::Message(message) => self.route_fleet_message(now, message),
        }
    }

    /// Sends a message to every server of the fleet, this one included.
    pub(super) fn broadcast(&mut self, now: Duration, message: FleetMessage) {
        self.fleet.send_to_siblings(now, message.clone());
        self.route_fleet_message(now, message);
    }

    /// Routes a message from a sibling, or from this server itself.
    pub(super) fn route_fleet_message(&mut self, now: Duration, message: FleetMessage) {
        let population = &mut self.population;
        match message {
            FleetMessage::CampLine(line) => {
                self.chat.deliver(now, self.population.in_camp(), &line, &self.population);
            }
            FleetMessage::Announcement(text) => self.say(&text),
            FleetMessage::Tell(player, text) => self.announce_to(player, &text),
            FleetMessage::Invite(guest, invitation) => {
                if let Some(guest) = population.lobby.find(guest) {
                    population.connections.send(guest, &Reply::Invited(invitation));
                }
            }
            FleetMessage::Expect { server, mode } => self.fleet.expect_players(now, server, mode),
            FleetMessage::Moderation(message) => {
                self.moderate(now, |moderation, context| {
                    moderation.handle_message(message, context)
                });
            }
            FleetMessage::Expel(player, reason) => self.population.eject(player, reason),
            FleetMessage::Renamed(player, character, name) => {
                if population.is_playing_as(player, character) {
                    population.rooms.rename(player, name.as_str());
                    population.accounts.rename(now, player, character, name);
                }
            }
            FleetMessage::Withdraw(player, character, reason) => {
                if population.is_playing_as(player, character) {
                    self.population.eject(player, reason);
                }
            }
        }
    }

    /// Calls the moderation part with what it needs from the others.
    pub(super) fn moderate<T>(
        &mut self,
        now: Duration,
        call: impl FnOnce(&mut Moderation, &mut ModerationContext) -> T,
    ) -> T {
        let mut context = ModerationContext {
            now,
            population: &self.population,
            chat: &mut self.chat,
            has_siblings: self.fleet.has_siblings(now),
        };
        call(&mut self.moderation, &mut context)
    }

    /// Links a player's connection and their seat to each other, so that packets need no routing.
    fn connect_to_seat(&mut self, player: Identity) {
        let Population { connections, rooms, .. } = &mut self.population;
        if let Some((peer, path)) = connections.connection_of(player) {
            let seat = rooms.connect(player, peer, path, self.clock.tick());
            connections.set_seat(peer, seat);
        }
    }

    pub(super) fn announce_to(&mut self, player: Identity, text: &str) {
        self.population.connections.send(player, &Reply::Announcement(text.to_owned()));
    }
}
