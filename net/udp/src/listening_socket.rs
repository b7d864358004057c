//! The UDP socket of a server, a proxy or a hub, which exchanges packets with many peers.

use std::io::{self, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{SystemTime, UNIX_EPOCH};

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Socket, Type};

use crate::route::Route;
use crate::send_batch::SendBatch;

/// The size of the kernel's buffers, which is enough for the inputs that reach a full server during
/// one tick. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;
/// The size of one slot of a [`ReceiveBuffer`]. A slot takes the largest UDP packet, or several
/// smaller packets from one sender that the system has joined (generic receive offload).
/// The extra cache line keeps the starts of the slots from competing for one set of the CPU's cache.
const SLOT_BYTES: usize = 65_536 + 64;

/// A socket could not be bound.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}")]
pub struct BindError {
    /// The address that could not be bound.
    pub address: SocketAddr,
    /// The operating system's error.
    pub cause: io::Error,
}

/// Binds a non-blocking socket with large buffers.
pub fn bind(address: SocketAddr) -> Result<UdpSocket, BindError> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None);
    if socket.is_err() && address.ip() == Ipv6Addr::UNSPECIFIED {
        return bind((Ipv4Addr::UNSPECIFIED, address.port()).into());
    }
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

/// Binds a non-blocking socket to a free port, for both IP versions if the machine has both.
pub fn bind_any() -> io::Result<UdpSocket> {
    bind((Ipv6Addr::UNSPECIFIED, 0).into()).map_err(|error| error.cause)
}

/// The memory that [`ListeningSocket::receive`] reads into.
pub struct ReceiveBuffer {
    slots: Vec<u8>,
    /// The sender, length and arrival time of what each slot holds.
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

/// A non-blocking socket that anyone can send to, and that reads and sends packets in batches.
///
/// It can reply to each sender from the local address that the sender used. A plain socket on a
/// machine with several addresses cannot.
pub struct ListeningSocket {
    socket: UdpSocket,
    address: SocketAddr,
    /// quinn-udp's state for batches and source addresses. It is `None` on a system that lacks the
    /// socket options, such as Wine, where plain `recv_from` and `send_to` are used instead.
    state: Option<UdpSocketState>,
}

impl ListeningSocket {
    /// Binds a socket, which `registry` then reports by `token` when it has packets.
    ///
    /// The address `[::]` listens on both IP versions, or on IPv4 alone if the machine has no IPv6.
    pub fn bind(address: SocketAddr, registry: &Registry, token: usize) -> Result<Self, BindError> {
        let prepare = |mut socket: UdpSocket| {
            registry.register(&mut socket, Token(token), Interest::READABLE)?;
            let state = UdpSocketState::new((&socket).into())
                .inspect_err(|error| tracing::debug!("the socket has only plain calls: {error}"));
            Ok(Self { address: socket.local_addr()?, socket, state: state.ok() })
        };
        prepare(bind(address)?).map_err(|cause| BindError { address, cause })
    }

    /// Returns the bound address, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Lets the system fragment a packet that is larger than the link's MTU. QUIC forbids that, so it
    /// is off by default, but a proxy for other protocols needs it. This has an effect only for IPv4
    /// on Linux, because no safe call exists elsewhere.
    pub fn allow_fragments(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        {
            use rustix::net::sockopt::{Ipv4PathMtuDiscovery, set_ip_mtu_discover};
            set_ip_mtu_discover(&self.socket, Ipv4PathMtuDiscovery::WANT)?;
        }
        Ok(())
    }

    /// Reads one batch of packets.
    ///
    /// Call this until it fails with `WouldBlock`, because only then does the poller report the
    /// socket again. Any other error concerns a single packet, such as an ICMP reply on Windows.
    pub fn receive<'a>(
        &self,
        buffer: &'a mut ReceiveBuffer,
    ) -> io::Result<impl Iterator<Item = ReceivedPacket<'a>> + use<'a>> {
        let filled_slots = self.fill(buffer)?;
        let slots = buffer.slots.chunks(SLOT_BYTES).zip(&buffer.details).take(filled_slots);
        Ok(slots.flat_map(|(slot, detail)| {
            let route = Route { remote: detail.addr, local_ip: detail.dst_ip };
            // Joined packets are `stride` bytes each. `chunks` would skip an empty packet.
            let packets = slot[..detail.len].chunks(detail.stride.max(1));
            let empty_packet = (detail.len == 0).then_some(&slot[..0]);
            let arrived_at = detail.timestamp.and_then(|stamp| UNIX_EPOCH.checked_add(stamp));
            let describe = move |contents| ReceivedPacket { route, contents, arrived_at };
            packets.chain(empty_packet).map(describe)
        }))
    }

    /// Sends one packet. If the system refuses the packet, it is lost, as any UDP packet may be.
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
    pub fn send_batch(&self, batch: &SendBatch) {
        #[cfg(target_os = "linux")]
        crate::sendmmsg::send_all(&self.socket, &batch.packets().collect::<Vec<_>>());
        #[cfg(not(target_os = "linux"))]
        for (route, contents) in batch.packets() {
            self.send(route, contents);
        }
    }

    /// Reads from the socket into `buffer`, and returns how many slots were filled.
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
        // On Windows, mio watches a socket again only after `try_io` has seen `WouldBlock`.
        self.socket.try_io(|| state.recv((&self.socket).into(), &mut slots, &mut buffer.details))
    }
}
