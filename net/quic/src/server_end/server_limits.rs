//! How many connections and handshakes a server allows.

/// A server's limits on connections and handshakes.
///
/// The two limits on handshakes apply to the *handshake load*. That is the number of handshakes in
/// progress, or the number begun in the current second if that is larger.
#[derive(Clone, Copy, Debug)]
pub struct ServerLimits {
    /// The most connections in all.
    pub connections: usize,
    /// The most connections from one address. IPv6 addresses count by their /64 prefix, and
    /// loopback is exempt.
    pub connections_per_address: usize,
    /// At this handshake load, a new client gets no answer.
    pub handshakes: usize,
    /// At this handshake load, a new client must first validate its address by answering a Retry.
    pub handshakes_before_retry: usize,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self {
            connections: 4096,
            connections_per_address: 64,
            handshakes: 512,
            handshakes_before_retry: 64,
        }
    }
}
