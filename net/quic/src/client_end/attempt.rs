//! One connection to one of a server's addresses, and the explanation if its handshake fails.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{
    ClientConfig, ConnectionError, DatagramEvent, Endpoint, EndpointConfig,
    RandomConnectionIdGenerator, Side, TransportErrorCode,
};
use rustls::AlertDescription;

use super::dial::Dial;
use crate::channel::Channel;
use crate::close_cause::CloseCause;
use crate::host_port::HostPort;
use crate::transport_config::transport_config;
use crate::trust::tls;

/// What has arrived from the server's address, which tells why a handshake timed out. A later
/// variant says more than an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heard {
    Nothing,
    /// Some packet arrived, which may not be QUIC at all.
    Something,
    /// A Retry arrived, which a QUIC server sends when it is under load.
    Retry,
}

/// An attempt to connect, which goes on to hold the connection if it succeeds.
pub(super) struct Attempt {
    pub remote: SocketAddr,
    pub endpoint: Endpoint,
    pub channel: Channel,
    pub verifier: Arc<tls::ServerVerifier>,
    /// The attempt sends and receives nothing before this time.
    pub starts_at: Duration,
    /// When the channel's timers are next due.
    pub next_timeout: Option<Duration>,
    heard: Heard,
}

impl Attempt {
    /// Returns `None` only if no server can have the address, as with port 0.
    pub fn new(
        epoch: Instant,
        starts_at: Duration,
        dial: &Dial,
        remote: SocketAddr,
    ) -> Option<Self> {
        // Each client has its own socket, so packets from the server need no connection id.
        let mut endpoint_config = EndpointConfig::default();
        endpoint_config
            .cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)))
            .rng_seed(dial.seed);
        let mut endpoint = Endpoint::new(Arc::new(endpoint_config), None, false, None);

        let application = dial.credentials.application;
        let start = epoch + starts_at;
        let verifier = Arc::new(tls::ServerVerifier::new(application, dial.trust.clone()));
        let mut config = ClientConfig::new(tls::client_config(&dial.credentials, verifier.clone()));
        config.transport_config(transport_config(application, Side::Client, start));
        let (handle, connection) =
            endpoint.connect(start, config, remote, application.self_signed_name).ok()?;
        Some(Self {
            remote,
            endpoint,
            channel: Channel::new(start, handle, connection),
            verifier,
            starts_at,
            next_timeout: Some(starts_at),
            heard: Heard::Nothing,
        })
    }

    /// Gives a packet to the connection. `buffer` is scratch space for quinn.
    pub fn receive(&mut self, now: Instant, packet: &[u8], buffer: &mut Vec<u8>) {
        // A Retry has a long header of type 3, followed by version 1 (RFC 9000, section 17.2.5).
        let is_retry = matches!(packet, [first, 0, 0, 0, 1, ..] if first & 0xb0 == 0xb0);
        self.heard = self.heard.max(if is_retry { Heard::Retry } else { Heard::Something });
        let event = self.endpoint.handle(now, self.remote, None, None, packet.into(), buffer);
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.channel.handle_packet(now, event);
        }
    }

    pub fn has_sent(&self) -> bool {
        self.channel.connection.stats().udp_tx.datagrams > 0
    }

    /// Whether the server has sent its part of the handshake, or a refusal.
    pub fn was_answered(&self) -> bool {
        let frames = self.channel.connection.stats().frame_rx;
        frames.crypto + frames.connection_close > 0
    }

    /// Whether a stateless reset came before the server had confirmed the handshake. Such a server
    /// has not restarted: it gave up waiting for the client's last handshake packet.
    pub fn was_reset_in_handshake(&self, close_cause: &CloseCause) -> bool {
        matches!(close_cause, CloseCause::Quic(ConnectionError::Reset))
            && self.channel.connection.stats().frame_rx.handshake_done == 0
    }

    /// Tells the player why the handshake failed, and what to do about it.
    pub fn explain_failure(&self, close_cause: &CloseCause, dial: &Dial) -> String {
        if let Some(Err(refusal)) = self.verifier.verdict() {
            return refusal;
        }
        let CloseCause::Quic(error) = close_cause else {
            return close_cause.describe("the server");
        };
        let server = dial.trust.server();
        let game = dial.credentials.application.name;
        let other_program =
            format!("what answers at {server} is not a {game} server: check the host and port");
        let alpn_mismatch =
            TransportErrorCode::crypto(AlertDescription::NoApplicationProtocol.into());
        match error {
            ConnectionError::TimedOut | ConnectionError::Reset if self.was_answered() => {
                format!("the handshake with {server} timed out: the link is too poor, so try again")
            }
            ConnectionError::TimedOut => match self.heard {
                Heard::Nothing => explain_unreachable(server, "there was no answer"),
                Heard::Something => other_program,
                Heard::Retry => {
                    format!("the server at {server} is too busy to answer: try again later")
                }
            },
            ConnectionError::VersionMismatch => other_program,
            ConnectionError::TransportError(error) if error.code == alpn_mismatch => other_program,
            ConnectionError::ConnectionClosed(close) => match close.error_code {
                TransportErrorCode::CONNECTION_REFUSED => format!(
                    "the server at {server} is full, is stopping, or has too many connections \
                     from your address: try again later"
                ),
                // Before the handshake is confirmed, QUIC replaces the server's reason by this code.
                TransportErrorCode::APPLICATION_ERROR => format!(
                    "the server at {server} gave up on the handshake: the link stalled, or the \
                     server is full or stopping. Try again"
                ),
                code if code == alpn_mismatch => other_program,
                _ => close_cause.describe("the server"),
            },
            _ => close_cause.describe("the server"),
        }
    }
}

/// Tells the player that nothing answers at `server`, and what to check.
pub(super) fn explain_unreachable(server: &HostPort, cause: &str) -> String {
    format!(
        "cannot reach a server at {server} ({cause}): check the address, that the server is \
         running, and that no firewall blocks its UDP port"
    )
}
