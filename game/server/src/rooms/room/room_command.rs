//! The commands that a room takes, and how it carries each one out.

use std::collections::VecDeque;

use gloam_netcode::Tick;
use gloam_netcode::transport::{Identity, PathState, PeerId};
use gloam_protocol::{ChatChannel, ChatLine, ModeRequest, Phrase, Reply, Utterance};
use gloam_rules::Vec2;

use super::Room;
use crate::entrant::{Entrant, Exit};
use crate::rooms::RoomEvent;
use crate::rooms::game_mode::GameMode;
use crate::rooms::link::Link;
use crate::rooms::participant::Participant;

/// A change to one room that needs no answer.
#[derive(PartialEq)]
pub(crate) enum RoomCommand<'a> {
    /// Seats latecomers. The room must have free seats for them.
    Admit(&'a [Entrant]),
    /// Lets `player` watch from the seat of `friend`, who must have one.
    Follow {
        player: Identity,
        friend: Identity,
    },
    /// Links a participant to the connection `peer`, from the tick after `start`.
    Connect {
        player: Identity,
        peer: PeerId,
        path: PathState,
        start: Tick,
    },
    Disconnect(Identity),

    Ping(Identity, Vec2),
    Rename(Identity, &'a str),
    Pause(bool),
    LeaveParty(Identity),
    Leave(Identity),
    /// Frees a player's seat without an `Exited` event, which the caller reports instead.
    Forget(Identity),
    /// Gives every player the result that they have so far, if the mode has one.
    EndEarly,
}

impl<G: GameMode> Room<G> {
    /// Passes a player's request to the game. An error is the refusal.
    pub fn request(
        &mut self,
        player: Identity,
        request: ModeRequest,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String> {
        let seat = self.seat_of(player).ok_or("You are only following.")?;
        let request = G::Request::try_from(request).map_err(|error| error.to_string())?;
        let result = self.game.request(seat, request);
        self.forward_game_events(events);
        result
    }

    /// Carries out a command. A command about a player who is not in the room does nothing.
    pub fn handle(
        &mut self,
        command: RoomCommand,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) {
        match command {
            RoomCommand::Admit(entrants) => self.admit(entrants, shared),
            RoomCommand::Follow { player, friend } => {
                if let Some(seat) = self.seat_of(friend) {
                    self.followers.push((seat, Participant::new(player)));
                }
            }
            RoomCommand::Connect { player, peer, path, start } => {
                self.connect(player, Link::new(peer, path, start), start, events);
            }
            RoomCommand::Disconnect(player) => {
                if let Some((_, participant)) = self.find(player) {
                    participant.disconnect();
                }
            }
            RoomCommand::Ping(player, place) => self.ping(player, place, events),
            RoomCommand::Rename(player, name) => self.rename(player, name, events),
            RoomCommand::Pause(is_paused) => self.pause.set(is_paused),
            RoomCommand::LeaveParty(player) => self.leave_party(player),
            RoomCommand::Leave(player) => self.leave(player, shared, events),
            RoomCommand::Forget(player) => self.forget(player, shared, events),
            RoomCommand::EndEarly => self.game.end_early(),
        }
        self.forward_game_events(events);
    }

    fn admit(&mut self, entrants: &[Entrant], shared: &G::Shared) {
        for entrant in entrants {
            let seat = self.game.admit(entrant, shared).expect("the room has a free seat");
            self.people[seat.index()] = Some(Participant::entering(entrant));
        }
    }

    /// Sends the player's allied bots to a place. If any of them goes, one answers in chat.
    fn ping(&mut self, player: Identity, place: Vec2, events: &mut VecDeque<RoomEvent>) {
        if let Some(seat) = self.seat_of(player)
            && let Some(bot) = self.game.ping(seat, place)
            && let Some(Some(entry)) = self.game.roster().into_iter().nth(bot.index())
        {
            let said = Utterance::Phrase(Phrase::OnMyWay);
            let line =
                ChatLine { speaker: None, name: entry.name, channel: ChatChannel::Team, said };
            events.push_back(RoomEvent::BotSaid(self.audience(player, true), line));
        }
    }

    fn rename(&mut self, player: Identity, name: &str, events: &mut VecDeque<RoomEvent>) {
        let Some((_, participant)) = self.find(player) else { return };
        participant.new_name = Some(name.to_owned());
        self.send_roster(events);
    }

    fn leave_party(&mut self, player: Identity) {
        if let Some((_, participant)) = self.find(player) {
            participant.party = None;
        }
        if let Some(seat) = self.seat_of(player) {
            self.game.leave_party(seat);
        }
    }

    /// The game reports the exit of a player who has a seat. A follower's exit is reported here.
    fn leave(
        &mut self,
        player: Identity,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) {
        match self.seat_of(player) {
            Some(seat) => self.game.leave(seat, shared),
            None => {
                self.followers.retain(|(_, follower)| follower.player != player);
                events.push_back(RoomEvent::Exited(player, Exit::Left));
            }
        }
    }

    /// Empties the seat before the game is told, so that the exit which the game reports is dropped.
    fn forget(
        &mut self,
        player: Identity,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) {
        if let Some(seat) = self.seat_of(player)
            && let Some(leaver) = self.people[seat.index()].take()
        {
            self.game.leave(seat, shared);
            self.reassign_followers(seat, leaver.party, events);
        }
    }

    /// Links a participant to a connection, and sends what their client needs to start showing the
    /// room.
    fn connect(
        &mut self,
        player: Identity,
        link: Link<G::Input>,
        start: Tick,
        events: &mut VecDeque<RoomEvent>,
    ) {
        let is_following = self.seat_of(player).is_none();
        let Some((seat, participant)) = self.find(player) else { return };
        participant.connect(link);
        if !is_following {
            self.game.restart_presses(seat);
            self.pause.set(false);
        }
        let (setup, replies) = self.game.briefing(seat);
        let roster = self.roster();
        let begins = Reply::RoomBegins { start_tick: start.0, setup, roster, is_following };
        events.push_back(RoomEvent::Send(player, begins));
        for reply in replies {
            events.push_back(RoomEvent::Send(player, Reply::InRoom(reply)));
        }
    }
}
