//! The client's end of a connection, above the link model, with no I/O.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_netcode::link::{Link, LinkSpec, PathStats};
use gloam_netcode::transport::{ClientApp, Incoming, Outgoing};
use quinn_proto::{
    ClientConfig, ConnectionError, DatagramEvent, Endpoint, EndpointConfig,
    RandomConnectionIdGenerator, Side, TransportErrorCode,
};
use rustls::AlertDescription;

use crate::channel::{Channel, Ending};
use crate::settings::{TIMEOUT, connection_config};
use crate::timers::earliest;
use crate::trust::{Credentials, Fingerprint, ServerTrust, tls};

/// How long one of several addresses may stay silent before the next gets its turn.
const TURN: Duration = Duration::from_millis(1500);

/// Who calls whom.
#[derive(Clone)]
pub struct Dial {
    pub credentials: Credentials,
    pub trust: Arc<ServerTrust>,
    /// The addresses of the server, in the order to try them.
    pub addresses: Vec<SocketAddr>,
    /// Fixes QUIC's own dice, for tests.
    pub seed: Option<[u8; 32]>,
}

/// Totals since the client started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkStats {
    /// Wire packets and bytes to the server, and what the link model did to them.
    pub up: PathStats,
    /// The same from the server. `sent` counts what reached this machine.
    pub down: PathStats,
    /// QUIC's smoothed estimate.
    pub rtt: Duration,
    /// Packets to the server that QUIC found to be lost, in the model or on the real network.
    pub lost_packets: u64,
}

/// A connection to one of the server's addresses.
struct Attempt {
    remote: SocketAddr,
    endpoint: Endpoint,
    channel: Channel,
    verifier: Arc<tls::ServerVerifier>,
    started: Duration,
    timeout: Option<Duration>,
}

/// Joins a [`ClientApp`] to UDP packets.
pub struct ClientEnd<A> {
    pub app: A,
    link: Link,
    /// quinn counts in `Instant`s. This one stands for time zero, real or virtual.
    epoch: Instant,
    dial: Option<Dial>,
    dialled_at: Duration,
    /// The addresses that are waiting for a turn.
    untried: VecDeque<SocketAddr>,
    attempt: Option<Attempt>,
    connected: bool,
    ended: bool,
    buffer: Vec<u8>,
}

impl<A: ClientApp> ClientEnd<A> {
    /// Sends nothing until [`Self::connect`].
    pub fn new(app: A, link: Link) -> Self {
        Self {
            app,
            link,
            epoch: Instant::now(),
            dial: None,
            dialled_at: Duration::ZERO,
            untried: VecDeque::new(),
            attempt: None,
            connected: false,
            ended: false,
            buffer: Vec::new(),
        }
    }

    pub fn connect(&mut self, now: Duration, dial: Dial) {
        self.untried = dial.addresses.iter().copied().collect();
        self.dialled_at = now;
        self.dial = Some(dial);
        self.try_next_address(now, "it has no address");
    }

    /// The address that packets should go to, and come from.
    pub fn remote(&self) -> Option<SocketAddr> {
        self.attempt.as_ref().map(|attempt| attempt.remote)
    }

    /// The system says that [`Self::remote`] cannot be reached. Anyone can forge that, so it counts
    /// only until the server has answered.
    pub fn unreachable(&mut self, now: Duration, cause: &str) {
        if self.attempt.as_ref().is_some_and(|attempt| !attempt.answered()) {
            self.try_next_address(now, cause);
        }
    }

    /// Tells the game that the connection is over, or that there will be none.
    pub fn fail(&mut self, now: Duration, reason: &str) {
        if !std::mem::replace(&mut self.ended, true) {
            self.app.handle(now, Incoming::Closed { reason });
        }
    }

    /// Says goodbye at the next update, as if the game had asked.
    pub fn close(&mut self, reason: &str) {
        self.apply(Outgoing::Close { reason: reason.to_owned() });
    }

