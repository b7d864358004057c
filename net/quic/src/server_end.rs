//! The server's end of every connection, with no I/O.

mod admission_control;
mod packet_buffer;
mod server_stats;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig,
    HashedConnectionIdGenerator, ServerConfig, Side, Transmit,
};
use ring::hmac;
use slotmap::SlotMap;

pub use admission_control::ServerLimits;
use admission_control::{AdmissionControl, Permit, Verdict};
use packet_buffer::PacketBuffer;
use server_stats::Refusal;
pub use server_stats::ServerStats;

use crate::channel::{Channel, Received};
use crate::close_cause::{CloseCause, LocalFault};
use crate::congestion::is_path_validated;
use crate::query;
use crate::timers::{Timers, earliest};
use crate::transport_config::connection_config;
use crate::trust::{Certificate, Credentials, tls};

/// The two ends of a packet. A host with several addresses must answer from the one it was asked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub remote: SocketAddr,
    pub local_ip: Option<IpAddr>,
}

impl From<&Transmit> for Route {
    fn from(transmit: &Transmit) -> Self {
        Self { remote: transmit.destination, local_ip: transmit.src_ip }
    }
}

struct Peer {
    id: PeerId,
    channel: Channel,
    /// The game hears only of a peer that has been admitted.
    permit: Permit,
    /// What the game was told. quinn follows a move at once, though its source may be forged.
    validated_address: IpAddr,
    remote: SocketAddr,
    needs_flush: bool,
}

/// Joins a [`ServerApp`] to UDP packets.
pub struct ServerEnd<A> {
    pub app: A,
    admission: AdmissionControl,
    stats: ServerStats,
    credentials: Credentials,
    /// quinn counts in `Instant`s. This one stands for time zero, real or virtual.
    epoch: Instant,
    endpoint: Endpoint,
    config: ServerConfig,
    /// Indexed by quinn's connection handle.
    peers: Vec<Option<Box<Peer>>>,
    /// The index in `peers` of each connection.
    slots: SlotMap<PeerId, usize>,
    timers: Timers,
    to_flush: Vec<usize>,
    packet_buffer: PacketBuffer,
    buffer: Vec<u8>,
}

impl<A: ServerApp> ServerEnd<A> {
    /// `seed` fixes QUIC's own dice, for tests.
    pub fn new(
        app: A,
        credentials: &Credentials,
        limits: ServerLimits,
        seed: Option<[u8; 32]>,
    ) -> Self {
        // With the same two keys, a restarted server can tell its old clients to give up at once.
        let reset_key = hmac::Key::new(hmac::HMAC_SHA256, &credentials.secret::<32>("reset"));
        let id_key = u64::from_le_bytes(credentials.secret("connection id"));
        let mut endpoint_config = EndpointConfig::new(Arc::new(reset_key));
        endpoint_config
            .cid_generator(move || Box::new(HashedConnectionIdGenerator::from_key(id_key)))
            // A reset is shorter than the packet that it answers, and each old client needs one.
            .min_reset_interval(Duration::ZERO)
            .rng_seed(seed);
        let config = ServerConfig::with_crypto(tls::server_config(credentials, None));
        let listening = Some(Arc::new(config.clone()));
        Self {
            app,
            admission: AdmissionControl::new(limits),
            stats: ServerStats::default(),
            credentials: credentials.clone(),
            epoch: Instant::now(),
            endpoint: Endpoint::new(Arc::new(endpoint_config), listening, false, None),
            config,
            peers: Vec::new(),
            slots: SlotMap::with_key(),
            timers: Timers::default(),
            to_flush: Vec::new(),
            packet_buffer: PacketBuffer::default(),
            buffer: Vec::new(),
        }
    }

    /// Shown from now on to clients that do not know the server's own key. Nobody is dropped.
    pub fn set_certificate(&mut self, certificate: impl Into<Option<Certificate>>) {
        self.config.crypto = tls::server_config(&self.credentials, certificate.into());
    }

    /// They hold for new connections. Nobody is dropped.
    pub fn set_limits(&mut self, limits: ServerLimits) {
        self.admission.limits = limits;
    }

    /// Visits every connection.
    pub fn stats(&self) -> ServerStats {
        let lost_on_open: u64 =
            self.peers.iter().flatten().map(|peer| peer.channel.lost_packets()).sum();
        ServerStats {
            connections: self.admission.connections,
            handshakes: self.admission.handshakes,
            lost_packets: self.stats.lost_packets + lost_on_open,
            ..self.stats
        }
    }

    /// Counts those that are still shaking hands or closing.
    pub fn connections(&self) -> usize {
        self.slots.len()
    }

