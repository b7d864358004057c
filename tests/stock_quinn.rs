//! Shows that the server speaks standard QUIC. The client here is the `quinn` crate with its default
//! settings and the usual check of certificates, and shares no transport code with the game.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_lab::Player;
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, Identity, PathState};
use gloam_protocol::Mode;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{ClientConfig, Connection, Endpoint};
use rustls::RootCertStore;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use tempfile::tempdir;
use tokio::sync::mpsc;

use crate::harness::{Server, serve};

const SNAPSHOTS_WANTED: usize = 60;

#[tokio::test]
async fn a_client_on_stock_quinn_logs_in_and_receives_snapshots() {
    let folder = tempdir().unwrap();
    let server_key = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let cert_file = folder.path().join("cert.pem");
    let key_file = folder.path().join("key.pem");
    fs::write(&cert_file, server_key.cert.pem()).unwrap();
    fs::write(&key_file, server_key.signing_key.serialize_pem()).unwrap();
    let mut command = serve(folder.path(), "--countdown 0");
    command.arg("--cert").arg(cert_file).arg("--key").arg(key_file);
    let server = Server::spawn(&mut command, std::process::Stdio::null());

    let connection = connect(server.process.socket.parse().unwrap(), server_key.cert.der()).await;
    let mut player = Player::roamer("Quinn", 1).in_mode(Mode::Robots);
    let played = tokio::time::timeout(Duration::from_secs(100), play(&connection, &mut player));
    played.await.expect("too few snapshots came");
    assert_eq!(player.close_reason(), None);
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, which this test does not need"
)]
async fn connect(server: SocketAddr, trusted: &CertificateDer<'static>) -> Connection {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    // The key of a client's certificate is its identity.
    let own = rcgen::generate_simple_self_signed(Vec::new()).unwrap();
    let own_key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_client_auth_cert(vec![own.cert.der().clone()], own_key.into())
        .unwrap();
    tls.alpn_protocols = vec![b"gloamrun".to_vec()];
    let config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
    let endpoint = Endpoint::client((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    endpoint.connect_with(config, server, "localhost").unwrap().await.unwrap()
}

/// Carries the player's messages and datagrams, until the client has decoded enough snapshots.
async fn play(connection: &Connection, player: &mut Player) {
    let start = Instant::now();
    let mut requests = connection.open_uni().await.unwrap();
    let mut replies = read_replies(connection.clone());
    let mut snapshots = 0;
    player.handle(start.elapsed(), ClientEvent::Connected(Identity([0; 32])));
    while snapshots < SNAPSHOTS_WANTED {
        let round_trip = connection.rtt();
        let path = PathState { round_trip, least_round_trip: round_trip, ..PathState::default() };
        player.handle(start.elapsed(), ClientEvent::Path(path));
        player.update(start.elapsed());
        while let Some(action) = player.poll() {
            match action {
                ClientAction::Message(body) => {
                    let length = u32::try_from(body.len()).unwrap().to_le_bytes();
                    requests.write_all(&[&length[..], &body].concat()).await.unwrap();
                }
                ClientAction::Datagram(body) => connection.send_datagram(body.into()).unwrap(),
                other => panic!("the client gave up: {other:?}"),
            }
        }
        tokio::select! {
            reply = replies.recv() => {
                player.handle(start.elapsed(), ClientEvent::Message(&reply.unwrap()));
            }
            datagram = connection.read_datagram() => {
                player.handle(start.elapsed(), ClientEvent::Datagram(&datagram.unwrap()));
                snapshots += player.client.take_snapshot_stats().count();
            }
            () = tokio::time::sleep(Duration::from_millis(10)) => {}
        }
    }
}

/// Reads the server's stream. Each message is its length, as four little-endian bytes, and its body.
fn read_replies(connection: Connection) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel(16);
    tokio::spawn(async move {
        let mut stream = connection.accept_uni().await.unwrap();
        let mut length = [0; 4];
        while stream.read_exact(&mut length).await.is_ok() {
            let mut body = vec![0; u32::from_le_bytes(length) as usize];
            stream.read_exact(&mut body).await.unwrap();
            if sender.send(body).await.is_err() {
                return;
            }
        }
    });
    receiver
}
