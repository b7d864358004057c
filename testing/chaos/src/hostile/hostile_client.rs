//! A client that commits one offence over and over, and packets of junk.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_client::Client;
use gloam_link::LinkSpec;
use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, CloseKind, Identity, MAX_REQUEST_BYTES,
};
use gloam_protocol::{Message, Request};
use gloam_rules::SeededRng;
use rand::RngExt;

/// One message in each such period stays just under the server's rate limit.
pub(super) const SEND_PERIOD: Duration = Duration::from_millis(40);
const REDIAL_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offence {
    /// Begins two handshakes a second and hears no answer, as if its address were forged.
    HalfOpen,
    /// Begins two handshakes a second, and proves its address by answering a Retry, but goes no further.
    ProvedHalfOpen,
    /// Sends messages that are far over the size limit.
    Oversized,
    MessageFlood,
    DatagramFlood,
}

impl Offence {
    pub const ALL: [Self; 5] = [
        Self::HalfOpen,
        Self::ProvedHalfOpen,
        Self::Oversized,
        Self::MessageFlood,
        Self::DatagramFlood,
    ];

    /// Returns the link that the client needs in order to commit this offence.
    pub fn link(self) -> LinkSpec {
        let spec = match self {
            Self::HalfOpen => "down.loss=100%",
            // A Retry gets through before the next dial, and the server's full answer does not.
            Self::ProvedHalfOpen => "down.rate=12kbit",
            _ => "none",
        };
        spec.parse().expect("the specs above are valid")
    }
}

/// Greets the server as the real client does, offends, and comes back when it is thrown out.
pub struct HostileClient {
    pub offence: Offence,
    pub dials: u32,
    /// Why the server closed each connection.
    pub expulsions: Vec<String>,
    connected: bool,
    next_offence_at: Duration,
    outbox: VecDeque<ClientAction>,
}

impl HostileClient {
    pub fn new(offence: Offence) -> Self {
        Self {
            offence,
            dials: 1,
            expulsions: Vec::new(),
            connected: false,
            next_offence_at: Duration::ZERO,
            outbox: VecDeque::new(),
        }
    }

    fn redial(&mut self) {
        self.connected = false;
        self.outbox = [ClientAction::Redial].into();
        self.dials += 1;
    }
}

impl ClientApp for HostileClient {
    fn handle(&mut self, _now: Duration, event: ClientEvent<'_>) {
        match event {
            ClientEvent::Connected(_) => {
                self.connected = true;
                self.outbox.push_back(ClientAction::Message(greeting()));
            }
            ClientEvent::Closed { reason, kind } => {
                if kind != CloseKind::Lost {
                    self.expulsions.push(reason.to_owned());
                }
                self.redial();
            }
            _ => {}
        }
    }

    fn update(&mut self, now: Duration) {
        if now < self.next_offence_at {
            return;
        }
        self.next_offence_at = now + SEND_PERIOD;
        let (sent, count) = match self.offence {
            Offence::HalfOpen | Offence::ProvedHalfOpen => {
                self.next_offence_at = now + REDIAL_PERIOD;
                self.redial();
                return;
            }
            _ if !self.connected => return,
            Offence::Oversized => (ClientAction::Message(vec![0; 100 * MAX_REQUEST_BYTES]), 1),
            Offence::MessageFlood => (ClientAction::Message(request()), 1000),
            Offence::DatagramFlood => (ClientAction::Datagram(vec![0; 8]), 50),
        };
        self.outbox.extend(std::iter::repeat_n(sent, count));
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.outbox.pop_front()
    }

    fn next_wake(&self) -> Option<Duration> {
        Some(self.next_offence_at)
    }
}

/// The first message that the real client sends.
pub(super) fn greeting() -> Vec<u8> {
    let mut client = Client::new();
    client.handle(Duration::ZERO, ClientEvent::Connected(Identity([0; 32])));
    match client.poll() {
        Some(ClientAction::Message(greeting)) => greeting,
        other => panic!("the client began with {other:?}"),
    }
}

/// A request that the server always answers.
pub(super) fn request() -> Vec<u8> {
    Request::PlayAs { name: "HostileClient".into() }.encode()
}

/// Returns a packet of random bytes. A third of these look like the start of a handshake until the
/// server tries to decrypt them.
pub fn junk_packet(rng: &mut SeededRng) -> Vec<u8> {
    let like_a_handshake = rng.random_ratio(1, 3);
    let mut packet = vec![0; if like_a_handshake { 1200 } else { rng.random_range(0..1500) }];
    rng.fill(&mut packet[..]);
    if like_a_handshake {
        // The header of an Initial packet (RFC 9000, section 17.2.2): version 1, a random destination
        // id of 8 bytes, no source id, no token, and the length of the rest.
        packet[..6].copy_from_slice(&[0xc0, 0, 0, 0, 1, 8]);
        packet[14..18].copy_from_slice(&[0, 0, 0x44, 0x9e]);
    }
    packet
}
