//! Holds a player's inputs on the server until their ticks come.

use std::collections::VecDeque;

use super::{InputPacket, StandIn};
use crate::game::Input;
use crate::tick::Tick;

/// How far ahead an input may be. It outlasts a stall of the server of four seconds.
const MAX_LEAD_TICKS: i32 = 128;

/// When an input reached the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrival {
    pub input: Tick,
    /// How long before the tick of the snapshot that reports it.
    pub ticks_ago: f32,
}

/// What each snapshot tells the client about its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Receipt {
    /// The newest input received. Its distance from the snapshot's tick is the buffer's depth.
    pub newest: Tick,
    /// Of the inputs that came since the last snapshot, the one with the least time to spare.
    pub closest_call: Option<Arrival>,
    /// Ticks so far that ran without the player's input. It wraps.
    pub late_inputs: u32,
}

pub(crate) struct InputBuffer<I> {
    /// The tick that was run last.
    tick: Tick,
    /// Slots for the ticks after it.
    waiting: VecDeque<Option<I>>,
    stand_in: StandIn<I>,
    receipt: Receipt,
    /// Inputs cannot be late before the client has learnt of the round.
    started: bool,
}

impl<I: Input> InputBuffer<I> {
    pub fn new(tick: Tick) -> Self {
        Self {
            tick,
            waiting: VecDeque::new(),
            stand_in: StandIn::default(),
            receipt: Receipt { newest: tick, ..Receipt::default() },
            started: false,
        }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Files a packet that came `ticks_into` the wait for the next tick.
    pub fn receive(&mut self, packet: &InputPacket, ticks_into: f32) {
        if packet.newest - self.tick > MAX_LEAD_TICKS {
            return;
        }
        for (index, &packed) in (0..).zip(&packet.inputs) {
            let tick = packet.oldest() + index;
            if tick.is_after(self.receipt.newest) {
                self.receipt.newest = tick;
                self.note_arrival(Arrival { input: tick, ticks_ago: -ticks_into });
            }
            if let Ok(slot) = usize::try_from(tick - (self.tick + 1)) {
                if slot >= self.waiting.len() {
                    self.waiting.resize(slot + 1, None);
                }
                self.waiting[slot].get_or_insert_with(|| I::unpack(packed));
            }
        }
    }

    /// The one input of the next tick, however many the client has sent.
    pub fn take(&mut self) -> I {
        self.tick = self.tick + 1;
        if let Some(arrival) = &mut self.receipt.closest_call {
            arrival.ticks_ago += 1.0;
        }
        let input = self.waiting.pop_front().flatten();
        self.started |= input.is_some();
        if self.started && input.is_none() {
            self.receipt.late_inputs = self.receipt.late_inputs.wrapping_add(1);
        }
        self.stand_in.fill(input)
    }

    pub fn take_receipt(&mut self) -> Receipt {
        let closest_call = self.receipt.closest_call.take();
        Receipt { closest_call, ..self.receipt }
    }

    fn note_arrival(&mut self, arrival: Arrival) {
        let spare_ticks = |arrival: Arrival| (arrival.input - self.tick) as f32 + arrival.ticks_ago;
        if self.receipt.closest_call.is_none_or(|old| spare_ticks(arrival) < spare_ticks(old)) {
            self.receipt.closest_call = Some(arrival);
        }
    }
}
