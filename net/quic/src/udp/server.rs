//! A server end on a UDP socket.

use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use gloam_netcode::transport::ServerApp;
use mio::net::UdpSocket;
use mio::{Interest, Token};
use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Socket, Type};

use super::{MAX_PACKET_BYTES, Poller, Waker, time_until};
use crate::server::{Route, ServerEnd};

/// Holds the inputs of a full server while it ticks. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;
/// So that a flood cannot keep the game from ticking.
const RECEIVE_LIMIT: Duration = Duration::from_millis(10);
/// How long a stopping server stays to repeat its goodbye to clients that missed it.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}. {}", advice(.cause))]
pub struct BindError {
    address: SocketAddr,
    cause: io::Error,
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::AddrInUse => {
            "Stop the program that has the port, or choose another with --listen"
        }
        io::ErrorKind::PermissionDenied => "Choose a port above 1023 with --listen",
        _ => "Give --listen an address that this machine has",
    }
}

/// A non-blocking socket. `[::]` takes both IP versions, or IPv4 alone on a machine without IPv6.
pub fn bind(address: SocketAddr) -> Result<UdpSocket, BindError> {
    let socket = match Socket::new(Domain::for_address(address), Type::DGRAM, None) {
        Err(_) if address.ip() == Ipv6Addr::UNSPECIFIED => {
            return bind((Ipv4Addr::UNSPECIFIED, address.port()).into());
        }
        socket => socket,
    };
    let configure = |socket: Socket| {
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_nonblocking(true)?;
        socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES)?;
        socket.set_send_buffer_size(SOCKET_BUFFER_BYTES)?;
        socket.bind(&address.into())?;
        Ok(UdpSocket::from_std(socket.into()))
    };
    socket.and_then(configure).map_err(|cause| BindError { address, cause })
}

/// A bound socket that serves nothing yet.
pub struct ServerSocket {
    socket: UdpSocket,
    state: UdpSocketState,
    poller: Poller,
    address: SocketAddr,
}

impl ServerSocket {
    pub fn bind(address: SocketAddr) -> Result<Self, BindError> {
        let prepare = |mut socket: UdpSocket| {
            let poller = Poller::new()?;
            poller.registry().register(&mut socket, Token(0), Interest::READABLE)?;
            let state = UdpSocketState::new((&socket).into())?;
            Ok(Self { address: socket.local_addr()?, socket, state, poller })
        };
        prepare(bind(address)?).map_err(|cause| BindError { address, cause })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn waker(&self) -> Waker {
        self.poller.waker()
    }

    /// A packet that the system will not take is lost, which QUIC and the game both expect.
    fn send(&self, route: Route, contents: &[u8]) {
        let Route { remote: destination, local_ip: src_ip } = route;
        let transmit = Transmit { destination, src_ip, contents, ecn: None, segment_size: None };
        if let Err(error) = self.state.try_send((&self.socket).into(), &transmit) {
            tracing::debug!(%destination, "cannot send: {error}");
        }
    }
}

/// Runs a [`ServerEnd`] on the calling thread.
pub struct UdpServer<A> {
    pub end: ServerEnd<A>,
    socket: ServerSocket,
    start: Instant,
    /// One slot for each message of a batch. The system may join several packets in a slot.
    slots: Vec<u8>,
    /// mio reports a socket again only after it has been emptied.
    readable: bool,
}

impl<A: ServerApp> UdpServer<A> {
    pub fn new(socket: ServerSocket, end: ServerEnd<A>) -> Self {
        let slots = vec![0; BATCH_SIZE * socket.state.gro_segments() * MAX_PACKET_BYTES];
        Self { end, socket, start: Instant::now(), slots, readable: true }
    }

    /// The clock that the game is given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// Waits until there is work, for at most `max_wait`, and does it.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        if !self.readable {
            let timeout = time_until(self.now(), self.end.next_wake(), max_wait);
            self.readable = self.socket.poller.wait(timeout)?.count() > 0;
        }
        let deadline = self.now() + RECEIVE_LIMIT;
        while self.readable && self.now() < deadline {
            self.receive_batch();
        }
        self.end.update(self.now(), |route, packet| self.socket.send(route, packet));
        Ok(())
    }

    /// Tells every client why the server stops.
    pub fn shut_down(&mut self, reason: &str) -> io::Result<()> {
        self.end.close_all(reason);
        self.turn(Duration::ZERO)?;
        let deadline = self.now() + LINGER;
        while self.end.connections() > 0 && self.now() < deadline {
            self.turn(deadline.saturating_sub(self.now()))?;
        }
        Ok(())
    }

    fn receive_batch(&mut self) {
        let slot_bytes = self.slots.len() / BATCH_SIZE;
        let mut slots = self.slots.chunks_mut(slot_bytes);
        let mut slots: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(slots.next().unwrap_or_default()));
        let mut details = [RecvMeta::default(); BATCH_SIZE];
        let socket = &self.socket;
        let count = match socket.state.recv((&socket.socket).into(), &mut slots, &mut details) {
            Ok(count) => count,
            Err(error) => {
                // Any other error is about one packet, such as an ICMP reply on Windows.
                self.readable = error.kind() != io::ErrorKind::WouldBlock;
                return;
            }
        };
        let now = self.start.elapsed();
        for (slot, detail) in slots.iter().zip(&details).take(count) {
            let route = Route { remote: detail.addr, local_ip: detail.dst_ip };
            for packet in slot[..detail.len].chunks(detail.stride.max(1)) {
                self.end.receive(now, route, packet, |route, packet| socket.send(route, packet));
            }
        }
    }
}
