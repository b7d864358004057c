//! Arranges a round by hand, for tests and for the network lab's scenarios.

use super::Round;
use crate::geometry::Vec2;
use crate::input::Seat;

pub struct Stage<'a> {
    round: &'a mut Round,
}

impl Round {
    pub fn stage(&mut self) -> Stage<'_> {
        Stage { round: self }
    }
}

impl Stage<'_> {
    pub fn place(&mut self, seat: Seat, position: Vec2) -> &mut Self {
        let runner = &mut self.round.players[seat.index()].runner;
        runner.interrupt(|runner| runner.body.position = position);
        self
    }

    /// Moves the clock on, and opens the portals that are due by then.
    pub fn skip_to(&mut self, elapsed_ticks: u32) -> &mut Self {
        let round = &mut *self.round;
        round.elapsed_ticks = round.elapsed_ticks.max(elapsed_ticks);
        round.portals.open_due(
            round.elapsed_ticks,
            &round.zone,
            round.layout.floor(),
            &round.tuning,
        );
        self
    }
}
