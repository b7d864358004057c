//! The server's end of one player's netcode, which receives commands and sends snapshots.

use std::time::Duration;

use crate::bits::Malformed;
use crate::game::{Command, PlayerInput};
use crate::input::{InputBuffer, InputPacket, InputProgress, ViewAudit};
use crate::pacer::Pacer;
use crate::rate_control::RateControl;
use crate::snapshot::{Encoder, SnapshotWorkspace};
use crate::tick::Tick;
use crate::transport::PathState;
use crate::view::View;

/// The server's end of one player's netcode. `I` is the game's input.
///
/// Call [`receive`](Self::receive) for each datagram from the player. On each tick, call
/// [`advance`](Self::advance) and run the commands that it yields. Then, if
/// [`snapshot_due`](Self::snapshot_due) is true, send the player a [`snapshot`](Self::snapshot).
/// None of these calls allocates once the buffers have grown to the size that the game needs.
///
/// Every command is run once and in order. Each tick either has one step or is forfeited, so a
/// player never takes more steps than ticks have passed. The server waits for the commands of at
/// most [`MAX_LATE_TICKS`](crate::MAX_LATE_TICKS) ticks.
pub struct Authority<I> {
    /// The packet that was decoded last. The next packet reuses its memory.
    packet: InputPacket,
    inputs: InputBuffer<I>,
    audit: ViewAudit,
    encoder: Encoder,
    rate_control: RateControl,
    pacer: Pacer,
    tick_hz: u32,
    snapshot_due: bool,
}

impl<I: PlayerInput> Authority<I> {
    /// Makes the authority for a player whose first tick is the tick after `start`.
    pub fn new(start: Tick, path: PathState, tick_hz: u32) -> Self {
        Self {
            packet: InputPacket::default(),
            inputs: InputBuffer::new(start),
            audit: ViewAudit::new(start),
            encoder: Encoder::default(),
            rate_control: RateControl::new(path),
            pacer: Pacer::default(),
            tick_hz,
            snapshot_due: false,
        }
    }

    /// Passes on the transport's latest measurements, from which congestion is detected.
    pub fn set_path(&mut self, path: PathState) {
        self.rate_control.set_path(path);
    }

    /// Returns the smoothed round trip that the transport reported last.
    pub fn round_trip(&self) -> Duration {
        self.rate_control.round_trip()
    }

    /// Buffers the commands in a datagram, which arrived `ticks_since_tick` after the last tick
    /// was due. A malformed datagram changes nothing.
    pub fn receive(&mut self, datagram: &[u8], ticks_since_tick: f32) -> Result<(), Malformed> {
        self.packet.decode_from(datagram, self.inputs.tick(), self.inputs.forfeited_ticks())?;
        let round_trip_ticks = self.round_trip().as_secs_f32() * self.tick_hz as f32;
        let Self { packet, inputs, audit, encoder, .. } = self;
        inputs.receive(packet, ticks_since_tick, |step, claim| {
            let seen = audit.grant_snapshot(claim, step, round_trip_ticks, encoder.sent_views())?;
            let seen_age_ticks = step + packet.forfeited_ticks - seen.tick;
            Some(Command {
                input: I::unpack(claim.input),
                seen: seen.view.clone(),
                view_lag_quarter_ticks: audit.grant_view_lag(
                    claim,
                    seen_age_ticks,
                    round_trip_ticks,
                ),
            })
        });
        if encoder.acknowledge(packet.acked_snapshot, packet.wants_full_snapshots) {
            self.rate_control.note_delivery();
        }
        encoder.forget_before(audit.last_granted_tick());
        Ok(())
    }

    /// Begins the next tick, and yields what the player does in it: a command, or `None` if the
    /// tick is forfeited.
    ///
    /// While the player's commands are late, the iterator is empty. When they arrive, it yields an
    /// item for each tick that was owed, oldest first.
    pub fn advance(&mut self) -> impl Iterator<Item = Option<Command<I>>> {
        self.rate_control.tick();
        self.snapshot_due |= self.pacer.tick(self.rate_control.cap_bytes_per_tick());
        self.inputs.advance()
    }

    /// [Prefetches](crate::prefetch()) the sent views that the next tick and snapshot will use.
    pub fn prefetch_views(&self) {
        self.encoder.prefetch_views();
    }

    /// Returns how many ticks have passed that have neither had their step nor been forfeited.
    pub fn owed_ticks(&self) -> u32 {
        self.inputs.owed_ticks()
    }

    /// Returns how far the player's commands have come.
    pub fn input_progress(&self) -> InputProgress {
        let newest = self.packet.commands.first();
        InputProgress {
            newest_command: newest.map(|command| (command.input, command.view_lag_quarter_ticks)),
            ..self.inputs.progress()
        }
    }

    /// Returns whether to send a snapshot on this tick. On a congested link some ticks are skipped.
    pub fn snapshot_due(&self) -> bool {
        self.snapshot_due
    }

    /// Encodes the player's view at the end of this tick, and returns the datagram to send. The
    /// datagram lies in `workspace`, so it must be sent or copied before the next is encoded.
    pub fn snapshot<'a>(&mut self, view: &View, workspace: &'a mut SnapshotWorkspace) -> &'a [u8] {
        self.snapshot_due = false;
        let tick = self.inputs.tick();
        let receipt = self.inputs.take_receipt(self.rate_control.cap_bytes_per_tick());
        let path_is_lossy = self.rate_control.is_lossy();
        let datagram = self.encoder.encode(tick, receipt, view, path_is_lossy, workspace);
        self.rate_control.note_send(datagram.len());
        self.pacer.note_send(datagram.len());
        datagram
    }
}
