//! Reads a server's packets in batches, and answers from the address that each came to.

use std::io::{self, IoSliceMut};

use mio::net::UdpSocket;
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

use crate::server::Route;

pub(super) struct BatchedSocket {
    socket: UdpSocket,
    /// None where the system lacks the options for that, as Wine does. Plain calls serve there.
    state: Option<UdpSocketState>,
}

impl BatchedSocket {
    pub fn new(socket: UdpSocket) -> Self {
        let state = UdpSocketState::new((&socket).into())
            .inspect_err(|error| tracing::debug!("the socket has only plain calls: {error}"));
        Self { socket, state: state.ok() }
    }

    /// How many packets the system may join in one slot.
    pub fn packets_per_slot(&self) -> usize {
        self.state.as_ref().map_or(1, UdpSocketState::gro_segments)
    }

    /// Returns how many slots were filled.
    pub fn receive(
        &self,
        slots: &mut [IoSliceMut<'_>],
        details: &mut [RecvMeta],
    ) -> io::Result<usize> {
        let Some(state) = &self.state else {
            let (len, addr) = self.socket.recv_from(&mut slots[0])?;
            details[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
            return Ok(1);
        };
        // On Windows mio watches a socket again only once it has itself seen it empty.
        self.socket.try_io(|| state.recv((&self.socket).into(), slots, details))
    }

    /// A packet that the system will not take is lost, which QUIC and the game both expect.
    pub fn send(&self, route: Route, contents: &[u8]) {
        let Route { remote: destination, local_ip: src_ip } = route;
        let transmit = Transmit { destination, src_ip, contents, ecn: None, segment_size: None };
        let sent = match &self.state {
            Some(state) => state.try_send((&self.socket).into(), &transmit),
            None => self.socket.send_to(contents, destination).map(drop),
        };
        if let Err(error) = sent {
            tracing::debug!(%destination, "cannot send: {error}");
        }
    }
}
