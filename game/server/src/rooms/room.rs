//! One round or match, and the netcode of the people in it.

mod followers;
mod pause;

use std::collections::VecDeque;

use gloam_netcode::transport::{Identity, PathState, PeerId};
use gloam_netcode::{SnapshotWorkspace, Tick, View};
use gloam_protocol::{ChatChannel, ChatLine, ModeRequest, POLAR, Phrase, Reply, Roster, Utterance};
use gloam_rules::{MAX_SEATS, Seat, Vec2};

use self::pause::Pause;
use super::game_mode::{GameEvent, GameMode, SeatInfo};
use super::participant::{Link, Participant};
use super::{RoomEvent, SendSnapshot, look_alikes};
use crate::entrant::{Entrant, Exit};
use crate::vacancies::Side;

#[derive(PartialEq)]
pub(crate) enum RoomCommand<'a> {
    /// Only for a room that has free seats for them.
    Admit(&'a [Entrant]),
    /// Only for a friend who has a seat.
    Follow {
        player: Identity,
        friend: Identity,
    },
    Connect {
        player: Identity,
        peer: PeerId,
        path: PathState,
        start: Tick,
    },
    Disconnect(Identity),
    Request(Identity, ModeRequest),
    Ping(Identity, Vec2),
    Rename(Identity, &'a str),
    Pause(bool),
    LeaveParty(Identity),
    Leave(Identity),
    /// Frees a player's seat, and gives them no exit.
    Forget(Identity),
    /// Gives every player the result that they have so far, if the mode has one.
    EndEarly,
}

pub(super) struct Room<G: GameMode> {
    game: G,
    /// By seat.
    people: [Option<Participant<G::Input>>; MAX_SEATS],
    /// Each with the seat that they see from. They are sent what it is sent, and steer nothing.
    followers: Vec<(Seat, Participant<G::Input>)>,
    pause: Pause,
    /// Buffers in which each snapshot is built.
    view: View,
    workspace: SnapshotWorkspace,
}

impl<G: GameMode> Room<G> {
    pub fn open(game: G, entrants: &[Entrant], events: &mut VecDeque<RoomEvent>) -> Self {
        let people = std::array::from_fn(|seat| entrants.get(seat).map(Participant::entering));
        let mut room = Self {
            game,
            people,
            followers: Vec::new(),
            pause: Pause::Off,
            view: View::EMPTY,
            workspace: SnapshotWorkspace::new(POLAR),
        };
        room.report(events);
        room
    }

    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    pub fn sides(&self) -> Vec<Side> {
        self.game.sides()
    }

    pub fn is_deserted(&self) -> bool {
        self.people.iter().all(Option::is_none)
    }

    pub fn seat_info(&self, player: Identity) -> Option<SeatInfo> {
        Some(self.game.seat_info(self.seat_of(player)?))
    }

    /// Who hears a player who has a seat.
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
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) {
        if !self.pause.tick(&mut self.people) {
            self.game.tick(&mut self.people, shared);
        }
        self.tick_followers();
        if let Some(send) = send {
            self.send_snapshots(tick, send);
        }
        self.report(events);
    }

    /// An error says why a request is refused.
    pub fn handle(
        &mut self,
        command: RoomCommand,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) -> Result<(), String> {
        let result = self.run(command, shared, events).unwrap_or(Ok(()));
        self.report(events);
        result
    }

    /// `None` if the player is not here, or has no link.
    fn run(
        &mut self,
        command: RoomCommand,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) -> Option<Result<(), String>> {
        match command {
            RoomCommand::Admit(entrants) => {
                for entrant in entrants {
                    let seat = self.game.admit(entrant, shared).expect("the room has a free seat");
                    self.people[seat.index()] = Some(Participant::entering(entrant));
                }
            }
            RoomCommand::Follow { player, friend } => {
                self.followers.push((self.seat_of(friend)?, Participant::new(player)));
            }
            RoomCommand::Connect { player, peer, path, start } => {
                self.connect(player, Link::new(peer, path, start), start, events)?
            }
            RoomCommand::Disconnect(player) => self.find(player)?.1.disconnect(),
            RoomCommand::Request(player, request) => {
                let Some(seat) = self.seat_of(player) else {
                    return Some(Err("You are only following.".to_owned()));
                };
                let request = G::Request::try_from(request).map_err(|error| error.to_string());
                return Some(request.and_then(|request| self.game.request(seat, request)));
            }
            RoomCommand::Ping(player, place) => {
                let bot = self.game.ping(self.seat_of(player)?, place)?;
                let name = self.game.roster().into_iter().nth(bot.index())??.name;
                let said = Utterance::Phrase(Phrase::OnMyWay);
                let line = ChatLine { speaker: None, name, channel: ChatChannel::Team, said };
                events.push_back(RoomEvent::BotSaid(self.audience(player, true), line));
            }
            RoomCommand::Rename(player, name) => {
                self.find(player)?.1.new_name = Some(name.to_owned());
                let viewers = self.viewers(|_| true);
                let roster = Reply::Roster(self.roster());
                events.extend(viewers.into_iter().map(|it| RoomEvent::Send(it, roster.clone())));
            }
            RoomCommand::Pause(is_paused) => self.pause.set(is_paused),
            RoomCommand::LeaveParty(player) => {
                self.find(player)?.1.party = None;
                self.game.leave_party(self.seat_of(player)?);
            }
            RoomCommand::Leave(player) => match self.seat_of(player) {
                Some(seat) => self.game.leave(seat, shared),
                None => {
                    self.followers.retain(|(_, follower)| follower.player != player);
                    events.push_back(RoomEvent::Exited(player, Exit::Left));
                }
            },
            RoomCommand::Forget(player) => {
                let seat = self.seat_of(player)?;
                let leaver = self.people[seat.index()].take()?;
                self.game.leave(seat, shared);
                self.hand_on_followers(seat, leaver.party, events);
            }
            RoomCommand::EndEarly => self.game.end_early(),
        }
        Some(Ok(()))
    }

    fn connect(
        &mut self,
        player: Identity,
        link: Link<G::Input>,
        start: Tick,
        events: &mut VecDeque<RoomEvent>,
    ) -> Option<()> {
        let is_following = self.seat_of(player).is_none();
        let (seat, participant) = self.find(player)?;
        participant.connect(link);
        if !is_following {
            self.game.restart_presses(seat);
            self.pause.set(false);
        }
        let (setup, replies) = self.game.brief(seat);
        let roster = self.roster();
        let begins = Reply::RoomBegins { start_tick: start.0, setup, roster, is_following };
        let replies = [begins].into_iter().chain(replies.into_iter().map(Reply::InRoom));
        events.extend(replies.map(|reply| RoomEvent::Send(player, reply)));
        Some(())
    }

    fn send_snapshots(&mut self, tick: Tick, send: &mut SendSnapshot) {
        self.game.prepare_views();
        for (seat, participant) in Self::everyone(&mut self.people, &mut self.followers) {
            if let Some(link) =
                participant.link.as_mut().filter(|link| link.authority.snapshot_due())
                && self.game.fill_view(seat, tick, &mut self.view)
            {
                self.pause.still(&mut self.view);
                let datagram = link.authority.snapshot(&self.view, &mut self.workspace);
                let source = || (self.game.last_sight(), link.authority.input_progress());
                send(link.peer, datagram, &source);
            }
        }
    }

    /// Passes on the game's events.
    fn report(&mut self, events: &mut VecDeque<RoomEvent>) {
        for event in self.game.take_events() {
            let (viewers, reply) = match event {
                GameEvent::Reply(seat, reply) => {
                    (self.viewers(|it| it == seat), Reply::InRoom(reply))
                }
                GameEvent::Tell(seat, words) => {
                    (self.viewers(|it| it == seat), Reply::Announcement(words.to_owned()))
                }
                GameEvent::RosterChanged => (self.viewers(|_| true), Reply::Roster(self.roster())),
                GameEvent::Exit(seat, exit) => {
                    let Some(leaver) = self.people[seat.index()].take() else { continue };
                    events.push_back(RoomEvent::Exited(leaver.player, exit));
                    self.hand_on_followers(seat, leaver.party, events);
                    continue;
                }
            };
            events.extend(viewers.into_iter().map(|viewer| RoomEvent::Send(viewer, reply.clone())));
        }
    }

    fn roster(&self) -> Roster {
        let mut roster = self.game.roster();
        for (entry, person) in roster.iter_mut().zip(&self.people) {
            if let (Some(entry), Some(Participant { new_name: Some(name), .. })) = (entry, person) {
                entry.name.clone_from(name);
            }
        }
        look_alikes::tag(&mut roster, self.people.iter().map(|it| Some(it.as_ref()?.player)));
        roster
    }

    pub fn seat_of(&self, player: Identity) -> Option<Seat> {
        let is_theirs =
            |it: &Option<Participant<_>>| it.as_ref().is_some_and(|it| it.player == player);
        self.people.iter().position(is_theirs).map(|seat| Seat(seat as u8))
    }

    /// With the seat that they have, or see from.
    fn find(&mut self, player: Identity) -> Option<(Seat, &mut Participant<G::Input>)> {
        Self::everyone(&mut self.people, &mut self.followers).find(|(_, it)| it.player == player)
    }
}
