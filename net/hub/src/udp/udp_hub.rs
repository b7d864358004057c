//! Runs a [`Hub`] on a UDP socket, in real time.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use gloam_udp::{BindError, ListeningSocket, Poller, ReceiveBuffer, ReceivedPacket, SendBatch};

use crate::hub::Hub;

/// After reading packets, the hub sleeps for this long before it reads more.
///
/// Waking costs more than relaying a packet, so this is interrupt moderation: a quiet hub relays
/// each packet at once, and a busy one relays them in batches.
const READ_INTERVAL: Duration = Duration::from_micros(200);
/// The longest that one turn reads packets, so that a flood cannot keep the caller waiting.
const RECEIVE_LIMIT: Duration = Duration::from_millis(50);

/// What the last turn left in the socket.
#[derive(Clone, Copy)]
enum Traffic {
    Quiet,
    /// The turn read packets, and emptied the socket.
    Flowing,
    /// The turn left packets unread, which mio does not report again.
    Backlog,
}

/// Runs a [`Hub`] on the calling thread.
pub struct UdpHub {
    /// The hub's logic.
    pub hub: Hub,
    socket: ListeningSocket,
    poller: Poller,
    start: Instant,
    receive_buffer: ReceiveBuffer,
    send_batch: SendBatch,
    traffic: Traffic,
}

impl UdpHub {
    /// Binds a socket as [`ListeningSocket::bind`] does, and starts the clock.
    pub fn bind(address: SocketAddr, hub: Hub) -> Result<Self, BindError> {
        let poller = Poller::new().map_err(|cause| BindError { address, cause })?;
        Ok(Self {
            hub,
            socket: ListeningSocket::bind(address, poller.registry(), 0)?,
            poller,
            start: Instant::now(),
            receive_buffer: ReceiveBuffer::default(),
            send_batch: SendBatch::default(),
            traffic: Traffic::Backlog,
        })
    }

    /// Returns the bound address, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// Returns the time on the clock that the hub is given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// Waits for packets, for at most `max_wait`, and handles those that have come.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        match self.traffic {
            Traffic::Quiet => self.poller.wait(max_wait).map(drop)?,
            Traffic::Flowing => std::thread::sleep(READ_INTERVAL),
            Traffic::Backlog => {}
        }
        let began_at = self.now();
        let mut now = began_at;
        self.traffic = Traffic::Quiet;
        while self.handle_batch(now) {
            now = self.now();
            if now >= began_at + RECEIVE_LIMIT {
                self.traffic = Traffic::Backlog;
                break;
            }
            self.traffic = Traffic::Flowing;
        }
        self.hub.update(now);
        Ok(())
    }

    /// Reads one batch, and sends the packets that it causes. Returns false if the socket was empty.
    fn handle_batch(&mut self, now: Duration) -> bool {
        let packets = match self.socket.receive(&mut self.receive_buffer) {
            Ok(packets) => packets,
            Err(error) => return error.kind() != io::ErrorKind::WouldBlock,
        };
        for ReceivedPacket { route, contents, .. } in packets {
            self.hub.receive(now, route, contents, |route, packet| {
                self.send_batch.push(route, packet);
            });
        }
        self.socket.send_batch(&self.send_batch);
        self.send_batch.clear();
        true
    }
}