    /// The same, for a program that is about to exit. The goodbye skips the simulated lag and
    /// loss, since nobody would be left to repeat it.
    pub(crate) fn leave(&mut self, reason: &str) {
        self.close(reason);
        self.set_link(LinkSpec::PERFECT);
    }

    /// Whether the handshake ended, and the connection has not.
    pub fn is_connected(&self) -> bool {
        self.connected && !self.ended
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Whether the connection is over and its last packet has left the link model.
    pub fn is_finished(&self) -> bool {
        self.ended && self.link.up.next_arrival().is_none()
    }

    pub fn link(&self) -> LinkSpec {
        self.link.spec()
    }

    pub fn set_link(&mut self, spec: LinkSpec) {
        self.link.set_spec(spec);
    }

    pub fn stats(&self) -> LinkStats {
        let path = self.attempt.as_ref().map(|attempt| attempt.channel.connection.stats().path);
        LinkStats {
            up: self.link.up.stats(),
            down: self.link.down.stats(),
            rtt: path.map_or(Duration::ZERO, |path| path.rtt),
            lost_packets: path.map_or(0, |path| path.lost_packets),
        }
    }

    /// Takes one packet from the network into the link model.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.link.down.send(now, packet);
    }

    /// The next packet to come out of the link model for the network.
    pub fn transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.link.up.receive(now)
    }

    pub(crate) fn next_transmit(&self) -> Option<Duration> {
        self.link.up.next_arrival()
    }

    pub(crate) fn next_delivery(&self) -> Option<Duration> {
        self.link.down.next_arrival()
    }

    /// Runs QUIC and the game. Call [`Self::transmit`] afterwards.
    pub fn update(&mut self, now: Duration) {
        while let Some(packet) = self.link.down.receive(now) {
            self.handle_packet(now, &packet);
        }
        if self.turn_ends().is_some_and(|end| end <= now) {
            self.untried.extend(self.remote());
            self.try_next_address(now, "there was no answer");
        }
        if let Some(attempt) = &mut self.attempt
            && attempt.timeout.is_some_and(|timeout| timeout <= now)
        {
            attempt.channel.handle_timeout(self.epoch + now);
            self.deliver(now);
        }
        self.app.update(now);
        if self.attempt.is_some() || self.ended {
            while let Some(request) = self.app.poll() {
                self.apply(request);
            }
        }
        self.flush(now);
    }

    pub fn next_wake(&self) -> Option<Duration> {
        let timeout = self.attempt.as_ref().and_then(|attempt| attempt.timeout);
        earliest([timeout, self.turn_ends(), self.link.next_arrival(), self.app.next_wake()])
    }

    fn turn_ends(&self) -> Option<Duration> {
        let attempt = self.attempt.as_ref().filter(|_| !self.untried.is_empty() && !self.ended)?;
        (!attempt.answered()).then_some(attempt.started + TURN)
    }

    /// `cause` says why the last address failed.
    fn try_next_address(&mut self, now: Duration, cause: &str) {
        self.attempt = None;
        let Some(dial) = self.dial.as_ref().filter(|_| !self.ended) else { return };
        while now < self.dialled_at + TIMEOUT
            && let Some(remote) = self.untried.pop_front()
        {
            self.attempt = Attempt::start(self.epoch, now, dial, remote);
            if self.attempt.is_some() {
                return;
            }
        }
        self.fail(now, &not_there(dial.trust.server_name(), cause));
    }

    fn handle_packet(&mut self, now: Duration, packet: &[u8]) {
        let Some(Attempt { remote, endpoint, channel, .. }) = &mut self.attempt else { return };
        let instant = self.epoch + now;
        let event = endpoint.handle(instant, *remote, None, None, packet.into(), &mut self.buffer);
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            channel.connection.handle_event(event);
            self.deliver(now);
        }
    }

    fn deliver(&mut self, now: Duration) {
        let (Some(attempt), Some(dial)) = (&mut self.attempt, &self.dial) else { return };
        let mut refusal = None;
        attempt.channel.deliver(|event| {
            if let Incoming::Connected(identity) = event {
                refusal = dial.trust.confirm(Fingerprint(identity)).err();
                self.connected = refusal.is_none();
                self.untried.clear();
            }
            if refusal.is_none() {
                self.app.handle(now, event);
            }
        });
        if let Some(refusal) = refusal {
            attempt.channel.fail("the certificate was refused".to_owned());
            self.fail(now, &refusal);
        }
    }

    fn apply(&mut self, request: Outgoing) {
        self.ended |= matches!(request, Outgoing::Close { .. });
        if let Some(attempt) = &mut self.attempt {
            attempt.channel.apply(request);
        }
    }

    fn flush(&mut self, now: Duration) {
        let (Some(attempt), Some(dial)) = (&mut self.attempt, &self.dial) else { return };
        let Attempt { channel, endpoint, .. } = attempt;
        channel.flush(self.epoch + now, endpoint, &mut self.buffer, |_, packet| {
            self.link.up.send(now, packet);
        });
        attempt.timeout = channel.next_timeout().map(|timeout| timeout - self.epoch);
        let Some(ending) = channel.take_ending() else { return };
        let reason = if self.connected {
            ending.describe("the server")
        } else {
            let heard_something = self.link.down.stats().delivered_packets > 0;
            attempt.explain_failure(&ending, &dial.trust, heard_something)
        };
        self.fail(now, &reason);
    }
}

