//! The server's end of every connection: admission, delivery to the game, and sending. It does no I/O.

mod admission_control;
mod hub_routes;
mod packet_buffer;
mod refusal;
mod server_limits;
mod server_stats;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_hub::HostRouter;
use gloam_netcode::prefetch;
use gloam_netcode::transport::{PeerId, RouteKind, ServerAction, ServerApp, ServerEvent};
use gloam_udp::Route;
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig,
    HashedConnectionIdGenerator, Incoming, ServerConfig, Side, Transmit,
};
use ring::hmac;
use slotmap::SlotMap;

use self::admission_control::{AdmissionControl, Permit, Verdict};
use self::hub_routes::origin_of;
use self::packet_buffer::PacketBuffer;
use self::refusal::Refusal;
pub use self::server_limits::ServerLimits;
pub use self::server_stats::ServerStats;
use crate::channel::{Channel, Received};
use crate::close_cause::{CloseCause, LocalFault};
use crate::congestion::is_path_validated;
use crate::query;
use crate::timers::{Timers, earliest};
use crate::transport_config::transport_config;
use crate::trust::{Certificate, Credentials, tls};

/// One client's connection, from its first packet until quinn has drained it.
struct Peer {
    id: PeerId,
    channel: Channel,
    /// The game is told of the peer only once this permit has been admitted.
    permit: Permit,
    /// The address that the game was last told. quinn follows a migration at once, although its
    /// source may be forged, so this changes only when the new path has been validated.
    validated_address: IpAddr,
    /// Where quinn sent to when it was last asked, which is kept in order to count migrations.
    remote: SocketAddr,
    /// Whether the connection began at one of the [`HostRouter`]'s virtual addresses.
    is_by_hub: bool,
    /// Whether the peer's slot is in [`ServerEnd::to_flush`].
    needs_flush: bool,
}

/// Connects a [`ServerApp`] to its clients, as a state machine that takes and gives UDP packets.
///
/// A driver passes each arriving packet to [`receive`](Self::receive). It calls
/// [`update`](Self::update) after each batch of packets, and at [`next_wake`](Self::next_wake). Both
/// methods hand outgoing packets to a closure.
pub struct ServerEnd<A> {
    /// The game's server.
    pub app: A,
    admission: AdmissionControl,
    stats: ServerStats,
    credentials: Credentials,
    /// The `Instant` that stands for time zero, real or virtual, because quinn counts in `Instant`s.
    epoch: Instant,
    endpoint: Endpoint,
    /// The configuration from which each new connection's is made.
    config: ServerConfig,
    /// A peer's index here is its *slot*, which is the number of quinn's handle for the connection.
    peers: Vec<Option<Box<Peer>>>,
    /// The slot of each connection.
    slots: SlotMap<PeerId, usize>,
    /// Each connection's next timeout, by slot.
    timers: Timers,
    /// The slots of the connections that the next update flushes.
    to_flush: Vec<usize>,
    /// Set if the server has [registered](Self::register) at a hub.
    router: Option<Box<HostRouter>>,
    packet_buffer: PacketBuffer,
    /// Scratch space into which quinn writes packets.
    buffer: Vec<u8>,
}

