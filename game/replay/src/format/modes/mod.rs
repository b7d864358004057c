//! What the format holds of each mode. A mode implements `RecordedMode` for frames and
//! [`SightWriter`] for ticks, and has a line in each function here.

mod extraction;
mod mode_format;
mod recorded_mode;
mod robots;
mod sight_writer;
mod stored_scene;

use gloam_client::{Raid, Run};
use gloam_protocol::{Mode, ModeSetup};

pub use self::mode_format::{ModeFormat, ModeReader};
pub use self::sight_writer::{DeferredRecord, SightWriter, TickTime, own_body};
pub use self::stored_scene::StoredScene;
#[cfg(test)]
pub(crate) use self::{extraction::RunNote, robots::RaidNote};

pub fn format_of(mode: Mode) -> &'static dyn ModeFormat {
    match mode {
        Mode::Extraction => mode_format::of::<Run>(),
        Mode::Robots => mode_format::of::<Raid>(),
    }
}

pub fn sight_writer_for(setup: &ModeSetup) -> Box<dyn SightWriter> {
    match setup {
        ModeSetup::Extraction(briefing) => Box::new(extraction::RunWriter::new(*briefing)),
        ModeSetup::Robots(setup) => Box::new(robots::RaidWriter::new(setup.seat)),
    }
}