impl Attempt {
    /// Fails only for an address that nothing can have, such as port 0.
    fn start(epoch: Instant, now: Duration, dial: &Dial, remote: SocketAddr) -> Option<Self> {
        // Each client has a socket of its own, so the server need not name it in every packet.
        let mut endpoint_config = EndpointConfig::default();
        endpoint_config
            .cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)))
            .rng_seed(dial.seed);
        let mut endpoint = Endpoint::new(Arc::new(endpoint_config), None, false, None);

        let verifier = Arc::new(tls::ServerVerifier::new(dial.trust.clone()));
        let mut config = ClientConfig::new(tls::client_config(&dial.credentials, verifier.clone()));
        config.transport_config(connection_config(Side::Client, epoch + now));
        let (handle, connection) = endpoint.connect(epoch + now, config, remote, tls::NAME).ok()?;
        let channel = Channel::new(epoch + now, handle, connection);
        Some(Self { remote, endpoint, channel, verifier, started: now, timeout: Some(now) })
    }

    fn answered(&self) -> bool {
        let frames = self.channel.connection.stats().frame_rx;
        frames.crypto + frames.connection_close > 0
    }

    /// Why the handshake did not end well, and what to do about it.
    fn explain_failure(
        &self,
        ending: &Ending,
        trust: &ServerTrust,
        heard_something: bool,
    ) -> String {
        let server = trust.server_name();
        let stranger =
            format!("what answers at {server} is not a Gloamrun server: check the host and port");
        let other_protocol =
            TransportErrorCode::crypto(AlertDescription::NoApplicationProtocol.into());
        if let Some(refusal) = self.verifier.refusal() {
            return refusal.to_owned();
        }
        match ending {
            Ending::Lost(ConnectionError::TimedOut) if self.answered() => {
                format!("the handshake with {server} timed out: the link is too poor, so try again")
            }
            Ending::Lost(ConnectionError::TimedOut) if !heard_something => {
                not_there(server, "there was no answer")
            }
            Ending::Lost(ConnectionError::TimedOut | ConnectionError::VersionMismatch) => stranger,
            Ending::Lost(ConnectionError::TransportError(error))
                if error.code == other_protocol =>
            {
                stranger
            }
            Ending::Lost(ConnectionError::ConnectionClosed(close)) => match close.error_code {
                TransportErrorCode::CONNECTION_REFUSED => {
                    format!("the server at {server} is full or shutting down: try again later")
                }
                code if code == other_protocol => stranger,
                _ => ending.describe("the server"),
            },
            _ => ending.describe("the server"),
        }
    }
}

fn not_there(server: &str, cause: &str) -> String {
    format!(
        "cannot reach a server at {server} ({cause}): check the address, that the server is \
         running, and that no firewall blocks its UDP port"
    )
}
