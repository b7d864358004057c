//! The server's end of one player's netcode: inputs in, snapshots out.

use std::time::Duration;

use crate::bits::Malformed;
use crate::course::Rounding;
use crate::game::Input;
use crate::input::{InputBuffer, InputPacket};
use crate::pacer::Pacer;
use crate::snapshot::Encoder;
use crate::tick::Tick;
use crate::view::View;

pub struct Authority<I> {
    inputs: InputBuffer<I>,
    snapshots: Encoder,
    pacer: Pacer,
    last_acked: Option<Tick>,
    snapshot_due: bool,
}

impl<I: Input> Authority<I> {
    /// For a player whose first tick follows `start`.
    pub fn new(start: Tick, round_trip: Duration) -> Self {
        Self {
            inputs: InputBuffer::new(start),
            snapshots: Encoder::default(),
            pacer: Pacer::new(round_trip),
            last_acked: None,
            snapshot_due: false,
        }
    }

    pub fn set_round_trip(&mut self, round_trip: Duration) {
        self.pacer.set_round_trip(round_trip);
    }

    /// Takes a datagram that came `ticks_since_tick` after the last tick was due.
    pub fn receive(&mut self, datagram: &[u8], ticks_since_tick: f32) -> Result<(), Malformed> {
        let packet = InputPacket::decode(datagram, self.inputs.tick())?;
        self.inputs.receive(&packet, ticks_since_tick);
        self.snapshots.acknowledge(packet.acked_snapshot);
        if std::mem::replace(&mut self.last_acked, packet.acked_snapshot) != packet.acked_snapshot {
            self.pacer.note_delivery();
        }
        Ok(())
    }

    /// Moves on a tick, and gives the input to run it with.
    pub fn next_input(&mut self) -> I {
        self.snapshot_due |= self.pacer.tick();
        self.inputs.take()
    }

    /// Whether this tick should be sent. On a congested link some are not.
    pub fn snapshot_due(&self) -> bool {
        self.snapshot_due
    }

    /// Codes the view after this tick. Its entities come in exact units, and are rounded here.
    pub fn snapshot(&mut self, mut view: View, rounding: Rounding) -> Vec<u8> {
        self.snapshot_due = false;
        let tick = self.inputs.tick();
        let (last_tick, last_view) = self.snapshots.last_sent().unzip();
        let skipped_ticks = last_tick.map_or(0, |last_tick| tick - last_tick - 1);
        for entity in &mut view.entities {
            let sent = last_view.and_then(|last_view| last_view.entity(entity.id));
            let previous = sent.map(|sent| sent.motion.after(skipped_ticks));
            entity.motion = rounding.follow(previous, entity.motion);
        }
        let focus = view.own.position.map(|exact| exact / rounding.grain);
        self.snapshots.encode(tick, self.inputs.take_receipt(), view, focus)
    }
}
