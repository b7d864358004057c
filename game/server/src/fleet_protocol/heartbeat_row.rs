//! A server's row in the table of its fleet.

use gloam_protocol::VERSION;

use super::heartbeat::Heartbeat;

/// Returns this server's release. Servers decode each other's heartbeats only if their releases
/// match.
pub fn release() -> String {
    format!("{}, protocol {VERSION}", env!("CARGO_PKG_VERSION"))
}

/// A server's row in the fleet's table. Only that server writes it. Every release can read all of
/// the row except the heartbeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeartbeatRow {
    /// The server's number. It is never reused, and a server that starts later gets a higher one.
    pub number: u64,
    /// Counts the server's heartbeats. Siblings take a server for dead when this stops growing.
    pub beat: u64,
    pub release: String,
    /// The address that players dial, in the form `host:port#fingerprint`.
    pub address: String,
    /// This is `None` if the server is of another release.
    pub heartbeat: Option<Heartbeat>,
}
