//! A server end on a UDP socket.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use gloam_netcode::transport::ServerApp;
use mio::net::UdpSocket;
use mio::{Interest, Token};
use quinn_udp::{BATCH_SIZE, RecvMeta};
use socket2::{Domain, Socket, Type};

use super::batched::BatchedSocket;
use super::{MAX_PACKET_BYTES, Poller, Waker, time_until};
use crate::server::{Route, ServerEnd};

/// Holds the inputs of a full server while it ticks. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;
/// So that a flood cannot keep the game from ticking.
const RECEIVE_LIMIT: Duration = Duration::from_millis(10);
/// Of each turn, since a handshake costs as much as a hundred inputs.
const HANDSHAKE_LIMIT: Duration = Duration::from_millis(3);
/// Past this many, a client's packet is dropped, and it sends it again.
const MAX_WAITING_HANDSHAKE_PACKETS: usize = 4096;
/// Waking for each packet costs more than reading it. So with this many connections, packets are
/// left to gather for up to [`GATHERING`].
const CROWD: usize = 48;
const GATHERING: Duration = Duration::from_millis(4);
/// The time constant of [`UdpServer::busy_share`].
const LOAD_MEMORY: Duration = Duration::from_millis(500);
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
    io: BatchedSocket,
    poller: Poller,
    address: SocketAddr,
}

impl ServerSocket {
    pub fn bind(address: SocketAddr) -> Result<Self, BindError> {
        let prepare = |mut socket: UdpSocket| {
            let poller = Poller::new()?;
            poller.registry().register(&mut socket, Token(0), Interest::READABLE)?;
            Ok(Self { address: socket.local_addr()?, io: BatchedSocket::new(socket), poller })
        };
        prepare(bind(address)?).map_err(|cause| BindError { address, cause })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn waker(&self) -> Waker {
        self.poller.waker()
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
    /// They wait for those who are playing.
    handshake_packets: VecDeque<(Route, Vec<u8>)>,
    busy_share: f32,
    turned_at: Duration,
}

impl<A: ServerApp> UdpServer<A> {
    pub fn new(socket: ServerSocket, end: ServerEnd<A>) -> Self {
        let slots = vec![0; BATCH_SIZE * socket.io.packets_per_slot() * MAX_PACKET_BYTES];
        let (handshake_packets, busy_share, turned_at) = Default::default();
        Self {
            end,
            socket,
            start: Instant::now(),
            slots,
            readable: true,
            handshake_packets,
            busy_share,
            turned_at,
        }
    }

    /// The clock that the game is given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// How much of the time has lately gone to the game and its packets. Handshakes do not count,
    /// since they only get what is left.
    pub fn busy_share(&self) -> f32 {
        self.busy_share
    }

    /// Waits until there is work, for at most `max_wait`, and does it.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        if !self.readable {
            self.wait(if self.handshake_packets.is_empty() { max_wait } else { Duration::ZERO })?;
        }
        let began_at = self.now();
        while self.readable && self.now() < began_at + RECEIVE_LIMIT {
            self.receive_batch();
        }
        self.update();
        self.note_work(began_at);
        self.shake_hands();
        Ok(())
    }

    fn wait(&mut self, max_wait: Duration) -> io::Result<()> {
        let timeout = time_until(self.now(), self.end.next_wake(), max_wait);
        if self.end.connections() >= CROWD {
            std::thread::sleep(timeout.min(GATHERING));
            self.readable = true;
        } else {
            self.readable = self.socket.poller.wait(timeout)?.count() > 0;
        }
        Ok(())
    }

    fn update(&mut self) {
        self.end.update(self.now(), |route, packet| self.socket.io.send(route, packet));
    }

    fn note_work(&mut self, began_at: Duration) {
        let now = self.now();
        let (work, turn) = (now - began_at, now - std::mem::replace(&mut self.turned_at, now));
        let weight = 1.0 - (-turn.div_duration_f32(LOAD_MEMORY)).exp();
        self.busy_share += weight * (work.div_duration_f32(turn).min(1.0) - self.busy_share);
    }

    fn shake_hands(&mut self) {
        if self.handshake_packets.is_empty() {
            return;
        }
        let (deadline, socket) = (self.now() + HANDSHAKE_LIMIT, &self.socket);
        while self.start.elapsed() < deadline
            && let Some((route, packet)) = self.handshake_packets.pop_front()
        {
            self.end.receive(self.start.elapsed(), route, &packet, |route, packet| {
                socket.io.send(route, packet)
            });
        }
        self.update();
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
        let count = match socket.io.receive(&mut slots, &mut details) {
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
                // A long header (RFC 9000, section 17.2).
                if !matches!(packet, [0x80..=0xff, ..]) || self.end.connections() < CROWD {
                    self.end
                        .receive(now, route, packet, |route, packet| socket.io.send(route, packet));
                } else if self.handshake_packets.len() < MAX_WAITING_HANDSHAKE_PACKETS
                    && packet.len() <= MAX_PACKET_BYTES
                {
                    self.handshake_packets.push_back((route, packet.to_vec()));
                }
            }
        }
    }
}
