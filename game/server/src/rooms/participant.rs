//! A person in a room, and how their commands become steps.

use gloam_netcode::transport::{Identity, PathState, PeerId};
use gloam_netcode::{Authority, Malformed, PlayerInput, Tick};
use gloam_protocol::{Controls, Synced};
use gloam_rules::timeline::StepOf;
use gloam_rules::{Input, MAX_SEATS, Seat, TICK_HZ};

use crate::entrant::{Entrant, PartyId};

/// An input as it came from the transport.
pub(crate) struct InputDatagram<'a> {
    pub peer: PeerId,
    pub path: PathState,
    pub bytes: &'a [u8],
    /// When it arrived, counted from the time at which the last tick was due.
    pub ticks_since_tick: f32,
}

/// A participant's connection, and the server's netcode for it.
pub(crate) struct Link<I> {
    pub peer: PeerId,
    pub authority: Authority<I>,
}

impl<I: PlayerInput> Link<I> {
    /// Creates the link of a player whose first tick follows `start`.
    pub fn new(peer: PeerId, path: PathState, start: Tick) -> Self {
        Self { peer, authority: Authority::new(start, path, TICK_HZ) }
    }

    pub fn receive(&mut self, input: &InputDatagram) -> Result<(), Malformed> {
        self.authority.set_path(input.path);
        self.authority.receive(input.bytes, input.ticks_since_tick)
    }
}

pub(crate) struct Participant<I> {
    pub player: Identity,
    /// As they entered.
    pub party: Option<PartyId>,
    /// If they were renamed since.
    pub new_name: Option<String>,
    /// `None` while their link is down.
    pub link: Option<Box<Link<I>>>,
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

    /// Returns the participant's link, if it is on the connection `peer`.
    pub fn link_with(&mut self, peer: PeerId) -> Option<&mut Link<I>> {
        self.link.as_deref_mut().filter(|link| link.peer == peer)
    }

    pub fn connect(&mut self, link: Link<I>) {
        self.disconnect();
        self.link = Some(Box::new(link));
    }

    pub fn disconnect(&mut self) {
        self.abandoned_ticks += self.link.take().map_or(0, |link| link.authority.owed_ticks());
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
                Some(link) => steps.extend(link.authority.advance().map(|it| game.step_of(it))),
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
