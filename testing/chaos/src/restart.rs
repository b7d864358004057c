//! The ways in which a server is stopped, and how it comes back.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    /// `kill -9`, or a crash.
    Kill,
    /// Ctrl-C, which stops the server at once.
    Interrupt,
    /// SIGTERM, which drains the server within its configured limit.
    Terminate,
    /// SIGTERM, just after the file of the server's database was removed. The operator puts the file
    /// back before the next start.
    TerminateAfterLoss,
    /// `admin drain`, with a limit of its own.
    AdminDrain { limit: Duration },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Restart {
    pub stop: Stop,
    /// The time from the end of one process to the start of the next.
    pub downtime: Duration,
    /// Whether the server comes back at another address, under the same name.
    pub moves: bool,
    /// Whether the server comes back with room for only one connection.
    pub is_cramped: bool,
}

impl Restart {
    /// A restart after which the server is as it was.
    pub fn plain(stop: Stop, downtime: Duration) -> Self {
        Self { stop, downtime, moves: false, is_cramped: false }
    }
}
