//! The smallest games that exercise a transport.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::{ClientApp, Identity, Incoming, Outgoing, PeerId, ServerApp};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// Sends back whatever it gets.
#[derive(Default)]
pub struct Echo {
    pub joined: Vec<(PeerId, Identity)>,
    pub left: Vec<(PeerId, String)>,
    pub outbox: VecDeque<(PeerId, Outgoing)>,
}

impl ServerApp for Echo {
    fn handle(&mut self, _now: Duration, peer: PeerId, event: Incoming<'_>) {
        match event {
            Incoming::Connected(identity) => self.joined.push((peer, identity)),
            Incoming::Closed { reason } => self.left.push((peer, reason.to_owned())),
            Incoming::Message(body) => {
                self.outbox.push_back((peer, Outgoing::Message(body.into())))
            }
            Incoming::Datagram(body) => {
                self.outbox.push_back((peer, Outgoing::Datagram(body.into())));
            }
            Incoming::RoundTrip(_) => {}
        }
    }

    fn update(&mut self, _now: Duration) {}

    fn poll(&mut self) -> Option<(PeerId, Outgoing)> {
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
    pub messages: Vec<Vec<u8>>,
    /// Each echoed datagram's send time and round trip.
    pub echoes: Vec<(Duration, Duration)>,
    pub outbox: VecDeque<Outgoing>,
    datagram_bytes: usize,
    next_tick: Option<Duration>,
}

impl Probe {
    pub fn ticking(datagram_bytes: usize) -> Self {
        Self { datagram_bytes, ..Self::default() }
    }
}

impl ClientApp for Probe {
    fn handle(&mut self, now: Duration, event: Incoming<'_>) {
        match event {
            Incoming::Connected(identity) => {
                self.server = Some(identity);
                self.next_tick = (self.datagram_bytes > 0).then_some(now);
            }
            Incoming::Closed { reason } => {
                assert_eq!(self.closed.replace(reason.to_owned()), None, "closed twice");
            }
            Incoming::Message(body) => self.messages.push(body.into()),
            Incoming::Datagram(body) => {
                let sent = Duration::from_nanos(u64::from_le_bytes(*body.first_chunk().unwrap()));
                self.echoes.push((sent, now - sent));
            }
            Incoming::RoundTrip(_) => {}
        }
    }

    fn update(&mut self, now: Duration) {
        if self.next_tick.is_some_and(|tick| tick <= now) {
            let mut datagram = (now.as_nanos() as u64).to_le_bytes().to_vec();
            datagram.resize(self.datagram_bytes, 0);
            self.outbox.push_back(Outgoing::Datagram(datagram));
            self.next_tick = Some(now + TICK);
        }
    }

    fn poll(&mut self) -> Option<Outgoing> {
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
