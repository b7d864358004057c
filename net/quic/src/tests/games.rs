//! The smallest games that exercise a transport.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

use gloam_link::LinkSpec;
use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, CloseKind, Identity, PeerId, ServerAction, ServerApp,
    ServerEvent,
};

use crate::{ClientId, VirtualNetwork};

pub type Network = VirtualNetwork<Echo, Probe>;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// Sends back whatever it gets.
#[derive(Default)]
pub struct Echo {
    pub joined: Vec<(PeerId, Identity)>,
    pub addresses: Vec<IpAddr>,
    pub left: Vec<(PeerId, String)>,
    pub losses: usize,
    pub final_closes: usize,
    pub outbox: VecDeque<(PeerId, ServerAction)>,
}

impl Echo {
    /// Queues an action for a client. Clients count from 0, in the order in which they joined.
    pub fn send(&mut self, client: usize, action: ServerAction) {
        let (peer, _) = self.joined[client];
        self.outbox.push_back((peer, action));
    }
}

impl ServerApp for Echo {
    fn handle(&mut self, _now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        match event {
            ServerEvent::Moved(address) => self.addresses.push(address),
            ServerEvent::Connected { identity, address } => {
                self.addresses.push(address);
                self.joined.push((peer, identity));
            }
            ServerEvent::Closed { reason, kind } => {
                self.left.push((peer, reason.to_owned()));
                self.losses += usize::from(kind == CloseKind::Lost);
                self.final_closes += usize::from(kind == CloseKind::Final);
            }
            ServerEvent::Message(body) => {
                self.outbox.push_back((peer, ServerAction::Message(body.into())))
            }
            ServerEvent::Datagram(body) => {
                self.outbox.push_back((peer, ServerAction::Datagram(body.to_vec().into())));
            }
            ServerEvent::Path(_) => {}
        }
    }

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.outbox.pop_front()
    }

    fn next_wake(&self) -> Option<Duration> {
        None
    }
}

/// Notes all that it hears, and may send a datagram on every tick.
#[derive(Default)]
pub struct Probe {
    pub server: Option<Identity>,
    pub closed: Option<String>,
    pub close_kind: Option<CloseKind>,
    pub losses: usize,
    /// Whether it answers each loss by dialling again.
    pub redials: bool,
    pub messages: Vec<Vec<u8>>,
    /// Each echoed datagram's send time and round trip.
    pub echoes: Vec<(Duration, Duration)>,
    pub outbox: VecDeque<ClientAction>,
    datagram_bytes: usize,
    next_tick: Option<Duration>,
}

impl Probe {
    pub fn ticking(datagram_bytes: usize) -> Self {
        Self { datagram_bytes, ..Self::default() }
    }
}

impl ClientApp for Probe {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        match event {
            ClientEvent::Connected(identity) => {
                self.server = Some(identity);
                self.next_tick = (self.datagram_bytes > 0).then_some(now);
            }
            ClientEvent::Closed { kind: CloseKind::Lost, .. } if self.redials => {
                self.losses += 1;
                self.outbox.push_back(ClientAction::Redial);
            }
            ClientEvent::Closed { reason, kind } => {
                self.losses += usize::from(kind == CloseKind::Lost);
                self.close_kind = Some(kind);
                assert_eq!(self.closed.replace(reason.to_owned()), None, "closed twice");
            }
            ClientEvent::Message(body) => self.messages.push(body.into()),
            ClientEvent::Datagram(body) => {
                let sent = Duration::from_nanos(u64::from_le_bytes(*body.first_chunk().unwrap()));
                self.echoes.push((sent, now - sent));
            }
            ClientEvent::PortRefused => {}
            ClientEvent::Path(_) => {}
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

#[track_caller]
pub fn assert_says(reason: Option<&String>, words: &str) {
    assert!(reason.is_some_and(|reason| reason.contains(words)), "{reason:?} lacks {words:?}");
}

pub fn close(reason: &str) -> ServerAction {
    ServerAction::Close { reason: reason.to_owned(), may_return: false }
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn link(text: &str) -> LinkSpec {
    text.parse().unwrap()
}

pub fn connected(probe: Probe, spec: &str) -> (Network, ClientId) {
    let mut network = Network::new(Echo::default(), 1);
    let client = network.add_client(probe, link(spec));
    assert!(network.run_until(secs(10), |network| network.server().joined.len() == 1));
    (network, client)
}

pub fn last_goodbye(network: &Network) -> Option<&String> {
    network.server().left.last().map(|(_, reason)| reason)
}
