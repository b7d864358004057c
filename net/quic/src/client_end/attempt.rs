//! A connection to one of a server's addresses, and why it failed.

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
use crate::transport_config::connection_config;
use crate::trust::{OWN_KEY_NAME, tls};

/// The most telling packet that has come, apart from the server's answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heard {
    Nothing,
    Something,
    Retry,
}

pub(super) struct Attempt {
    pub remote: SocketAddr,
    pub endpoint: Endpoint,
    pub channel: Channel,
    pub verifier: Arc<tls::ServerVerifier>,
    /// It neither sends nor hears anything before this.
    pub start: Duration,
    pub timeout: Option<Duration>,
    heard: Heard,
}

impl Attempt {
    /// Fails only for an address that nothing can have, such as port 0.
    pub fn new(epoch: Instant, start: Duration, dial: &Dial, remote: SocketAddr) -> Option<Self> {
        // Each client has a socket of its own, so the server need not name it in every packet.
        let mut endpoint_config = EndpointConfig::default();
        endpoint_config
            .cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)))
            .rng_seed(dial.seed);
        let mut endpoint = Endpoint::new(Arc::new(endpoint_config), None, false, None);

        let verifier = Arc::new(tls::ServerVerifier::new(dial.trust.clone()));
        let mut config = ClientConfig::new(tls::client_config(&dial.credentials, verifier.clone()));
        config.transport_config(connection_config(Side::Client, epoch + start));
        let (handle, connection) =
            endpoint.connect(epoch + start, config, remote, OWN_KEY_NAME).ok()?;
        let channel = Channel::new(epoch + start, handle, connection);
        let timeout = Some(start);
        let heard = Heard::Nothing;
        Some(Self { remote, endpoint, channel, verifier, start, timeout, heard })
    }

    pub fn receive(&mut self, now: Instant, packet: &[u8], buffer: &mut Vec<u8>) {
        // A long header of type 3, then version 1 (RFC 9000, section 17.2.5).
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

    pub fn answered(&self) -> bool {
        let frames = self.channel.connection.stats().frame_rx;
        frames.crypto + frames.connection_close > 0
    }

    /// Whether a reset came before the server had confirmed the handshake. The server then gave up
    /// waiting for the client's last packet of it, and did not restart.
    pub fn was_forgotten_in_handshake(&self, close_cause: &CloseCause) -> bool {
        matches!(close_cause, CloseCause::Quic(ConnectionError::Reset))
            && self.channel.connection.stats().frame_rx.handshake_done == 0
    }

    /// Why the handshake did not end well, and what to do about it.
    pub fn explain_failure(&self, close_cause: &CloseCause, server: &str) -> String {
        let stranger =
            format!("what answers at {server} is not a Gloamrun server: check the host and port");
        let other_protocol =
            TransportErrorCode::crypto(AlertDescription::NoApplicationProtocol.into());
        if let Some(Err(refusal)) = self.verifier.finding() {
            return refusal;
        }
        match close_cause {
            CloseCause::Quic(ConnectionError::TimedOut | ConnectionError::Reset)
                if self.answered() =>
            {
                format!("the handshake with {server} timed out: the link is too poor, so try again")
            }
            CloseCause::Quic(ConnectionError::TimedOut) if self.heard == Heard::Retry => {
                format!("the server at {server} is too busy to answer: try again later")
            }
            CloseCause::Quic(ConnectionError::TimedOut) if self.heard == Heard::Nothing => {
                not_there(server, "there was no answer")
            }
            CloseCause::Quic(ConnectionError::TimedOut | ConnectionError::VersionMismatch) => {
                stranger
            }
            CloseCause::Quic(ConnectionError::TransportError(error))
                if error.code == other_protocol =>
            {
                stranger
            }
            CloseCause::Quic(ConnectionError::ConnectionClosed(close)) => match close.error_code {
                TransportErrorCode::CONNECTION_REFUSED => format!(
                    "the server at {server} is full, is stopping, or has too many connections \
                     from your address: try again later"
                ),
                // All that QUIC lets a server say before the handshake is confirmed.
                TransportErrorCode::APPLICATION_ERROR => format!(
                    "the server at {server} gave up on the handshake: the link stalled, or the \
                     server is full or stopping. Try again"
                ),
                code if code == other_protocol => stranger,
                _ => close_cause.describe("the server"),
            },
            _ => close_cause.describe("the server"),
        }
    }
}

pub(super) fn not_there(server: &str, cause: &str) -> String {
    format!(
        "cannot reach a server at {server} ({cause}): check the address, that the server is \
         running, and that no firewall blocks its UDP port"
    )
}
