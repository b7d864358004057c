//! Inputs on their way from client to server.

mod buffer;
mod packet;

pub(crate) use buffer::{Arrival, InputBuffer, Receipt};
pub(crate) use packet::{InputPacket, MAX_INPUTS_PER_PACKET};

use crate::game::Input;

/// How long the last input stands in for missing ones before the player stops.
const MAX_REPEAT_TICKS: u32 = 8;

/// The rule for a tick that has no input. The client follows it too, for ticks that it slept
/// through, and so predicts what the server did.
#[derive(Default)]
pub(crate) struct StandIn<I> {
    last: I,
    missed_ticks: u32,
}

impl<I: Input> StandIn<I> {
    pub fn fill(&mut self, input: Option<I>) -> I {
        match input {
            Some(input) => *self = Self { last: input, missed_ticks: 0 },
            None if self.missed_ticks < MAX_REPEAT_TICKS => self.missed_ticks += 1,
            None => self.last = self.last.released(),
        }
        self.last
    }
}
