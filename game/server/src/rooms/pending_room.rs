//! A room whose game is still being built on another thread.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::RoomEvent;
use super::game_mode::GameMode;
use super::room::{Room, RoomCommand};
use crate::entrant::{Entrant, Exit};

const LEFT_EARLY: &str = "You left before the round began, and have lost nothing.";

/// Runs a job on another thread, so that the tick does not wait for it. If the job is dropped or
/// panics, its room is voided.
pub type MapWorker = Box<dyn Fn(Box<dyn FnOnce() + Send>) + Send>;

pub(super) struct PendingRoom<G> {
    game: Receiver<G>,
    entrants: Vec<Entrant>,
    /// The commands to apply when the room opens. There is at most one of each kind for each
    /// entrant.
    deferred: Vec<RoomCommand<'static>>,
}

impl<G: GameMode> PendingRoom<G> {
    pub fn begin(
        make: Box<dyn FnOnce() -> G + Send>,
        entrants: &[Entrant],
        map_worker: &MapWorker,
    ) -> Self {
        let (done, game) = mpsc::channel();
        map_worker(Box::new(move || {
            // The send fails only if the room has closed meanwhile, and then nobody needs the game.
            done.send(make()).ok();
        }));
        Self { game, entrants: entrants.to_vec(), deferred: Vec::new() }
    }

    /// Keeps a command for when the room opens, if it will still matter then.
    pub fn defer(&mut self, command: &RoomCommand, events: &mut VecDeque<RoomEvent>) {
        let deferred = match *command {
            // The exit is reported now. Otherwise a player who came straight back would still be
            // found in this room.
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

    /// Returns the room if its game has been built. This panics, and so voids the room, if the
    /// worker has dropped the job.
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
            room.handle(command, shared, events);
        }
        for entrant in &self.entrants {
            if room.seat_of(entrant.player).is_some() {
                events.push_back(RoomEvent::NeedsLink(entrant.player));
            }
        }
        Some(room)
    }
}
