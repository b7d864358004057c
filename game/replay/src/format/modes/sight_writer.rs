//! The trait with which a host records one seat of a mode, in format 2.

use gloam_netcode::Tick;
use gloam_protocol::{Mode, ModeReply, ModeSight};
use gloam_rules::{Body, Seat};

use crate::format::Ending;
use crate::format::record::ByteWriter;

/// Writes a record later and on another thread, because the record is too large for a tick.
pub type DeferredRecord = Box<dyn FnOnce(&mut ByteWriter) + Send>;

/// The position of one tick in the recording.
#[derive(Clone, Copy)]
pub struct TickTime {
    /// The tick, counted from the first that was recorded.
    pub since_first: Tick,
    pub ticks_since_previous: i32,
}

/// Each method does nothing when it is given a reply or a sight of another mode.
pub trait SightWriter: Send {
    fn mode(&self) -> Mode;

    fn seat(&self) -> Seat;

    /// The record of the map or the arena that `sight` belongs to.
    fn ground(&self, sight: ModeSight) -> Option<DeferredRecord>;

    /// Writes a reply as a note, or returns the ending if the reply ends the round.
    fn write_reply(&self, reply: &ModeReply, out: &mut ByteWriter) -> Option<Ending>;

    /// Writes the scene's row, which has the same columns as in a frame, and then the things.
    fn write_sight(&mut self, sight: ModeSight, time: TickTime, out: &mut ByteWriter);
}

pub fn own_body(sight: ModeSight) -> Body {
    match sight {
        ModeSight::Extraction { sight, .. } => sight.runner.body,
        ModeSight::Robots { sight, .. } => sight.raider.body,
    }
}