    /// Takes one packet. Call [`Self::update`] after a batch of them.
    pub fn receive(
        &mut self,
        now: Duration,
        route: Route,
        packet: &[u8],
        mut send: impl FnMut(Route, &[u8]),
    ) {
        self.stats.received_packets += 1;
        self.stats.received_bytes += packet.len() as u64;
        if !self.app.hears(route.remote.ip().to_canonical()) {
            self.stats.count_refusal(Refusal::Junk);
            return;
        }
        if query::is_question(packet) {
            let from = route.remote.ip();
            let max_peers = self.admission.limits.connections;
            let body = self.app.answer_query(now, from, max_peers);
            if let Some(answer) = body.and_then(|body| query::answer(packet, &body)) {
                self.stats.count_sent(&answer);
                send(route, &answer);
            }
            return;
        }
        self.buffer.clear();
        let Route { remote, local_ip } = route;
        let instant = self.epoch + now;
        let packet = self.packet_buffer.copy(packet);
        let event = self.endpoint.handle(instant, remote, local_ip, None, packet, &mut self.buffer);
        let response = match event {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                self.receive_on_connection(now, slot, event);
                None
            }
            Some(DatagramEvent::NewConnection(request)) => self.answer(now, request),
            Some(DatagramEvent::Response(response)) => self.refuse(Refusal::Junk, Some(response)),
            None => self.refuse(Refusal::Junk, None),
        };
        if let Some(response) = response {
            let packet = &self.buffer[..response.size];
            self.stats.count_sent(packet);
            send(Route::from(&response), packet);
        }
    }

    /// Gives a packet to its connection, and the packet's contents to the game.
    fn receive_on_connection(&mut self, now: Duration, slot: usize, packet: ConnectionEvent) {
        let instant = self.epoch + now;
        let Some(Some(peer)) = self.peers.get_mut(slot) else { return };
        peer.channel.handle_packet(instant, packet);
        self.deliver(now, slot);
        let Some(peer) = &mut self.peers[slot] else { return };
        if peer.channel.is_waiting_for_datagram(instant) {
            // The acknowledgement leaves with the next snapshot, so an input needs no flush.
            let timeout = peer.channel.next_timeout();
            self.timers.set(slot, timeout.map(|timeout| timeout - self.epoch));
        } else {
            self.touch(slot);
        }
    }

    /// Runs the timers and the game, and sends what they produce.
    pub fn update(&mut self, now: Duration, mut send: impl FnMut(Route, &[u8])) {
        let instant = self.epoch + now;
        while let Some(slot) = self.timers.pop_due(now) {
            if let Some(peer) = self.touch(slot) {
                peer.channel.handle_timeout(instant);
                self.deliver(now, slot);
            }
        }
        self.app.update(now);
        // A flush can end a connection, and the game may have more to say about that.
        loop {
            while let Some((id, request)) = self.app.poll() {
                self.apply(id, request);
            }
            if self.to_flush.is_empty() {
                return;
            }
            for index in 0..self.to_flush.len() {
                self.flush(now, self.to_flush[index], &mut send);
            }
            self.to_flush.clear();
        }
    }

    pub fn next_wake(&self) -> Option<Duration> {
        earliest([self.timers.next(), self.app.next_wake()])
    }

    /// Tells every client why the server is going, at the next update, and admits no more. A
    /// connection that the game has already closed keeps the game's reason.
    pub fn close_all(&mut self, reason: &str) {
        self.admission.stopping = true;
        while let Some((id, request)) = self.app.poll() {
            self.apply(id, request);
        }
        for id in self.slots.keys().collect::<Vec<_>>() {
            self.apply(id, ServerAction::Close { reason: reason.to_owned(), may_return: true });
        }
    }

    /// Takes a client's first packet. Returns the answer, if the client is turned away.
    fn answer(&mut self, now: Duration, request: quinn_proto::Incoming) -> Option<Transmit> {
        let proved = request.remote_address_validated();
        match self.admission.judge(now, request.remote_address().ip(), proved) {
            Verdict::Begin(permit) => self.begin_handshake(self.epoch + now, request, permit),
            Verdict::Retry => {
                self.stats.retries += 1;
                let retry = self.endpoint.retry(request, &mut self.buffer);
                retry.map_err(|error| self.endpoint.ignore(error.into_incoming())).ok()
            }
            Verdict::Refuse(cause) => {
                let response = self.endpoint.refuse(request, &mut self.buffer);
                self.refuse(cause, Some(response))
            }
            Verdict::Ignore => {
                self.endpoint.ignore(request);
                self.refuse(Refusal::Busy, None)
            }
        }
    }

    fn refuse(&mut self, cause: Refusal, response: Option<Transmit>) -> Option<Transmit> {
        self.stats.count_refusal(cause);
        response
    }

    fn begin_handshake(
        &mut self,
        now: Instant,
        request: quinn_proto::Incoming,
        permit: Permit,
    ) -> Option<Transmit> {
        let mut config = self.config.clone();
        let remote = request.remote_address();
        config.transport_config(connection_config(Side::Server, now));
        self.stats.handshakes_started += 1;
        let accepted = self.endpoint.accept(request, now, &mut self.buffer, Some(Arc::new(config)));
        let (handle, connection) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                self.admission.release(permit);
                return self.refuse(Refusal::HandshakeFailed, error.response);
            }
        };

        let ConnectionHandle(slot) = handle;
        let id = self.slots.insert(slot);
        self.peers.resize_with(self.peers.len().max(slot + 1), || None);
        let channel = Channel::new(now, handle, connection);
        let validated_address = remote.ip().to_canonical();
        let peer = Peer { id, channel, permit, validated_address, remote, needs_flush: false };
        self.peers[slot] = Some(Box::new(peer));
        self.touch(slot);
        None
    }

    /// Finds a peer, and notes that it may soon have something to send.
    fn touch(&mut self, slot: usize) -> Option<&mut Peer> {
        let peer = self.peers.get_mut(slot)?.as_deref_mut()?;
        if !std::mem::replace(&mut peer.needs_flush, true) {
            self.to_flush.push(slot);
        }
        Some(peer)
    }

    fn apply(&mut self, id: PeerId, action: ServerAction) {
        let Some(&slot) = self.slots.get(id) else { return };
        let Some(Peer { channel, .. }) = self.touch(slot) else { return };
        match action {
            ServerAction::Message(bytes) => channel.send_message(&bytes),
            ServerAction::Datagram(bytes) => channel.send_datagram(bytes),
            ServerAction::Close { reason, may_return } => channel.close(reason, may_return),
        }
    }

    fn deliver(&mut self, now: Duration, slot: usize) {
        let Some(peer) = self.peers[slot].as_deref_mut() else { return };
        let Peer { id, channel, permit, validated_address, remote, .. } = peer;
        let mut tell = |event: ServerEvent<'_>| self.app.handle(now, *id, event);
        let previous = std::mem::replace(remote, channel.connection.remote_address());
        if let Some(fingerprint) = channel.finish_handshake() {
            self.stats.handshakes_completed += 1;
            if let Err(cause) = self.admission.admit(permit) {
                self.stats.count_refusal(cause);
                channel.close(self.admission.explain(cause), true);
                return;
            }
            tell(ServerEvent::Connected { identity: fingerprint.0, address: *validated_address });
        } else if previous != *remote && channel.is_open() {
            self.stats.migrations += 1;
        }
        let address = remote.ip().to_canonical();
        if address != *validated_address
            && channel.is_open()
            && is_path_validated(&channel.connection)
        {
            *validated_address = address;
            tell(ServerEvent::Moved(address));
        }
        if channel.is_open() {
            tell(ServerEvent::Path(channel.path()));
        }
        channel.deliver(|received| match received {
            Received::Message(bytes) => tell(ServerEvent::Message(bytes)),
            Received::Datagram(bytes) => tell(ServerEvent::Datagram(bytes)),
        });
    }

    fn flush(&mut self, now: Duration, slot: usize, send: &mut impl FnMut(Route, &[u8])) {
        let Some(peer) = self.peers[slot].as_deref_mut() else { return };
        let Peer { id, channel, permit, remote, needs_flush, .. } = peer;
        *needs_flush = false;
        let instant = self.epoch + now;
        channel.flush(instant, &mut self.endpoint, &mut self.buffer, |transmit, packet| {
            self.stats.count_sent(packet);
            send(transmit.into(), packet);
        });
        if let Some(close_cause) = channel.take_close_cause() {
            let reason = close_cause.describe("the client");
            let kind = close_cause.kind();
            tracing::debug!(%remote, reason, "a connection ended");
            if let Some(cause) = refusal_in(&close_cause, permit) {
                self.stats.count_refusal(cause);
            }
            if permit.is_admitted() {
                self.app.handle(now, *id, ServerEvent::Closed { reason: &reason, kind });
            }
        }
        let drained = channel.connection.is_drained();
        let timeout = channel.next_timeout().filter(|_| !drained);
        self.timers.set(slot, timeout.map(|timeout| timeout - self.epoch));
        if let Some(peer) = self.peers[slot].take_if(|_| drained) {
            self.stats.lost_packets += peer.channel.lost_packets();
            self.slots.remove(peer.id);
            self.admission.release(peer.permit);
        }
    }
}

fn refusal_in(close_cause: &CloseCause, permit: &Permit) -> Option<Refusal> {
    match close_cause {
        _ if !permit.is_admitted() => Some(Refusal::HandshakeFailed),
        CloseCause::LocalFault(LocalFault::TooLong(_)) => Some(Refusal::TooLong),
        CloseCause::LocalFault(LocalFault::NotReading) => Some(Refusal::NotReading),
        CloseCause::LocalFault(LocalFault::BrokenStream) => Some(Refusal::BrokenStream),
        _ => None,
    }
}
