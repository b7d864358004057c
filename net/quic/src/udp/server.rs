//! A server end on a UDP socket.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use gloam_netcode::transport::ServerApp;

use super::listening::{BindError, ListeningSocket, ReceiveBuffer};
use super::{MAX_PACKET_BYTES, Poller, Waker, time_until};
use crate::server::{Route, ServerEnd};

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

/// A bound socket that serves nothing yet.
pub struct ServerSocket {
    io: ListeningSocket,
    poller: Poller,
}

impl ServerSocket {
    pub fn bind(address: SocketAddr) -> Result<Self, BindError> {
        let poller = Poller::new().map_err(|cause| BindError { address, cause })?;
        Ok(Self { io: ListeningSocket::bind(address, poller.registry(), 0)?, poller })
    }

    pub fn address(&self) -> SocketAddr {
        self.io.address()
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
    buffer: ReceiveBuffer,
    /// mio reports a socket again only after it has been emptied.
    readable: bool,
    /// They wait for those who are playing.
    handshake_packets: VecDeque<(Route, Vec<u8>)>,
    busy_share: f32,
    turned_at: Duration,
}

impl<A: ServerApp> UdpServer<A> {
    pub fn new(socket: ServerSocket, end: ServerEnd<A>) -> Self {
        let (handshake_packets, busy_share, turned_at) = Default::default();
        Self {
            end,
            socket,
            start: Instant::now(),
            buffer: ReceiveBuffer::default(),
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
        let work = now - began_at;
        let turn = now - std::mem::replace(&mut self.turned_at, now);
        let weight = 1.0 - (-turn.div_duration_f32(LOAD_MEMORY)).exp();
        self.busy_share += weight * (work.div_duration_f32(turn).min(1.0) - self.busy_share);
    }

    fn shake_hands(&mut self) {
        if self.handshake_packets.is_empty() {
            return;
        }
        let deadline = self.now() + HANDSHAKE_LIMIT;
        let socket = &self.socket;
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
        let socket = &self.socket.io;
        let packets = match socket.receive(&mut self.buffer) {
            Ok(packets) => packets,
            Err(error) => {
                self.readable = error.kind() != io::ErrorKind::WouldBlock;
                return;
            }
        };
        let now = self.start.elapsed();
        for (route, packet) in packets {
            // A long header (RFC 9000, section 17.2).
            if !matches!(packet, [0x80..=0xff, ..]) || self.end.connections() < CROWD {
                self.end.receive(now, route, packet, |route, packet| socket.send(route, packet));
            } else if self.handshake_packets.len() < MAX_WAITING_HANDSHAKE_PACKETS
                && packet.len() <= MAX_PACKET_BYTES
            {
                self.handshake_packets.push_back((route, packet.to_vec()));
            }
        }
    }
}
