//! A process's console, dialogs, timers, private files and crash reports. Knows no game.
//!
//! `windows` has the project's only unsafe code. Other systems need none of what it does.

mod crash_report;
#[cfg(not(windows))]
mod elsewhere;
#[cfg(windows)]
mod windows;

pub use crash_report::{Crashed, LogTail, report_crashes, take_unseen_report};
#[cfg(not(windows))]
pub use elsewhere::*;
#[cfg(windows)]
pub use windows::*;
