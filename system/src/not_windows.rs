//! The functions of the `windows` module for other systems, where they have nothing to do.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub fn attach_console() -> bool {
    true
}

pub fn open_console() {}

/// Does nothing, since a terminal sends signals instead.
pub fn set_on_console_event(_: Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}

pub fn show_error(_title: &str, _text: &str) {}

pub fn sharpen_timers() {}

/// Does nothing, since a file gets its mode when it is created.
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}
