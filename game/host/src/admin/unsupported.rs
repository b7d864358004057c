//! Where there are no Unix sockets, a server runs without an admin channel.

use std::io::{self, Empty, ErrorKind};
use std::path::Path;
use std::time::Duration;

pub fn connect(_data_dir: &Path, _patience: Duration) -> io::Result<Empty> {
    Err(io::Error::new(ErrorKind::Unsupported, "admin commands need a Unix system"))
}

pub struct Listener;

impl Listener {
    pub fn spawn(
        _data_dir: &Path,
        _patience: Duration,
        _answer: impl Fn(Empty) -> io::Result<()>,
    ) -> io::Result<Self> {
        Ok(Self)
    }
}
