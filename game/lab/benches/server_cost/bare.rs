//! The yardstick: a quinn server that does nothing but trade datagrams at 30 Hz.
//!
//! It has Gloamrun's QUIC settings, one thread and one timer for all clients.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gloam_netcode::link::{Link, LinkSpec};
use gloam_netcode::transport::{ClientApp, Incoming, Outgoing};
use gloam_quic::udp::{self, ClientPool};
use gloam_quic::{Credentials, Dial, ServerAddress, transport_config};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::rustls::pki_types::pem::PemObject;
use quinn::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use quinn::{Endpoint, EndpointConfig, ServerConfig, Side, TokioRuntime};
use tokio::sync::mpsc;
use tokio::time::MissedTickBehavior;

use crate::{LISTEN, Result};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
const SNAPSHOT: &[u8] = &[0; 30];
const INPUT: &[u8] = &[0; 12];

#[tokio::main(flavor = "current_thread")]
pub async fn serve(folder: &Path) -> Result<()> {
    let key_file = folder.join("bare.pem");
    let fingerprint = Credentials::load_or_create(&key_file)?.fingerprint();
    #[allow(deprecated, reason = "Gloamrun's own server uses ring too")]
    let provider = Arc::new(quinn::rustls::crypto::ring::default_provider());
    let mut tls = quinn::rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(
            vec![CertificateDer::from_pem_file(&key_file)?],
            PrivateKeyDer::from_pem_file(&key_file)?,
        )?;
    tls.alpn_protocols = vec![b"gloamrun".to_vec()];
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(Arc::new(transport_config(Side::Server)));
    let socket = udp::bind(LISTEN.parse::<SocketAddr>()?)?.into();
    let endpoint =
        Endpoint::new(EndpointConfig::default(), Some(config), socket, Arc::new(TokioRuntime))?;
    println!("{}", ServerAddress::new(endpoint.local_addr()?, Some(fingerprint)));

    let (arrivals, mut arrived) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Some(request) = endpoint.accept().await {
            let arrivals = arrivals.clone();
            tokio::spawn(async move {
                let Ok(connection) = request.await else { return };
                _ = arrivals.send(connection.clone());
                while connection.read_datagram().await.is_ok() {}
            });
        }
    });

    let (mut connections, mut ticks) = (Vec::new(), tokio::time::interval(TICK));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        ticks.tick().await;
        connections.extend(std::iter::from_fn(|| arrived.try_recv().ok()));
        connections.retain(|connection| connection.send_datagram(SNAPSHOT.into()).is_ok());
    }
}

/// Runs `count` clients until `stop`. Returns the datagrams that each received in a second.
pub fn trade(dial: &Dial, count: usize, stop: &AtomicBool) -> Result<f64> {
    let mut pool = ClientPool::new()?;
    for index in 0..count as u32 {
        // Players' inputs do not arrive in step.
        let trader = Trader { next_tick: TICK * index / count as u32, ..Trader::default() };
        pool.add(trader, Link::new(LinkSpec::PERFECT, 0, 0), dial.clone());
    }
    while !stop.load(Ordering::Relaxed) {
        pool.turn(TICK)?;
    }
    let seconds = pool.now().as_secs_f64();
    let received: u32 = pool.shut_down("done")?.iter().map(|trader| trader.received).sum();
    Ok(f64::from(received) / seconds / count as f64)
}

#[derive(Default)]
struct Trader {
    next_tick: Duration,
    input_due: bool,
    received: u32,
}

impl ClientApp for Trader {
    fn handle(&mut self, _now: Duration, event: Incoming<'_>) {
        self.received += u32::from(matches!(event, Incoming::Datagram(_)));
    }

    fn update(&mut self, now: Duration) {
        while self.next_tick <= now {
            self.next_tick += TICK;
            self.input_due = true;
        }
    }

    fn poll(&mut self) -> Option<Outgoing> {
        std::mem::take(&mut self.input_due).then(|| Outgoing::Datagram(INPUT.to_vec()))
    }

    fn next_wake(&self) -> Option<Duration> {
        Some(self.next_tick)
    }
}
