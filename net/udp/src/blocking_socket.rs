//! A socket for a short exchange with several peers, on a thread that may wait.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use crate::MAX_PACKET_BYTES;
use crate::family::{canonical, in_family_of};
use crate::listening_socket::bind_any;

/// The system refuses a timeout of zero.
const MIN_TIMEOUT: Duration = Duration::from_micros(100);

/// A socket on a free port, for both IP versions. Its addresses are [`canonical`].
pub struct BlockingSocket {
    socket: UdpSocket,
    local: SocketAddr,
    buffer: [u8; MAX_PACKET_BYTES],
}

impl BlockingSocket {
    /// Opens the socket.
    pub fn open() -> io::Result<Self> {
        let socket = UdpSocket::from(bind_any()?);
        socket.set_nonblocking(false)?;
        Ok(Self { local: socket.local_addr()?, socket, buffer: [0; MAX_PACKET_BYTES] })
    }

    /// Sends one packet. If the system refuses the packet, it is lost, as any UDP packet may be.
    pub fn send(&self, destination: SocketAddr, packet: &[u8]) {
        if let Err(error) = self.socket.send_to(packet, in_family_of(self.local, destination)) {
            tracing::debug!(%destination, "cannot send: {error}");
        }
    }

    /// Waits for one packet, for at most `timeout`, and returns it with its sender.
    pub fn receive(&mut self, timeout: Duration) -> Option<(SocketAddr, &[u8])> {
        self.socket.set_read_timeout(Some(timeout.max(MIN_TIMEOUT))).ok()?;
        let (length, sender) = self.socket.recv_from(&mut self.buffer).ok()?;
        Some((canonical(sender), &self.buffer[..length]))
    }
}
