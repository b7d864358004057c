//! Runs a [`ServerEnd`] on a UDP socket, in real time.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant, SystemTime};

use gloam_netcode::transport::ServerApp;
use gloam_udp::{MAX_PACKET_BYTES, ReceiveBuffer, ReceivedPacket, Route, SendBatch, time_until};

use super::server_socket::ServerSocket;
use crate::server_end::ServerEnd;

/// The longest that one turn reads packets, so that a flood cannot keep the game from ticking.
const RECEIVE_LIMIT: Duration = Duration::from_millis(10);
/// The longest that one turn spends on handshakes, each of which costs as much as a hundred inputs.
const HANDSHAKE_LIMIT: Duration = Duration::from_millis(3);
/// A handshake packet that finds this many queued is dropped, and its client sends it again.
const MAX_QUEUED_HANDSHAKE_PACKETS: usize = 4096;
/// After reading packets, the server does not wake for more until this much time has passed.
///
/// Waking costs more than reading a packet, so this is interrupt moderation: a quiet server reads
/// each packet at once, and a busy one reads them in batches. It delays no input, since the socket
/// is also read just before each tick.
const READ_INTERVAL: Duration = Duration::from_millis(4);
/// The time constant of the moving average in [`UdpServer::busy_share`].
const LOAD_TIME_CONSTANT: Duration = Duration::from_millis(500);

/// Runs a [`ServerEnd`] on the calling thread.
pub struct UdpServer<A> {
    /// The QUIC endpoint, which holds the game.
    pub end: ServerEnd<A>,
    socket: ServerSocket,
    start: Instant,
    receive_buffer: ReceiveBuffer,
    send_batch: SendBatch,
    /// Whether the last turn left packets in the socket. mio does not report those again.
    has_unread_packets: bool,
    /// The earliest time at which an arriving packet may wake the server.
    next_read: Duration,
    /// The latest time that `end` has been given, which must never go back.
    end_time: Duration,
    /// The time that this turn has spent on handshakes.
    handshake_time: Duration,
    /// Handshake packets past a turn's limit, queued until players' packets have been handled.
    handshake_packets: VecDeque<(Route, Vec<u8>)>,
    busy_share: f32,
    /// When `busy_share` was last updated.
    load_measured_at: Duration,
}

impl<A: ServerApp> UdpServer<A> {
    /// Starts the clock. Nothing is read or sent until the first [`turn`](Self::turn).
    pub fn new(socket: ServerSocket, end: ServerEnd<A>) -> Self {
        Self {
            end,
            socket,
            start: Instant::now(),
            receive_buffer: ReceiveBuffer::default(),
            send_batch: SendBatch::default(),
            has_unread_packets: true,
            next_read: Duration::ZERO,
            end_time: Duration::ZERO,
            handshake_time: Duration::ZERO,
            handshake_packets: VecDeque::new(),
            busy_share: 0.0,
            load_measured_at: Duration::ZERO,
        }
    }

    /// Returns the time on the clock that the game is given.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// Returns the share of recent time that went to the game and its packets, from 0 to 1.
    /// Handshakes do not count, since they only get the time that is left.
    pub fn busy_share(&self) -> f32 {
        self.busy_share
    }

    /// Waits until there is work, for at most `max_wait`. Then reads packets, updates the game, and
    /// sends what it has produced.
    pub fn turn(&mut self, max_wait: Duration) -> io::Result<()> {
        self.end_time = self.now();
        if !self.has_unread_packets && self.handshake_packets.is_empty() {
            self.wait(max_wait)?;
        }
        let began_at = self.now();
        self.handshake_time = Duration::ZERO;
        self.has_unread_packets = true;
        while self.has_unread_packets && self.now() < began_at + RECEIVE_LIMIT {
            self.receive_batch();
        }
        self.update();
        self.measure_load(began_at + self.handshake_time);
        self.handle_queued_handshakes();
        Ok(())
    }

    /// Waits for the next timer, or for a packet once [`READ_INTERVAL`] has passed.
    fn wait(&mut self, max_wait: Duration) -> io::Result<()> {
        let now = self.now();
        let timeout = time_until(now, self.end.next_wake(), max_wait);
        if now < self.next_read {
            std::thread::sleep(timeout.min(self.next_read - now));
            return Ok(());
        }
        self.socket.poller.wait(timeout).map(drop)
    }

    /// Reads one batch from the socket, and gives each packet to `end` or to the handshake queue.
    fn receive_batch(&mut self) {
        let socket = &self.socket.io;
        let packets = match socket.receive(&mut self.receive_buffer) {
            Ok(packets) => packets,
            Err(error) => {
                self.has_unread_packets = error.kind() != io::ErrorKind::WouldBlock;
                return;
            }
        };
        let now = self.start.elapsed();
        let system_now = SystemTime::now();
        self.next_read = now + READ_INTERVAL;
        for ReceivedPacket { route, contents, arrived_at } in packets {
            let is_handshake = self.end.is_handshake(route, contents);
            let is_busy =
                self.handshake_time >= HANDSHAKE_LIMIT || !self.handshake_packets.is_empty();
            if is_handshake && is_busy {
                let has_room = self.handshake_packets.len() < MAX_QUEUED_HANDSHAKE_PACKETS;
                if has_room && contents.len() <= MAX_PACKET_BYTES {
                    self.handshake_packets.push_back((route, contents.to_vec()));
                }
                continue;
            }
            // The kernel's timestamp keeps the time that a packet spent in the socket out of the
            // measured round trip, and out of the client's estimate of the server's clock.
            let age = arrived_at.and_then(|arrival| system_now.duration_since(arrival).ok());
            self.end_time = self.end_time.max(now.saturating_sub(age.unwrap_or_default()));
            let handshake_began = is_handshake.then(Instant::now);
            let reply = |route, packet: &[u8]| socket.send(route, packet);
            self.end.receive(self.end_time, route, contents, reply);
            if let Some(began) = handshake_began {
                self.handshake_time += began.elapsed();
            }
        }
    }

    /// Updates `end`, and sends its packets in batches.
    fn update(&mut self) {
        let socket = &self.socket.io;
        let batch = &mut self.send_batch;
        self.end.update(self.start.elapsed(), |route, packet| {
            batch.push(route, packet);
            if batch.is_full() {
                socket.send_batch(batch);
                batch.clear();
            }
        });
        socket.send_batch(batch);
        batch.clear();
    }

    /// Adds to `busy_share` that the server has been busy from `work_began_at` until now.
    fn measure_load(&mut self, work_began_at: Duration) {
        let now = self.now();
        let interval = now - self.load_measured_at;
        let share = now.saturating_sub(work_began_at).div_duration_f32(interval).min(1.0);
        let weight = 1.0 - (-interval.div_duration_f32(LOAD_TIME_CONSTANT)).exp();
        self.busy_share += weight * (share - self.busy_share);
        self.load_measured_at = now;
    }

    /// Handles queued handshake packets for what is left of this turn's [`HANDSHAKE_LIMIT`].
    fn handle_queued_handshakes(&mut self) {
        if self.handshake_packets.is_empty() {
            return;
        }
        let deadline = self.now() + HANDSHAKE_LIMIT.saturating_sub(self.handshake_time);
        while self.now() < deadline
            && let Some((route, packet)) = self.handshake_packets.pop_front()
        {
            let reply = |route, packet: &[u8]| self.socket.io.send(route, packet);
            self.end.receive(self.start.elapsed(), route, &packet, reply);
        }
        self.update();
    }
}
