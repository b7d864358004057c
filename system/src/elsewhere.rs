//! The functions of `windows`, on systems where a program has all that from the start.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub fn attach_console() -> bool {
    true
}

pub fn open_console() {}

/// A terminal sends signals instead.
pub fn set_on_console_event(_: Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}

pub fn show_error(_title: &str, _text: &str) {}

pub fn sharpen_timers() {}

/// A file gets its mode when it is made.
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}
