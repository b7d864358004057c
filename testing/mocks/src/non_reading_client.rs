//! A QUIC client that acknowledges every packet but never reads its stream.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{
    ClientConfig, Connection, DatagramEvent, Dir, Endpoint, Event, StreamId, TransportConfig,
};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, SignatureScheme};

/// Once the server has filled this client's flow-control window, further messages pile up on the
/// server, which must then drop the client.
///
/// The client does no I/O. Every `now` is the time since it was created.
pub struct NonReadingClient {
    server: SocketAddr,
    epoch: Instant,
    endpoint: Endpoint,
    connection: Connection,
    stream: Option<StreamId>,
    close_reason: Option<String>,
}

impl NonReadingClient {
    /// How many bytes of messages the server can send before they pile up.
    pub const WINDOW_BYTES: u32 = 256 * 1024;

    /// Begins a handshake for the application protocol `alpn`, with a new key.
    pub fn connect(server: SocketAddr, alpn: &str) -> Self {
        let mut transport = TransportConfig::default();
        transport.stream_receive_window(Self::WINDOW_BYTES.into()).mtu_discovery_config(None);
        let mut config = ClientConfig::new(Arc::new(tls_config(alpn)));
        config.transport_config(Arc::new(transport));

        let epoch = Instant::now();
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let (_, connection) = endpoint.connect(epoch, config, server, "localhost").unwrap();
        Self { server, epoch, endpoint, connection, stream: None, close_reason: None }
    }

    pub fn is_connected(&self) -> bool {
        !self.connection.is_handshaking() && !self.connection.is_closed()
    }

    /// Why the connection ended, once it has.
    pub fn close_reason(&self) -> Option<&str> {
        self.close_reason.as_deref()
    }

    /// Queues a message behind its length, as the game frames it.
    ///
    /// # Panics
    /// If the client is not connected, or if flow control leaves no room for the message.
    pub fn send_message(&mut self, message: &[u8]) {
        let open = || self.connection.streams().open(Dir::Uni).unwrap();
        let stream = *self.stream.get_or_insert_with(open);
        let framed = [&(message.len() as u32).to_le_bytes(), message].concat();
        assert_eq!(self.connection.send_stream(stream).write(&framed), Ok(framed.len()));
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        let now = self.epoch + now;
        let event =
            self.endpoint.handle(now, self.server, None, None, packet.into(), &mut Vec::new());
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.connection.handle_event(event);
        }
    }

    /// Runs QUIC's timers, and returns the next packet for the server.
    pub fn transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        let now = self.epoch + now;
        self.connection.handle_timeout(now);
        while let Some(event) = self.connection.poll() {
            if let Event::ConnectionLost { reason } = event {
                self.close_reason = Some(reason.to_string());
            }
        }
        let mut packet = Vec::new();
        let transmit = self.connection.poll_transmit(now, 1, &mut packet)?;
        packet.truncate(transmit.size);
        Some(packet)
    }
}

fn tls_config(alpn: &str) -> QuicClientConfig {
    let own = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "the game uses this provider too")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut config = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyServer))
        .with_client_auth_cert(vec![own.cert.der().clone()], key)
        .unwrap();
    config.alpn_protocols = vec![alpn.into()];
    config.try_into().unwrap()
}

/// Accepts any certificate, since the server is the test's own.
#[derive(Debug)]
struct AnyServer;

impl ServerCertVerifier for AnyServer {
    fn verify_server_cert(
        &self,
        _certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        unreachable!("QUIC uses TLS 1.3")
    }

    fn verify_tls13_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
