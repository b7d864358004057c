//! Tells Agones's REST sidecar how the server is doing.
//!
//! The sidecar may start after the server, or fail for a while, so every call is repeated.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use reqwest::Client;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::metrics::Metrics;

const TIMEOUT: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 3;

pub struct Agones {
    client: Client,
    port: u16,
    pub(super) period: Duration,
    /// An allocated server that stays empty this long is given up, which lets the fleet shrink.
    pub(super) idle_limit: Duration,
    /// Is told where players reach this server, each time that Agones says so.
    pub on_address: Box<dyn Fn(ServerAddress) + Send + Sync>,
}

impl Agones {
    pub fn new(port: u16) -> reqwest::Result<Self> {
        // The client wants a provider even for plain HTTP. It fails only if there is one already.
        #[allow(deprecated, reason = "no TLS is spoken to the sidecar")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(TIMEOUT).build()?;
        let period = Duration::from_secs(1);
        let idle_limit = Duration::from_secs(300);
        Ok(Self { client, port, period, idle_limit, on_address: Box::new(drop) })
    }

    /// Never returns.
    pub(super) async fn attend(&self, server: &Metrics) {
        let mut idle_since = Instant::now();
        let mut is_failing = false;
        loop {
            let result = self.report(server, &mut idle_since).await;
            match &result {
                Err(error) if !is_failing => tracing::warn!(%error, "waiting for Agones's sidecar"),
                Ok(()) if is_failing => tracing::info!("Agones's sidecar answers"),
                _ => {}
            }
            is_failing = result.is_err();
            sleep(self.period).await;
        }
    }

    /// Goes by the state that Agones holds, since a call only asks for a change, and a matchmaker
    /// may allocate the server too. `/ready` would undo that.
    async fn report(&self, server: &Metrics, idle_since: &mut Instant) -> reqwest::Result<()> {
        if server.is_in_use() {
            *idle_since = Instant::now();
        }
        if server.is_healthy() {
            self.post("health").await?;
        }
        let found = self.client.get(self.url("gameserver")).send().await?.error_for_status()?;
        let found: Value = found.json().await?;
        address_in(&found["status"]).into_iter().for_each(&self.on_address);
        let state = found["status"]["state"].as_str().unwrap_or_default();
        if state != "Allocated" {
            *idle_since = Instant::now();
        }
        let call = match state {
            "PortAllocation" | "Creating" | "Starting" | "Scheduled" => "ready",
            "Ready" | "Reserved" if server.is_in_use() => "allocate",
            // Kubernetes then sends SIGTERM.
            "Allocated" if idle_since.elapsed() >= self.idle_limit => "shutdown",
            _ => return Ok(()),
        };
        self.post(call).await.inspect(|()| tracing::info!(call, "told Agones"))
    }

    pub(super) async fn shut_down(&self) {
        for _ in 0..SHUTDOWN_TRIES {
            match self.post("shutdown").await {
                Ok(()) => return,
                Err(error) => tracing::warn!(%error, "cannot tell Agones that the server stops"),
            }
            sleep(self.period).await;
        }
    }

    async fn post(&self, call: &str) -> reqwest::Result<()> {
        let response = self.client.post(self.url(call)).json(&json!({})).send().await?;
        response.error_for_status().map(drop)
    }

    fn url(&self, path: &str) -> String {
        format!("http://localhost:{}/{path}", self.port)
    }
}

fn address_in(status: &Value) -> Option<ServerAddress> {
    let port = status["ports"][0]["port"].as_u64()?.try_into().ok()?;
    let host = status["address"].as_str()?;
    match host.parse::<IpAddr>() {
        Ok(ip) => Some(ServerAddress::new((ip, port).into(), None)),
        Err(_) => ServerAddress::parse(host, port).ok(),
    }
}
