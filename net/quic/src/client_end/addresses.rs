//! Where a client finds its server, which may move while keeping its name.

use std::net::SocketAddr;

/// A server's addresses. Neither call may block.
pub trait Addresses: Send + Sync {
    /// As they were last known, in the order to try them.
    fn current(&self) -> Vec<SocketAddr>;

    /// Called at each redial. What it finds serves a later one.
    fn refresh(&self) {}

    /// Whether the first lookup has yet to end.
    fn is_pending(&self) -> bool {
        false
    }
}

/// Addresses that never change.
impl Addresses for Vec<SocketAddr> {
    fn current(&self) -> Vec<SocketAddr> {
        self.clone()
    }
}
