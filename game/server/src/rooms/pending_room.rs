//! A room whose game is being made on another thread.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::RoomEvent;
use super::game_mode::GameMode;
use super::room::{Room, RoomCommand};
use crate::entrant::{Entrant, Exit};

const LEFT_EARLY: &str = "You left before the round began, and have lost nothing.";

/// Does a job away from the tick. One that it drops, or that panics, voids its room.
pub type MapWorker = Box<dyn Fn(Box<dyn FnOnce() + Send>) + Send>;

pub(super) struct PendingRoom<G> {
    game: Receiver<G>,
    entrants: Vec<Entrant>,
    /// At most one of each kind for each entrant.
    deferred: Vec<RoomCommand<'static>>,
}

impl<G: GameMode> PendingRoom<G> {
    pub fn begin(
        make: Box<dyn FnOnce() -> G + Send>,
        entrants: &[Entrant],
        map_worker: &MapWorker,
    ) -> Self {
        let (done, game) = mpsc::channel();
        map_worker(Box::new(move || _ = done.send(make())));
        Self { game, entrants: entrants.to_vec(), deferred: Vec::new() }
    }

    /// Keeps a command for when the room opens, if it will still matter then.
    pub fn defer(&mut self, command: &RoomCommand, events: &mut VecDeque<RoomEvent>) {
        let deferred = match *command {
            // At once, or one who comes straight back would still be found here.
            RoomCommand::Leave(player) => {
                events.push_back(RoomEvent::Exited(player, Exit::Void { reason: LEFT_EARLY }));
                RoomCommand::Forget(player)
            }
            RoomCommand::Forget(player) => RoomCommand::Forget(player),
            RoomCommand::LeaveParty(player) => RoomCommand::LeaveParty(player),
            _ => return,
        };
        if !self.deferred.contains(&deferred) {
            self.deferred.push(deferred);
        }
    }

    /// Returns the room, if its game has been made.
    pub fn try_open(
        &mut self,
        shared: &mut G::Shared,
        events: &mut VecDeque<RoomEvent>,
    ) -> Option<Room<G>> {
        let game = match self.game.try_recv() {
            Err(TryRecvError::Empty) => return None,
            game => game.expect("the room's game was made"),
        };
        let mut room = Room::open(game, &self.entrants, events);
        for command in self.deferred.drain(..) {
            _ = room.handle(command, shared, events);
        }
        let players = self.entrants.iter().map(|entrant| entrant.player);
        events.extend(players.filter(|&it| room.seat_info(it).is_some()).map(RoomEvent::NeedsLink));
        Some(room)
    }
}
