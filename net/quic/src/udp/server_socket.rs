//! A server's socket before it serves.

use std::net::SocketAddr;

use gloam_udp::{BindError, ListeningSocket, Poller, Waker};

/// A bound socket for a [`UdpServer`](super::UdpServer). Binding comes first, so that the game can
/// be built with the port and the [`Waker`].
pub struct ServerSocket {
    pub(super) io: ListeningSocket,
    pub(super) poller: Poller,
}

impl ServerSocket {
    /// Binds a socket as [`ListeningSocket::bind`] does.
    pub fn bind(address: SocketAddr) -> Result<Self, BindError> {
        let poller = Poller::new().map_err(|cause| BindError { address, cause })?;
        Ok(Self { io: ListeningSocket::bind(address, poller.registry(), 0)?, poller })
    }

    /// Returns the bound address, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.io.address()
    }

    /// Returns a handle with which another thread can end the server's wait for packets.
    pub fn waker(&self) -> Waker {
        self.poller.waker()
    }
}
