//! A room: one round or match, and the netcode of the people in it.

mod followers;
mod pause;
mod room_command;

use std::collections::VecDeque;

use gloam_netcode::transport::{Identity, PeerId};
use gloam_netcode::{SnapshotWorkspace, Tick, View, prefetch};
use gloam_protocol::{POLAR, Reply, Roster};
use gloam_rules::{MAX_SEATS, Seat};

use self::pause::Pause;
pub(crate) use self::room_command::RoomCommand;
use super::game_mode::{GameEvent, GameMode, SeatInfo};
use super::link::Link;
use super::participant::{Participant, occupied};
use super::{RoomEvent, SendSnapshot, look_alikes};
use crate::entrant::Entrant;
use crate::vacancies::Side;

pub(super) struct Room<G: GameMode> {
    game: G,
    /// The players, indexed by seat. A bot's seat is `None` here.
    people: [Option<Participant<G::Input>>; MAX_SEATS],
    /// The followers, each with the seat that they watch from. A follower is sent what that seat is
    /// sent, and controls nothing.
    followers: Vec<(Seat, Participant<G::Input>)>,
    pause: Pause,
}

/// The memory in which snapshots are built. Rooms share it, so that it stays in the CPU's cache.
pub(super) struct SnapshotBuffers {
    view: View,
    workspace: SnapshotWorkspace,
}

impl Default for SnapshotBuffers {
    fn default() -> Self {
        Self { view: View::EMPTY, workspace: SnapshotWorkspace::new(POLAR) }
    }
}

impl<G: GameMode> Room<G> {
    pub fn open(game: G, entrants: &[Entrant], events: &mut VecDeque<RoomEvent>) -> Self {
        let people = std::array::from_fn(|seat| entrants.get(seat).map(Participant::entering));
        let mut room = Self { game, people, followers: Vec::new(), pause: Pause::Off };
        room.forward_game_events(events);
        room
    }

    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    pub fn sides(&self) -> Vec<Side> {
        self.game.sides()
    }

    /// Whether the last player has left. Bots and followers do not keep a room open.
    pub fn is_deserted(&self) -> bool {
        self.people.iter().all(Option::is_none)
    }

    pub fn seat_info(&self, player: Identity) -> Option<SeatInfo> {
        Some(self.game.seat_info(self.seat_of(player)?))
    }

    /// Returns who hears a player. The list is empty if the player has no seat.
    pub fn audience(&self, player: Identity, allies_only: bool) -> Vec<Identity> {
        let Some(own) = self.seat_of(player) else { return Vec::new() };
        self.viewers(|seat| !allies_only || self.game.are_allies(own, seat))
    }

    /// Returns the link that `peer` has to `seat`, or to a follower's place if `seat` is `None`.
    pub fn link(&mut self, seat: Option<Seat>, peer: PeerId) -> Option<&mut Link<G::Input>> {
        match seat {
            Some(seat) => self.people[seat.index()].as_mut()?.link_with(peer),
            None => self.followers.iter_mut().find_map(|(_, follower)| follower.link_with(peer)),
        }
    }

    /// Advances the game by one tick. Snapshots are made only if there is a way to `send` them.
    pub fn tick(
        &mut self,
        tick: Tick,
        send: Option<&mut SendSnapshot>,
        buffers: &mut SnapshotBuffers,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) {
        self.prefetch_links();
        if !self.pause.tick(&mut self.people) {
            self.game.tick(&mut self.people, shared);
        }
        self.tick_followers();
        if let Some(send) = send {
            self.send_snapshots(tick, send, buffers);
        }
        self.forward_game_events(events);
    }

    /// Starts loading the players' netcode state. The links come first, because they point to the views.
    fn prefetch_links(&self) {
        let links = self.people.iter().flatten().filter_map(|person| person.link.as_deref());
        for link in links.clone() {
            prefetch(link);
        }
        for link in links {
            link.authority.prefetch_views();
        }
    }

    fn send_snapshots(
        &mut self,
        tick: Tick,
        send: &mut SendSnapshot,
        buffers: &mut SnapshotBuffers,
    ) {
        let SnapshotBuffers { view, workspace } = buffers;
        self.game.prepare_views();
        for (seat, participant) in Self::everyone(&mut self.people, &mut self.followers) {
            if let Some(link) =
                participant.link.as_mut().filter(|link| link.authority.snapshot_due())
                && self.game.fill_view(seat, tick, view)
            {
                self.pause.zero_velocities(view);
                let datagram = link.authority.snapshot(view, workspace);
                let source = || (self.game.last_sight(), link.authority.input_progress());
                send(link.peer, datagram, &source);
            }
        }
    }

    /// Turns the game's events, which name seats, into room events, which name players.
    fn forward_game_events(&mut self, events: &mut VecDeque<RoomEvent>) {
        for event in self.game.take_events() {
            match event {
                GameEvent::Reply(seat, reply) => {
                    self.send_to_seat(seat, &Reply::InRoom(reply), events)
                }
                GameEvent::Tell(seat, text) => {
                    self.send_to_seat(seat, &Reply::Announcement(text.to_owned()), events);
                }
                GameEvent::RosterChanged => self.send_roster(events),
                GameEvent::Exit(seat, exit) => {
                    if let Some(leaver) = self.people[seat.index()].take() {
                        events.push_back(RoomEvent::Exited(leaver.player, exit));
                        self.reassign_followers(seat, leaver.party, events);
                    }
                }
            }
        }
    }

    /// Sends a reply to a seat's player and to their followers.
    fn send_to_seat(&self, seat: Seat, reply: &Reply, events: &mut VecDeque<RoomEvent>) {
        for viewer in self.viewers(|watched| watched == seat) {
            events.push_back(RoomEvent::Send(viewer, reply.clone()));
        }
    }

    fn send_roster(&self, events: &mut VecDeque<RoomEvent>) {
        let roster = Reply::Roster(self.roster());
        for viewer in self.viewers(|_| true) {
            events.push_back(RoomEvent::Send(viewer, roster.clone()));
        }
    }

    /// Returns the game's roster, with outfits and new names applied, and look-alike names told apart.
    fn roster(&self) -> Roster {
        let mut roster = self.game.roster();
        for (entry, person) in roster.iter_mut().zip(&self.people) {
            let (Some(entry), Some(person)) = (entry, person) else { continue };
            if let Some(name) = &person.new_name {
                entry.name.clone_from(name);
            }
            if !entry.is_bot {
                entry.outfit.clone_from(&person.outfit);
            }
        }
        let owners = self.people.iter().map(|person| Some(person.as_ref()?.player));
        look_alikes::tag(&mut roster, owners);
        roster
    }

    pub fn seat_of(&self, player: Identity) -> Option<Seat> {
        let mut people = occupied(&self.people);
        people.find(|(_, person)| person.player == player).map(|(seat, _)| seat)
    }

    /// Finds a player or a follower, with the seat that they have or watch from.
    fn find(&mut self, player: Identity) -> Option<(Seat, &mut Participant<G::Input>)> {
        Self::everyone(&mut self.people, &mut self.followers)
            .find(|(_, participant)| participant.player == player)
    }
}
