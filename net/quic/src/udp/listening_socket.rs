//! A socket that anyone can send to. It reads packets in batches, and answers each sender from the
//! address that they sent to, which a plain socket on a machine with several addresses does not.

use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{SystemTime, UNIX_EPOCH};

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Socket, Type};

use super::send_batch::SendBatch;
use crate::server_end::Route;

/// Holds the inputs of a full server while it ticks. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;
/// Holds the largest UDP packet, or as many smaller ones as the system joins into one.
const SLOT_BYTES: usize = 65_536;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}. {}", advice(.cause))]
pub struct BindError {
    pub(super) address: SocketAddr,
    pub(super) cause: io::Error,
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

/// The memory that [`ListeningSocket::receive`] reads into.
pub struct ReceiveBuffer {
    slots: Vec<u8>,
    details: [RecvMeta; BATCH_SIZE],
}

impl Default for ReceiveBuffer {
    fn default() -> Self {
        Self { slots: vec![0; BATCH_SIZE * SLOT_BYTES], details: [RecvMeta::default(); BATCH_SIZE] }
    }
}

/// A packet that [`ListeningSocket::receive`] has read.
pub struct ReceivedPacket<'a> {
    /// The packet's sender, and the local address that it was sent to.
    pub route: Route,
    /// The UDP payload.
    pub contents: &'a [u8],
    /// When the packet reached this machine, on systems whose kernel reports that.
    pub arrived_at: Option<SystemTime>,
}

pub struct ListeningSocket {
    socket: UdpSocket,
    address: SocketAddr,
    /// None where the system lacks the options for it, as Wine does. Plain calls serve there.
    state: Option<UdpSocketState>,
}

impl ListeningSocket {
    /// `registry` reports the socket by `token` when it has packets.
    pub fn bind(address: SocketAddr, registry: &Registry, token: usize) -> Result<Self, BindError> {
        let prepare = |mut socket: UdpSocket| {
            registry.register(&mut socket, Token(token), Interest::READABLE)?;
            let state = UdpSocketState::new((&socket).into())
                .inspect_err(|error| tracing::debug!("the socket has only plain calls: {error}"));
            Ok(Self { address: socket.local_addr()?, socket, state: state.ok() })
        };
        prepare(bind(address)?).map_err(|cause| BindError { address, cause })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Lets the system split a packet that is larger than the link allows. QUIC forbids that, so it
    /// is off at first, but other programs rely on it. Only IPv4 on Linux has a safe call for it.
    pub fn allow_fragments(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::net::sockopt::{Ipv4PathMtuDiscovery, set_ip_mtu_discover};
            set_ip_mtu_discover(&self.socket, Ipv4PathMtuDiscovery::WANT)?;
        }
        Ok(())
    }

    /// Reads one batch of packets. The socket is reported again only once this has failed with
    /// `WouldBlock`. Any other error is about one packet, such as an ICMP reply on Windows.
    pub fn receive<'a>(
        &self,
        buffer: &'a mut ReceiveBuffer,
    ) -> io::Result<impl Iterator<Item = ReceivedPacket<'a>> + use<'a>> {
        let filled_slots = self.fill(buffer)?;
        let slots = buffer.slots.chunks(SLOT_BYTES).zip(&buffer.details).take(filled_slots);
        Ok(slots.flat_map(|(slot, detail)| {
            let route = Route { remote: detail.addr, local_ip: detail.dst_ip };
            let packets = slot[..detail.len].chunks(detail.stride.max(1));
            let empty_packet = (detail.len == 0).then_some(&slot[..0]);
            let arrived_at = detail.timestamp.and_then(|stamp| UNIX_EPOCH.checked_add(stamp));
            let describe = move |contents| ReceivedPacket { route, contents, arrived_at };
            packets.chain(empty_packet).map(describe)
        }))
    }

    /// A packet that the system will not take is lost, as any UDP packet may be.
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

    /// Sends every packet of a batch, with as few system calls as the system allows.
    pub(super) fn send_batch(&self, batch: &SendBatch) {
        #[cfg(target_os = "linux")]
        super::sendmmsg::send_all(&self.socket, &batch.packets().collect::<Vec<_>>());
        #[cfg(not(target_os = "linux"))]
        for (route, contents) in batch.packets() {
            self.send(route, contents);
        }
    }

    /// Returns how many slots were filled.
    fn fill(&self, buffer: &mut ReceiveBuffer) -> io::Result<usize> {
        let Some(state) = &self.state else {
            let (len, addr) = self.socket.recv_from(&mut buffer.slots[..SLOT_BYTES])?;
            let detail = &mut buffer.details[0];
            detail.addr = addr;
            detail.len = len;
            detail.stride = len;
            return Ok(1);
        };
        let mut slots = buffer.slots.chunks_mut(SLOT_BYTES);
        let mut slots: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(slots.next().unwrap_or_default()));
        // On Windows mio watches a socket again only once it has itself seen it empty.
        self.socket.try_io(|| state.recv((&self.socket).into(), &mut slots, &mut buffer.details))
    }
}
