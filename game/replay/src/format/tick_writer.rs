//! Writes the record of one tick, in format 2.
//!
//! The record holds, in order:
//! 1. The ticks since the previous record. In the first record it is the server's tick itself.
//! 2. A [`LinkRow`].
//! 3. The motion of the player's own body.
//! 4. The mode's row, as in a frame.
//! 5. The [things](super::sent_things).

use gloam_netcode::Tick;
use gloam_protocol::SentSnapshot;

use super::link_row::LinkRow;
use super::modes::{SightWriter, TickTime, own_body};
use super::record::{ByteWriter, RecordKind};
use super::row::Row;
use super::sent_things::SentMotion;

/// Keeps what the next tick is coded against.
#[derive(Default)]
pub struct TickWriter {
    first_tick: Option<Tick>,
    last_tick: Tick,
    link: LinkRow,
    link_row: Row,
    own_motion: SentMotion,
}

impl TickWriter {
    /// The ticks from the first record to the last.
    pub fn length_ticks(&self) -> u32 {
        self.first_tick.map_or(0, |first| (self.last_tick - first).cast_unsigned())
    }

    pub fn write(
        &mut self,
        snapshot: &SentSnapshot,
        mode: &mut dyn SightWriter,
        out: &mut ByteWriter,
    ) {
        let tick = snapshot.stamp.tick;
        let stored_ticks = tick - self.last_tick;
        let ticks_since_previous = if self.first_tick.is_some() { stored_ticks } else { 0 };
        self.first_tick.get_or_insert(tick);
        self.last_tick = tick;
        let time = TickTime { since_first: Tick(self.length_ticks()), ticks_since_previous };
        self.link.update(snapshot);
        let body = own_body(snapshot.sight);
        let own_motion = SentMotion::new(body.position, body.velocity);

        out.record(RecordKind::Tick, |out| {
            out.unsigned(stored_ticks.cast_unsigned().into());
            self.link_row.write(out, |columns| self.link.visit(columns));
            self.own_motion.write_next(own_motion, ticks_since_previous, out);
            mode.write_sight(snapshot.sight, time, out);
        });
    }
}
