//! A person in a room, and how their commands become steps.

use gloam_netcode::transport::{Identity, PathState};
use gloam_netcode::{Authority, PlayerInput, Tick};
use gloam_protocol::{Controls, Synced};
use gloam_rules::timeline::StepOf;
use gloam_rules::{Input, MAX_SEATS, Seat, TICK_HZ};

use crate::entrant::{Entrant, PartyId};

pub(crate) struct Participant<I> {
    pub player: Identity,
    /// As they entered.
    pub party: Option<PartyId>,
    /// If they were renamed since.
    pub new_name: Option<String>,
    /// `None` while their link is down.
    pub link: Option<Box<Authority<I>>>,
    /// Ticks whose steps a link that has ended will never bring.
    abandoned_ticks: u32,
}

impl<I: PlayerInput> Participant<I> {
    pub fn new(player: Identity) -> Self {
        Self { player, party: None, new_name: None, link: None, abandoned_ticks: 0 }
    }

    pub fn entering(entrant: &Entrant) -> Self {
        Self { party: entrant.placement.party, ..Self::new(entrant.player) }
    }

    /// The player, unless their link is down.
    pub fn linked(&self) -> Option<Identity> {
        self.link.as_ref().map(|_| self.player)
    }

    /// From the tick after `start`.
    pub fn connect(&mut self, path: PathState, start: Tick) {
        self.disconnect();
        self.link = Some(Box::new(Authority::new(start, path, TICK_HZ)));
    }

    pub fn disconnect(&mut self) {
        self.abandoned_ticks += self.link.take().map_or(0, |link| link.owed_ticks());
    }
}

pub(super) fn seated<T>(seats: &mut [Option<T>]) -> impl Iterator<Item = (Seat, &mut T)> {
    (0..).map(Seat).zip(seats).filter_map(|(seat, occupant)| Some((seat, occupant.as_mut()?)))
}

/// Each seat's steps for one tick.
pub(super) struct SeatSteps<G: Synced>([Vec<StepOf<G::Seen>>; MAX_SEATS]);

impl<G: Synced> SeatSteps<G> {
    pub fn new() -> Self {
        Self(Default::default())
    }

    /// Moves each person's link on a tick. One without a link does what `idle` gives.
    pub fn gather(
        &mut self,
        game: &G,
        people: &mut [Option<Participant<Controls>>],
        idle: impl Fn(Seat) -> Input,
    ) {
        for ((seat, steps), person) in (0..).map(Seat).zip(&mut self.0).zip(people) {
            steps.clear();
            let Some(person) = person else { continue };
            steps.extend(
                (0..std::mem::take(&mut person.abandoned_ticks)).map(|_| StepOf::Forfeited),
            );
            match &mut person.link {
                Some(link) => steps.extend(link.advance().map(|it| game.step_of(it))),
                None => steps.push(idle(seat).into()),
            }
        }
    }

    pub fn set_bot(&mut self, seat: Seat, input: Input) {
        self.0[seat.index()].push(input.into());
    }

    pub fn of(&self, seat: Seat) -> &[StepOf<G::Seen>] {
        &self.0[seat.index()]
    }
}
