//! A player on a real socket who keeps sending requests and reads no reply.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use gloam_mocks::NonReadingClient;

use super::hostile_client::{SEND_PERIOD, greeting, request};

const ALPN: &str = "gloamrun";

/// Dials again whenever the server drops it.
pub struct NonReadingPlayer {
    pub dials: u32,
    /// Why each connection ended.
    pub expulsions: Vec<String>,
    server: SocketAddr,
    socket: UdpSocket,
    client: NonReadingClient,
    dialled_at: Instant,
    /// `None` until the greeting has been sent.
    next_request_at: Option<Instant>,
}

impl NonReadingPlayer {
    /// Dials a server on this machine.
    pub fn dial(server: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind((server.ip(), 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            dials: 1,
            expulsions: Vec::new(),
            server,
            socket,
            client: NonReadingClient::connect(server, ALPN),
            dialled_at: Instant::now(),
            next_request_at: None,
        })
    }

    /// Handles the packets that have arrived and sends what is due, without waiting.
    pub fn turn(&mut self) -> io::Result<()> {
        let mut buffer = [0; 2048];
        while let Ok(length) = self.socket.recv(&mut buffer) {
            self.client.receive(self.dialled_at.elapsed(), &buffer[..length]);
        }
        if self.client.is_connected() {
            self.queue_due_message();
        }
        while let Some(packet) = self.client.transmit(self.dialled_at.elapsed()) {
            self.socket.send_to(&packet, self.server)?;
        }
        if let Some(reason) = self.client.close_reason() {
            self.expulsions.push(reason.to_owned());
            self.dials += 1;
            self.client = NonReadingClient::connect(self.server, ALPN);
            self.dialled_at = Instant::now();
            self.next_request_at = None;
        }
        Ok(())
    }

    fn queue_due_message(&mut self) {
        let now = Instant::now();
        match self.next_request_at {
            None => self.client.send_message(&greeting()),
            Some(due) if due <= now => self.client.send_message(&request()),
            Some(_) => return,
        }
        self.next_request_at = Some(now + SEND_PERIOD);
    }
}
