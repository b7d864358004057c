//! The server's end of one player's netcode: inputs in, snapshots out.

use std::time::Duration;

use crate::bits::Malformed;
use crate::game::{Command, PlayerInput};
use crate::input::{InputBuffer, InputPacket, ViewAudit, WireCommand};
use crate::pacer::Pacer;
use crate::rate_control::RateControl;
use crate::snapshot::Encoder;
use crate::tick::Tick;
use crate::transport::PathState;
use crate::view::{Polar, View};

/// One player's connection to a room.
///
/// Call [`receive`](Self::receive) for each datagram. On each tick call [`advance`](Self::advance)
/// and run what it gives, then, if [`snapshot_due`](Self::snapshot_due), send a
/// [`snapshot`](Self::snapshot).
///
/// Every command is run once and in order. Each tick is either one step or forfeited, so a player
/// never takes more steps than ticks have passed, and at most [`MAX_LATE_TICKS`] are ever owed.
///
/// [`MAX_LATE_TICKS`]: crate::MAX_LATE_TICKS
pub struct Authority<I> {
    inputs: InputBuffer<I>,
    audit: ViewAudit,
    snapshots: Encoder,
    rate: RateControl,
    pacer: Pacer,
    tick_hz: u32,
    snapshot_due: bool,
}

impl<I: PlayerInput> Authority<I> {
    /// For a player whose first tick follows `start`.
    pub fn new(start: Tick, path: PathState, tick_hz: u32, polar: Polar) -> Self {
        Self {
            inputs: InputBuffer::new(start),
            audit: ViewAudit::new(start),
            snapshots: Encoder::new(polar),
            rate: RateControl::new(path),
            pacer: Pacer::default(),
            tick_hz,
            snapshot_due: false,
        }
    }

    pub fn set_path(&mut self, path: PathState) {
        self.rate.set_path(path);
    }

    pub fn round_trip(&self) -> Duration {
        self.rate.round_trip()
    }

    /// Takes a datagram that came `ticks_since_tick` after the last tick was due.
    pub fn receive(&mut self, datagram: &[u8], ticks_since_tick: f32) -> Result<(), Malformed> {
        let packet = InputPacket::decode(datagram, self.inputs.tick(), self.inputs.forfeited())?;
        let round_trip_ticks = self.rate.round_trip().as_secs_f32() * self.tick_hz as f32;
        self.inputs.receive(&packet, ticks_since_tick, |step, wire: &WireCommand| {
            let seen = self.audit.seen(wire, step, round_trip_ticks, self.snapshots.sent())?;
            let snapshot_age_ticks = step + packet.forfeited - seen.tick;
            Some(Command {
                input: I::unpack(wire.input),
                seen: seen.view.clone(),
                view_lag_quarter_ticks: self.audit.lag(wire, snapshot_age_ticks, round_trip_ticks),
            })
        });
        if self.snapshots.acknowledge(packet.acked_snapshot, packet.wants_whole_states) {
            self.rate.note_delivery();
        }
        self.snapshots.forget_before(self.audit.last_seen());
        Ok(())
    }

    /// Moves on a tick, and gives what the player does in it and in any that were owed, oldest
    /// first: a step, or `None` for a tick that is forfeited. It gives nothing while they are late.
    pub fn advance(&mut self) -> impl Iterator<Item = Option<Command<I>>> {
        self.rate.tick();
        self.snapshot_due |= self.pacer.tick(self.rate.cap_bytes_per_tick());
        self.inputs.advance()
    }

    /// Ticks that have passed without a step or a forfeit.
    pub fn owed_ticks(&self) -> u32 {
        self.inputs.owed_ticks()
    }

    /// Whether this tick should be sent. On a congested link some are not.
    pub fn snapshot_due(&self) -> bool {
        self.snapshot_due
    }

    /// Codes the view after this tick.
    pub fn snapshot(&mut self, view: View) -> Vec<u8> {
        self.snapshot_due = false;
        let tick = self.inputs.tick();
        let receipt = self.inputs.take_receipt(self.rate.cap_bytes_per_tick());
        let datagram = self.snapshots.encode(tick, receipt, view, self.rate.is_lossy());
        self.rate.note_send(datagram.len());
        self.pacer.note_send(datagram.len());
        datagram
    }
}
