//! The server's seam for a mode.

use std::sync::Arc;

use gloam_netcode::{PlayerInput, Tick, View};
use gloam_protocol::{ModeReply, ModeRequest, ModeSetup, ModeSight, Roster, WrongMode};
use gloam_rules::{MAX_SEATS, Seat, Vec2};

use super::participant::Participant;
use crate::Config;
use crate::entrant::{Entrant, Exit};
use crate::vacancies::Side;

/// One room's rules and bots. It knows connections only by their seats.
pub(crate) trait GameMode: Sized + Send + 'static {
    type Input: PlayerInput + Send;
    type Request: TryFrom<ModeRequest, Error = WrongMode>;
    type Shared: SharedState;

    /// Whether the character is at stake, so that every seat must end in [`Exit::RunEnded`].
    const IS_RUN: bool;
    /// How many share the seats evenly.
    const SIDES: usize = 1;

    fn empty_sides() -> Vec<Side> {
        vec![Side::empty(MAX_SEATS / Self::SIDES); Self::SIDES]
    }

    /// An error keeps the entrant out of the queue.
    fn check_entry(_: &Entrant, _: &Config) -> Result<(), String> {
        Ok(())
    }

    /// Seats the entrants in order, from seat 0.
    fn open(
        config: &Arc<Config>,
        seed: [u8; 32],
        entrants: &[Entrant],
        shared: &Self::Shared,
    ) -> Opening<Self>;

    /// Where people could join now, after the start.
    fn sides(&self) -> Vec<Side> {
        Vec::new()
    }

    fn admit(&mut self, _: &Entrant, _: &Self::Shared) -> Option<Seat> {
        None
    }

    fn roster(&self) -> Roster;

    fn seat_info(&self, seat: Seat) -> SeatInfo;

    fn are_allies(&self, one: Seat, other: Seat) -> bool;

    /// For a mode that seats latecomers by their party.
    fn leave_party(&mut self, _: Seat) {}

    /// Sends the allied bots to a place that came from the network, and gives one that is going.
    fn ping(&mut self, by: Seat, place: Vec2) -> Option<Seat>;

    /// For a new connection, which counts its presses from zero.
    fn restart_presses(&mut self, seat: Seat);

    /// All that must be told to one who comes to see from this seat.
    fn brief(&self, seat: Seat) -> (ModeSetup, Vec<ModeReply>);

    fn request(&mut self, seat: Seat, request: Self::Request) -> Result<(), String>;

    /// Must lead to the seat's exit.
    fn leave(&mut self, seat: Seat, shared: &mut Self::Shared);

    /// The server must stop. A mode that can be decided at any moment gives every seat its exit.
    fn end_early(&mut self) {}

    /// `people` are by seat.
    fn tick(&mut self, people: &mut [Option<Participant<Self::Input>>], shared: &mut Self::Shared);

    /// Does the work that this tick's views share. It is called once before [`Self::fill_view`].
    fn prepare_views(&mut self) {}

    /// Overwrites `view` with what `seat` may know. Returns `false` if the seat is empty.
    fn fill_view(&mut self, seat: Seat, tick: Tick, view: &mut View) -> bool;

    /// Returns the sight from which [`Self::fill_view`] last made a view.
    fn last_sight(&self) -> ModeSight<'_>;

    fn take_events(&mut self) -> Vec<GameEvent>;
}

pub(crate) enum Opening<G> {
    Now(G),
    /// Work that may take longer than a tick.
    Slowly(Box<dyn FnOnce() -> G + Send>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SeatInfo {
    pub team: Option<&'static str>,
    /// Of a round that has a clock.
    pub ticks_left: Option<u32>,
}

/// What all the rooms of one mode share. It outlasts them.
pub(crate) trait SharedState: Default + Send {
    fn tick(&mut self) {}

    /// Whether it can do without ticks.
    fn is_idle(&self) -> bool {
        true
    }
}

pub(crate) enum GameEvent {
    Reply(Seat, ModeReply),
    Tell(Seat, &'static str),
    RosterChanged,
    Exit(Seat, Exit),
}
