//! What the format holds of each mode. A mode implements `RecordedMode`, and has a line in
//! [`format_of`].

mod extraction;
mod mode_format;
mod recorded_mode;
mod robots;
mod stored_scene;

use gloam_client::{Raid, Run};
use gloam_protocol::Mode;

pub use self::mode_format::{ModeFormat, ModeReader};
pub use self::stored_scene::StoredScene;
#[cfg(test)]
pub(crate) use self::{extraction::RunNote, robots::RaidNote};

pub fn format_of(mode: Mode) -> &'static dyn ModeFormat {
    match mode {
        Mode::Extraction => mode_format::of::<Run>(),
        Mode::Robots => mode_format::of::<Raid>(),
    }
}
