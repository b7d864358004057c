//! A process's console, dialogs, timers, private files and crash reports. Knows no game.
//!
//! `windows` has the project's only unsafe code. Other systems need none of what it does.

mod crash_report;
mod file_kind;
mod files;
#[cfg(not(windows))]
mod not_windows;
mod remote_call;
mod thread_priority;
#[cfg(windows)]
mod windows;

pub use crash_report::{Crashed, LogTail, report_crashes, take_unseen_report};
pub use file_kind::{FileKind, is_stream};
pub use files::{
    AtomicFile, create_private_file, create_private_folder, create_private_folder_of, follow_links,
    private_options, sync_folder_of,
};
#[cfg(not(windows))]
pub use not_windows::*;
pub use remote_call::{CallHandle, PendingCall, remote_call};
pub use thread_priority::with_low_priority;
#[cfg(windows)]
pub use windows::*;
