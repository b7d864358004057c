//! The smallest server and client that exercise a transport.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, CloseKind, Identity, PeerId, RouteKind, ServerAction,
    ServerApp, ServerEvent,
};

use crate::Fingerprint;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A server that sends every message and datagram back, and records what happens to connections.
#[derive(Default)]
pub struct Echo {
    pub joined: Vec<Joined>,
    /// The address of each client that connected or moved, in the order of those events.
    pub addresses: Vec<IpAddr>,
    /// The reason for each connection that ended without this game asking.
    pub close_reasons: Vec<String>,
    pub lost_connections: usize,
    pub final_closes: usize,
    /// The route of the last packet.
    pub route: RouteKind,
    pub is_listed: bool,
    outbox: VecDeque<(PeerId, ServerAction)>,
}

/// A client that has connected to an [`Echo`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joined {
    peer: PeerId,
    pub key: Fingerprint,
}

impl Echo {
    /// Queues an action for a client. Clients count from 0, in the order in which they joined.
    pub fn send(&mut self, client: usize, action: ServerAction) {
        self.outbox.push_back((self.joined[client].peer, action));
    }
}

impl ServerApp for Echo {
    fn handle(&mut self, _now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        match event {
            ServerEvent::Moved(address) => self.addresses.push(address),
            ServerEvent::Connected { identity, address, .. } => {
                self.addresses.push(address);
                self.joined.push(Joined { peer, key: Fingerprint(identity) });
            }
            ServerEvent::Closed { reason, kind } => {
                self.close_reasons.push(reason.to_owned());
                self.lost_connections += usize::from(kind == CloseKind::Lost);
                self.final_closes += usize::from(kind == CloseKind::Final);
            }
            ServerEvent::Message(body) => {
                self.outbox.push_back((peer, ServerAction::Message(body.into())));
            }
            ServerEvent::Datagram(body) => {
                self.outbox.push_back((peer, ServerAction::Datagram(body.to_vec().into())));
            }
            ServerEvent::Path(path) => self.route = path.route,
        }
    }

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.outbox.pop_front()
    }

    fn next_wake(&self) -> Option<Duration> {
        None
    }

    fn listing(&self, _max_peers: usize) -> Option<Vec<u8>> {
        self.is_listed.then(|| b"echo".to_vec())
    }
}

/// A client that records what it receives, and that can send a timestamped datagram on every tick.
#[derive(Default)]
pub struct Probe {
    pub server_identity: Option<Identity>,
    pub close_reason: Option<String>,
    pub close_kind: Option<CloseKind>,
    pub lost_connections: usize,
    /// If this is set, a lost connection causes a redial and sets no `close_reason`.
    pub redials_when_lost: bool,
    pub messages: Vec<Vec<u8>>,
    pub route: RouteKind,
    pub echoes: Vec<EchoedDatagram>,
    pub outbox: VecDeque<ClientAction>,
    datagram_bytes: usize,
    next_tick: Option<Duration>,
}

/// A datagram that has come back to a [`Probe`].
#[derive(Clone, Copy, PartialEq)]
pub struct EchoedDatagram {
    sent_at: Duration,
    pub round_trip: Duration,
}

impl Probe {
    /// Returns a probe that sends a datagram of this size 30 times a second, or none if it is 0.
    pub fn ticking(datagram_bytes: usize) -> Self {
        Self { datagram_bytes, ..Self::default() }
    }

    pub fn has_connected_or_failed(&self) -> bool {
        self.server_identity.is_some() || self.close_reason.is_some()
    }
}

impl ClientApp for Probe {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        match event {
            ClientEvent::Connected(identity) => {
                self.server_identity = Some(identity);
                self.next_tick = (self.datagram_bytes > 0).then_some(now);
            }
            ClientEvent::Closed { kind: CloseKind::Lost, .. } if self.redials_when_lost => {
                self.lost_connections += 1;
                self.outbox.push_back(ClientAction::Redial);
            }
            ClientEvent::Closed { reason, kind } => {
                self.lost_connections += usize::from(kind == CloseKind::Lost);
                self.close_kind = Some(kind);
                assert_eq!(self.close_reason.replace(reason.to_owned()), None, "closed twice");
            }
            ClientEvent::Message(body) => self.messages.push(body.into()),
            ClientEvent::Datagram(body) => {
                let sent_at =
                    Duration::from_nanos(u64::from_le_bytes(*body.first_chunk().unwrap()));
                self.echoes.push(EchoedDatagram { sent_at, round_trip: now - sent_at });
            }
            ClientEvent::Path(path) => self.route = path.route,
            ClientEvent::PortRefused => {}
        }
    }

    fn update(&mut self, now: Duration) {
        if self.next_tick.is_some_and(|tick| tick <= now) {
            let mut datagram = (now.as_nanos() as u64).to_le_bytes().to_vec();
            datagram.resize(self.datagram_bytes, 0);
            self.outbox.push_back(ClientAction::Datagram(datagram));
            self.next_tick = Some(now + TICK);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.outbox.pop_front()
    }

    fn next_wake(&self) -> Option<Duration> {
        self.next_tick
    }
}
