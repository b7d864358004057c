//! One sender's socket to the server. Like a client, it tries each of the server's addresses in
//! turn until one answers.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use gloam_quic::{ADDRESS_TIMEOUT, Addresses, udp};
use mio::Registry;
use mio::net::UdpSocket;

/// How many of a sender's newest packets are sent again to the next address.
const MAX_UNANSWERED: usize = 4;

/// The server's addresses, which all senders share.
pub(super) struct Target {
    addresses: Box<dyn Addresses>,
    proxy: SocketAddr,
    registry: Registry,
    /// The address that answered last, which a new sender tries first.
    last_heard: Option<SocketAddr>,
}

impl Target {
    pub fn new(addresses: Box<dyn Addresses>, proxy: SocketAddr, registry: Registry) -> Self {
        Self { addresses, proxy, registry, last_heard: None }
    }

    /// The server's addresses in the order to try them, without the proxy's own.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        let is_proxy = |address: &SocketAddr| {
            let ip = address.ip().to_canonical();
            let own = self.proxy.ip();
            // Only an address of this machine can be bound.
            let is_local = || UdpSocket::bind((ip, 0).into()).is_ok();
            address.port() == self.proxy.port()
                && (ip == own || (own.is_unspecified() && is_local()))
        };
        let mut addresses = self.addresses.current();
        addresses.retain(|address| !is_proxy(address));
        addresses.sort_by_key(|&address| Some(address) != self.last_heard);
        addresses
    }
}

pub(super) struct Upstream {
    token: usize,
    current: Option<(SocketAddr, UdpSocket)>,
    has_answered: bool,
    has_warned: bool,
    unanswered: Vec<Vec<u8>>,
    /// The addresses that have failed since the search began. The search ends when none is left.
    tried: Vec<SocketAddr>,
    deadline: Option<Duration>,
}

impl Upstream {
    pub fn new(token: usize) -> Self {
        Self {
            token,
            current: None,
            has_answered: false,
            has_warned: false,
            unanswered: Vec::new(),
            tried: Vec::new(),
            deadline: None,
        }
    }

    /// When to call [`Self::move_on_if_silent`].
    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    pub fn send(&mut self, now: Duration, packet: &[u8], target: &Target) {
        let is_sent = self.current.as_ref().is_some_and(|(_, socket)| may_arrive(socket, packet));
        self.has_answered &= is_sent;
        if !self.has_answered {
            self.unanswered.push(packet.to_vec());
            self.unanswered.drain(..self.unanswered.len().saturating_sub(MAX_UNANSWERED));
            self.deadline.get_or_insert(now + ADDRESS_TIMEOUT);
        }
        if !is_sent {
            self.move_on(now, target);
        }
    }

    pub fn receive(
        &mut self,
        now: Duration,
        buffer: &mut [u8],
        target: &mut Target,
    ) -> io::Result<usize> {
        let (address, socket) = self.current.as_ref().ok_or(io::ErrorKind::WouldBlock)?;
        let received = socket.recv(buffer);
        match &received {
            Ok(_) => {
                self.has_answered = true;
                self.deadline = None;
                target.last_heard = Some(*address);
                self.unanswered.clear();
                self.tried.clear();
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => self.move_on(now, target),
        }
        received
    }

    pub fn move_on_if_silent(&mut self, now: Duration, target: &Target) {
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.move_on(now, target);
        }
    }

    /// Switches to the next address. With no other address to try, the socket is kept, since the
    /// server may be one that never answers.
    fn move_on(&mut self, now: Duration, target: &Target) {
        if let Some((failed, _)) = self.current {
            self.tried.push(failed);
            target.addresses.refresh();
        }
        self.has_answered = false;
        for address in target.addresses() {
            if self.tried.contains(&address) {
                continue;
            }
            match udp::connect(address, &target.registry, self.token) {
                Ok(socket) if self.unanswered.iter().all(|packet| may_arrive(&socket, packet)) => {
                    self.current = Some((address, socket));
                    self.deadline = Some(now + ADDRESS_TIMEOUT);
                    return;
                }
                Ok(_) => {}
                Err(error) if !self.has_warned => {
                    self.has_warned = true;
                    tracing::warn!("cannot relay to {address}: {error}");
                }
                Err(_) => {}
            }
            self.tried.push(address);
        }
        target.addresses.refresh();
        self.unanswered.clear();
        self.tried.clear();
        self.deadline = None;
    }
}

/// Sends a packet. Returns false if the system knows that nothing listens there, or has no route.
fn may_arrive(socket: &UdpSocket, packet: &[u8]) -> bool {
    use io::ErrorKind::*;
    !socket.send(packet).is_err_and(|error| {
        matches!(
            error.kind(),
            ConnectionRefused
                | ConnectionReset
                | HostUnreachable
                | NetworkUnreachable
                | AddrNotAvailable
        )
    })
}
