//! Moves packets between one [`ClientEnd`] and its UDP socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use gloam_netcode::transport::{ClientApp, ClientEvent};
use gloam_udp::{MAX_PACKET_BYTES, bind_any, in_family_of};
use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};

use crate::client_end::ClientEnd;

/// The longest that an exiting client waits for its closing packet to leave the emulated link.
pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// The most packets that one turn reads, so that a flood cannot keep the game from running.
const MAX_PACKETS_PER_TURN: usize = 1024;
/// After this much silence, a client checks whether the machine's own address has changed.
const ADDRESS_CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Opens a socket that is connected to `remote`, and has `registry` report it by `token`.
///
/// A connected socket receives from that address only, and gets an error if nothing listens there.
pub fn connect(remote: SocketAddr, registry: &Registry, token: usize) -> io::Result<UdpSocket> {
    let mut socket = UdpSocket::bind(any_local_address(remote))?;
    socket.connect(remote)?;
    registry.register(&mut socket, Token(token), Interest::READABLE)?;
    Ok(socket)
}

/// Returns the address to bind so that the system chooses a source for packets to `remote`.
pub(super) fn any_local_address(remote: SocketAddr) -> SocketAddr {
    match remote {
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    }
}

/// One client's socket. It is replaced for each attempt, and when the machine changes networks.
///
/// A client that dials by a hub has one socket for all its routes, which is not connected.
pub(super) struct ClientSocket {
    token: usize,
    socket: Option<UdpSocket>,
    /// The address that `socket` is bound to, if it is not connected.
    local: SocketAddr,
    /// The client's count of sockets when `socket` was opened.
    socket_count: u64,
    /// When the local address was last known to be right: a packet arrived, or it was checked.
    address_confirmed_at: Duration,
    /// Whether packets may be waiting. mio reports a socket again only after it has been emptied.
    pub is_readable: bool,
}

impl ClientSocket {
    /// The socket is opened when the client first sends, and the poller then reports it by `token`.
    pub fn new(token: usize) -> Self {
        Self {
            token,
            socket: None,
            local: (Ipv4Addr::UNSPECIFIED, 0).into(),
            socket_count: 0,
            address_confirmed_at: Duration::ZERO,
            is_readable: false,
        }
    }

    /// Reads packets, updates the client, and sends its packets. Returns when to call this again.
    pub fn turn<A: ClientApp>(
        &mut self,
        now: Duration,
        end: &mut ClientEnd<A>,
        registry: &Registry,
    ) -> Option<Duration> {
        if let Err(error) = self.receive(now, end) {
            report_error(now, end, &error);
        }
        end.update(now);
        if let Err(error) = self.send(now, end, registry) {
            report_error(now, end, &error);
        }
        if self.is_readable { Some(now) } else { end.next_wake() }
    }

    fn receive<A: ClientApp>(&mut self, now: Duration, end: &mut ClientEnd<A>) -> io::Result<()> {
        if !self.is_readable {
            return Ok(());
        }
        let Some(socket) = &self.socket else {
            self.is_readable = false;
            return Ok(());
        };
        let mut packet = [0; MAX_PACKET_BYTES];
        for _ in 0..MAX_PACKETS_PER_TURN {
            match socket.recv_from(&mut packet) {
                Ok((length, sender)) => {
                    self.address_confirmed_at = now;
                    end.receive_from(now, sender, &packet[..length]);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.is_readable = false;
                    break;
                }
                // Windows reports here that one of the probed addresses refused a packet.
                Err(_) if end.is_by_hub() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn send<A: ClientApp>(
        &mut self,
        now: Duration,
        end: &mut ClientEnd<A>,
        registry: &Registry,
    ) -> io::Result<()> {
        let is_unused = end.remote().is_none() && !end.is_by_hub();
        if self.socket_count != end.socket_count() || is_unused {
            self.socket = None;
            self.socket_count = end.socket_count();
        }
        if end.is_by_hub() {
            return self.send_on_routes(now, end, registry);
        }
        while let Some((remote, packet)) = end.transmit_to(now) {
            if end.is_connected() && now > self.address_confirmed_at + ADDRESS_CHECK_INTERVAL {
                self.address_confirmed_at = now;
                self.replace_if_address_changed(end, remote, registry)?;
            }
            let socket = match &self.socket {
                Some(socket) => socket,
                None => self.socket.insert(connect(remote, registry, self.token)?),
            };
            // A packet that finds the send buffer full is lost, as any UDP packet may be.
            if let Err(error) = socket.send(&packet)
                && error.kind() != io::ErrorKind::WouldBlock
            {
                return Err(error);
            }
        }
        Ok(())
    }

    fn send_on_routes<A: ClientApp>(
        &mut self,
        now: Duration,
        end: &mut ClientEnd<A>,
        registry: &Registry,
    ) -> io::Result<()> {
        while let Some((destination, packet)) = end.transmit_to(now) {
            let socket = match &self.socket {
                Some(socket) => socket,
                None => {
                    let mut socket = bind_any()?;
                    registry.register(&mut socket, Token(self.token), Interest::READABLE)?;
                    self.local = socket.local_addr()?;
                    self.socket.insert(socket)
                }
            };
            // Some of a host's addresses are expected to be out of reach.
            if let Err(error) = socket.send_to(&packet, in_family_of(self.local, destination)) {
                tracing::trace!(%destination, "cannot send: {error}");
            }
        }
        Ok(())
    }

    /// Switches to a new socket if the system would now choose another source address for `remote`.
    /// A connected socket keeps its first source address, even after the machine has lost it.
    fn replace_if_address_changed<A: ClientApp>(
        &mut self,
        end: &mut ClientEnd<A>,
        remote: SocketAddr,
        registry: &Registry,
    ) -> io::Result<()> {
        let new_socket = connect(remote, registry, self.token)?;
        if let Some(socket) = &mut self.socket
            && socket.local_addr()?.ip() != new_socket.local_addr()?.ip()
        {
            *socket = new_socket;
            end.report_new_local_address();
        }
        Ok(())
    }
}

/// Reports a socket's error to the client, in words for the player without the system's error code.
fn report_error<A: ClientApp>(now: Duration, end: &mut ClientEnd<A>, error: &io::Error) {
    // Windows reports a refused UDP packet as a reset.
    if matches!(error.kind(), io::ErrorKind::ConnectionRefused | io::ErrorKind::ConnectionReset) {
        end.app.handle(now, ClientEvent::PortRefused);
        end.report_unreachable(now, "connection refused");
    } else {
        end.report_unreachable(now, &error.kind().to_string());
    }
}
