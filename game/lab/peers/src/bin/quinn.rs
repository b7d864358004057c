//! A server on the `quinn` crate and tokio's single-threaded runtime, which only trades datagrams.
//!
//! A task for each connection reads its datagrams, and one task sends every connection a datagram
//! in each tick. `WHAT` is the size of those in bytes. Acknowledgements are tuned, and inputs are
//! timed, so that this server handles no more packets than Gloamrun's.

use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use bytes::Bytes;
use gloam_peers::{ANY_PORT, Role, TICK, Traffic, server_socket, start_reporting};
use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use quinn::{
    AckFrequencyConfig, ClientConfig, Connection, Endpoint, EndpointConfig, ServerConfig,
    TokioRuntime, TransportConfig,
};
use tokio::time::{MissedTickBehavior, interval, sleep};

const SERVER_NAME: &str = "localhost";
/// The clients' inputs follow each snapshot by delays that are spread over this range. On a short
/// link quinn holds an acknowledgement for at most 25 ms, so outside the range one end or the other
/// would send each acknowledgement in a packet of its own.
const INPUT_DELAYS_MS: Range<u64> = 10..22;

fn main() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    match Role::from_args()? {
        Role::Serve { what, .. } => runtime.block_on(serve(what.parse()?)),
        Role::Clients { clients, address, input_bytes } => {
            runtime.block_on(run_clients(clients, &address, input_bytes))
        }
    }
}

fn transport_config() -> Arc<TransportConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(10u32.into()).max_ack_delay(Some(Duration::from_millis(100)));
    let mut config = TransportConfig::default();
    config.ack_frequency_config(Some(acks)).mtu_discovery_config(None);
    Arc::new(config)
}

async fn serve(datagram_bytes: usize) -> Result<()> {
    let identity = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let certificate = identity.cert.der().clone();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![certificate.clone()], key.into())?;
    config.transport_config(transport_config());
    let endpoint = Endpoint::new(
        EndpointConfig::default(),
        Some(config),
        server_socket()?,
        Arc::new(TokioRuntime),
    )?;
    // The clients learn both where the server is and which certificate to trust.
    println!("{}", serde_json::to_string(&(endpoint.local_addr()?, &certificate[..]))?);

    let connections = Arc::new(Mutex::new(Vec::new()));
    tokio::spawn(accept_all(endpoint, connections.clone()));

    let snapshot = Bytes::from(vec![0; datagram_bytes]);
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        ticks.tick().await;
        let mut connections = connections.lock().unwrap();
        connections.retain(|connection| connection.send_datagram(snapshot.clone()).is_ok());
    }
}

async fn accept_all(endpoint: Endpoint, connections: Arc<Mutex<Vec<Connection>>>) {
    while let Some(incoming) = endpoint.accept().await {
        let connections = connections.clone();
        tokio::spawn(async move {
            if let Ok(connection) = incoming.await {
                connections.lock().unwrap().push(connection.clone());
                while connection.read_datagram().await.is_ok() {}
            }
        });
    }
}

async fn run_clients(clients: usize, address: &str, input_bytes: usize) -> Result<()> {
    let (server, certificate): (SocketAddr, Vec<u8>) = serde_json::from_str(address)?;
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from(certificate))?;
    let mut config = ClientConfig::with_root_certificates(Arc::new(roots))?;
    config.transport_config(transport_config());

    let input = Bytes::from(vec![0; input_bytes]);
    let mut connections = Vec::new();
    for delay_ms in INPUT_DELAYS_MS.cycle().take(clients) {
        let socket = UdpSocket::bind(ANY_PORT)?;
        let endpoint =
            Endpoint::new(EndpointConfig::default(), None, socket, Arc::new(TokioRuntime))?;
        let connection = endpoint.connect_with(config.clone(), server, SERVER_NAME)?.await?;
        tokio::spawn(send_inputs(
            connection.clone(),
            input.clone(),
            Duration::from_millis(delay_ms),
        ));
        connections.push(connection);
    }
    start_reporting(clients, move || total_traffic(&connections));
    std::future::pending().await
}

/// Answers each snapshot with an input, after the delay.
async fn send_inputs(connection: Connection, input: Bytes, delay: Duration) -> Result<()> {
    loop {
        connection.read_datagram().await?;
        sleep(delay).await;
        connection.send_datagram(input.clone())?;
    }
}

fn total_traffic(connections: &[Connection]) -> Traffic {
    let mut traffic = Traffic::default();
    for stats in connections.iter().map(Connection::stats) {
        traffic.down_packets += stats.udp_rx.datagrams;
        traffic.down_bytes += stats.udp_rx.bytes;
        traffic.up_packets += stats.udp_tx.datagrams;
        traffic.up_bytes += stats.udp_tx.bytes;
    }
    traffic
}