impl<A: ServerApp> ServerEnd<A> {
    /// Returns a server that is known by `credentials`. `seed` seeds quinn's random choices, so that
    /// a simulation repeats. Real play passes `None`.
    pub fn new(
        app: A,
        credentials: &Credentials,
        limits: ServerLimits,
        seed: Option<[u8; 32]>,
    ) -> Self {
        // Both keys are the same after a restart. So the new process recognises the connection ids
        // of the old one, and sends stateless resets that make those clients redial at once.
        let reset_key = hmac::Key::new(hmac::HMAC_SHA256, &credentials.derive_secret("reset"));
        let id_secret = credentials.derive_secret("connection id");
        let id_key = u64::from_le_bytes(std::array::from_fn(|index| id_secret[index]));
        let mut endpoint_config = EndpointConfig::new(Arc::new(reset_key));
        endpoint_config
            .cid_generator(move || Box::new(HashedConnectionIdGenerator::from_key(id_key)))
            // Every old client needs a reset. They need no rate limit, because a reset is shorter
            // than the packet that it answers.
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
            router: None,
            packet_buffer: PacketBuffer::default(),
            buffer: Vec::new(),
        }
    }

    /// Sets or removes the authority's certificate, which new clients are shown unless they expect
    /// the server's own key. Existing connections are not affected.
    pub fn set_certificate(&mut self, certificate: impl Into<Option<Certificate>>) {
        self.config.crypto = tls::server_config(&self.credentials, certificate.into());
    }

    /// Sets the limits for new connections. Existing connections are not affected.
    pub fn set_limits(&mut self, limits: ServerLimits) {
        self.admission.limits = limits;
    }

    /// Returns the server's counters. This visits every connection, so it is not for every tick.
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

    /// Returns the number of connections, including those that are in their handshake or closing.
    pub fn connections(&self) -> usize {
        self.slots.len()
    }

    /// Handles one packet, and gives its messages and datagrams to the game at once.
    ///
    /// `send` gets any reply that belongs to no connection, such as a Retry. All other packets are
    /// sent by the next [`update`](Self::update).
    pub fn receive(
        &mut self,
        now: Duration,
        route: Route,
        packet: &[u8],
        mut send: impl FnMut(Route, &[u8]),
    ) {
        self.stats.received_packets += 1;
        self.stats.received_bytes += packet.len() as u64;
        let (route, packet) = match &mut self.router {
            None => (route, packet),
            Some(router) => match router.receive(now, route, packet, &mut send) {
                Some(routed) => routed,
                None => return,
            },
        };
        // A guest who came by the hub has shown an invite's token, or has found a listed server.
        let guest = origin_of(&self.router, route.remote);
        if guest.is_none() && !self.app.hears(route.remote.ip().to_canonical()) {
            self.stats.count_refusal(Refusal::Junk);
            return;
        }
        if query::is_query(self.credentials.application, packet) {
            self.answer_query(now, route, packet, send);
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
            Some(DatagramEvent::NewConnection(request)) => self.handle_first_packet(now, request),
            Some(DatagramEvent::Response(response)) => {
                self.stats.count_refusal(Refusal::Junk);
                Some(response)
            }
            None => {
                self.stats.count_refusal(Refusal::Junk);
                None
            }
        };
        if let Some(response) = response {
            let packet = &self.buffer[..response.size];
            self.stats.count_sent(packet);
            hub_routes::send(&mut self.router, route_of(&response), packet, &mut send);
        }
    }

    /// Replies to a status query, if the game has an answer.
    fn answer_query(
        &mut self,
        now: Duration,
        route: Route,
        packet: &[u8],
        mut send: impl FnMut(Route, &[u8]),
    ) {
        let max_peers = self.admission.limits.connections;
        let from = self.true_address(route.remote);
        if let Some(body) = self.app.answer_query(now, from, max_peers)
            && let Some(reply) = query::encode_reply(self.credentials.application, packet, &body)
        {
            self.stats.count_sent(&reply);
            hub_routes::send(&mut self.router, route, &reply, &mut send);
        }
    }

    /// Gives a packet to its connection, and the packet's contents to the game.
    fn receive_on_connection(&mut self, now: Duration, slot: usize, packet: ConnectionEvent) {
        let instant = self.epoch + now;
        let Some(Some(peer)) = self.peers.get_mut(slot) else { return };
        prefetch::<Peer>(peer);
        peer.channel.handle_packet(instant, packet);
        self.deliver_events(now, slot);
        let Some(peer) = &mut self.peers[slot] else { return };
        if peer.channel.is_waiting_for_datagram(instant) {
            // The acknowledgement leaves with the next snapshot, so an input needs no flush.
            let timeout = peer.channel.next_timeout();
            self.timers.set(slot, timeout.map(|timeout| timeout - self.epoch));
        } else {
            self.schedule_flush(slot);
        }
    }

    /// Runs the timers that are due, updates the game, and passes the resulting packets to `send`.
    pub fn update(&mut self, now: Duration, mut send: impl FnMut(Route, &[u8])) {
        let instant = self.epoch + now;
        while let Some(slot) = self.timers.pop_due(now) {
            if let Some(peer) = self.schedule_flush(slot) {
                peer.channel.handle_timeout(instant);
                self.deliver_events(now, slot);
            }
        }
        self.app.update(now);
        self.update_router(now, &mut send);
        // A flush can end a connection, and the game may respond to that with further actions.
        loop {
            self.apply_game_actions();
            if self.to_flush.is_empty() {
                return;
            }
            for index in 0..self.to_flush.len() {
                if let Some(&next_slot) = self.to_flush.get(index + 1)
                    && let Some(next_peer) = &self.peers[next_slot]
                {
                    prefetch::<Peer>(next_peer);
                }
                self.flush(now, self.to_flush[index], &mut send);
            }
            self.to_flush.clear();
        }
    }

    /// Returns when [`update`](Self::update) next has work, if no packet arrives first.
    pub fn next_wake(&self) -> Option<Duration> {
        let router_wake = self.router.as_deref().map(HostRouter::next_wake);
        earliest([self.timers.next(), self.app.next_wake(), router_wake])
    }

    /// Closes every connection with `reason` at the next update, and refuses new clients from now on.
    /// A connection that the game has already closed keeps the game's reason.
    pub fn close_all(&mut self, reason: &str) {
        self.admission.is_stopping = true;
        if let Some(router) = &mut self.router {
            router.withdraw();
        }
        self.apply_game_actions();
        for id in self.slots.keys().collect::<Vec<_>>() {
            self.apply(id, ServerAction::Close { reason: reason.to_owned(), may_return: true });
        }
    }

    /// Begins a handshake for a client's first packet, or returns the Retry or refusal to send.
    fn handle_first_packet(&mut self, now: Duration, request: Incoming) -> Option<Transmit> {
        let address = self.true_address(request.remote_address());
        let is_validated = request.remote_address_validated();
        match self.admission.judge_first_packet(now, address, is_validated) {
            Verdict::Begin(permit) => self.begin_handshake(self.epoch + now, request, permit),
            Verdict::Retry => {
                self.stats.retries += 1;
                match self.endpoint.retry(request, &mut self.buffer) {
                    Ok(retry) => Some(retry),
                    Err(error) => {
                        self.endpoint.ignore(error.into_incoming());
                        None
                    }
                }
            }
            Verdict::Refuse(refusal) => {
                self.stats.count_refusal(refusal);
                Some(self.endpoint.refuse(request, &mut self.buffer))
            }
            Verdict::Ignore => {
                self.stats.count_refusal(Refusal::Busy);
                self.endpoint.ignore(request);
                None
            }
        }
    }

    /// Creates a peer. If quinn refuses the client's packet instead, returns quinn's reply.
    fn begin_handshake(
        &mut self,
        now: Instant,
        request: Incoming,
        permit: Permit,
    ) -> Option<Transmit> {
        let mut config = self.config.clone();
        let remote = request.remote_address();
        config.transport_config(transport_config(self.credentials.application, Side::Server, now));
        self.stats.handshakes_started += 1;
        let accepted = self.endpoint.accept(request, now, &mut self.buffer, Some(Arc::new(config)));
        let (handle, connection) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                self.admission.release(permit);
                self.stats.count_refusal(Refusal::HandshakeFailed);
                return error.response;
            }
        };

        let ConnectionHandle(slot) = handle;
        let id = self.slots.insert(slot);
        self.peers.resize_with(self.peers.len().max(slot + 1), || None);
        let channel = Channel::new(now, handle, connection);
        let validated_address = self.true_address(remote);
        let is_by_hub = origin_of(&self.router, remote).is_some();
        let peer =
            Peer { id, channel, permit, validated_address, remote, is_by_hub, needs_flush: false };
        self.peers[slot] = Some(Box::new(peer));
        self.schedule_flush(slot);
        None
    }

    /// Has the next update flush the peer in `slot`, and returns that peer.
    fn schedule_flush(&mut self, slot: usize) -> Option<&mut Peer> {
        let peer = self.peers.get_mut(slot)?.as_deref_mut()?;
        if !peer.needs_flush {
            peer.needs_flush = true;
            self.to_flush.push(slot);
        }
        Some(peer)
    }

    fn apply_game_actions(&mut self) {
        while let Some((id, action)) = self.app.poll() {
            self.apply(id, action);
        }
    }

    /// Queues a datagram, a message or a close for the next flush.
    fn apply(&mut self, id: PeerId, action: ServerAction) {
        let Some(&slot) = self.slots.get(id) else { return };
        let Some(Peer { channel, .. }) = self.schedule_flush(slot) else { return };
        match action {
            ServerAction::Message(bytes) => channel.send_message(&bytes),
            ServerAction::Datagram(bytes) => channel.send_datagram(bytes),
            ServerAction::Close { reason, may_return } => channel.close(reason, may_return),
        }
    }

    /// Admits a peer whose handshake has finished, and tells the game what has happened on its
    /// connection: a migration, new measurements of the path, messages and datagrams.
    fn deliver_events(&mut self, now: Duration, slot: usize) {
        let Some(peer) = self.peers[slot].as_deref_mut() else { return };
        let Peer { id, channel, permit, validated_address, remote, is_by_hub, .. } = peer;
        let mut tell = |event: ServerEvent<'_>| self.app.handle(now, *id, event);
        let previous_remote = std::mem::replace(remote, channel.connection.remote_address());
        if let Some(fingerprint) = channel.poll_handshake() {
            self.stats.handshakes_completed += 1;
            if let Err(refusal) = self.admission.admit(permit) {
                self.stats.count_refusal(refusal);
                let may_return = true;
                channel.close(self.admission.explain(refusal), may_return);
                return;
            }
            let address = *validated_address;
            tell(ServerEvent::Connected {
                identity: fingerprint.0,
                address,
                is_by_hub: *is_by_hub,
            });
        } else if previous_remote != *remote && channel.is_open() {
            self.stats.migrations += 1;
        }
        let guest = origin_of(&self.router, *remote);
        if guest.is_some() && !*is_by_hub && channel.is_open() {
            // The game trusts this connection's addresses, which a hub could now choose.
            channel.fail(LocalFault::Other("the connection moved to a hub".to_owned()));
        }
        let address = guest.map_or(remote.ip().to_canonical(), |guest| guest.address);
        if address != *validated_address
            && channel.is_open()
            && (guest.is_some() || is_path_validated(&channel.connection))
        {
            *validated_address = address;
            tell(ServerEvent::Moved(address));
        }
        if channel.is_open() {
            let route = guest.map_or(RouteKind::Direct, |guest| guest.kind);
            tell(ServerEvent::Path(channel.path(route)));
        }
        channel.deliver(|received| match received {
            Received::Message(bytes) => tell(ServerEvent::Message(bytes)),
            Received::Datagram(bytes) => tell(ServerEvent::Datagram(bytes)),
        });
    }

    /// Sends a connection's packets and sets its timer. If the connection has ended, tells the game,
    /// and frees the slot once quinn has drained it.
    fn flush(&mut self, now: Duration, slot: usize, send: &mut impl FnMut(Route, &[u8])) {
        let Some(peer) = self.peers[slot].as_deref_mut() else { return };
        let Peer { id, channel, permit, remote, needs_flush, .. } = peer;
        *needs_flush = false;
        let instant = self.epoch + now;
        channel.flush(instant, &mut self.endpoint, &mut self.buffer, |transmit, packet| {
            self.stats.count_sent(packet);
            hub_routes::send(&mut self.router, route_of(transmit), packet, send);
        });
        if let Some(close_cause) = channel.take_close_cause() {
            let reason = close_cause.describe("the client");
            let kind = close_cause.kind();
            tracing::debug!(%remote, reason, "a connection ended");
            if let Some(refusal) = as_refusal(&close_cause, permit) {
                self.stats.count_refusal(refusal);
            }
            if permit.is_admitted() {
                self.app.handle(now, *id, ServerEvent::Closed { reason: &reason, kind });
            }
        }
        if channel.connection.is_drained() {
            self.remove_peer(slot);
        } else {
            self.timers.set(slot, channel.next_timeout().map(|timeout| timeout - self.epoch));
        }
    }

    fn remove_peer(&mut self, slot: usize) {
        let Some(peer) = self.peers[slot].take() else { return };
        self.timers.set(slot, None);
        self.stats.lost_packets += peer.channel.lost_packets();
        self.slots.remove(peer.id);
        self.admission.release(peer.permit);
    }
}

fn route_of(transmit: &Transmit) -> Route {
    Route { remote: transmit.destination, local_ip: transmit.src_ip }
}

/// Returns the refusal under which the end of a connection is counted, if it counts as one.
fn as_refusal(close_cause: &CloseCause, permit: &Permit) -> Option<Refusal> {
    match close_cause {
        _ if !permit.is_admitted() => Some(Refusal::HandshakeFailed),
        CloseCause::LocalFault(LocalFault::TooLong(_)) => Some(Refusal::TooLong),
        CloseCause::LocalFault(LocalFault::NotReading) => Some(Refusal::NotReading),
        CloseCause::LocalFault(LocalFault::BrokenStream) => Some(Refusal::BrokenStream),
        _ => None,
    }
}
