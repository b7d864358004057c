//! How the parser gets the files that a link's text names.

use std::io;

use crate::packet_log::PacketLog;

/// The caller's functions for reading the files that a spec names. This crate does no I/O itself.
#[derive(Clone, Copy)]
pub struct SpecFiles {
    /// Reads the text of the file that a `trace` setting names.
    pub trace: fn(&str) -> io::Result<String>,
    /// Reads the file that a `replay` setting names, and returns its logs: up, and then down.
    pub replay: fn(&str) -> io::Result<[PacketLog; 2]>,
}

impl SpecFiles {
    /// Refuses to read any file.
    pub const NONE: Self = Self { trace: refuse, replay: refuse };
}

fn refuse<T>(_file: &str) -> io::Result<T> {
    Err(io::Error::other("no file can be read here"))
}
