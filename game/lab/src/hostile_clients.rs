//! Clients that break the rules, to show that a server of our own and its players do not mind.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_client::Client;
use gloam_link::LinkSpec;
use gloam_netcode::transport::{ClientApp, CloseKind, Incoming, MAX_REQUEST_BYTES, Outgoing};
use gloam_protocol::{Message, Request};
use gloam_rules::SeededRng;
use rand::RngExt;

/// Just slower than the server's limit on messages.
const BEAT: Duration = Duration::from_millis(40);
const REDIAL_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offence {
    /// Begins two handshakes a second, and hears no answer, like a forged address.
    HalfOpen,
    /// The same, but answers a Retry.
    ProvedHalfOpen,
    Oversized,
    MessageFlood,
    DatagramFlood,
    /// Keeps asking. Whoever runs it must also call `stop_reading` on its connection.
    NeverReads,
}

impl Offence {
    pub const ALL: [Self; 6] = [
        Self::HalfOpen,
        Self::ProvedHalfOpen,
        Self::Oversized,
        Self::MessageFlood,
        Self::DatagramFlood,
        Self::NeverReads,
    ];

    pub fn link(self) -> LinkSpec {
        let spec = match self {
            Self::HalfOpen => "down.loss=100%",
            // A Retry gets through before the next dial, and the server's full answer does not.
            Self::ProvedHalfOpen => "down.rate=12kbit",
            _ => "none",
        };
        spec.parse().expect("these are valid")
    }
}

/// Greets the server as the real client does, offends, and comes back when it is thrown out.
pub struct HostileClient {
    pub offence: Offence,
    pub dials: u32,
    /// Why the server closed each connection.
    pub expulsions: Vec<String>,
    connected: bool,
    next_beat: Duration,
    outbox: VecDeque<Outgoing>,
}

impl HostileClient {
    pub fn new(offence: Offence) -> Self {
        let (expulsions, outbox, next_beat) = Default::default();
        Self { offence, dials: 1, expulsions, connected: false, next_beat, outbox }
    }

    fn redial(&mut self) {
        self.connected = false;
        self.outbox = [Outgoing::Redial].into();
        self.dials += 1;
    }
}

impl ClientApp for HostileClient {
    fn handle(&mut self, now: Duration, event: Incoming<'_>) {
        match event {
            Incoming::Connected(_) => {
                self.connected = true;
                let mut client = Client::new();
                client.handle(now, event);
                self.outbox.extend(std::iter::from_fn(|| client.poll()));
            }
            Incoming::Closed { reason, kind } => {
                self.expulsions.extend((kind != CloseKind::Lost).then(|| reason.to_owned()));
                self.redial();
            }
            _ => {}
        }
    }

    fn update(&mut self, now: Duration) {
        if now < self.next_beat {
            return;
        }
        self.next_beat = now + BEAT;
        let request =
            || Outgoing::Message(Request::PlayAs { name: "HostileClient".into() }.encode());
        let (sent, count) = match self.offence {
            Offence::HalfOpen | Offence::ProvedHalfOpen => {
                self.next_beat = now + REDIAL_PERIOD;
                return self.redial();
            }
            _ if !self.connected => return,
            Offence::Oversized => (Outgoing::Message(vec![0; 100 * MAX_REQUEST_BYTES]), 1),
            Offence::MessageFlood => (request(), 1000),
            Offence::DatagramFlood => (Outgoing::Datagram(vec![0; 8]), 50),
            Offence::NeverReads => (request(), 1),
        };
        self.outbox.extend(std::iter::repeat_n(sent, count));
    }

    fn poll(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front()
    }

    fn next_wake(&self) -> Option<Duration> {
        Some(self.next_beat)
    }
}

/// Random bytes. A third of them pass for the start of a handshake until they are decrypted.
pub fn junk_packet(dice: &mut SeededRng) -> Vec<u8> {
    let like_a_handshake = dice.random_ratio(1, 3);
    let mut packet = vec![0; if like_a_handshake { 1200 } else { dice.random_range(0..1500) }];
    dice.fill(&mut packet[..]);
    if like_a_handshake {
        // An Initial of version 1 and a random id, then no source id, no token, and the length.
        packet[..6].copy_from_slice(&[0xc0, 0, 0, 0, 1, 8]);
        packet[14..18].copy_from_slice(&[0, 0, 0x44, 0x9e]);
    }
    packet
}
