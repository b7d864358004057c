//! The source of a server's socket addresses, which may change while its name stays the same.

use std::net::SocketAddr;

/// A server's socket addresses. No method may block.
pub trait Addresses: Send + Sync {
    /// Returns the latest known addresses, in the order in which to try them.
    fn current(&self) -> Vec<SocketAddr>;

    /// Starts a new lookup. Each redial calls this without waiting, so the result may only serve a
    /// later redial.
    fn refresh(&self) {}

    /// Whether the first lookup is still running.
    fn is_pending(&self) -> bool {
        false
    }
}

/// A fixed list of addresses.
impl Addresses for Vec<SocketAddr> {
    fn current(&self) -> Vec<SocketAddr> {
        self.clone()
    }
}
