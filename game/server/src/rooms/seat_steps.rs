//! Collects the steps that each seat takes in a tick, from players and from bots.

use gloam_protocol::{Controls, Synced};
use gloam_rules::timeline::StepOf;
use gloam_rules::{Input, MAX_SEATS, Seat};

use super::participant::Participant;

/// Each seat's steps for one tick. A seat has none if its input is late, and several when it
/// catches up.
pub(super) struct SeatSteps<G: Synced>([Vec<StepOf<G::Seen>>; MAX_SEATS]);

impl<G: Synced> SeatSteps<G> {
    pub fn new() -> Self {
        Self(Default::default())
    }

    /// Advances each player's link by a tick, and collects their steps. A disconnected player takes
    /// one step with the input that `idle` returns.
    pub fn gather(
        &mut self,
        game: &G,
        people: &mut [Option<Participant<Controls>>],
        idle: impl Fn(Seat) -> Input,
    ) {
        for ((seat, steps), person) in (0..).map(Seat).zip(&mut self.0).zip(people) {
            steps.clear();
            let Some(person) = person else { continue };
            for _ in 0..std::mem::take(&mut person.abandoned_ticks) {
                steps.push(StepOf::Forfeited);
            }
            match &mut person.link {
                Some(link) => steps.extend(link.authority.advance().map(|step| game.step_of(step))),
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
