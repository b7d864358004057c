//! The server's end of every connection, with no I/O.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_netcode::transport::{Incoming, Outgoing, PeerId, ServerApp};
use quinn_proto::{
    ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, HashedConnectionIdGenerator,
    ServerConfig, Side, Transmit,
};
use ring::hmac;

use crate::channel::Channel;
use crate::settings::connection_config;
use crate::timers::{Timers, earliest};
use crate::trust::{Credentials, tls};

#[derive(Clone, Copy, Debug)]
pub struct ServerLimits {
    /// Clients past this many are refused before any cryptography is done for them.
    pub connections: usize,
    /// With this many handshakes under way, a client must first prove its address by a Retry.
    pub handshakes_before_retry: usize,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self { connections: 4096, handshakes_before_retry: 64 }
    }
}

/// The two ends of a packet. A host with several addresses must answer from the one it was asked at.
#[derive(Clone, Copy, Debug)]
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
    /// Whether the game has heard of it.
    connected: bool,
    needs_flush: bool,
}

/// Joins a [`ServerApp`] to UDP packets.
pub struct ServerEnd<A> {
    pub app: A,
    limits: ServerLimits,
    /// quinn counts in `Instant`s. This one stands for time zero, real or virtual.
    epoch: Instant,
    endpoint: Endpoint,
    config: ServerConfig,
    /// Indexed by quinn's connection handle.
    peers: Vec<Option<Box<Peer>>>,
    slots: BTreeMap<PeerId, usize>,
    next_id: u64,
    handshakes: usize,
    timers: Timers,
    to_flush: Vec<usize>,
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
            .min_reset_interval(Duration::from_millis(1))
            .rng_seed(seed);
        let config = ServerConfig::with_crypto(tls::server_config(credentials));
        let listening = Some(Arc::new(config.clone()));
        Self {
            app,
            limits,
            epoch: Instant::now(),
            endpoint: Endpoint::new(Arc::new(endpoint_config), listening, false, None),
            config,
            peers: Vec::new(),
            slots: BTreeMap::new(),
            next_id: 0,
            handshakes: 0,
            timers: Timers::default(),
            to_flush: Vec::new(),
            buffer: Vec::new(),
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
        self.buffer.clear();
        let Route { remote, local_ip } = route;
        let instant = self.epoch + now;
        let event =
            self.endpoint.handle(instant, remote, local_ip, None, packet.into(), &mut self.buffer);
        let response = match event {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                if let Some(peer) = self.touch(slot) {
                    peer.channel.connection.handle_event(event);
                    self.deliver(now, slot);
                }
                None
            }
            Some(DatagramEvent::NewConnection(request)) => self.admit(instant, request),
            Some(DatagramEvent::Response(response)) => Some(response),
            None => None,
        };
        if let Some(response) = response {
            send(Route::from(&response), &self.buffer[..response.size]);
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

    /// Tells every client why the server is going, at the next update, and admits no more.
    pub fn close_all(&mut self, reason: &str) {
        self.limits.connections = 0;
        for id in self.slots.keys().copied().collect::<Vec<_>>() {
            self.apply(id, Outgoing::Close { reason: reason.to_owned() });
        }
    }

    /// Returns the packet to answer with, if the client is turned away.
    fn admit(&mut self, now: Instant, request: quinn_proto::Incoming) -> Option<Transmit> {
        if self.connections() >= self.limits.connections {
            return Some(self.endpoint.refuse(request, &mut self.buffer));
        }
        let busy = self.handshakes >= self.limits.handshakes_before_retry;
        if busy && !request.remote_address_validated() {
            let retry = self.endpoint.retry(request, &mut self.buffer);
            return retry.map_err(|error| self.endpoint.ignore(error.into_incoming())).ok();
        }
        let mut config = self.config.clone();
        config.transport_config(connection_config(Side::Server, now));
        let accepted = self.endpoint.accept(request, now, &mut self.buffer, Some(Arc::new(config)));
        let (handle, connection) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => return error.response,
        };

        let (id, slot) = (PeerId(self.next_id), handle.0);
        self.next_id += 1;
        self.handshakes += 1;
        self.slots.insert(id, slot);
        self.peers.resize_with(self.peers.len().max(slot + 1), || None);
        let channel = Channel::new(now, handle, connection);
        self.peers[slot] =
            Some(Box::new(Peer { id, channel, connected: false, needs_flush: false }));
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

    fn apply(&mut self, id: PeerId, request: Outgoing) {
        if let Some(peer) = self.slots.get(&id).copied().and_then(|slot| self.touch(slot)) {
            peer.channel.apply(request);
        }
    }

    fn deliver(&mut self, now: Duration, slot: usize) {
        let Some(peer) = &mut self.peers[slot] else { return };
        peer.channel.deliver(|event| {
            if let Incoming::Connected(_) = event {
                peer.connected = true;
                self.handshakes -= 1;
            }
            self.app.handle(now, peer.id, event);
        });
    }

    fn flush(&mut self, now: Duration, slot: usize, send: &mut impl FnMut(Route, &[u8])) {
        let Some(peer) = &mut self.peers[slot] else { return };
        peer.needs_flush = false;
        let channel = &mut peer.channel;
        channel.flush(
            self.epoch + now,
            &mut self.endpoint,
            &mut self.buffer,
            |transmit, packet| {
                send(transmit.into(), packet);
            },
        );
        if let Some(ending) = channel.take_ending() {
            let reason = ending.describe("the client");
            let remote = channel.connection.remote_address();
            tracing::debug!(%remote, reason, "a connection ended");
            if peer.connected {
                self.app.handle(now, peer.id, Incoming::Closed { reason: &reason });
            }
        }
        if channel.connection.is_drained() {
            self.handshakes -= usize::from(!peer.connected);
            self.slots.remove(&peer.id);
            self.peers[slot] = None;
            self.timers.set(slot, None);
        } else {
            self.timers.set(slot, channel.next_timeout().map(|timeout| timeout - self.epoch));
        }
    }
}
