//! The trait that each mode implements to run in a room.

use std::sync::Arc;

use gloam_netcode::{PlayerInput, Tick, View};
use gloam_protocol::{ModeReply, ModeRequest, ModeSetup, ModeSight, Roster, WrongMode};
use gloam_rules::{MAX_SEATS, Seat, Vec2};

use super::participant::Participant;
use crate::Config;
use crate::entrant::{Entrant, Exit};
use crate::vacancies::Side;

/// One room's rules and bots. A mode refers to players by their seats, and knows no connections.
pub(crate) trait GameMode: Sized + Send + 'static {
    type Input: PlayerInput + Send;
    type Request: TryFrom<ModeRequest, Error = WrongMode>;
    type Shared: SharedState;

    /// Whether the character is at stake, so that every seat must end in [`Exit::RunEnded`].
    const IS_RUN: bool;
    /// The number of sides, which share the seats evenly.
    const SIDES: usize = 1;

    fn empty_sides() -> Vec<Side> {
        vec![Side::empty(MAX_SEATS / Self::SIDES); Self::SIDES]
    }

    /// Checks that a character may queue for the mode. An error is the refusal.
    fn check_entry(_: &Entrant, _: &Config) -> Result<(), String> {
        Ok(())
    }

    /// Creates a game, and seats the entrants in order from seat 0.
    fn open(
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        shared: &Self::Shared,
    ) -> Opening<Self>;

    /// Returns the sides that latecomers can join now. A mode that takes no latecomers returns
    /// none.
    fn sides(&self) -> Vec<Side> {
        Vec::new()
    }

    /// Seats a latecomer. Returns `None` if there is no free seat.
    fn admit(&mut self, _: &Entrant, _: &Self::Shared) -> Option<Seat> {
        None
    }

    fn roster(&self) -> Roster;

    fn seat_info(&self, seat: Seat) -> SeatInfo;

    fn are_allies(&self, one: Seat, other: Seat) -> bool;

    /// Notes that a player has left their party. Only a mode that seats latecomers by party needs
    /// this.
    fn leave_party(&mut self, _: Seat) {}

    /// Sends the allied bots to `place`, which a client chose and which may be off the map. Returns
    /// the seat of one bot that goes.
    fn ping(&mut self, by: Seat, place: Vec2) -> Option<Seat>;

    /// Resets a seat's count of button presses, because a new connection counts from zero.
    fn restart_presses(&mut self, seat: Seat);

    /// Returns all that a client must be sent when it starts to see from this seat.
    fn briefing(&self, seat: Seat) -> (ModeSetup, Vec<ModeReply>);

    fn request(&mut self, seat: Seat, request: Self::Request) -> Result<(), String>;

    /// Removes a seat's player. The mode must then report a [`GameEvent::Exit`] for the seat.
    fn leave(&mut self, seat: Seat, shared: &mut Self::Shared);

    /// Ends the game because the server must stop. A mode that has a result at any moment reports
    /// an exit for every seat.
    fn end_early(&mut self) {}

    /// Advances the game by one tick. `people` is indexed by seat.
    fn tick(&mut self, people: &mut [Option<Participant<Self::Input>>], shared: &mut Self::Shared);

    /// Does the work that this tick's views share. It is called once before [`Self::fill_view`].
    fn prepare_views(&mut self) {}

    /// Overwrites `view` with what `seat` may know. Returns `false` if the seat is empty.
    fn fill_view(&mut self, seat: Seat, tick: Tick, view: &mut View) -> bool;

    /// Returns the sight from which [`Self::fill_view`] last made a view.
    fn last_sight(&self) -> ModeSight<'_>;

    fn take_events(&mut self) -> Vec<GameEvent>;
}

/// A new game, or the work that will build it.
pub(crate) enum Opening<G> {
    Now(G),
    /// Building the game may take longer than a tick, so the map worker should do it.
    Slowly(Box<dyn FnOnce() -> G + Send>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SeatInfo {
    pub team: Option<&'static str>,
    /// The time that is left, if the mode has a time limit.
    pub ticks_left: Option<u32>,
}

/// State that all the rooms of one mode share, and that outlives them.
pub(crate) trait SharedState: Default + Send {
    fn tick(&mut self) {}

    /// Whether the state needs no ticks, so that an empty server may sleep.
    fn is_idle(&self) -> bool {
        true
    }
}

/// Something that a game has to tell its players.
pub(crate) enum GameEvent {
    Reply(Seat, ModeReply),
    /// An announcement for one seat.
    Tell(Seat, &'static str),
    RosterChanged,
    Exit(Seat, Exit),
}
