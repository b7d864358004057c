//! The server's jitter buffer for one player. It holds each command until its tick comes, and
//! counts the ticks whose commands are late.

use std::collections::VecDeque;

use super::packet::{InputPacket, WireCommand};
use super::progress::InputProgress;
use super::receipt::{Arrival, MAX_LATE_TICKS, Receipt};
use crate::game::Command;
use crate::tick::Tick;

/// The most commands that are buffered. A correct client never has this many steps unconfirmed.
const MAX_WAITING_COMMANDS: usize = 128;
/// A packet whose tick is further ahead of the server than this is ignored. A client gets ahead
/// while the server is frozen, but no connection survives a freeze this long.
const MAX_LEAD_TICKS: i32 = 512;

/// A tick is *settled* once the player has had a step for it or has forfeited it. A tick that has
/// passed and is not settled yet is *owed* to the player.
pub(crate) struct InputBuffer<I> {
    /// The newest tick that the server has run.
    tick: Tick,
    /// The newest tick that is settled.
    settled_tick: Tick,
    /// How many of the settled ticks were forfeited.
    forfeited_ticks: i32,
    /// How many ticks the client says that it has forfeited. The server forfeits as many.
    client_forfeited_ticks: i32,
    /// The commands for the next steps, oldest first and without a gap.
    waiting: VecDeque<Command<I>>,
    /// The newest tick in any packet from the client. It is `None` before the first packet, when
    /// the client may not know of the round yet, so no command counts as late until then.
    newest_client_tick: Option<Tick>,
    late_inputs: u32,
    tightest_arrival: Option<Arrival>,
}

impl<I> InputBuffer<I> {
    /// Makes a buffer whose first step is due on the tick after `start`.
    pub fn new(start: Tick) -> Self {
        Self {
            tick: start,
            settled_tick: start,
            forfeited_ticks: 0,
            client_forfeited_ticks: 0,
            waiting: VecDeque::new(),
            newest_client_tick: None,
            late_inputs: 0,
            tightest_arrival: None,
        }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn forfeited_ticks(&self) -> i32 {
        self.forfeited_ticks
    }

    pub fn owed_ticks(&self) -> u32 {
        (self.tick - self.settled_tick).cast_unsigned()
    }

    /// Buffers the new commands of a packet that arrived `ticks_since_tick` after the last tick.
    /// `make_command` is called for each new step in order, and may refuse it by returning `None`.
    pub fn receive(
        &mut self,
        packet: &InputPacket,
        ticks_since_tick: f32,
        mut make_command: impl FnMut(Tick, &WireCommand) -> Option<Command<I>>,
    ) {
        if packet.tick - self.tick > MAX_LEAD_TICKS {
            return;
        }
        // If packets were lost, the oldest tick that this packet makes up for has waited longest.
        let oldest_new_tick = self.newest_client_tick.map_or(packet.tick, |newest| newest + 1);
        if !oldest_new_tick.is_after(packet.tick) {
            self.newest_client_tick = Some(packet.tick);
            self.note_arrival(Arrival { tick: oldest_new_tick, ticks_ago: -ticks_since_tick });
        }
        self.client_forfeited_ticks = self.client_forfeited_ticks.max(packet.forfeited_ticks);

        let newest_run_step = self.settled_tick - self.forfeited_ticks;
        for (step, wire_command) in packet.steps() {
            let next_step = newest_run_step + self.waiting.len() as i32 + 1;
            if step == next_step
                && self.waiting.len() < MAX_WAITING_COMMANDS
                && let Some(command) = make_command(step, wire_command)
            {
                self.waiting.push_back(command);
            }
        }
    }

    /// Begins the next tick. The iterator settles as many owed ticks as it can, oldest first, and
    /// yields the command for each, or `None` for a tick that is forfeited.
    pub fn advance(&mut self) -> impl Iterator<Item = Option<Command<I>>> {
        self.tick = self.tick + 1;
        if let Some(arrival) = &mut self.tightest_arrival {
            arrival.ticks_ago += 1.0;
        }
        let ticks_to_forfeit = (self.client_forfeited_ticks - self.forfeited_ticks).max(0);
        let is_late = self.tick - self.settled_tick > ticks_to_forfeit + self.waiting.len() as i32;
        if is_late && self.newest_client_tick.is_some() {
            self.late_inputs = self.late_inputs.wrapping_add(1);
        }
        std::iter::from_fn(
            || if self.can_settle_a_tick() { Some(self.settle_a_tick()) } else { None },
        )
    }

    fn can_settle_a_tick(&self) -> bool {
        let owed_ticks = self.owed_ticks();
        let knows_what_player_did =
            !self.waiting.is_empty() || self.client_forfeited_ticks > self.forfeited_ticks;
        owed_ticks > MAX_LATE_TICKS || (owed_ticks > 0 && knows_what_player_did)
    }

    /// Settles the oldest owed tick. Returns its command, or `None` if the tick is forfeited.
    fn settle_a_tick(&mut self) -> Option<Command<I>> {
        let client_has_forfeited = self.client_forfeited_ticks > self.forfeited_ticks;
        let command = if client_has_forfeited { None } else { self.waiting.pop_front() };
        self.settled_tick = self.settled_tick + 1;
        if command.is_none() {
            self.forfeited_ticks += 1;
        }
        command
    }

    /// Returns the receipt for this tick's snapshot, and starts to collect arrivals for the next.
    pub fn take_receipt(&mut self, cap_bytes_per_tick: Option<u8>) -> Receipt {
        Receipt {
            buffer_depth_ticks: self.depth_ticks(),
            forfeited_ticks: self.forfeited_ticks,
            late_inputs: self.late_inputs,
            tightest_arrival: self.tightest_arrival.take(),
            cap_bytes_per_tick,
        }
    }

    /// Returns the progress of the commands. The buffer does not know the newest command.
    pub fn progress(&self) -> InputProgress {
        InputProgress {
            newest_client_tick: self.newest_client_tick,
            client_forfeited_ticks: self.client_forfeited_ticks,
            buffer_depth_ticks: self.depth_ticks(),
            late_inputs: self.late_inputs,
            newest_command: None,
        }
    }

    fn depth_ticks(&self) -> i32 {
        self.waiting.len() as i32 - self.owed_ticks() as i32
    }

    fn note_arrival(&mut self, arrival: Arrival) {
        let spare_ticks = |arrival: Arrival| (arrival.tick - self.tick) as f32 + arrival.ticks_ago;
        if self.tightest_arrival.is_none_or(|tightest| spare_ticks(arrival) < spare_ticks(tightest))
        {
            self.tightest_arrival = Some(arrival);
        }
    }
}
