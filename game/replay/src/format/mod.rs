//! The format of a `.gloam` file. Every later release must open what any release has written.
//!
//! A file is [`MAGIC`], the number of its format, and zlib-compressed [`record`]s. The first three
//! records are the [`Heading`], the [`RecordedRules`] and the mode's map or arena. The last is the
//! [`Ending`]. What lies between depends on the format:
//!
//! | Format | Recorded by | Holds | Compressed as |
//! | --- | --- | --- | --- |
//! | 1 | a player, or a host of release 0.1 | 60 frames a second, as they were drawn | one zlib stream |
//! | 2 | a host | 30 ticks a second, as they were sent | zlib streams, one after another |
//!
//! Whatever changes in every frame or tick is stored as a [`row`] of numbers. The rest is JSON of the
//! types in [`stored`]. To keep old files opening, only ever add to the format: a column at the end
//! of its row, a choice with a new number, or a JSON field with a default.

pub mod columns;
pub mod common_note;
mod edit;
mod ending;
pub mod frame_row;
pub mod frame_writer;
mod heading;
pub mod link_row;
mod mark_kind;
pub mod modes;
pub mod record;
mod recorded_rules;
mod replay_error;
pub mod row;
pub mod sent_things;
pub mod stamp_coder;
pub mod stored;
pub mod tick_writer;
pub mod tracks;

use gloam_client::FRAMES_PER_S;

pub use self::ending::Ending;
pub use self::heading::Heading;
pub use self::mark_kind::MarkKind;
pub use self::recorded_rules::RecordedRules;
pub use self::replay_error::ReplayError;

pub const MAGIC: &[u8] = b"gloamrun replay\n";
/// The number of a format follows the magic, as two big-endian bytes.
pub const FRAMES_FORMAT: u16 = 1;
pub const TICKS_FORMAT: u16 = 2;
pub const EXTENSION: &str = "gloam";

/// The limit for a file, and also for its records once they are inflated.
pub const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
/// A recording stops once its records hold this much, which leaves room for the last of them.
pub const MAX_RECORDED_BYTES: u64 = MAX_FILE_BYTES - 8 * 1024 * 1024;
/// A replay lasts at most two hours.
pub const MAX_FRAMES: u32 = 2 * 3600 * FRAMES_PER_S;
pub const MAX_TICKS: u32 = MAX_FRAMES / FRAMES_PER_TICK;
const FRAMES_PER_TICK: u32 = 2;
/// The limit for the things of all frames together: 150 in each frame, for two hours. A thing that
/// stands still takes no bytes, so only this limit bounds the time that opening a file takes.
pub const MAX_POSES: usize = 64 * 1024 * 1024;

/// How many frames a host's file gives, if its last tick is `length_ticks` after its first.
pub fn frames_in(length_ticks: u32) -> u32 {
    length_ticks.saturating_mul(FRAMES_PER_TICK).saturating_add(1)
}

// Stored times and distances are in these units. A change to one needs a conversion here.
const _: () = assert!(FRAMES_PER_S == 60 && gloam_rules::TICK_HZ == 30);
const _: () = assert!(gloam_rules::units::SUBPIXELS_PER_PX == 30);
const _: () = assert!(gloam_rules::units::TILE_PX == 80);
